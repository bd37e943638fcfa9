//! What Git ignores, from the `.gitignore` files and the index. Git itself is not run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::Files;
use crate::base::paths::slashed;

const LARGEST_INDEX: u64 = 64 << 20;

/// Reads each folder's rules once.
pub struct GitIgnores<'a> {
    files: &'a Files,
    folders: Mutex<FxHashMap<PathBuf, Arc<Rules>>>,
}

struct Rules {
    patterns: Option<Box<Gitignore>>,
    /// At the top of a repository: its index, which spells out the path of each tracked file.
    index: Option<std::sync::OnceLock<Vec<u8>>>,
}

impl<'a> GitIgnores<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, folders: Mutex::default() }
    }

    /// The ignored folder below `top` that holds the file, or the file itself. The file need not exist.
    pub fn covering<'p>(&self, top: &Path, file: &'p Path) -> Option<&'p Path> {
        let mut folders = Vec::new();
        for folder in file.ancestors().skip(1) {
            let rules = self.rules_in(folder);
            let is_repository = rules.index.is_some();
            folders.push((folder, rules));
            if is_repository {
                break;
            }
        }
        let (repository, outermost) = folders.last()?.clone();
        // Outside a repository, the folders above the audited one have no say.
        folders.retain(|(folder, rules)| {
            rules.patterns.is_some() && (outermost.index.is_some() || folder.starts_with(top))
        });
        let is_ignored = |path: &&Path| {
            let above = folders.iter().filter(|(folder, _)| path != folder && path.starts_with(folder));
            let mut matches =
                above.filter_map(|(_, rules)| Some(rules.patterns.as_ref()?.matched(path, *path != file)));
            matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
        };
        let ignored = file.ancestors().take_while(|path| *path != top).filter(is_ignored).last()?;
        (!self.is_tracked(repository, &outermost, file)).then_some(ignored)
    }

    fn is_tracked(&self, repository: &Path, rules: &Rules, file: &Path) -> bool {
        let read =
            || self.files.bytes_within(&repository.join(".git/index"), LARGEST_INDEX).unwrap_or_default();
        rules.index.as_ref().zip(file.strip_prefix(repository).ok()).is_some_and(|(index, path)| {
            memchr::memmem::find(index.get_or_init(read), format!("{}\0", slashed(path)).as_bytes()).is_some()
        })
    }

    fn rules_in(&self, folder: &Path) -> Arc<Rules> {
        let known = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = known().get(folder) {
            return rules.clone();
        }
        let patterns = self.files.text(&folder.join(".gitignore")).ok().and_then(|file| {
            let mut builder = GitignoreBuilder::new(folder);
            // Git too passes over a line that is no pattern.
            file.text.lines().for_each(|line| _ = builder.add_line(None, line));
            builder.build().ok().map(Box::new)
        });
        let rules =
            Arc::new(Rules { patterns, index: self.files.is_repository(folder).then(Default::default) });
        known().insert(folder.to_owned(), rules.clone());
        rules
    }
}

impl Files {
    /// The checkout that a folder belongs to, if the folder is a linked worktree.
    pub fn main_checkout(&self, worktree: &Path) -> Option<PathBuf> {
        let pointer = self.text(&worktree.join(".git")).ok()?;
        let git_folder = worktree.join(pointer.text.strip_prefix("gitdir:")?.trim());
        let worktrees = git_folder.parent().filter(|parent| parent.ends_with("worktrees"))?;
        Some(crate::base::paths::normalize(worktrees.parent()?.parent()?))
    }
}
