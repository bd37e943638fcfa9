use std::path::Path;

use crate::base::paths::{file_name, relative_between};
use crate::model::layout::StrayKind;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "symlink-broken",
    family: Family::Loading,
    severity: "High; Low in a tree, for a link into another person's home folder",
    summary: "A link in a root leads nowhere",
    advice: "Restore what each link points to, or delete the link",
    explanation: "A dangling or looping link is a skill that silently does not load. So is a link that Git \
        checked out as a text file. A link back up the tree is not followed, and not reported. Nor, in a tree, \
        is one into a folder that Git ignores.",
    example: Example::new(
        Sample::Prose("`skills/demo` links to a folder that was deleted."),
        Sample::Prose("`skills/demo` links to a folder that holds `SKILL.md`."),
    ),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    let mut faults = super::of_strays(project, |stray, location| {
        let (message, fix) = match &stray.kind {
            StrayKind::BrokenLink { loops: true, .. } => (
                "The link goes round in a loop".to_owned(),
                "Point it at the skill's real folder, or delete it".to_owned(),
            ),
            StrayKind::BrokenLink { target, .. } if is_for_another_machine(project, &stray.path, target) => {
                let message =
                    format!("It links to {}, in a home folder that is not this one", code(target.display()));
                return Some(Fault::fact(
                    Low,
                    location,
                    message,
                    "If others need the skill, commit it in place of the link",
                ));
            }
            StrayKind::BrokenLink { target, .. } => (
                format!("It links to {}, which does not exist", code(target.display())),
                moved_target(project, &stray.path, target).map_or_else(
                    || "Restore the target, or delete the link".to_owned(),
                    |(place, link)| {
                        // What lay outside the tree may only share its name with what is in it.
                        let proviso = if target.is_absolute() { ", if that is the same one" } else { "" };
                        format!(
                            "Point the link at {}, as {}{proviso}",
                            code(project.display(place)),
                            code(link)
                        )
                    },
                ),
            ),
            StrayKind::LinkAsText { target } => return Some(checked_out_as_text(location, target)),
            _ => return None,
        };
        Some(Fault::fact(High, location, message, fix))
    });
    let of_own_file = |entry: &Entry| {
        Some((Subject::Entry(entry.id), checked_out_as_text(entry.top(), entry.link_as_text()?)))
    };
    faults.extend(project.audited().filter_map(of_own_file));
    faults
}

/// A checkout cannot show what its owner's machine holds.
fn is_for_another_machine(project: &Project, stray: &Path, target: &Path) -> bool {
    ["/Users", "/home"].iter().any(|homes| target.starts_with(homes))
        && !target.starts_with(&project.options.environment.home)
        && !project.options.is_installed()
        && moved_target(project, stray, target).is_none()
}

/// Where the target now lies, if one entry has its name, and the way there from the link.
fn moved_target<'a>(project: &'a Project, stray: &Path, target: &Path) -> Option<(&'a Path, String)> {
    let is_skill_file = target.ends_with("SKILL.md");
    let named = if is_skill_file { target.parent()? } else { target };
    let name = file_name(named);
    let name = name.trim_end_matches(".md");
    let is_file = target.extension().is_some_and(|extension| extension == "md");
    let namesakes = project.names.all(name).iter().map(|&id| project.entry(id));
    let mut places = namesakes
        .filter(|entry| entry.folder_name == name && entry.is_skill() == (is_skill_file || !is_file))
        .map(|entry| if is_file { entry.path() } else { entry.folder() });
    let place = places.next().filter(|_| places.next().is_none())?;
    // A linked `SKILL.md` is reported at its folder.
    let folder = if is_skill_file && stray.extension().is_none() { stray } else { stray.parent()? };
    Some((place, relative_between(folder, place)))
}

fn checked_out_as_text(location: Location, target: &str) -> Fault {
    let message = format!("A link to {} was checked out as a text file", code(target));
    Fault::fact(
        High,
        location,
        message,
        "Run `git config core.symlinks true` and check it out again; if it was committed as text, make the link anew",
    )
}
