//! The shell command that carries out each kind of decision. None is ever run.
//!
//! Names and paths come from strangers. Each is quoted, and one that could not be printed as it is gives no command.

use std::path::{Path, PathBuf};

use crate::hosts::records::installers::{self, Invocation};
use crate::model::Entry;
use crate::model::layout::Root;
use crate::reports::View;
use crate::text::printable;

pub type Command = Option<String>;

/// The installer's own command if there is one, else a move that can be undone.
pub fn archive(view: &View, skill: &Entry) -> Command {
    if let Some(removal) = installers::removal(view, skill) {
        return invoke(removal);
    }
    // The host would put it back.
    if view.is_third_party(skill) {
        return None;
    }
    let mut seen = Vec::new();
    let places = skill.placements.iter().map(|place| (view.layout.root(place.root), &place.relative));
    let distinct = places.filter(|(root, relative)| {
        let folder = view.audit.files.real(&root.path).join(relative);
        let is_new = !seen.contains(&folder);
        seen.push(folder);
        is_new
    });
    all(distinct.map(|(root, relative)| archive_folder(view, root, Path::new(relative))))
}

/// Its category is kept, so that two folders of one name do not meet.
pub fn archive_folder(view: &View, root: &Root, relative: &Path) -> Command {
    let target = installers::archive_of(view, root).join(relative.parent()?);
    move_into(view, &root.path.join(relative), &target)
}

pub fn move_into(view: &View, folder: &Path, target: &Path) -> Command {
    let (folder, target) = (path(view, folder)?, path(view, target)?);
    Some(format!("mkdir -p {target} && mv {folder} {target}"))
}

/// The installer's own command if there is one, else the difference to apply.
pub fn update(view: &View, skill: &Entry) -> Command {
    installers::update(view, skill).and_then(invoke).or_else(|| reconcile(view, skill))
}

/// Only a person can say which edits to keep, so this overwrites nothing.
pub fn reconcile(view: &View, skill: &Entry) -> Command {
    match view.upkeep.drift.get(&skill.id).and_then(|drift| drift.upstream_folder.as_ref()) {
        Some(upstream) => compare(view, upstream, skill.folder()),
        None => edit(view, [skill.path()]),
    }
}

pub fn compare(view: &View, one: &Path, other: &Path) -> Command {
    Some(format!("diff -ru {} {}", path(view, one)?, path(view, other)?))
}

pub fn edit<'a>(view: &View, files: impl IntoIterator<Item = &'a Path>) -> Command {
    let files: Vec<_> = files.into_iter().map(|file| path(view, file)).collect::<Option<_>>()?;
    Some(format!("${{EDITOR:-vi}} {}", files.join(" ")))
}

/// One after the other, stopping at the first that fails.
pub fn all(commands: impl IntoIterator<Item = Command>) -> Command {
    Some(commands.into_iter().collect::<Option<Vec<_>>>()?.join(" && "))
}

fn invoke(invocation: Invocation) -> Command {
    Some(invocation.iter().map(|text| word(text)).collect::<Option<Vec<_>>>()?.join(" "))
}

fn path(view: &View, path: &Path) -> Option<String> {
    path.to_str()?;
    let tidy: PathBuf = path.components().collect();
    let shown = view.display(&tidy);
    match shown.strip_prefix("~/").filter(|rest| view.options.environment.home.join(rest) == tidy) {
        Some(in_home) => Some(format!("~/{}", word(in_home)?)),
        None if shown.starts_with('-') => word(&format!("./{shown}")),
        None => word(&shown),
    }
}

fn word(text: &str) -> Option<String> {
    let quoted = shlex::try_quote(text).ok()?;
    (printable::line(text) == text).then(|| quoted.into_owned())
}
