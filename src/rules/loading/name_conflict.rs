use rustc_hash::FxHashSet;

use crate::base::phrase::some_of;
use crate::hosts::verdict::Readings;
use crate::hosts::{Clash, Flaw};
use crate::model::Placement;
use crate::model::bundle::BundledFile;
use crate::model::layout::Scope;
use crate::rules::prelude::*;
use crate::text::words::slug;

pub static RULE: Rule = Rule {
    id: "name-conflict",
    family: Family::Loading,
    severity: "Medium; High on Hermes",
    summary: "Two files claim one name",
    advice: "Rename or remove one of each pair",
    explanation: "Claude Code loads one and hides the other, Codex lists both and selects neither, and \
        Hermes refuses the name, even if the other file is only an `x.md` outside the support folders. One file linked twice is no conflict, nor is one name in \
        different plugins, profiles or hosts, nor a short command that only calls the skill of its name. In a plugin, where the command hides the skill, that is Low.",
    example: Example::new(
        Sample::Files(&[
            (
                ".agents/skills/a/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
            (
                ".agents/skills/b/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
        ]),
        Sample::Files(&[(
            ".agents/skills/a/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Collection(check),
};

const LONGEST_WRAPPER: usize = 3000;

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    let mut seen = FxHashSet::default();
    let is_new = |(_, group): &(&str, Vec<(&Entry, &Placement)>)| {
        seen.insert(group.iter().map(|(entry, _)| entry.id).collect::<Vec<_>>())
    };
    project
        .clashes()
        .into_iter()
        .filter(is_new)
        .filter_map(|(name, group)| conflict(project, name, &group))
        .chain(conflicts_with_documents(project))
        .collect()
}

fn conflicts_with_documents(project: &Project) -> Vec<(Subject, Fault)> {
    let mut seen = FxHashSet::default();
    let mut faults = Vec::new();
    for (holder, place) in project.entries.iter().map(|holder| (holder, holder.placement())) {
        let conflict = |(name, file): (&str, &BundledFile)| {
            let found = project.resolve_in(project.root_of(holder).realm, name, SKILLS);
            let skill = project.entry(found.target()?);
            let is_exact = skill.name == name || skill.folder_name == name;
            let verdict = Readings::in_place(project, holder, place).judge(Flaw::NameConflict)?;
            let path = code(project.display(&holder.folder().join(&file.path)));
            let message = format!("{} also names the document {path}; {}", code(name), verdict.consequence());
            let fix = "Rename the document, or move it to `references/`";
            (is_exact && skill.is_audited && seen.insert(skill.id)).then(|| {
                (
                    Subject::Entry(skill.id),
                    Fault::fact(verdict.severity, skill.top(), message, fix).about(&file.path),
                )
            })
        };
        faults.extend(project.documents_taken_for_skills(holder, place).filter_map(conflict));
    }
    faults
}

fn conflict(project: &Project, name: &str, group: &[(&Entry, &Placement)]) -> Option<(Subject, Fault)> {
    let &(first, first_place) = group.first()?;
    if group[1..].iter().all(|(other, _)| is_wrapper(other, first, name)) {
        return None;
    }
    // A plain folder may keep each host's agents in a subfolder.
    let is_plain = project.layout.root(first_place.root).scope == Scope::Folder;
    if is_plain
        && first.kind == Kind::Agent
        && group.iter().all(|(_, place)| place.relative.contains('/'))
        && group[1..].iter().all(|(other, _)| other.folder() != first.folder())
    {
        return None;
    }
    let audited = group.iter().map(|&(entry, _)| entry).filter(|entry| entry.is_audited);
    let subject = audited.max_by_key(|entry| entry.kind)?;
    if let [_, (skill, _)] = group
        && is_wrapper(first, skill, name)
    {
        return hidden_by_wrapper(project, first, skill, name)
            .map(|fault| (Subject::Entry(subject.id), fault));
    }
    let host = project.host_of(first_place);
    let verdict = Readings::in_place(project, first, first_place).judge(Flaw::NameConflict)?;
    // A copy that is kept for another host is meant to repeat the name.
    let is_borrowed = |place: &Placement| project.layout.root(place.root).is_borrowed;
    let are_same = group.iter().all(|(entry, _)| entry.text() == first.text());
    let spans_hosts = group.iter().any(|(_, place)| place.root != first_place.root)
        && group.iter().any(|(_, place)| is_borrowed(place));
    if spans_hosts && are_same {
        return None;
    }
    // A command that repeats its skill, or that the skill only points to, does the same, whichever wins.
    let path_to_it = format!("commands/{name}.md");
    let is_shim = |(entry, _): &(&Entry, _)| {
        entry.is_skill() && entry.text().len() <= LONGEST_WRAPPER && entry.text().contains(&path_to_it)
    };
    // So does one whose skill is its form for a host that has no commands.
    let is_port = |(entry, _): &(&Entry, _)| {
        entry.is_skill()
            && project.layout.root(first_place.root).plugin.is_some()
            && entry.placements.iter().any(|place| project.host_of(place) != host)
    };
    let is_mirror = (are_same || (group.len() == 2 && group.iter().any(|one| is_shim(one) || is_port(one))))
        && group.iter().any(|(entry, _)| entry.kind != first.kind);
    let severity = if spans_hosts || is_mirror { Low } else { verdict.severity };
    let path =
        |entry: &Entry| code(project.display(if entry.is_skill() { entry.folder() } else { entry.path() }));
    let others = some_of(group[1..].iter().map(|(entry, _)| path(entry)), 3);
    let message = if host.is_some_and(|host| host.facts().clash_for(first.kind) == Clash::FirstWins) {
        let scope = project.layout.root(first_place.root).scope.label().to_lowercase();
        format!(
            "{} means the {scope} {} {}, which wins over {others}",
            code(name),
            first.kind.noun(),
            path(first)
        )
    } else {
        format!("{} names {} and {others}; {}", code(name), path(first), verdict.consequence())
    };
    let related = group.iter().filter(|(entry, _)| entry.id != subject.id).map(|(entry, _)| entry.top());
    let fix = if are_same {
        "They are the same: remove all but one"
    } else {
        "Rename one, or remove the one that you do not want"
    };
    Some((
        Subject::Entry(subject.id),
        Fault::fact(severity, subject.top(), message, fix).about(name).related_to(related),
    ))
}

/// A command that hides the skill and calls it by name gets itself. One that reads the skill's file works.
fn hidden_by_wrapper(project: &Project, command: &Entry, skill: &Entry, name: &str) -> Option<Fault> {
    (command.is_audited && !command.text().contains("SKILL.md")).then(|| {
        let hidden = code(project.display(skill.folder()));
        let message = format!(
            "In a plugin this command hides the skill {hidden}, so calling {} gives the command again",
            code(name)
        );
        let fix = "Remove the command, since the skill answers to the same name";
        Fault::fact(Low, command.top(), message, fix).about(name).related_to([skill.top()])
    })
}

/// A command that only hands over to the skill of its name.
fn is_wrapper(command: &Entry, skill: &Entry, name: &str) -> bool {
    let body = command.parsed.body();
    let names_skill = |line: &str| slug(line).contains(name) && line.to_lowercase().contains("skill");
    command.kind == Kind::Command
        && skill.is_skill()
        && body.len() <= LONGEST_WRAPPER
        && body.lines().any(names_skill)
}
