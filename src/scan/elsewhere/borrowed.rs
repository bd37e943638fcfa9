//! What a tree's read-me or settings take from someone else.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::Collection;
use crate::text::words::Pattern;

/// `owner/repo@name`, or `owner/repo --skill name`.
static INSTALL: Pattern =
    Pattern::new(r"(?<source>[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+)(?:@| +--skill[ =])(?<name>[a-z0-9-]+)");

pub fn plugins(collection: &Collection) -> FxHashSet<String> {
    let enabled = collection.host_files.iter().flat_map(|file| &file.declared.plugins);
    enabled.filter(|plugin| !collection.names.has_plugin(plugin)).cloned().collect()
}

pub fn names(files: &Files, folders: &[Folder], collection: &Collection) -> FxHashSet<String> {
    let read_mes = folders.iter().filter_map(|top| Some(top.file("README.md")?.path_in(&top.path)));
    let mut by_source = FxHashMap::<String, Vec<String>>::default();
    for file in read_mes.filter_map(|path| files.text(&path).ok()) {
        let commands = file.text.lines().filter(|line| line.contains("skills add "));
        for install in commands.flat_map(|line| INSTALL.captures_iter(line)) {
            by_source.entry(install["source"].to_owned()).or_default().push(install["name"].to_owned());
        }
    }
    // A source that supplies a skill of the tree is the tree itself.
    let is_foreign = |names: &Vec<String>| names.iter().all(|name| collection.names.all(name).is_empty());
    by_source.into_values().filter(is_foreign).flatten().collect()
}
