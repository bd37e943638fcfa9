//! How a path is spelt on the disk. One that ignores letter case says that any spelling exists.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Files;
use crate::base::paths::file_name;

/// The names in each folder that was listed, by their lower case.
#[derive(Default)]
pub struct Spellings(RefCell<FxHashMap<PathBuf, FxHashMap<String, Vec<String>>>>);

impl Spellings {
    /// The path as the disk has it, if that differs only in letter case below `base`.
    pub fn correction(&self, files: &Files, base: &Path, path: &Path) -> Option<PathBuf> {
        let (mut folders, mut spelt) = (self.0.borrow_mut(), base.to_owned());
        for part in path.strip_prefix(base).ok()? {
            let listing = folders.entry(spelt.clone()).or_insert_with(|| list(files, &spelt));
            let written = part.to_string_lossy();
            let names = listing.get(&written.to_lowercase())?;
            spelt.push(names.iter().find(|name| **name == written).or(names.first())?);
        }
        (spelt != path).then_some(spelt)
    }
}

fn list(files: &Files, folder: &Path) -> FxHashMap<String, Vec<String>> {
    let mut listing = FxHashMap::<_, Vec<_>>::default();
    for name in files.children(folder).iter().map(|child| file_name(child)) {
        listing.entry(name.to_lowercase()).or_default().push(name);
    }
    listing
}
