//! What to do about skills that claim one name: merge them if they are copies, else rename one.

use rustc_hash::FxHashSet;

use super::decisions::{Action, Decision, Proposal};
use super::strays::Strays;
use super::{Survey, commands};
use crate::base::phrase::{code, count};
use crate::disk::contents::Contents;
use crate::model::Entry;
use crate::reports::View;
use crate::rules::finding::Finding;

pub fn propose(survey: &Survey, conflict: &Finding, strays: &Strays) -> Option<Proposal> {
    let view = survey.view;
    let subject = Some(view.entry(conflict.entry?)).filter(|entry| entry.is_skill())?;
    let realm = view.root_of(subject).realm;
    let namesakes = view.names.all(conflict.fault.value.as_ref()?).iter().map(|&id| view.entry(id));
    let namesakes: Vec<&Entry> = namesakes.filter(|side| view.root_of(side).realm == realm).collect();
    let mut references: Vec<_> = namesakes.iter().flat_map(|side| survey.references(side.id)).collect();
    references.sort();
    references.dedup();

    let others: FxHashSet<_> = conflict.fault.related.iter().map(|place| &*place.path).collect();
    let sides = namesakes.into_iter().filter(|side| side.id == subject.id || others.contains(side.path()));
    let (leaving, sides): (Vec<&Entry>, Vec<&Entry>) =
        sides.partition(|side| strays.leaving.contains(&side.id));
    if !leaving.is_empty() && sides.len() < 2 {
        return None;
    }
    let subject = if strays.leaving.contains(&subject.id) { *sides.first()? } else { subject };
    let is_copy = |side: &&Entry| side.is_skill() && side.text().lines().eq(subject.text().lines());
    if sides.len() > 1 && sides.iter().all(is_copy) {
        return Some(merge(survey, sides, references, strays));
    }
    let caution = (!references.is_empty()).then_some("its references must follow");
    let evidence = conflict.fault.message.clone();
    let rename = Decision::new(vec![survey.label(subject.id)], Action::Rename, evidence, references);
    Some((rename.with_caution(caution).by(commands::edit(view, [subject.path()])), Vec::new()))
}

fn merge(survey: &Survey, mut copies: Vec<&Entry>, references: Vec<String>, strays: &Strays) -> Proposal {
    let view = survey.view;
    // The one to keep: that which a job names by its place, lies in no archive, an installer maintains, or its
    // folder names.
    copies.sort_by_cached_key(|copy| {
        let is_needed = jobs_naming_place(survey, copy).next().is_some();
        (
            !is_needed,
            strays.all.contains(&copy.id),
            !view.is_imported(copy),
            copy.folder_name != copy.name,
            copy.id,
        )
    });
    let (kept, others) = (copies[0], &copies[1..]);
    let contents = |copy: &Entry| Contents::read(&view.audit.files, copy.folder()).ok();
    let original = contents(kept);
    let is_same = |copy: &Entry| {
        original.as_ref().zip(contents(copy)).is_some_and(|(one, other)| one.is_same_as(&other))
    };
    let named = format!("{} named {}", count(copies.len(), "skill"), code(&kept.name));
    let (evidence, caution, command) = match others.iter().find(|copy| !is_same(copy)) {
        Some(other) => (
            format!("{named} have the same `SKILL.md`"),
            Some("their other files differ"),
            commands::compare(view, kept.folder(), other.folder()),
        ),
        None => (
            format!("{named} are identical; keep {}", code(view.display(kept.folder()))),
            caution_for(view, kept, others, &references),
            commands::all(others.iter().map(|copy| commands::archive(view, copy))),
        ),
    };
    let skills = copies.iter().map(|copy| survey.label(copy.id)).collect();
    let decision =
        Decision::new(skills, Action::Merge, evidence, references).with_caution(caution).by(command);
    (decision, others.iter().flat_map(|copy| jobs_naming_place(survey, copy)).collect())
}

fn caution_for(view: &View, kept: &Entry, others: &[&Entry], references: &[String]) -> Option<&'static str> {
    if others.iter().any(|copy| view.root_of(copy).scope != view.root_of(kept).scope) {
        return Some("another project or person may have only one of them");
    }
    (!references.is_empty()).then_some("a path into a removed copy must follow")
}

/// The jobs that would lose the skill with this copy. One that gives the shared name only gains by a merge.
fn jobs_naming_place<'a>(survey: &'a Survey, copy: &'a Entry) -> impl Iterator<Item = String> + 'a {
    let jobs = survey.jobs.get(&copy.id).into_iter().flatten();
    let naming = jobs
        .filter(|job| job.skills.iter().any(|skill| skill.targets == [copy.id] && skill.name != copy.name));
    naming.map(|job| format!("{} (names {})", super::name_job(job), code(survey.label(copy.id))))
}
