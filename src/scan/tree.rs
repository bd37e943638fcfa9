//! Works out the roots of a tree, and their hosts, from its layout.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use crate::disk::Files;
use crate::disk::walk::{Folder, Unlisted, Walker};
use crate::hosts::Claim;
use crate::hosts::layout::recognise;
use crate::model::Kind;
use crate::model::layout::{Layout, Realm, Root, Scope};
use crate::model::options::Options;

/// How far above a path its plugin, host folder or siblings are looked for.
const LEVELS_UP: usize = 7;

/// Adds the roots at, below and around each of the user's paths. Returns the folders walked.
pub fn lay_out(
    files: &Files,
    options: &Options,
    walker: &Walker,
    layout: &mut Layout,
) -> Result<Vec<Folder>> {
    let mut tops: Vec<Folder> = Vec::new();
    for path in &options.roots {
        if !files.exists(path) {
            bail!("{} does not exist", options.environment.display(path));
        }
        let folder = if files.is_folder(path) { path } else { path.parent().unwrap_or(path) };
        if !tops.iter().any(|top| top.descend(folder).is_some_and(|found| found.unlisted.is_none())) {
            let Some(top) = surroundings(files, folder, options, walker) else {
                bail!("{} cannot be read", options.environment.display(path))
            };
            tops.retain(|earlier| top.descend(&earlier.path).is_none_or(|found| found.unlisted.is_some()));
            tops.push(top);
        }
    }
    for top in &tops {
        let mut copies = FxHashSet::default();
        recognise_below(files, top, options, layout, &mut copies);
        let claimed = layout.roots.iter().map(|root| root.path.clone()).chain(copies).collect();
        Unclaimed { claimed, layout, top }.add_roots();
    }
    Ok(tops)
}

/// The folder to walk so that the skills in `folder` are seen among their neighbours.
fn surroundings(files: &Files, folder: &Path, options: &Options, walker: &Walker) -> Option<Folder> {
    let environment = &options.environment;
    let is_boundary = |path: &Path| files.is_repository(path) || path == environment.home;
    let is_skill = files.exists(&folder.join("SKILL.md"));
    let mut above: Vec<&Path> = Vec::new();
    for (lower, upper) in folder.ancestors().zip(folder.ancestors().skip(1)).take(LEVELS_UP) {
        // A skill is often a repository of its own, cloned into a root.
        if is_boundary(lower) && !(lower == folder && is_skill) {
            break;
        }
        above.push(upper);
    }
    for base in above.iter().rev() {
        let Some(mut listing) = walker.walk_levels(base, 0) else { continue };
        let mut layout = Layout::default();
        recognise(files, &listing, options, &mut layout);
        let is_related = |root: &Root| {
            folder.starts_with(&root.path) || (root.path.starts_with(folder) && files.exists(&root.path))
        };
        if layout.roots.iter().any(is_related) {
            let leads_to_root = |child: &Folder| {
                layout.roots.iter().any(|root| root.path.starts_with(&child.path) || root.path == *base)
            };
            fill(&mut listing, walker, leads_to_root);
            return Some(listing);
        }
    }
    let skills_folder = above.iter().take(3).find(|path| path.ends_with("skills"));
    match (skills_folder, above.first()) {
        (Some(skills_folder), _) => walker.walk(skills_folder),
        (None, Some(parent)) if is_skill => {
            let mut listing = walker.walk_levels(parent, 0)?;
            listing.files.clear();
            fill(&mut listing, walker, |child| files.exists(&child.path.join("SKILL.md")));
            Some(listing)
        }
        _ => walker.walk(folder),
    }
}

/// Walks the wanted children of a folder that was listed one level deep, and empties the rest.
fn fill(listing: &mut Folder, walker: &Walker, is_wanted: impl Fn(&Folder) -> bool) {
    for child in &mut listing.folders {
        match is_wanted(child).then(|| walker.walk(&child.path)).flatten() {
            Some(walked) => *child = walked,
            None => child.unlisted = Some(Unlisted::Passed),
        }
    }
}

fn recognise_below(
    files: &Files,
    folder: &Folder,
    options: &Options,
    layout: &mut Layout,
    copies: &mut FxHashSet<PathBuf>,
) {
    if recognise(files, folder, options, layout) == Claim::Whole {
        copies.insert(folder.path.clone());
    } else if folder.skill_file().is_none() || folder.folder(".git").is_some() {
        folder.folders.iter().for_each(|child| recognise_below(files, child, options, layout, copies));
    }
}

/// Makes roots of what no host laid claim to.
struct Unclaimed<'a> {
    claimed: FxHashSet<PathBuf>,
    layout: &'a mut Layout,
    top: &'a Folder,
}

impl Unclaimed<'_> {
    fn add_roots(&mut self) {
        if self.top.skill_file().is_some() && !self.claimed.contains(&self.top.path) {
            self.add(self.top, Kind::Skill);
        }
        self.visit(self.top, None);
    }

    fn add(&mut self, folder: &Folder, kind: Kind) {
        let realm = self.layout.add_realm(Realm { home: folder.path.clone(), ..Realm::default() });
        self.layout.add_root(Root::new(folder.path.clone(), kind, Scope::Folder, realm));
    }

    fn visit(&mut self, folder: &Folder, parent: Option<&Folder>) {
        // Skills nested in a skill come with that skill's root.
        if self.claimed.contains(&folder.path) || folder.skill_file().is_some() {
            return;
        }
        let is_free_skill =
            |child: &Folder| child.skill_file().is_some() && !self.claimed.contains(&child.path);
        let is_skills_folder = folder.name == "skills" && !folder.folders.iter().any(Folder::holds_skills);
        if is_skills_folder || folder.folders.iter().any(is_free_skill) {
            self.add(folder, Kind::Skill);
        }
        // A hidden parent, such as `.cursor`, belongs to a host whose files follow other rules.
        let is_beside_skills = parent.is_none_or(|parent| {
            !parent.name.starts_with('.')
                && (["skills", ".claude-plugin"].iter().any(|name| parent.folder(name).is_some())
                    || parent.path == self.top.path)
        });
        match folder.name.as_str() {
            "agents" if is_beside_skills => self.add(folder, Kind::Agent),
            "commands" if is_beside_skills => self.add(folder, Kind::Command),
            _ => {}
        }
        folder.folders.iter().for_each(|child| self.visit(child, Some(folder)));
    }
}
