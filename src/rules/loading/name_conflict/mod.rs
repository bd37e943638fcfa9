mod rivals;

use rivals::{Harm, Rivals};
use rustc_hash::FxHashSet;

use crate::base::phrase::some_of;
use crate::hosts::verdict::Readings;
use crate::hosts::{Clash, Flaw};
use crate::model::Placement;
use crate::model::bundle::BundledFile;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-conflict",
    family: Family::Loading,
    severity: "Medium; High on Hermes",
    summary: "Two files claim one name",
    advice: "Rename or remove one of each pair",
    explanation: "Claude Code loads one and hides the other, Codex lists both and selects neither, and \
        Hermes refuses the name, even if the other file is only an `x.md` outside the support folders. One \
        file linked twice is no conflict, nor is one name in different plugins, profiles or hosts, nor a short \
        command that only calls the skill of its name. It is Low where that command hides the skill, as in a \
        plugin, and for skills in different subfolders of a folder that no one host reads.",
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
    let rivals = Rivals { project, name, all: group };
    let audited = group.iter().map(|&(entry, _)| entry).filter(|entry| entry.is_audited);
    let subject = audited.max_by_key(|entry| entry.kind)?;
    let verdict = Readings::in_place(project, first, first_place).judge(Flaw::NameConflict)?;
    let severity = match rivals.harm() {
        Harm::None => return None,
        Harm::HiddenByWrapper => {
            return Some((
                Subject::Entry(subject.id),
                hidden_by_wrapper(project, first, group.get(1)?.0, name)?,
            ));
        }
        Harm::Slight => Low,
        Harm::Real => verdict.severity,
    };
    let host = project.host_of(first_place);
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
    let fix = if rivals.are_same() {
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
