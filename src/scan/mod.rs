//! Walks and reads, in parallel, each file once.

pub mod arguments;
mod dependencies;
mod discover;
mod drift;
mod elsewhere;
mod focus;
mod host_files;
mod inactive;
mod links;
mod load;
mod plugin_secrets;
mod stranded;
mod tree;
pub mod upkeep;
pub mod uses;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use discover::{Candidate, Discovery, is_skill_among_commands};
use focus::Focus;
use load::Loader;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::progress::Progress;
use crate::disk::Files;
use crate::disk::walk::{Folder, Walker};
pub use crate::hosts::layout::installed as installed_layout;
use crate::hosts::{self, SearchRules, precedence};
use crate::model::layout::{Layout, RootId, Stray, Unverified};
use crate::model::options::Options;
use crate::model::{Collection, Entry, EntryId, Kind, Placement};
use crate::text::FileText;

/// What reading one entry gave besides the entry.
struct Inspected<T> {
    results: Vec<T>,
    unverified: Vec<Unverified>,
}

pub struct Scan<T> {
    pub collection: Collection,
    /// What `inspect` gave for the files of each entry, in the order of the entries, and then for each host file.
    pub inspected: Vec<Vec<T>>,
}

/// Reads what the settings name. Supporting text is too large to keep, so `inspect` sees it in passing.
pub fn scan<T: Send>(
    files: &Files,
    options: &Options,
    inspect: &(dyn Fn(&FileText) -> Vec<T> + Sync),
    progress: &Progress,
) -> Result<Scan<T>> {
    let walker = Walker { excludes: &options.excludes };
    let (mut layout, mut folders) = lay_out(files, options, &walker)?;
    let unwalked = layout.roots.iter().filter(|root| find(&folders, &root.path).is_none());
    let paths: FxHashSet<&Path> = unwalked
        .filter_map(|root| if files.is_file(&root.path) { root.path.parent() } else { Some(&root.path) })
        .collect();
    let mut walked: Vec<Folder> = paths.into_par_iter().filter_map(|path| walker.walk(path)).collect();
    walked.sort_by(|a, b| b.path.cmp(&a.path));
    folders.extend(walked);
    folders.extend(dependencies::add_roots(files, &walker, &folders, &mut layout));

    let (candidates, mut strays) = discover(files, options, &mut layout, &folders);
    let is_asked_for =
        |path: &Path| options.is_installed() || options.roots.iter().any(|root| path.starts_with(root));
    strays.retain(|stray| is_asked_for(&stray.path) && layout.root(stray.root).disabled_by.is_none());
    progress.expect(candidates.len());
    let load = |(candidate, placements): &(Candidate, Vec<Placement>), is_skimmed: bool| {
        let is_wanted = |placement: &Placement| {
            let root = layout.root(placement.root);
            root.disabled_by.is_none()
                && (is_asked_for(&candidate.path()) || is_asked_for(&root.path.join(&placement.relative)))
        };
        let inspected = Inspected { results: Vec::new(), unverified: Vec::new() };
        let root = layout.root(candidate.placement.root);
        let mut loader = Loader {
            files,
            options,
            root,
            candidate,
            inspect,
            is_audited: placements.iter().any(is_wanted),
            is_skimmed,
            inspected,
        };
        Some((loader.load(placements.clone())?, loader.inspected))
    };
    let has_focus = !options.focus.is_empty();
    let mut loaded: Vec<_> =
        candidates.par_iter().inspect(|_| progress.advance()).map(|found| load(found, has_focus)).collect();
    if has_focus {
        let focus = Focus::new(&options.focus, loaded.iter().flatten().map(|(entry, _)| entry));
        loaded.par_iter_mut().zip(&candidates).for_each(|(skimmed, found)| {
            let Some((entry, _)) = skimmed.as_ref().filter(|(entry, _)| entry.is_audited) else { return };
            if focus.as_ref().is_none_or(|focus| focus.needs(files, &found.0, entry)) {
                *skimmed = load(found, false);
            }
        });
    }
    drop(candidates);

    let mut inspected = Vec::with_capacity(loaded.len());
    let number = |found: Option<(Entry, Inspected<T>)>| {
        let (entry, Inspected { results, unverified }) = found?;
        let id = EntryId::new(inspected.len());
        layout.unverified.extend(
            unverified
                .into_iter()
                .filter(|_| entry.is_audited)
                .map(|item| Unverified { entry: Some(id), ..item }),
        );
        inspected.push(results);
        Some(Entry { id, ..entry })
    };
    // In this form the entries stay in the same memory, where a loop would hold them twice.
    let mut entries: Vec<Entry> = loaded.into_iter().filter_map(number).collect();
    if !options.includes_inactive {
        inactive::Judge::new(files, options, &layout, &folders).set_aside(&mut entries, &mut strays);
    }
    let mut collection = Collection::new(options.clone(), layout, entries, strays);
    inspected.extend(host_files::gather(files, &mut collection, &folders, inspect));
    inspected.extend(plugin_secrets::gather(files, &mut collection, &folders, inspect));
    let sets_something_up = collection.host_files.iter().any(|file| file.sets_something_up());
    if collection.strays.is_empty() && collection.audited().next().is_none() && !sets_something_up {
        bail!(nothing_found(options, &collection.layout));
    }
    precedence::settle_states(&mut collection);
    elsewhere::search(files, &folders, &mut collection);
    collection.stranded_paths = stranded::find(files, &collection);
    // Freeing the listing is slow, and nothing waits for it.
    rayon::spawn(move || drop(folders));
    Ok(Scan { collection, inspected })
}

fn lay_out(files: &Files, options: &Options, walker: &Walker) -> Result<(Layout, Vec<Folder>)> {
    let (mut layout, mut folders) = (Layout::default(), Vec::new());
    if options.is_installed() {
        layout = installed_layout(files, &options.environment, options.host);
    } else {
        folders = tree::lay_out(files, options, walker, &mut layout)?;
    }
    hosts::layout::assign_hosts(&mut layout, options.host);
    Ok((layout, folders))
}

fn find<'a>(folders: &'a [Folder], path: &Path) -> Option<&'a Folder> {
    folders.iter().filter_map(|folder| folder.descend(path)).find(|found| !found.is_passed())
}

/// Each real file once, with every place that reaches it, and the strays.
fn discover<'a>(
    files: &Files,
    options: &Options,
    layout: &mut Layout,
    folders: &'a [Folder],
) -> (Vec<(Candidate<'a>, Vec<Placement>)>, Vec<Stray>) {
    let root_paths =
        layout.roots.iter().filter(|root| root.kind == Kind::Skill).map(|root| root.path.as_path()).collect();
    let search = |(index, root): (usize, &crate::model::layout::Root)| {
        let search = layout
            .host_of(root)
            .and_then(|host| host.facts().search_for(root.kind))
            .unwrap_or(&SearchRules::ANYWHERE);
        let mut discovery = Discovery::new(files, RootId(index), root, search, &root_paths);
        discovery.named.extend(options.named.iter().map(PathBuf::as_path));
        let folder = find(folders, &root.path)
            .or_else(|| find(folders, root.path.parent().filter(|_| files.is_file(&root.path))?));
        folder.into_iter().for_each(|folder| discovery.search(folder));
        (discovery.candidates, discovery.strays, discovery.unlisted)
    };
    let found: Vec<_> = layout.roots.par_iter().enumerate().map(search).collect();

    let total = found.iter().map(|(candidates, ..)| candidates.len()).sum();
    let mut positions = FxHashMap::<(PathBuf, Kind), usize>::with_capacity_and_hasher(total, FxBuildHasher);
    let (mut unique, mut strays) = (Vec::<(Candidate, Vec<Placement>)>::with_capacity(total), Vec::new());
    for (candidates, found_strays, unlisted) in found {
        for (folder, cause) in unlisted {
            layout.unverified.push(Unverified::file(&folder, format!("cannot be listed: {cause}")));
            layout.unlisted.push(folder);
        }
        strays.extend(found_strays);
        for candidate in candidates {
            let position = *positions.entry((candidate.identity(), candidate.kind)).or_insert(unique.len());
            let placement = candidate.placement.clone();
            match unique.get_mut(position) {
                None => unique.push((candidate, vec![placement])),
                // The path without links is the one to report and to edit.
                Some((first, placements))
                    if candidate.path() == candidate.identity() && first.path() != first.identity() =>
                {
                    placements.insert(0, placement);
                    *first = candidate;
                }
                Some((_, placements)) => placements.push(placement),
            }
        }
    }
    // A skill that is also listed among the commands is one thing.
    unique.retain(|(candidate, _)| {
        !is_skill_among_commands(candidate.kind, candidate.file)
            || !positions.contains_key(&(candidate.identity(), Kind::Skill))
    });
    (unique, strays)
}

fn nothing_found(options: &Options, layout: &Layout) -> String {
    let environment = &options.environment;
    let installed = layout
        .roots
        .iter()
        .filter(|root| root.kind == Kind::Skill && !root.is_third_party)
        .map(|root| &root.path);
    let places: Vec<&PathBuf> =
        if options.is_installed() { installed.collect() } else { options.roots.iter().collect() };
    let mut message = "found no skills, agents or commands. Looked in:\n".to_owned();
    places.iter().for_each(|path| message.push_str(&format!("  {}\n", environment.display(path))));
    for item in &layout.unverified {
        message.push_str(&format!(
            "Not verified: {}: {}\n",
            item.subject(|path| environment.display(path)),
            item.why
        ));
    }
    message + "To audit another folder, give its path: skills-audit audit PATH"
}
