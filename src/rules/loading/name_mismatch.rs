use crate::hosts::spec::{normalized, refuses_name};
use crate::hosts::verdict::Verdict;
use crate::hosts::{Flaw, Identity};
use crate::measure::pai::layout::title_case_fix;
use crate::model::{Host, LoadState, Placement};
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::frontmatter::uncurl;
use crate::text::mentions::Form;

pub static RULE: Rule = Rule {
    id: "name-mismatch",
    family: Family::Loading,
    severity: "High where the host refuses it; Medium under a convention, or if it is called by a name that the host does not know; else Low",
    summary: "The name differs from the folder",
    advice: "Make `name` and the folder agree",
    explanation: "Codex knows a skill only by `name`, Claude Code settles clashes by folder, and the \
        specification requires the two to be equal. A plugin whose own folder is the skill is \
        not reported.",
    example: Example::new(
        Sample::Skill("---\nname: sorter\ndescription: Sorts seeds.\n---\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let field = entry.frontmatter().get("name").filter(|_| entry.frontmatter().is_readable())?;
    let name = entry.frontmatter().text("name")?;
    let is_equal = |folder: &str| folder == name || normalized(folder) == normalized(name);
    let agrees = |placement: &Placement| {
        let is_plugin_folder = project
            .layout
            .root(placement.root)
            .plugin
            .as_ref()
            .is_some_and(|plugin| plugin.folder == entry.folder() || entry.folder_name == "skills");
        is_plugin_folder
            || placement.state == LoadState::Loose
            || placement.relative.rsplit('/').next().is_some_and(is_equal)
    };
    let is_excused = entry.is_template() && !case.hosts.or_major().any(|host| host.facts().is_validator);
    if is_excused || entry.placements.iter().any(agrees) {
        return None;
    }
    let mut verdict = super::judge_listed(case, &[Flaw::NameMismatch])?;
    if let Some(host) = host_that_misses_a_call(case).filter(|_| verdict.severity < Medium) {
        let effect = "knows it only by `name`, and another entry calls it by its folder";
        verdict = Verdict { severity: Medium, host, effect, is_supposed: false };
    }
    let folder = &entry.folder_name;
    let message = if normalized(uncurl(name)) == normalized(folder) {
        format!("The curly quotes in {} are part of the name; {}", code(name), verdict.consequence())
    } else {
        format!("The name is {} but the folder is {}; {}", code(name), code(folder), verdict.consequence())
    };
    let is_named_elsewhere = project
        .graph
        .to(entry.id)
        .iter()
        .any(|edge| project.entry(edge.from).text().contains(name) || edge.file.is_some());
    let is_safe_to_rename = refuses_name(folder).is_none()
        && !is_named_elsewhere
        && project.names.all(folder).len() == 1
        && entry.placements.iter().all(|placement| project.switch_for(entry, placement).is_none())
        && project.upkeep.jobs.is_empty();
    let edit = is_safe_to_rename.then(|| Edit::set_value(field.node.span, folder));
    let fix = if refuses_name(name).is_none() && (is_named_elsewhere || refuses_name(folder).is_some()) {
        format!("Rename the folder to {}", code(name))
    } else {
        format!("Set {}, or rename the folder", code(format!("name: {folder}")))
    };
    let fix = title_case_fix(project, entry).unwrap_or(fix);
    let matters = case.is_conventional || pai::applies(project, entry);
    let severity = if matters { verdict.severity.max(Medium) } else { verdict.severity };
    Some(Fault::fact(severity, entry.locate(field.node.span), message, fix).fixed_by(edit))
}

/// A host of its own that knows only its `name`, if another entry calls it by its folder. In a folder of no one host,
/// such a call shows that the author's host knows the folder.
fn host_that_misses_a_call(case: &Case) -> Option<Host> {
    let Case { project, entry, .. } = case;
    let is_call = |form| matches!(form, Form::Declared | Form::Call | Form::Slash | Form::Phrase);
    let calls_folder = |caller: &Entry| {
        let mut named = caller.mentions.iter().filter(|mention| *mention.name == entry.folder_name);
        named.any(|mention| is_call(mention.form) && mention.stands_out(&caller.parsed))
    };
    // `pack/sow` named `pack-sow` is installed under that name.
    let mut folders = entry.folder().iter().rev().skip(1).take(3);
    let is_packed = folders.any(|pack| entry.name == format!("{}-{}", pack.display(), entry.folder_name));
    let mut namesakes = project.names.all(&entry.folder_name).iter().map(|&id| project.entry(id));
    if case.hosts.is_empty() || is_packed || namesakes.any(|other| other.kind == Kind::Command) {
        return None;
    }
    let host = case.hosts.or_major().find(|host| host.facts().identity == Identity::Name)?;
    project.graph.to(entry.id).iter().any(|edge| calls_folder(project.entry(edge.from))).then_some(host)
}
