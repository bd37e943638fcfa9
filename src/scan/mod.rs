//! Walks and reads, in parallel, each file once.

pub mod arguments;
mod discover;
mod links;
mod load;
pub mod read;
pub mod records;
mod tree;
pub mod walk;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::hosts::{Host, Reach};
use crate::model::layout::{Gap, Layout, RootId, Stray};
use crate::model::{Collection, Entry, EntryId, Kind, Placement};
use crate::parse::Document;
use crate::parse::source::Source;
use crate::progress::Progress;
use crate::settings::Settings;
use discover::{Candidate, Discovery};
use load::Loader;
use walk::{Folder, Walker};

/// A text file of an entry, while it is in memory.
pub struct Text<'a> {
    pub source: &'a Source,
    /// Its structure, if it is Markdown.
    pub document: Option<&'a Document>,
    /// Whether it is the entry's own file.
    pub is_main: bool,
}

/// What reading one entry gave besides the entry.
struct Inspected<T> {
    results: Vec<T>,
    gaps: Vec<Gap>,
}

pub struct Scan<'a, T> {
    pub collection: Collection<'a>,
    /// What `inspect` gave for the files of each entry, in the order of the entries.
    pub inspected: Vec<Vec<T>>,
}

/// Reads what the settings name. Supporting text is too large to keep, so `inspect` sees it in passing.
pub fn scan<'a, T: Send>(
    settings: &'a Settings,
    inspect: &(dyn Fn(&Text) -> Vec<T> + Sync),
    progress: &Progress,
) -> Result<Scan<'a, T>> {
    let walker = Walker { excludes: &settings.config.excludes };
    let (mut layout, mut folders) = lay_out(settings, &walker)?;
    let unwalked = layout.roots.iter().filter(|root| find(&folders, &root.path).is_none());
    let paths: FxHashSet<&Path> = unwalked
        .filter_map(|root| if root.path.is_file() { root.path.parent() } else { Some(&root.path) })
        .collect();
    let mut walked: Vec<Folder> = paths.into_par_iter().filter_map(|path| walker.walk(path)).collect();
    walked.sort_by(|a, b| b.path.cmp(&a.path));
    folders.extend(walked);

    let (candidates, mut strays) = discover(&mut layout, &folders);
    let is_asked_for =
        |path: &Path| settings.is_installed() || settings.roots.iter().any(|root| path.starts_with(root));
    strays.retain(|stray| is_asked_for(&stray.path) && layout.root(stray.root).disabled_by.is_none());
    progress.expect(candidates.len());
    let load = |(candidate, placements): (Candidate, Vec<Placement>)| {
        let is_wanted = |placement: &Placement| {
            let root = layout.root(placement.root);
            root.disabled_by.is_none()
                && (is_asked_for(&candidate.path()) || is_asked_for(&root.path.join(&placement.relative)))
        };
        let inspected = Inspected { results: Vec::new(), gaps: Vec::new() };
        let root = layout.root(candidate.placement.root);
        let mut loader = Loader {
            settings,
            root,
            candidate: &candidate,
            inspect,
            is_audited: placements.iter().any(is_wanted),
            inspected,
        };
        progress.advance();
        Some((loader.load(placements)?, loader.inspected))
    };
    let loaded: Vec<(Entry, Inspected<T>)> = candidates.into_par_iter().filter_map(load).collect();

    let (mut entries, mut inspected) = (Vec::with_capacity(loaded.len()), Vec::with_capacity(loaded.len()));
    for (index, (entry, Inspected { results, gaps })) in loaded.into_iter().enumerate() {
        let id = EntryId::new(index);
        layout
            .gaps
            .extend(gaps.into_iter().filter(|_| entry.is_audited).map(|gap| Gap { entry: Some(id), ..gap }));
        entries.push(Entry { id, ..entry });
        inspected.push(results);
    }
    // Freeing the listing is slow, and nothing waits for it.
    rayon::spawn(move || drop(folders));
    if strays.is_empty() && !entries.iter().any(|entry| entry.is_audited) {
        bail!(nothing_found(settings, &layout));
    }
    Ok(Scan { collection: Collection::new(settings, layout, entries, strays), inspected })
}

/// The roots that the hosts would read from here.
pub fn installed_layout(environment: &crate::environment::Environment, host: Option<Host>) -> Layout {
    let mut layout = Layout::default();
    for major in Host::MAJOR
        .into_iter()
        .filter(|major| host.is_none_or(|host| host == *major || !Host::MAJOR.contains(&host)))
    {
        (major.facts().discover)(environment, &mut layout);
    }
    layout
}

fn lay_out(settings: &Settings, walker: &Walker) -> Result<(Layout, Vec<Folder>)> {
    let (mut layout, mut folders) = (Layout::default(), Vec::new());
    if settings.is_installed() {
        layout = installed_layout(&settings.environment, settings.host);
    } else {
        folders = tree::lay_out(settings, walker, &mut layout)?;
    }
    // Agents and command files are Claude Code's alone.
    let keeps_agents = settings.host.is_none_or(|host| host == Host::Claude);
    layout.roots.retain(|root| root.kind == Kind::Skill || keeps_agents);
    for root in &layout.roots {
        let host = &mut layout.realms[root.realm.0].host;
        *host = settings.host.or(*host).or((root.kind != Kind::Skill).then_some(Host::Claude));
    }
    Ok((layout, folders))
}

fn find<'a>(folders: &'a [Folder], path: &Path) -> Option<&'a Folder> {
    folders
        .iter()
        .filter_map(|folder| folder.descend(path))
        .find(|found| !matches!(found.unlisted, Some(walk::Unlisted::Passed)))
}

/// Each real file once, with every place that reaches it, and the strays.
fn discover<'a>(
    layout: &mut Layout,
    folders: &'a [Folder],
) -> (Vec<(Candidate<'a>, Vec<Placement>)>, Vec<Stray>) {
    let root_paths =
        layout.roots.iter().filter(|root| root.kind == Kind::Skill).map(|root| root.path.as_path()).collect();
    let search = |(index, root): (usize, &crate::model::layout::Root)| {
        let reach = layout.host_of(root).map_or(&Reach::ANYWHERE, |host| &host.facts().reach);
        let mut discovery = Discovery::new(RootId(index), root, reach, &root_paths);
        let folder = find(folders, &root.path)
            .or_else(|| find(folders, root.path.parent().filter(|_| root.path.is_file())?));
        folder.into_iter().for_each(|folder| discovery.search(folder));
        (discovery.candidates, discovery.strays, discovery.gaps)
    };
    let found: Vec<_> = layout.roots.par_iter().enumerate().map(search).collect();

    let mut positions = FxHashMap::<(PathBuf, Kind), usize>::default();
    let (mut unique, mut strays) = (Vec::<(Candidate, Vec<Placement>)>::new(), Vec::new());
    for (candidates, found_strays, gaps) in found {
        layout.gaps.extend(gaps);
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
    (unique, strays)
}

fn nothing_found(settings: &Settings, layout: &Layout) -> String {
    let environment = &settings.environment;
    let installed = layout
        .roots
        .iter()
        .filter(|root| root.kind == Kind::Skill && !root.is_third_party)
        .map(|root| &root.path);
    let places: Vec<&PathBuf> =
        if settings.is_installed() { installed.collect() } else { settings.roots.iter().collect() };
    let mut message = "found no skills, agents or commands. Looked in:\n".to_owned();
    places.iter().for_each(|path| message.push_str(&format!("  {}\n", environment.display(path))));
    for gap in &layout.gaps {
        message.push_str(&format!(
            "Not verified: {}: {}\n",
            gap.subject(|path| environment.display(path)),
            gap.why
        ));
    }
    message + "To audit another folder, give its path: skills-audit audit PATH"
}
