//! Sets aside what only looks like a skill or an agent, on evidence from structure. In doubt it is active.

mod names;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths::file_name;
use crate::disk::Files;
use crate::disk::ignored::GitIgnores;
use crate::disk::walk::Folder;
use crate::hosts::audience::is_for_unknown_host;
use crate::model::inactive::{Inactive, Reason};
use crate::model::layout::{Layout, Root, RootId, Scope, Stray, StrayKind};
use crate::model::options::Options;
use crate::model::{Entry, Kind, LoadState, Placement};
use crate::text::words::{Words, slug};

/// What a site generator's settings are called, up to the last dot.
static SITE_SETTINGS: Words = Words::new(
    "mkdocs docusaurus.config astro.config next.config theme.config _config hugo book mint conf sidebars _sidebar",
);
static SITE_FOLDERS: Words = Words::new("docs doc documentation site website docs-site content pages");
/// Keys that no page of documentation would have.
static ENTRY_KEYS: Words = Words::new("name tools model allowed-tools argument-hint");

pub struct Judge<'a> {
    files: &'a Files,
    options: &'a Options,
    layout: &'a Layout,
    folders: &'a [Folder],
    ignores: GitIgnores<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(files: &'a Files, options: &'a Options, layout: &'a Layout, folders: &'a [Folder]) -> Self {
        Self { files, options, layout, folders, ignores: GitIgnores::new(files) }
    }

    /// Marks the inactive entries and drops the inactive strays, unless nothing else would be left.
    pub fn set_aside(&self, entries: &mut [Entry], strays: &mut Vec<Stray>) {
        let mut verdicts: Vec<_> = entries.par_iter().map(|entry| self.of_entry(entry)).collect();
        let real_skills = entries.iter().filter(|entry| entry.is_skill()).flat_map(|entry| &entry.placements);
        let skill_roots: FxHashSet<RootId> =
            real_skills.filter(|place| place.state != LoadState::Loose).map(|place| place.root).collect();
        self.add_name_only(entries, &skill_roots, &mut verdicts);
        self.add_translations(entries, &mut verdicts);

        if !entries.iter().zip(&verdicts).any(|(entry, verdict)| entry.is_audited && verdict.is_none()) {
            return;
        }
        strays.retain(|stray| {
            let root = self.layout.root(stray.root);
            let is_name_only = matches!(stray.kind, StrayKind::NoSkillFile { .. })
                && self.is_unclaimed(root)
                && !skill_roots.contains(&stray.root);
            !is_name_only && self.of_place(root, &stray.path, true).is_none()
        });
        for (entry, verdict) in entries.iter_mut().zip(verdicts).filter(|(entry, _)| entry.is_audited) {
            verdict.into_iter().for_each(|inactive| entry.set_aside(inactive));
        }
    }

    /// An entry is active if any of its places is.
    fn of_entry(&self, entry: &Entry) -> Option<Inactive> {
        let of_placement = |placement: &Placement| {
            let root = self.layout.root(placement.root);
            let place = root.path.join(&placement.relative);
            let place = if root.path == entry.folder() && entry.is_skill() { entry.folder() } else { &place };
            let is_loaded = placement.state.is_reached();
            (self.of_place(root, place, is_loaded))
                .or_else(|| self.ignored(root, place, entry))
                .or_else(|| self.by_itself(root, entry))
        };
        let verdicts: Option<Vec<_>> = entry.placements.iter().map(of_placement).collect();
        verdicts?.into_iter().next()
    }

    /// Where no host reads: a dated copy, a form to fill in, a page about skills, or a build for an unknown host.
    fn by_itself(&self, root: &Root, entry: &Entry) -> Option<Inactive> {
        let name = entry.frontmatter().get("name").map_or("", |field| field.node.span.of(entry.text()));
        // A skill's folder is named after it, or lies among skills.
        let is_page = || {
            entry.path().ends_with("skill.md")
                && entry.frontmatter().text("name").is_none_or(|name| slug(name) != slug(&entry.folder_name))
                && !root.path.ancestors().take(3).any(|folder| folder.ends_with("skills"))
        };
        let reason = match entry.kind {
            Kind::Skill if names::is_dated(&entry.folder_name) => Reason::Archive,
            _ if name.starts_with("{{") => Reason::Templates,
            Kind::Skill if is_page() => Reason::NameOnly,
            Kind::Agent | Kind::Command if is_for_unknown_host(root) => Reason::NameOnly,
            _ => return None,
        };
        let is_named = self.top(entry.path()).is_none_or(|top| top.starts_with(entry.folder()));
        (self.is_unclaimed(root) && !is_named).then(|| Inactive { folder: entry.folder().to_owned(), reason })
    }

    /// The nearest path at or above `place` that the user named. What it is called, or lies in, is no evidence.
    fn top(&self, place: &Path) -> Option<&'a Path> {
        let named = self.options.roots.iter().chain(&self.options.named);
        let holds = |top: &&Path| {
            place.starts_with(top) || top.parent() == Some(place) || top.with_extension("") == place
        };
        named.map(|top| top.as_path()).filter(holds).max_by_key(|top| top.as_os_str().len())
    }

    /// The folder whose layout or manifest makes a host read the root.
    fn declaring_folder(&self, root: &'a Root) -> Option<&'a Path> {
        let realm = self.layout.realm(root.realm);
        match &root.plugin {
            Some(plugin) => Some(plugin.listed_in.as_ref().unwrap_or(&plugin.folder)),
            None if root.scope == Scope::Folder => None,
            None if realm.profile.is_some() => realm.home.ancestors().nth(2),
            None => Some(&realm.home),
        }
    }

    fn of_place(&self, root: &'a Root, place: &Path, is_loaded: bool) -> Option<Inactive> {
        let top = self.top(place).or_else(|| self.options.is_installed().then_some(&root.path))?;
        let declared = self.declaring_folder(root);
        // What a host loads is active whatever the folders in its root are called.
        let last = declared.filter(|_| is_loaded).or(place.parent())?;
        let way = last.ancestors().take_while(|folder| folder.starts_with(top) && *folder != top);
        let reason = |folder: &Path| {
            self.purpose_of(folder)
                .or_else(|| (declared.is_none() && self.is_site(folder)).then_some(Reason::Documentation))
        };
        way.filter_map(|folder| Some(Inactive { reason: reason(folder)?, folder: folder.to_owned() })).last()
    }

    fn listing(&self, folder: &Path) -> Option<&'a Folder> {
        self.folders.iter().find_map(|top| top.descend(folder))
    }

    fn purpose_of(&self, folder: &Path) -> Option<Reason> {
        let has_pointer = self.listing(folder).is_some_and(|listing| listing.file(".git").is_some());
        if has_pointer && self.files.main_checkout(folder).is_some() {
            return Some(Reason::Worktree);
        }
        names::purpose(&file_name(folder), &file_name(folder.parent()?))
    }

    fn is_site(&self, folder: &Path) -> bool {
        let has_settings = |listing: &Folder| {
            let stems = listing.files.iter().filter_map(|file| file.name.rsplit_once('.'));
            stems.map(|(stem, _)| stem).any(|stem| SITE_SETTINGS.contains(stem))
                || listing.folder(".vitepress").is_some()
        };
        SITE_FOLDERS.contains(&file_name(folder))
            && folder.ancestors().take(3).filter_map(|folder| self.listing(folder)).any(has_settings)
    }

    fn ignored(&self, root: &'a Root, place: &Path, entry: &Entry) -> Option<Inactive> {
        let top = self.top(place).filter(|top| place.parent().is_some_and(|above| above.starts_with(top)))?;
        let is_at_top = |home: &Path| home.parent().is_some_and(|above| top.starts_with(above));
        if root.plugin.is_none() && self.declaring_folder(root).is_some_and(is_at_top) {
            return None;
        }
        let file = Some(entry.path()).filter(|file| file.starts_with(top) && *file != top)?;
        let ignored = self.ignored_part(top, file)?;
        let folder = if ignored == file { entry.folder() } else { ignored };
        Some(Inactive { folder: folder.to_owned(), reason: Reason::Ignored })
    }

    /// In a download with no repository, whatever is there was committed.
    fn ignored_part<'p>(&self, top: &Path, file: &'p Path) -> Option<&'p Path> {
        let is_in_repository = |part: &&Path| part.ancestors().any(|folder| self.files.is_repository(folder));
        self.ignores.covering(top, file).filter(is_in_repository)
    }

    /// Whether only its name makes the folder a root, and the user did not point at it.
    fn is_unclaimed(&self, root: &Root) -> bool {
        root.scope == Scope::Folder && self.top(&root.path).is_some_and(|top| top != root.path)
    }

    /// A folder called `skills` with no `SKILL.md`, or `agents` or `commands` where no file has their keys.
    fn add_name_only(
        &self,
        entries: &[Entry],
        skill_roots: &FxHashSet<RootId>,
        verdicts: &mut [Option<Inactive>],
    ) {
        let has_keys =
            |entry: &&Entry| entry.frontmatter().fields.iter().any(|field| ENTRY_KEYS.contains(&field.key));
        let shown: FxHashSet<RootId> =
            entries.iter().filter(has_keys).map(|entry| entry.placement().root).collect();
        let is_beside_skills =
            |root: &Root| self.listing(&root.path.with_file_name("skills")).is_some_and(Folder::holds_skills);
        for (entry, verdict) in entries.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_none()) {
            let is_name_only = |placement: &Placement| {
                let root = self.layout.root(placement.root);
                let is_read = match entry.kind {
                    Kind::Skill => skill_roots.contains(&placement.root),
                    Kind::Agent if is_buried(entry, placement) => false,
                    _ => shown.contains(&placement.root) || is_beside_skills(root),
                };
                !is_read && self.is_unclaimed(root) && self.top(entry.path()) != Some(entry.path())
            };
            if entry.placements.iter().all(is_name_only) {
                let folder = self.layout.root(entry.placement().root).path.clone();
                *verdict = Some(Inactive { folder, reason: Reason::NameOnly });
            }
        }
    }

    /// Entries in a folder named after a language, where one outside any such folder has the same name.
    fn add_translations(&self, entries: &[Entry], verdicts: &mut [Option<Inactive>]) {
        let mut by_root = FxHashMap::default();
        let mut language_folder = |entry: &Entry| {
            let find = |root: &'a Root| {
                let top = self.top(&root.path).filter(|_| root.scope == Scope::Folder)?;
                let mut way =
                    root.path.ancestors().take_while(|folder| folder.starts_with(top) && *folder != top);
                way.find(|folder| names::is_language(&file_name(folder)))
            };
            let mut of_root = |id| *by_root.entry(id).or_insert_with(|| find(self.layout.root(id)));
            entry.placements.iter().map(|placement| of_root(placement.root)).min().flatten()
        };
        let languages: Vec<_> = entries.iter().map(&mut language_folder).collect();
        let is_original = |index: &usize| languages[*index].is_none() && verdicts[*index].is_none();
        let key = |index: usize| (entries[index].kind, &entries[index].folder_name);
        let originals: FxHashSet<_> = (0..entries.len()).filter(is_original).map(key).collect();
        // A translation outlives its original, so most of a folder speaks for the rest.
        let mut balances = FxHashMap::<&Path, isize>::default();
        for (index, folder) in
            languages.iter().enumerate().filter_map(|(index, folder)| Some((index, (*folder)?)))
        {
            *balances.entry(folder).or_default() += if originals.contains(&key(index)) { 1 } else { -1 };
        }
        for (index, folder) in languages.into_iter().enumerate() {
            if let Some(folder) =
                folder.filter(|folder| originals.contains(&key(index)) || balances.get(folder) > Some(&0))
            {
                verdicts[index] = Some(Inactive { folder: folder.to_owned(), reason: Reason::Translation });
            }
        }
    }

    /// For a file that is no entry, such as a manifest.
    pub fn of_file(&self, file: &Path) -> Option<Inactive> {
        let top = self.top(file)?;
        let way = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top) && *folder != top);
        let by_name = way.filter_map(|folder| {
            Some(Inactive { reason: self.purpose_of(folder)?, folder: folder.to_owned() })
        });
        by_name.last().or_else(|| {
            let folder = self.ignored_part(top, file)?.to_owned();
            Some(Inactive { folder, reason: Reason::Ignored })
        })
    }
}

/// A program or a project is often kept in a folder called `agents`, with its plans and notes below it.
fn is_buried(agent: &Entry, placement: &Placement) -> bool {
    let mut folders = placement.relative.split('/').rev().skip(1);
    folders.clone().any(|folder| folder == "skills")
        || (folders.nth(1).is_some() && agent.frontmatter().get("name").is_none())
}
