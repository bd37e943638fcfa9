//! Names that no root holds, and that the tree still accounts for.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::disk::Files;
use crate::disk::records::parse_json;
use crate::disk::walk::Folder;
use crate::model::layout::StrayKind;
use crate::model::names::Unloaded;
use crate::model::{Collection, Kind};
use crate::text::words::{Pattern, Words, slug};

const LOCK_FILES: [&str; 2] = ["skills-lock.json", ".skill-lock.json"];
static OUTLIVING: Words = Words::new("docs test tests evals");
const KIND_FOLDERS: [(&str, Kind); 3] =
    [("skills", Kind::Skill), ("agents", Kind::Agent), ("commands", Kind::Command)];
/// A line of `.gitignore`, or a path in `.gitmodules`, that names one thing.
static NAMED_PATH: Pattern = Pattern::new(
    r"(?mR)^[ \t]*(?:path *= *)?(?<folder>[^ \n!#]*/)?(?<name>[A-Za-z0-9_-]+)(?:\.md|/\**)?[ \t]*$",
);

#[derive(Deserialize)]
struct LockFile {
    skills: BTreeMap<String, IgnoredAny>,
}

struct Search<'a> {
    files: &'a Files,
    collection: &'a Collection,
    roots: FxHashSet<&'a Path>,
    found: FxHashMap<String, Unloaded>,
}

pub fn unloaded(files: &Files, folders: &[Folder], collection: &Collection) -> FxHashMap<String, Unloaded> {
    let roots = collection.layout.roots.iter().map(|root| root.path.as_path()).collect();
    let mut search = Search { files, collection, roots, found: FxHashMap::default() };
    for stray in &collection.strays {
        if let (StrayKind::NoSkillFile { instructions, .. }, Some(name)) =
            (&stray.kind, stray.path.file_name())
        {
            search.add(&name.to_string_lossy(), Unloaded::At(stray.path.join(instructions), Kind::Skill));
        }
    }
    for entry in collection.entries.iter().filter(|entry| entry.inactive.is_some()) {
        search.add(&entry.name, Unloaded::At(entry.path().to_owned(), entry.kind));
    }
    folders.iter().for_each(|folder| search.visit(folder, None));
    // Only the roots of what is installed are walked.
    for root in collection.layout.roots.iter().filter(|_| collection.options.is_installed()) {
        for workflow in files.children(&root.path.with_file_name("workflows")) {
            search.add(&workflow.file_stem().unwrap_or_default().to_string_lossy(), Unloaded::Supplied);
        }
    }
    search.found
}

pub fn borrowed_plugins(collection: &Collection) -> FxHashSet<String> {
    let enabled = collection.host_files.iter().flat_map(|file| &file.declared.plugins);
    enabled.filter(|plugin| !collection.names.has_plugin(plugin)).cloned().collect()
}

/// A manual's page, or a test, outlives the skill that it describes, so those are left out.
pub fn other_things(folders: &[Folder]) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    let mut pending: Vec<_> = folders.iter().map(|folder| (folder, false, false)).collect();
    while let Some((folder, is_in_root, is_in_skill)) = pending.pop() {
        let is_in_skill = is_in_skill || folder.skill_file().is_some();
        // A file that lies loose among skills was meant to be one.
        let is_in_root = (is_in_root || folder.name == "skills") && !is_in_skill;
        let children = folder.folders.iter().filter(|child| !OUTLIVING.contains(&child.name));
        pending.extend(children.map(|child| (child, is_in_root, is_in_skill)));
        let stems = folder.files.iter().filter(|_| !is_in_root).filter_map(|file| {
            match file.name.rsplit_once('.')? {
                (stem, "md") => Some(stem),
                // A skill's script is often named after it.
                (stem, "py" | "sh" | "js") if !is_in_skill => Some(stem),
                _ => None,
            }
        });
        let is_group = !is_in_skill && (!is_in_root || folder.holds_skills());
        for name in stems.chain(is_group.then_some(&*folder.name)) {
            if name.contains('-') && !names.contains(name) {
                names.insert(name.to_owned());
            }
        }
    }
    names
}

impl Search<'_> {
    fn add(&mut self, name: &str, unloaded: Unloaded) {
        if unloaded == Unloaded::Supplied {
            self.found.insert(slug(name), unloaded);
        } else if self.collection.names.all(name).is_empty() {
            self.found.entry(slug(name)).or_insert(unloaded);
        }
    }

    /// `above` is what the parent folder's name says that it holds, which goes for its categories too.
    fn visit(&mut self, folder: &Folder, above: Option<Kind>) {
        if let Some(file) = folder.skill_file() {
            self.add(&folder.name, Unloaded::At(folder.path.join(&file.name), Kind::Skill));
            if !self.roots.contains(folder.path.as_path()) {
                return folder.folder("commands").into_iter().for_each(|commands| self.visit(commands, None));
            }
        }
        let is_named = |(word, _): &&(&str, Kind)| folder.name.split(['-', '_']).any(|part| part == *word);
        let kind = KIND_FOLDERS.iter().find(is_named).map(|(_, kind)| *kind);
        // What is installed is all there: a lock file or an ignored folder supplies nothing more.
        let is_tree = !self.collection.options.is_installed();
        for file in &folder.files {
            let path = || folder.path.join(&file.name);
            match (file.name.as_str(), file.name.rsplit_once('.'), kind) {
                (".gitignore" | ".gitmodules", ..) if is_tree => self.add_untracked(folder, &path()),
                (name, ..) if is_tree && LOCK_FILES.contains(&name) => self.add_locked(&path()),
                (_, Some((stem, "md" | "js")), _) if folder.name == "workflows" => {
                    self.add(stem, Unloaded::Supplied)
                }
                // A skill packed for upload.
                (_, Some((stem, "skill")), _) if is_tree => self.add(stem, Unloaded::Supplied),
                // `sow.agent.md` and `sow.skill.prompt.md` say what they are wherever they lie.
                (name, Some((stem, "md")), _)
                    if is_tree && (stem.ends_with(".agent") || stem.ends_with(".prompt")) =>
                {
                    self.add(name.split('.').next().unwrap_or_default(), Unloaded::Supplied)
                }
                (_, Some((stem, "md")), Some(kind)) => self.add(stem, Unloaded::At(path(), kind)),
                ("COMMAND.md", ..) if is_tree => self.add(&folder.name, Unloaded::Supplied),
                (_, Some((stem, "md")), None) if stem.contains('-') && above == Some(Kind::Skill) => {
                    self.add(stem, Unloaded::At(path(), Kind::Skill))
                }
                _ => {}
            }
        }
        folder.folders.iter().for_each(|child| self.visit(child, kind.filter(|_| folder.name == "skills")));
    }

    fn add_locked(&mut self, path: &Path) {
        let lock = self.files.text(path).ok().and_then(|file| parse_json::<LockFile>(&file.text).ok());
        lock.iter().flat_map(|lock| lock.skills.keys()).for_each(|name| self.add(name, Unloaded::Supplied));
    }

    /// Skills that git is told to leave out of a root, or to fetch into it.
    fn add_untracked(&mut self, folder: &Folder, path: &Path) {
        let Ok(file) = self.files.text(path) else { return };
        if !file.text.contains("skills/") && !self.roots.contains(folder.path.as_path()) {
            return;
        }
        for line in NAMED_PATH.captures_iter(&file.text) {
            let parent = line.name("folder").map_or("", |parent| parent.as_str().trim_start_matches('/'));
            if self.roots.contains(folder.path.join(parent).as_path()) {
                self.add(&line["name"], Unloaded::Supplied);
            }
        }
    }
}
