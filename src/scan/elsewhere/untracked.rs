//! The places that a checkout leaves empty on purpose.

use std::path::{Path, PathBuf};

use crate::disk::Files;
use crate::disk::ignored::GitIgnores;
use crate::disk::walk::Folder;
use crate::text::words::Pattern;

static SUBMODULE: Pattern = Pattern::new(r"(?mR)^[ \t]*path *= *(.+?) *$");

pub struct Untracked<'a> {
    ignores: GitIgnores<'a>,
    /// Those that were never fetched. A fetched one shows what it holds.
    submodules: Vec<PathBuf>,
}

impl<'a> Untracked<'a> {
    pub fn new(files: &'a Files, folders: &[Folder]) -> Self {
        let mut submodules = Vec::new();
        let mut pending: Vec<_> = folders.iter().collect();
        while let Some(folder) = pending.pop() {
            pending.extend(&folder.folders);
            let list =
                folder.file(".gitmodules").and_then(|file| files.text(&file.path_in(&folder.path)).ok());
            for module in list.iter().flat_map(|list| SUBMODULE.captures_iter(&list.text)) {
                submodules.push(folder.real().join(&module[1]));
            }
        }
        submodules.retain(|module| files.children(module).is_empty());
        Self { ignores: GitIgnores::new(files), submodules }
    }

    /// Whether git would leave out the file that an entry in `folder` names.
    pub fn covers(&self, folder: &Path, file: &Path) -> bool {
        let Some(top) = folder.ancestors().find(|above| file.starts_with(above)) else { return false };
        let is_ignored = |path: &Path| self.ignores.covering(top, path).is_some();
        // A rule that ignores everything, as in a repository of dotfiles, says nothing of this file.
        self.submodules.iter().any(|module| file.starts_with(module))
            || (is_ignored(file) && !is_ignored(&folder.join("any-document.md")))
    }
}
