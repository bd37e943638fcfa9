//! Archives that a host still loads. Each is one decision, in place of one for every skill in it.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blockers::Unread;
use super::decisions::{Action, Decision, Proposal};
use super::{Survey, commands};
use crate::base::phrase::{code, count};
use crate::model::{Entry, EntryId};
use crate::rules::loading::skill_stray;

#[derive(Default)]
pub struct Strays {
    pub proposals: Vec<Proposal>,
    /// The skills in any such folder.
    pub all: FxHashSet<EntryId>,
    /// Those whose folder nothing keeps from being moved.
    pub leaving: FxHashSet<EntryId>,
}

pub fn find(survey: &Survey, unread: &Unread) -> Strays {
    let view = survey.view;
    let findings = survey.findings.iter().filter(|finding| finding.rule.is(&skill_stray::RULE));
    let folders: Vec<&Path> = findings.map(|finding| &*finding.fault.location.path).collect();
    let mut held: FxHashMap<&Path, Vec<&Entry>> =
        folders.iter().map(|&folder| (folder, Vec::new())).collect();
    for skill in view.skills() {
        let holder = skill.folder().ancestors().find(|above| held.contains_key(above));
        holder.and_then(|folder| held.get_mut(folder)).into_iter().for_each(|skills| skills.push(skill));
    }
    let skill_folders: FxHashSet<&Path> = view.skills().map(Entry::folder).collect();
    let mut strays = Strays::default();
    for folder in folders {
        let skills = &held[folder];
        let ids: FxHashSet<EntryId> = skills.iter().map(|skill| skill.id).collect();
        // A skill may need its own samples where they are.
        let is_in_skill = folder.ancestors().any(|above| skill_folders.contains(above));
        if let Some(proposal) =
            (!is_in_skill).then(|| move_out(survey, folder, skills, &ids, unread)).flatten()
        {
            strays.leaving.extend(ids.iter().filter(|_| proposal.1.is_empty()));
            strays.proposals.push(proposal);
        }
        strays.all.extend(ids);
    }
    strays
}

fn move_out(
    survey: &Survey,
    folder: &Path,
    skills: &[&Entry],
    ids: &FxHashSet<EntryId>,
    unread: &Unread,
) -> Option<Proposal> {
    let (view, first) = (survey.view, *skills.first()?);
    let root = view.root_of(first);
    let relative = folder.strip_prefix(&root.path).ok()?;
    let mut blockers = Vec::from_iter(unread.get_for(survey, first));
    let mut references = Vec::new();
    for skill in skills {
        blockers.extend(needs(survey, skill, ids));
        let outsiders = survey.referrers(skill.id).filter(|entry| !ids.contains(&entry.id));
        references.extend(outsiders.map(|entry| survey.name_entry(entry)));
    }
    references.sort();
    references.dedup();
    let caution = (!references.is_empty()).then_some("skills that stay name them");
    let evidence =
        format!("{} is still loaded, with {}", code(view.display(folder)), count(skills.len(), "skill"));
    let labels = skills.iter().map(|skill| survey.label(skill.id)).collect();
    let decision = Decision::new(labels, Action::MoveOut, evidence, references);
    Some((decision.with_caution(caution).by(commands::archive_folder(view, root, relative)), blockers))
}

/// What would miss the skill. A job or a record that also fits a namesake outside the folder would not.
fn needs(survey: &Survey, skill: &Entry, leaving: &FxHashSet<EntryId>) -> Vec<String> {
    let label = code(survey.label(skill.id));
    let is_lost =
        |targets: &[EntryId]| targets.contains(&skill.id) && targets.iter().all(|id| leaving.contains(id));
    let jobs = survey.jobs.get(&skill.id).into_iter().flatten();
    let naming = jobs.filter(|job| job.skills.iter().any(|listed| is_lost(&listed.targets)));
    let mut needs: Vec<_> = naming.map(|job| format!("{} (names {label})", super::name_job(job))).collect();
    if let Some(usage) = survey.usage(skill.id).filter(|usage| !usage.is_shared) {
        needs.extend(usage.is_pinned.then(|| format!("the pin of {label}")));
        let recent_use = usage.last_used.filter(|_| usage.idle_days.is_none());
        needs.extend(recent_use.map(|day| format!("the use of {label} on {day}")));
    }
    needs
}
