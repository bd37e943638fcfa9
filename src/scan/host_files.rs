//! Finds and reads the hosts' files that are no entries, and the scripts that they run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inactive::Judge;
use crate::base::paths::{file_name, normalize, slashed};
use crate::disk::Files;
use crate::disk::read::ReadError;
use crate::disk::walk::Folder;
use crate::hosts::files::{KNOWN_FILES, RULE_FOLDERS, Setting, instruction_names, is_rule_file, readers_of};
use crate::model::bundle::{Target, is_markdown};
use crate::model::host_file::{Content, HostFile, HostFileKind, Owner};
use crate::model::layout::{RealmId, Unverified};
use crate::model::{Collection, Entry};
use crate::text::paths::PathForm;
use crate::text::source::Source;
use crate::text::{FileText, Parsed};

/// How far below the working folder nested instruction files are looked for, when no tree is walked.
const LEVELS_DOWN: usize = 3;
const SKIPPED: &[&str] = &[".git", "node_modules", "target", "vendor", ".venv", "venv", "dist", "build"];

/// Completes the list that the layout began. Gives what `inspect` says of each file's text.
pub fn gather<T: Send>(
    files: &Files,
    collection: &mut Collection,
    folders: &[Folder],
    inspect: &(dyn Fn(&FileText) -> Vec<T> + Sync),
) -> Vec<Vec<T>> {
    let found = std::mem::take(&mut collection.layout.host_files);
    let options = &collection.options;
    let setting = Setting { files, machine: options.is_installed().then_some(&options.environment) };
    let skills = collection
        .entries
        .iter()
        .filter(|entry| entry.is_skill())
        .map(|skill| (skill.folder(), skill))
        .collect();
    let mut search = Search { setting, collection, skills, names: instruction_names(), found };
    if options.is_installed() {
        search.machine();
    } else {
        folders.iter().for_each(|folder| search.tree(folder, true));
    }
    search.host_folders();
    let in_frontmatter: Vec<_> =
        collection.entries.iter().filter_map(|entry| setting.read_frontmatter(collection, entry)).collect();
    search.scripts(&in_frontmatter);

    let mut found: Vec<HostFile> =
        std::mem::take(&mut search.found).into_values().chain(in_frontmatter).collect();
    drop_linked_copies(files, &mut found);
    let (inspected, unverified): (Vec<_>, Vec<_>) = (found.par_iter_mut())
        .map(|file| {
            let unverified = search.settle(file);
            let parsed = if let Content::Markdown(parsed) = &file.content { Some(&**parsed) } else { None };
            let source = file.source().filter(|_| file.is_audited && !search.is_bundled(&file.path));
            (
                source.map_or_else(Vec::new, |source| inspect(&FileText { source, parsed, is_main: false })),
                unverified,
            )
        })
        .unzip();
    if !options.includes_inactive {
        set_aside(&Judge::new(files, options, &collection.layout, folders), collection, &mut found);
    }
    collection.layout.unverified.extend(unverified.into_iter().flatten());
    collection.host_files = found;
    let inline = collection.layout.named_commands().filter(|(_, file)| file.is_none());
    collection.options.known_skills.extend(inline.flat_map(|(names, _)| names));
    inspected
}

/// A file that is reached through a linked folder too is audited once, by its shortest path.
fn drop_linked_copies(files: &Files, found: &mut [HostFile]) {
    let mut audited: Vec<_> = found
        .iter_mut()
        .filter(|file| file.is_audited && !matches!(file.kind, HostFileKind::Frontmatter(_)))
        .collect();
    audited.sort_by_cached_key(|file| (files.real(&file.path) != *file.path, file.path.components().count()));
    let mut seen = FxHashSet::default();
    for file in audited {
        // A link to the file alone may give it another plugin's root.
        let folder = file.path.parent().map(|folder| files.real(folder));
        file.is_audited = seen.insert((folder, file_name(&file.path)));
    }
}

/// Marks the files among fixtures and the like, unless nothing else would be left.
fn set_aside(judge: &Judge, collection: &Collection, files: &mut [HostFile]) {
    let is_active = |file: &HostFile| {
        let is_at_top = file
            .path
            .ancestors()
            .nth(2)
            .is_some_and(|above| collection.options.roots.iter().any(|top| top == above));
        match (file.kind, file.owner.plugin.as_ref().and_then(|plugin| plugin.listed_in.as_ref())) {
            (HostFileKind::Frontmatter(entry), _) => collection.entry(entry).inactive.is_none(),
            (HostFileKind::Settings, _) if is_at_top => true,
            // A marketplace ships what it lists, whatever the folders on the way are called.
            (_, Some(marketplace)) => judge.of_file(&marketplace.join(file_name(&file.path))).is_none(),
            (_, None) => judge.of_file(&file.path).is_none(),
        }
    };
    let verdicts: Vec<bool> = files.iter().map(is_active).collect();
    let is_any_left =
        files.iter().zip(&verdicts).any(|(file, is_active)| *is_active && file.sets_something_up());
    if is_any_left || collection.audited().next().is_some() {
        files.iter_mut().zip(verdicts).for_each(|(file, is_active)| file.is_active = is_active);
    }
}

struct Search<'a> {
    setting: Setting<'a>,
    collection: &'a Collection,
    /// By folder.
    skills: FxHashMap<&'a Path, &'a Entry>,
    /// Of instruction files.
    names: Vec<&'static str>,
    found: BTreeMap<PathBuf, HostFile>,
}

impl Search<'_> {
    fn tree(&mut self, folder: &Folder, is_top: bool) {
        let holds = |path: &str| {
            let (parent, name) =
                path.split_once('/').map_or((Some(folder), path), |(top, name)| (folder.folder(top), name));
            parent.is_some_and(|parent| {
                parent.files.binary_search_by(|file| file.name.as_str().cmp(name)).is_ok()
            })
        };
        // What a skill holds is its supporting files, unless the skill is the project.
        if folder.skill_file().is_some() && !is_top {
            return;
        }
        self.project(&folder.path, holds);
        if RULE_FOLDERS.iter().any(|rules| folder.path.ends_with(rules)) {
            self.rules(&folder.path);
        }
        folder.folders.iter().for_each(|child| self.tree(child, false));
    }

    fn machine(&mut self) {
        let (files, environment) = (self.setting.files, &self.collection.options.environment);
        for file in self.setting.read_personal(&self.collection.layout) {
            self.found.insert(file.path.to_path_buf(), file);
        }
        for folder in environment.project_folders().into_iter().filter(|folder| *folder != environment.home) {
            self.project(folder, |path| {
                KNOWN_FILES.iter().all(|known| known.path != path || known.is_of_project())
                    && files.is_file(&folder.join(path))
            });
            RULE_FOLDERS.iter().for_each(|rules| self.rules(&folder.join(rules)));
        }
        if environment.repository_root().is_some_and(|root| root != environment.home) {
            for found in files.below(&environment.working_folder, LEVELS_DOWN, SKIPPED).flatten() {
                if found.is_file
                    && self.names.iter().any(|name| found.path.ends_with(name))
                    && !self.is_bundled(&found.path)
                {
                    self.instructions(found.path, None);
                }
            }
        }
    }

    /// The instruction files in each host's own folder.
    fn host_folders(&mut self) {
        let realms = self.collection.layout.realms.iter().enumerate().filter(|(_, realm)| realm.is_complete);
        for (index, realm) in realms {
            let names = realm.host.into_iter().flat_map(|host| host.facts().instruction_files);
            let paths = names.filter(|name| is_markdown(name)).map(|name| realm.home.join(name));
            for path in paths.filter(|path| self.setting.files.is_file(path)).collect::<Vec<_>>() {
                self.found.remove(&path);
                self.instructions(path, Some(RealmId(index)));
            }
        }
    }

    fn project(&mut self, folder: &Path, holds: impl Fn(&str) -> bool) {
        for known in KNOWN_FILES.iter().filter(|known| holds(known.path)) {
            let read = || self.setting.read_known(known, folder, &self.collection.layout);
            self.found.entry(folder.join(known.path)).or_insert_with(read);
        }
        for name in self.names.clone().into_iter().filter(|name| holds(name)) {
            self.instructions(folder.join(name), None);
        }
    }

    fn rules(&mut self, folder: &Path) {
        for found in self.setting.files.below(folder, LEVELS_DOWN, SKIPPED).flatten() {
            if found.is_file && is_rule_file(&file_name(&found.path)) {
                self.instructions(found.path, None);
            }
        }
    }

    fn instructions(&mut self, path: PathBuf, realm: Option<RealmId>) {
        let file = HostFile::new(
            HostFileKind::Instructions,
            &path,
            Owner { realm, readers: readers_of(&path), ..Owner::default() },
        );
        self.found.entry(path).or_insert(file);
    }

    /// The scripts that hooks and servers run, and the plugin's files that its entries name.
    fn scripts(&mut self, in_frontmatter: &[HostFile]) {
        let mut scripts: Vec<(PathBuf, Owner)> = Vec::new();
        for file in self.found.values().chain(in_frontmatter).filter(|file| file.is_audited) {
            scripts.extend(file.scripts().map(|path| (path.clone(), file.owner.clone())));
        }
        for entry in self.collection.audited() {
            let root = self.collection.root_of(entry);
            let Some(plugin) = &root.plugin else { continue };
            let links = entry
                .bundle
                .links
                .iter()
                .filter(|link| link.form == PathForm::InPlugin && link.target == Target::Outside);
            let owner = || Owner {
                plugin: Some(plugin.clone()),
                is_third_party: root.is_third_party,
                ..Owner::default()
            };
            let links = links.filter(|link| !is_markdown(&link.path));
            scripts.extend(links.map(|link| (normalize(&plugin.folder.join(&*link.path)), owner())));
        }
        for (path, owner) in scripts {
            let is_program = owner.plugin.is_none() && !self.is_near(&path);
            if !is_program && !self.is_bundled(&path) && self.setting.files.is_file(&path) {
                let file = HostFile::new(HostFileKind::Script, &path, Owner { is_private: false, ..owner });
                self.found.entry(path).or_insert(file);
            }
        }
    }

    /// Reads the file if that is still to do, and decides whether it is audited. Gives why it was not read.
    fn settle(&self, file: &mut HostFile) -> Option<Unverified> {
        let (files, options) = (self.setting.files, &self.collection.options);
        let is_for_chosen_host = options.host.zip(file.owner.host).is_none_or(|(chosen, own)| chosen == own);
        if !is_for_chosen_host {
            file.owner.host = None;
        }
        if matches!(file.kind, HostFileKind::Frontmatter(_)) {
            return None;
        }
        file.is_audited &= options.reaches(&file.path) && (is_for_chosen_host || !options.is_installed());
        let real = files.real(&file.path);
        let is_own = match &file.owner.plugin {
            Some(plugin) if options.is_installed() => real.starts_with(files.real(&plugin.folder)),
            _ => {
                options.is_installed() || options.roots.iter().any(|root| real.starts_with(files.real(root)))
            }
        };
        // `CLAUDE.md` is often a link to the `AGENTS.md` beside it.
        let is_twin = files.is_link(&file.path)
            && self.names.iter().any(|name| real.ends_with(name))
            && !options.is_installed();
        if !file.is_audited || (is_own && is_twin) {
            file.is_audited = false;
            return None;
        } else if !is_own {
            file.is_audited = false;
            return Some(Unverified::file(
                &file.path,
                "a link that leaves the audited folder is not followed",
            ));
        } else if file.source().is_some() {
            return None;
        }
        let source = match files.text(&file.path) {
            Ok(read) => Source::new(file.path.clone(), read.text),
            Err(error) => {
                // A script may well be a bundle or a program.
                if let ReadError::TooLarge { bytes, .. } = error
                    && file.kind != HostFileKind::Script
                {
                    file.oversize = Some(bytes);
                }
                return Some(Unverified::file(&file.path, error));
            }
        };
        file.content = match file.kind {
            HostFileKind::Instructions => Content::Markdown(Box::new(Parsed::parse(source))),
            _ => Content::Text(source),
        };
        None
    }

    /// Whether it lies in the home folder or the project, where a person's own scripts are.
    fn is_near(&self, path: &Path) -> bool {
        let options = &self.collection.options;
        let environment = &options.environment;
        let project = environment.repository_root().unwrap_or(&environment.working_folder);
        !options.is_installed() || path.starts_with(&environment.home) || path.starts_with(project)
    }

    /// Whether it is a skill's supporting file, and so has been read with that skill.
    fn is_bundled(&self, path: &Path) -> bool {
        let mut holders = path.ancestors().skip(1).filter_map(|folder| self.skills.get(folder));
        holders.any(|skill| {
            path.strip_prefix(skill.folder()).is_ok_and(|within| skill.bundle.has_file(&slashed(within)))
        })
    }
}
