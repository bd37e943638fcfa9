//! Finds the entries in one root, and what lies there that should be one.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::disk::Files;
use crate::disk::walk::{File, FileKind, Folder, Unlisted};
use crate::hosts::{SearchRules, packages};
use crate::model::bundle::{is_markdown, link_as_text};
use crate::model::layout::{Root, RootId, Scope, Stray, StrayKind};
use crate::model::{Kind, LoadState, Placement};
use crate::text::words::Words;

/// Folders that sit among skills without being one.
static SHARED_FOLDERS: Words = Words::new(
    "shared common lib libs docs doc references reference resources templates template assets scripts examples \
     tests test utils helpers bin archive archived backup backups data notes config images",
);
static NOT_INSTRUCTIONS: Words = Words::new(
    "readme.md description.md changelog.md license.md contributing.md index.md claude.md agents.md template.md _index.md",
);
static TEMPLATE_ENDINGS: Words =
    Words::new("jinja jinja2 j2 tmpl tpl template hbs mustache njk liquid ejs erb in");

/// An entry's file, not yet read.
#[derive(Debug)]
pub struct Candidate<'a> {
    pub kind: Kind,
    pub folder: &'a Folder,
    pub file: &'a File,
    pub placement: Placement,
    pub search: &'static SearchRules,
    /// It is an entry only if it turns out to have an entry's frontmatter.
    pub is_tentative: bool,
}

impl Candidate<'_> {
    pub fn path(&self) -> PathBuf {
        self.file.path_in(&self.folder.path)
    }

    pub fn identity(&self) -> PathBuf {
        match &self.file.kind {
            FileKind::Link { real } => real.clone(),
            _ => self.file.path_in(self.folder.real()),
        }
    }

    /// The file's name without the ending that its host looks for.
    pub fn stem(&self) -> &str {
        stem(&self.file.name, self.search)
    }

    pub fn has_own_folder(&self) -> bool {
        self.kind == Kind::Skill && self.placement.state != LoadState::Loose
    }
}

pub struct Discovery<'a, 'b> {
    files: &'b Files,
    id: RootId,
    root: &'b Root,
    search: &'static SearchRules,
    /// Every root's folder: each is searched as itself, not as part of another.
    root_paths: &'b FxHashSet<&'b Path>,
    /// The paths that the user gave, which are searched even among a skill's samples.
    pub named: Vec<&'b Path>,
    pub candidates: Vec<Candidate<'a>>,
    pub strays: Vec<Stray>,
    pub unlisted: Vec<(PathBuf, io::ErrorKind)>,
}

/// What lies between a root and a folder.
#[derive(Clone, Copy, Default)]
struct Way<'a> {
    depth: usize,
    is_in_skill: bool,
    hidden_folder: Option<&'a str>,
    sample_folder: Option<&'a Path>,
    /// The folder of the nearest manifest that gives skills a prefix.
    manifest_folder: Option<&'a Folder>,
}

impl<'a> Way<'a> {
    fn down_to(self, child: &'a Folder) -> Self {
        let hidden = Some(child.name.as_str()).filter(|name| name.starts_with('.'));
        Self { depth: self.depth + 1, hidden_folder: self.hidden_folder.or(hidden), ..self }
    }
}

impl<'a, 'b> Discovery<'a, 'b> {
    pub fn new(
        files: &'b Files,
        id: RootId,
        root: &'b Root,
        search: &'static SearchRules,
        root_paths: &'b FxHashSet<&'b Path>,
    ) -> Self {
        Self {
            files,
            id,
            root,
            search,
            root_paths,
            named: Vec::new(),
            candidates: Vec::new(),
            strays: Vec::new(),
            unlisted: Vec::new(),
        }
    }

    /// Searches the root's folder or, if the root is one file, that file's folder.
    pub fn search(&mut self, folder: &'a Folder) {
        match self.root.kind {
            Kind::Skill => self.skills(folder, Way::default()),
            Kind::Agent | Kind::Command => self.single_files(folder, Way { depth: 1, ..Way::default() }),
        }
    }

    fn add(&mut self, folder: &'a Folder, file: &'a File, state: LoadState, is_tentative: bool) {
        let is_skill_folder = (self.root.kind == Kind::Skill && state != LoadState::Loose)
            || is_skill_among_commands(self.root.kind, file);
        let path = if is_skill_folder {
            folder.path.clone()
        } else {
            folder.path.join(stem(&file.name, self.search))
        };
        let relative =
            path.strip_prefix(&self.root.path).ok().filter(|relative| !relative.as_os_str().is_empty());
        let relative =
            relative.map_or_else(|| crate::base::paths::file_name(&path), crate::base::paths::slashed);
        let placement = Placement { root: self.id, relative, namespace: None, state };
        self.candidates.push(Candidate {
            kind: self.root.kind,
            folder,
            file,
            placement,
            search: self.search,
            is_tentative,
        });
    }

    fn add_stray(&mut self, path: PathBuf, kind: StrayKind) {
        self.strays.push(Stray { root: self.id, path, kind });
    }

    fn is_listed(&mut self, folder: &Folder) -> bool {
        match folder.unlisted {
            Some(Unlisted::TooDeep) => self.add_stray(folder.path.clone(), StrayKind::TooDeep),
            Some(Unlisted::Failed(cause)) => self.unlisted.push((folder.path.clone(), cause)),
            Some(Unlisted::Passed) | None => {}
        }
        folder.unlisted.is_none()
    }

    fn is_broken_link(&mut self, path: PathBuf, file: &File) -> bool {
        let FileKind::BrokenLink { target, loops } = &file.kind else { return false };
        self.add_stray(path, StrayKind::BrokenLink { target: target.clone(), loops: *loops });
        true
    }

    fn single_files(&mut self, folder: &'a Folder, way: Way<'a>) {
        if !self.is_listed(folder) || (folder.skill_file().is_some() && self.root.scope == Scope::Folder) {
            return;
        }
        for file in folder.files.iter().filter(|file| !file.name.starts_with('.')) {
            let Some(suffix) = suffix_of(&file.name, self.search) else { continue };
            let path = folder.path.join(&file.name);
            if path.starts_with(&self.root.path)
                && !file.name.eq_ignore_ascii_case("README.md")
                && !self.is_broken_link(path, file)
            {
                // Agents keep notes and templates in folders beside them.
                let mut above = folder.path.strip_prefix(&self.root.path).into_iter().flatten();
                let is_in_support =
                    self.root.kind == Kind::Agent && above.any(|name| is_shared(&name.to_string_lossy()));
                let is_unmarked = self.search.suffixes.first() != Some(&suffix);
                let is_tentative =
                    self.root.scope == Scope::Folder || is_in_support || is_unmarked || is_note(&file.name);
                self.add(folder, file, self.state(file, way), is_tentative);
            }
        }
        for child in folder.folders.iter().filter(|child| child.path.starts_with(&self.root.path)) {
            self.single_files(child, way.down_to(child));
        }
    }

    fn add_skill(&mut self, folder: &'a Folder, file: &'a File, way: Way) {
        // Away from where skills are kept, a `skill.md` is mostly a page about skills.
        let is_among_pages = self.root.scope == Scope::Folder
            && way.depth > 0
            && !self.root.path.ends_with("skills")
            && folder.files.iter().filter(|other| is_markdown(&other.name) && !is_note(&other.name)).count()
                > 1;
        let is_tentative = file.name != "SKILL.md" && (way.is_in_skill || is_among_pages);
        self.add(folder, file, self.state(file, way), is_tentative);
        let prefix = way
            .manifest_folder
            .and_then(|folder| packages::name_in(self.files, &folder.path.join("plugin.json")));
        if let Some(skill) = self.candidates.last_mut() {
            skill.placement.namespace = prefix.map(Into::into);
        }
    }

    fn skills(&mut self, folder: &'a Folder, way: Way<'a>) {
        if !way.is_in_skill && !self.is_listed(folder) {
            return;
        }
        let is_whole_root = way.depth == 0 && folder.name == "skills";
        // A plugin's `skills` folder may itself be the skill, and then hides those below it.
        let may_be_skill = self.root.scope == Scope::Folder
            || (self.root.plugin.is_some() && !self.search.loads_file_in_root);
        let skill_file = folder.skill_file().filter(|_| !is_whole_root || may_be_skill);
        let manifest_folder = self.search.manifest_folders.iter().find_map(|name| folder.folder(name));
        let way = Way { manifest_folder: manifest_folder.or(way.manifest_folder), ..way };
        match skill_file {
            Some(file) if !self.is_broken_link(folder.path.clone(), file) => {
                self.add_skill(folder, file, way)
            }
            None if !way.is_in_skill && (self.root.scope != Scope::Folder || folder.name == "skills") => {
                self.loose_files(folder, way)
            }
            _ => {}
        }
        for child in &folder.folders {
            let name = child.name.as_str();
            let is_sample = skill_file.is_some() && self.search.sample_folders.contains(&name);
            // A plugin ships its skills even if another plugin lists them too.
            let is_shipped = self.root.plugin.is_some() && way.depth == 0 && child.skill_file().is_some();
            let is_anothers = !is_shipped && self.is_another_root(child);
            let sample_folder = way.sample_folder.or(is_sample.then_some(child.path.as_path()));
            let is_unasked = sample_folder.is_some_and(|samples| !self.is_named_among(samples, &child.path));
            if is_unasked || self.search.ignored_folders.contains(&name) || is_anothers {
                continue;
            }
            let way = Way {
                is_in_skill: way.is_in_skill || skill_file.is_some(),
                sample_folder,
                ..way.down_to(child)
            };
            if way.is_in_skill
                || child.unlisted.is_some()
                || child.holds_skills()
                || !self.lacks_skill_file(child)
            {
                self.skills(child, way);
            }
        }
    }

    /// Whether the user named something among these samples that lies in the folder, or holds it.
    fn is_named_among(&self, samples: &Path, folder: &Path) -> bool {
        let mut named = self.named.iter().filter(|path| path.starts_with(samples));
        named.any(|path| path.starts_with(folder) || folder.starts_with(path))
    }

    fn is_another_root(&self, folder: &Folder) -> bool {
        self.root_paths.contains(folder.path.as_path())
            || (folder.folder(".claude-plugin").is_some()
                && self.root_paths.contains(folder.path.join("skills").as_path()))
    }

    fn state(&self, file: &File, way: Way) -> LoadState {
        match way.hidden_folder {
            // With no host's layout round it, the folder that holds it could be installed as a root.
            _ if self.root.scope == Scope::Folder => LoadState::Found,
            Some(folder) if !self.search.enters_hidden_folders => {
                LoadState::Skipped { folder: folder.to_owned() }
            }
            _ if way.sample_folder.is_some() => LoadState::Nested,
            _ if way.is_in_skill && !self.search.enters_skills => LoadState::Nested,
            _ if way.depth > self.search.depth => LoadState::TooDeep,
            _ if matches!(file.kind, FileKind::Link { .. }) && !self.search.follows_linked_files => {
                LoadState::LinkIgnored
            }
            _ => LoadState::Found,
        }
    }

    fn loose_files(&mut self, folder: &'a Folder, way: Way) {
        for file in folder.files.iter().filter(|file| !file.name.starts_with('.')) {
            let path = folder.path.join(&file.name);
            if self.is_broken_link(path.clone(), file) || way.depth > 0 {
                continue;
            }
            if file.name == "SKILL.md" && self.search.loads_file_in_root {
                self.add_skill(folder, file, way);
            } else if is_markdown(&file.name) && !is_note(&file.name) {
                self.add(folder, file, LoadState::Loose, true);
            } else if let Some(target) = link_in_text(self.files, &path)
                .filter(|_| file.kind == FileKind::Regular && !file.name.contains('.'))
            {
                self.add_stray(path, StrayKind::LinkAsText { target });
            }
        }
    }

    /// Notes a folder with instructions and no `SKILL.md`.
    fn lacks_skill_file(&mut self, folder: &Folder) -> bool {
        let is_among_skills = self.root.scope != Scope::Folder
            || folder.path.parent().is_some_and(|parent| parent.ends_with("skills"));
        if is_among_skills && folder.folder("SKILL.md").is_some() {
            self.add_stray(folder.path.clone(), StrayKind::SkillFileIsFolder);
            return true;
        }
        let is_instructions = |file: &&File| {
            (is_markdown(&file.name) && !is_note(&file.name))
                || file.name.to_lowercase().starts_with("skill.md")
        };
        let is_named_for_it = |file: &File| {
            file.name.to_lowercase().contains("skill") || file.name.strip_suffix(".md") == Some(&folder.name)
        };
        let likeliest = folder.files.iter().filter(is_instructions).min_by_key(|file| !is_named_for_it(file));
        // Outside a host's root, `SKILL.md.j2` is what a build makes the skill from.
        let is_source = |file: &File| {
            self.root.scope == Scope::Folder
                && file.name.strip_prefix("SKILL.md.").is_some_and(|ending| TEMPLATE_ENDINGS.contains(ending))
        };
        let instructions =
            likeliest.filter(|file| is_among_skills && !is_shared(&folder.name) && !is_source(file));
        if let Some(file) = instructions {
            let is_one_of_many =
                !is_named_for_it(file) && folder.files.iter().filter(is_instructions).count() > 1;
            let kind = StrayKind::NoSkillFile { instructions: file.name.clone(), is_one_of_many };
            self.add_stray(folder.path.clone(), kind);
        }
        instructions.is_some() || is_shared(&folder.name)
    }
}

/// The ending, in any letter case, by which the host would know the file.
fn suffix_of(name: &str, search: &SearchRules) -> Option<&'static str> {
    let ends_with = |suffix: &&str| {
        name.get(name.len().saturating_sub(suffix.len())..)
            .is_some_and(|end| end.eq_ignore_ascii_case(suffix))
    };
    search.suffixes.iter().copied().find(ends_with)
}

/// A plugin may list a skill's folder among its commands, and the folder then gives the name.
pub fn is_skill_among_commands(kind: Kind, file: &File) -> bool {
    kind == Kind::Command && file.name == "SKILL.md"
}

fn stem<'a>(name: &'a str, search: &SearchRules) -> &'a str {
    let end = suffix_of(name, search).map(|suffix| name.len() - suffix.len());
    &name[..end.or(name.rfind('.')).unwrap_or(name.len())]
}

fn is_shared(folder: &str) -> bool {
    // Anthropic's skill-creator keeps its trials in `NAME-workspace`.
    folder.starts_with(['_', '.'])
        || folder.ends_with("-workspace")
        || SHARED_FOLDERS.contains_any_case(folder)
}

fn is_note(file: &str) -> bool {
    let file = file.to_lowercase();
    file.starts_with('_') || file.starts_with("readme") || NOT_INSTRUCTIONS.contains(&file)
}

fn link_in_text(files: &Files, path: &Path) -> Option<String> {
    link_as_text(&files.text_within(path, 1024).ok()?.text).map(str::to_owned)
}
