//! Lists a tree of folders, in parallel, without opening any file.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::Files;
use crate::base::paths::file_name;
use crate::base::pattern::Excludes;
use crate::text::words::Words;

pub const MAX_DEPTH: usize = 64;
/// Links followed one through another. The bound stops a web of links from multiplying the walk.
const MOST_LINKS: usize = 3;

static NEVER_ENTERED: Words = Words::new(
    ".git .hg .svn node_modules .venv venv site-packages __pycache__ .tox .nox .pytest_cache .mypy_cache .ruff_cache",
);
static COLLECTION_FOLDERS: Words = Words::new("skills agents commands plugins profiles");

#[derive(Debug, Default)]
pub struct Folder {
    pub name: String,
    pub path: PathBuf,
    /// Only where it differs from `path`.
    real: Option<Box<Path>>,
    /// Both sorted by name.
    pub folders: Vec<Folder>,
    pub files: Vec<File>,
    /// Why its contents are unknown.
    pub unlisted: Option<Unlisted>,
}

#[derive(Debug)]
pub enum Unlisted {
    TooDeep,
    Failed(io::ErrorKind),
    /// A dependency folder, or a link that is not followed.
    Passed,
}

#[derive(Debug)]
pub struct File {
    pub name: String,
    /// The name on disk, where it is not UTF-8.
    raw_name: Option<Box<OsStr>>,
    pub kind: FileKind,
}

impl File {
    pub fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join(self.raw_name.as_deref().unwrap_or(self.name.as_ref()))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum FileKind {
    Regular,
    Link {
        real: PathBuf,
    },
    BrokenLink {
        target: PathBuf,
        loops: bool,
    },
    /// A pipe, socket or device.
    Special,
}

impl Folder {
    fn new(name: String, path: &Path, real: PathBuf) -> Self {
        let real = (real.as_os_str() != path.as_os_str()).then(|| real.into());
        Self { name, path: path.to_owned(), real, ..Self::default() }
    }

    /// With links resolved: the folder's identity.
    pub fn real(&self) -> &Path {
        self.real.as_deref().unwrap_or(&self.path)
    }

    pub fn folder(&self, name: &str) -> Option<&Folder> {
        self.folders
            .binary_search_by(|folder| folder.name.as_str().cmp(name))
            .ok()
            .map(|index| &self.folders[index])
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok().map(|index| &self.files[index])
    }

    /// `SKILL.md`, else a file that differs from it only in letter case.
    pub fn skill_file(&self) -> Option<&File> {
        self.files
            .iter()
            .filter(|file| file.name.eq_ignore_ascii_case("SKILL.md"))
            .min_by_key(|file| file.name != "SKILL.md")
    }

    pub fn is_passed(&self) -> bool {
        matches!(self.unlisted, Some(Unlisted::Passed))
    }

    pub fn holds_skills(&self) -> bool {
        self.skill_file().is_some() || self.folders.iter().any(Self::holds_skills)
    }

    /// The listed folder at `path`, at or below this one.
    pub fn descend(&self, path: &Path) -> Option<&Folder> {
        let mut parts = path.strip_prefix(&self.path).ok()?.components();
        parts.try_fold(self, |folder, part| folder.folder(&part.as_os_str().to_string_lossy()))
    }
}

pub struct Walker<'a> {
    pub excludes: &'a Excludes,
}

#[derive(Clone, Copy)]
struct Position<'a> {
    levels_left: usize,
    /// The real folders from which links were followed to get here.
    link_sources: &'a [PathBuf],
    is_in_collection: bool,
    is_in_skill: bool,
}

impl Walker<'_> {
    pub fn walk(&self, path: &Path) -> Option<Folder> {
        self.walk_levels(path, MAX_DEPTH)
    }

    /// The folder and `levels` of folders below it; `None` if it is not a folder.
    pub fn walk_levels(&self, path: &Path, levels: usize) -> Option<Folder> {
        let real = dunce::canonicalize(path).ok().filter(|real| real.is_dir())?;
        let mut folder = Folder::new(file_name(path), path, real);
        let is_in_collection = holds_collection(&folder);
        self.list(
            &mut folder,
            Position { levels_left: levels, link_sources: &[], is_in_collection, is_in_skill: false },
        );
        Some(folder)
    }

    fn list(&self, folder: &mut Folder, position: Position) {
        // One level at a time, so that the folders below can be listed in parallel.
        for entry in WalkDir::new(&folder.path).min_depth(1).max_depth(1) {
            match entry {
                Ok(entry) => self.add(folder, entry),
                Err(error) => folder.unlisted = Some(Unlisted::Failed(io::Error::from(error).kind())),
            }
        }
        folder.files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        folder.folders.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        folder.files.shrink_to_fit();
        folder.folders.shrink_to_fit();
        let is_in_skill = position.is_in_skill || (folder.skill_file().is_some() && folder.name != "skills");
        let real = folder.real.as_deref().unwrap_or(&folder.path);
        folder
            .folders
            .par_iter_mut()
            .for_each(|child| self.enter(child, real, Position { is_in_skill, ..position }));
    }

    fn add(&self, folder: &mut Folder, entry: walkdir::DirEntry) {
        let file_type = entry.file_type();
        if !self.excludes.is_empty() && self.excludes.match_exactly(entry.path()) {
            return;
        }
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = if file_type.is_dir() {
            let real = folder.real().join(entry.file_name());
            return folder.folders.push(Folder::new(name, entry.path(), real));
        } else if file_type.is_symlink() {
            match dunce::canonicalize(entry.path()) {
                Ok(real) if real.is_dir() => {
                    return folder.folders.push(Folder::new(name, entry.path(), real));
                }
                Ok(real) => FileKind::Link { real },
                Err(error) => {
                    let loops = !matches!(
                        error.kind(),
                        io::ErrorKind::NotFound
                            | io::ErrorKind::NotADirectory
                            | io::ErrorKind::PermissionDenied
                    );
                    FileKind::BrokenLink { target: fs::read_link(entry.path()).unwrap_or_default(), loops }
                }
            }
        } else if file_type.is_file() {
            FileKind::Regular
        } else {
            FileKind::Special
        };
        let raw_name = entry.file_name().to_str().is_none().then(|| entry.file_name().into());
        folder.files.push(File { name, raw_name, kind });
    }

    fn enter(&self, child: &mut Folder, parent_real: &Path, position: Position) {
        let is_in_collection = position.is_in_collection || holds_collection(child);
        let is_link =
            child.real().parent() != Some(parent_real) || child.real().file_name() != child.path.file_name();
        let mut link_sources = position.link_sources.to_vec();
        if is_link {
            link_sources.push(parent_real.to_owned());
        }
        let is_passed_link = is_link && {
            let leads_back = link_sources.iter().any(|source| source.starts_with(child.real()));
            let is_wanted =
                (is_in_collection && !position.is_in_skill) || child.real().join("SKILL.md").exists();
            leads_back || !is_wanted || link_sources.len() > MOST_LINKS
        };
        if is_passed_link || is_dependency(child) {
            child.unlisted = Some(Unlisted::Passed);
        } else if let Some(levels_left) = position.levels_left.checked_sub(1) {
            self.list(
                child,
                Position { levels_left, link_sources: &link_sources, is_in_collection, ..position },
            );
        } else {
            child.unlisted = Some(Unlisted::TooDeep);
        }
    }
}

/// A folder of skills or the like, or a host's hidden folder that holds one.
fn holds_collection(folder: &Folder) -> bool {
    COLLECTION_FOLDERS.contains(&folder.name)
        || (folder.name.starts_with('.')
            && COLLECTION_FOLDERS.iter().any(|name| folder.path.join(name).exists()))
}

/// A skill may have the name of a tool's folder, such as `venv`.
fn is_dependency(folder: &Folder) -> bool {
    let holds = |name| folder.path.join(name).exists();
    (NEVER_ENTERED.contains(&folder.name) && !holds("SKILL.md"))
        || (folder.name == "target" && holds("CACHEDIR.TAG"))
}

/// Something that a plain search of a folder came upon.
pub struct Found {
    pub path: PathBuf,
    pub is_link: bool,
    /// A link is not a file, whatever it leads to.
    pub is_file: bool,
}

impl Files {
    /// What a folder holds, sorted; nothing if it cannot be listed.
    pub fn children(&self, folder: &Path) -> Vec<PathBuf> {
        self.below(folder, 1, &[]).flatten().map(|found| found.path).filter(|path| path != folder).collect()
    }

    /// The path and all that is up to `levels` below it, sorted. It follows no link and enters nothing `skipped`.
    pub fn below<'a>(
        &self,
        top: &Path,
        levels: usize,
        skipped: &'a [&str],
    ) -> impl Iterator<Item = io::Result<Found>> + use<'a> {
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !skipped.iter().any(|name| entry.file_name() == *name)
        };
        let walk = WalkDir::new(top).max_depth(levels).sort_by_file_name().into_iter();
        walk.filter_entry(is_wanted).map(|entry| {
            let entry = entry?;
            let (is_link, is_file) = (entry.path_is_symlink(), entry.file_type().is_file());
            Ok(Found { path: entry.into_path(), is_link, is_file })
        })
    }
}
