//! The only code that opens a file or starts a program.

pub mod clipboard;
pub mod contents;
pub mod git;
pub mod ignored;
mod mode;
pub mod read;
pub mod records;
pub mod revision;
mod search;
pub mod spelling;
pub mod walk;
pub mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rustc_hash::FxHashMap;

/// The way to the disk. Text in its overlay wins over what is stored, so a change can be audited unsaved.
#[derive(Clone, Debug, Default)]
pub struct Files {
    overlay: Arc<FxHashMap<PathBuf, String>>,
}

impl Files {
    pub fn with_overlay(&self, texts: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let mut overlay = (*self.overlay).clone();
        overlay.extend(texts);
        Self { overlay: Arc::new(overlay) }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.overlay.contains_key(path) || path.exists()
    }

    /// Whether a folder on the way may not be entered, so that nobody can say if the path exists.
    pub fn is_out_of_reach(&self, path: &Path) -> bool {
        path.try_exists().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.overlay.contains_key(path) || path.is_file()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    pub fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    pub fn is_repository(&self, folder: &Path) -> bool {
        self.exists(&folder.join(".git"))
    }

    /// The size of a file, or of what it links to.
    pub fn size(&self, path: &Path) -> Option<u64> {
        match self.overlay.get(path) {
            Some(text) => Some(text.len() as u64),
            None => fs::metadata(path).ok().map(|metadata| metadata.len()),
        }
    }

    /// The path with its links followed, or as it is if it leads nowhere.
    pub fn real(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }
}
