//! The bytes of every file in a skill's folder.

use std::borrow::Cow;
use std::path::Path;

use super::Files;
use crate::base::paths::slashed;
use crate::disk::read::ReadError;
use crate::disk::walk::MAX_DEPTH;
use crate::text::words::Words;

const MOST_BYTES: u64 = 32 * 1024 * 1024;

const NEVER_READ: &[&str] = &[".git", "node_modules", ".venv", "venv"];
/// What running a skill, or opening its folder, leaves behind.
static LITTER: Words =
    Words::new("__pycache__ __pypackages__ .pytest_cache .mypy_cache .ruff_cache .DS_Store Thumbs.db");

pub struct Contents {
    /// Sorted component by component, so `r/x.md` precedes `r.md`.
    pub files: Vec<File>,
}

pub struct File {
    /// Relative to the skill's folder, with `/`.
    pub path: String,
    pub bytes: Vec<u8>,
    /// It may lead out of the skill, so it is never quoted.
    pub is_link: bool,
}

impl Contents {
    pub fn read(disk: &Files, folder: &Path) -> Result<Self, String> {
        Self::read_through(disk, folder, &|_| false)
    }

    /// Installers copy what a link leads to. So a linked folder is read wherever `copy` has files in its place.
    pub fn read_source(disk: &Files, folder: &Path, copy: &Self) -> Result<Self, String> {
        Self::read_through(disk, folder, &|link| {
            copy.files.iter().any(|file| Path::new(&file.path).starts_with(link))
        })
    }

    fn read_through(disk: &Files, top: &Path, follows: &dyn Fn(&Path) -> bool) -> Result<Self, String> {
        let (mut files, mut room) = (Vec::new(), MOST_BYTES);
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            for found in disk.below(&folder, MAX_DEPTH, NEVER_READ) {
                let found = found.map_err(|_| "one of its folders cannot be listed")?;
                let relative = found.path.strip_prefix(top).unwrap_or(&found.path);
                if found.is_link && found.path != folder && disk.is_folder(&found.path) && follows(relative) {
                    folders.push(found.path);
                } else if let Some(bytes) = read_within(disk, &found.path, room)? {
                    room -= bytes.len() as u64;
                    files.push(File {
                        path: slashed(relative),
                        bytes,
                        is_link: found.is_link || folder != top,
                    });
                }
            }
        }
        files.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
        Ok(Self { files })
    }

    /// Whether both hold the same files, line ends and caches aside.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.evened().eq(other.evened())
    }

    fn evened(&self) -> impl Iterator<Item = (&str, Cow<'_, [u8]>)> {
        self.files
            .iter()
            .filter(|file| !file.is_litter())
            .map(|file| (file.path.as_str(), file.with_line_ends(b"\n")))
    }
}

/// `None` for what is no file.
fn read_within(disk: &Files, path: &Path, room: u64) -> Result<Option<Vec<u8>>, String> {
    match disk.bytes_within(path, room) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(ReadError::NotAFile) => Ok(None),
        Err(error) if error.is_absent() => Ok(None),
        Err(ReadError::TooLarge { .. }) => Err(format!("over {} MiB of files", MOST_BYTES >> 20)),
        Err(error) => Err(format!("one of its files {error}")),
    }
}

impl File {
    pub fn is_litter(&self) -> bool {
        self.path.split('/').any(|part| LITTER.contains(part))
            || self.path.ends_with(".pyc")
            || self.path.ends_with(".pyo")
    }

    pub fn is_text(&self) -> bool {
        memchr::memchr(0, &self.bytes).is_none()
    }

    /// The content with every line of a text file ended by `end`.
    pub fn with_line_ends(&self, end: &[u8]) -> Cow<'_, [u8]> {
        if !self.is_text() || (end == b"\n" && memchr::memchr(b'\r', &self.bytes).is_none()) {
            return Cow::Borrowed(&self.bytes);
        }
        let mut evened = Vec::with_capacity(self.bytes.len());
        for line in self.bytes.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")) {
                Some(text) => evened.extend(text.iter().chain(end)),
                None => evened.extend(line),
            }
        }
        Cow::Owned(evened)
    }
}
