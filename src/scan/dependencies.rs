//! Skills in `node_modules`, which the walk passes and some hosts do not.

use std::path::Path;

use crate::disk::Files;
use crate::disk::walk::{Folder, Walker};
use crate::hosts::SearchRules;
use crate::model::Kind;
use crate::model::layout::{Layout, Root};

/// Codex stops searching a root after this many files and folders.
const MOST_SEEN: usize = 20_000;

/// Makes a root of each such skill, and returns their folders.
pub fn add_roots(files: &Files, walker: &Walker, walked: &[Folder], layout: &mut Layout) -> Vec<Folder> {
    let mut added = Vec::new();
    for root in layout.roots.iter().filter(|root| root.kind == Kind::Skill) {
        let search =
            layout.host_of(root).map(|host| &host.facts().search).filter(|search| search.enters_dependencies);
        let Some((search, folder)) = search.zip(super::find(walked, &root.path)) else { continue };
        let mut stores = Vec::new();
        find_stores(folder, search, search.depth, &mut stores);
        let below = stores
            .into_iter()
            .flat_map(|(store, levels)| files.below(store, levels.saturating_add(1), &[".bin", ".pnpm"]));
        let skill_files =
            below.take(MOST_SEEN).flatten().filter(|found| found.is_file && found.path.ends_with("SKILL.md"));
        let folders = skill_files.filter_map(|found| found.path.parent().map(Path::to_owned));
        added.extend(folders.map(|path| Root { path, is_third_party: true, ..root.clone() }));
    }
    let folders = added.iter().filter_map(|root| walker.walk(&root.path)).collect();
    layout.roots.extend(added);
    folders
}

/// Each `node_modules` that the host reaches, with the levels that it has left there.
fn find_stores<'a>(
    folder: &'a Folder,
    search: &SearchRules,
    levels: usize,
    stores: &mut Vec<(&'a Path, usize)>,
) {
    let Some(levels) =
        levels.checked_sub(1).filter(|_| search.enters_skills || folder.skill_file().is_none())
    else {
        return;
    };
    for child in folder.folders.iter().filter(|child| !child.name.starts_with('.')) {
        if child.is_passed() && child.name == "node_modules" {
            stores.push((&child.path, levels));
        } else {
            find_stores(child, search, levels, stores);
        }
    }
}
