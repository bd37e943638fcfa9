//! Lists what a repository holds, for a search of all its text.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::Files;
use super::walk::{Found, MAX_DEPTH};

/// Folders that nobody edits, even where no `.gitignore` says so.
const SKIPPED: [&str; 6] = [".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__"];

impl Files {
    /// The files and links at or below a path, less what its `.gitignore` files leave out. It follows no link.
    pub fn unignored(&self, top: &Path) -> impl Iterator<Item = Found> + use<> {
        let mut walk = WalkBuilder::new(top);
        walk.standard_filters(false).git_ignore(true).require_git(false).max_depth(Some(MAX_DEPTH));
        walk.filter_entry(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name));
        walk.build().flatten().filter_map(|entry| {
            let kind = entry.file_type().filter(|kind| kind.is_file() || kind.is_symlink())?;
            Some(Found { path: entry.into_path(), is_link: kind.is_symlink(), is_file: kind.is_file() })
        })
    }

    /// What a link leads to, as written in it.
    pub fn link_target(&self, link: &Path) -> Option<PathBuf> {
        fs::read_link(link).ok()
    }

    /// The path with the links above it followed, but not the link that it may be itself.
    pub fn real_place(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.real(folder).join(name),
            _ => path.to_owned(),
        }
    }

    /// The top of the repository that holds a path.
    pub fn repository_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|folder| self.is_repository(folder))
    }
}
