//! Looks for secrets in the files of a plugin that nothing else reads. An install copies them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::inactive::Judge;
use super::load::{has_binary_name, is_data};
use crate::disk::Files;
use crate::disk::walk::{Folder, MAX_DEPTH};
use crate::model::Collection;
use crate::model::host_file::{Content, HostFile, HostFileKind, Owner};
use crate::text::FileText;
use crate::text::source::Source;

const SKIPPED: &[&str] = &[".git", "node_modules", "target", "vendor", ".venv", "venv", "__pycache__"];

/// Adds each file that holds one to the host files, and gives what `inspect` says of it.
pub fn gather<T>(
    files: &Files,
    collection: &mut Collection,
    folders: &[Folder],
    inspect: &(dyn Fn(&FileText) -> Vec<T> + Sync),
) -> Vec<Vec<T>> {
    // An installed plugin's leaks are not its user's to mend, and reading them all would slow every run.
    if collection.options.is_installed() {
        return Vec::new();
    }
    let judge = Judge::new(files, &collection.options, &collection.layout, folders);
    let read = |(path, owner): (PathBuf, Owner)| {
        let source = Source::new(path.as_path().into(), files.text(&path).ok()?.text);
        // What Git ignores is not shipped, and the tokens in tests are made up.
        let is_reported =
            !source.secrets.is_empty() && !is_data(&source.text) && judge.of_file(&path).is_none();
        is_reported.then(|| HostFile {
            content: Content::Text(source),
            ..HostFile::new(HostFileKind::Script, &path, owner)
        })
    };
    let found: Vec<HostFile> = unread(files, collection).into_par_iter().filter_map(read).collect();
    let sources = found.iter().filter_map(HostFile::source);
    let inspected =
        sources.map(|source| inspect(&FileText { source, parsed: None, is_main: false })).collect();
    collection.host_files.extend(found);
    inspected
}

fn unread(files: &Files, collection: &Collection) -> BTreeMap<PathBuf, Owner> {
    let entries =
        collection.entries.iter().map(|entry| if entry.is_skill() { entry.folder() } else { entry.path() });
    let read: FxHashSet<&Path> =
        entries.chain(collection.host_files.iter().map(|file| &*file.path)).collect();
    let of_plugin = |(folder, owner): (&Path, Owner)| {
        let paths = files
            .below(folder, MAX_DEPTH, SKIPPED)
            .flatten()
            .filter(|found| found.is_file)
            .map(|found| found.path);
        let is_wanted = |path: &PathBuf| {
            !path.ancestors().any(|above| read.contains(above))
                && !has_binary_name(path)
                && collection.options.reaches(path)
        };
        paths.filter(is_wanted).map(|path| (path, owner.clone())).collect::<Vec<_>>()
    };
    // A plugin inside another comes later, and so keeps its own files.
    let listed: Vec<_> = plugins(collection).into_par_iter().flat_map_iter(of_plugin).collect();
    listed.into_iter().collect()
}

/// Those that are audited whole, by folder.
fn plugins(collection: &Collection) -> BTreeMap<&Path, Owner> {
    let roots = collection.audited().map(|entry| collection.root_of(entry));
    let host_files = collection.host_files.iter().filter(|file| file.is_audited && file.is_active);
    let owners = (roots.map(|root| (&root.plugin, root.is_third_party)))
        .chain(host_files.map(|file| (&file.owner.plugin, file.owner.is_third_party)));
    let mut plugins = BTreeMap::new();
    for (plugin, is_third_party) in
        owners.filter_map(|(plugin, is_third_party)| Some((plugin.as_ref()?, is_third_party)))
    {
        let owner = || Owner { plugin: Some(plugin.clone()), is_third_party, ..Owner::default() };
        plugins.entry(plugin.folder.as_path()).or_insert_with(owner);
    }
    plugins.retain(|folder, _| collection.options.reaches(folder));
    plugins
}
