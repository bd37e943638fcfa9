//! A folder of upstream copies, indexed by name.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::paths::file_name;
use crate::disk::Files;
use crate::disk::walk::MAX_DEPTH;
use crate::model::Entry;
use crate::text::frontmatter::Frontmatter;

#[derive(Default)]
pub struct UpstreamIndex {
    /// The folders of skills, by their `name` fields.
    by_name: FxHashMap<String, Vec<PathBuf>>,
    by_folder_name: FxHashMap<String, Vec<PathBuf>>,
    /// Where each folder leads: a skill and the links to it are one.
    real: FxHashMap<PathBuf, PathBuf>,
}

impl UpstreamIndex {
    pub fn of(files: &Files, top: &Path) -> Self {
        let below = files.below(top, MAX_DEPTH, &[".git", "node_modules"]).flatten();
        // A link to a skill's folder counts, though no link is walked through.
        let folders: Vec<PathBuf> = below.filter(|found| !found.is_file).map(|found| found.path).collect();
        let name_of = |folder: PathBuf| {
            let file = files.text(&folder.join("SKILL.md")).ok()?;
            let name =
                Frontmatter::parse(&file.text).text("name").map_or_else(|| file_name(&folder), str::to_owned);
            Some((name, folder))
        };
        let mut index = Self::default();
        for (name, folder) in folders.into_par_iter().filter_map(name_of).collect::<Vec<_>>() {
            index.by_folder_name.entry(file_name(&folder)).or_default().push(folder.clone());
            index.real.insert(folder.clone(), files.real(&folder));
            index.by_name.entry(name).or_default().push(folder);
        }
        index
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// The copy below a folder with the skill's name. Of several, the one whose path ends most like the skill's.
    pub fn find(&self, skill: &Entry, within: &Path) -> Result<Option<&Path>, String> {
        let named = self.by_name.get(&skill.name).or_else(|| self.by_folder_name.get(&skill.folder_name));
        let copies: Vec<_> = named.into_iter().flatten().filter(|copy| copy.starts_with(within)).collect();
        let likeness = |copy: &Path| {
            copy.components().rev().zip(skill.folder().components().rev()).take_while(|(a, b)| a == b).count()
        };
        let best = copies.iter().map(|copy| likeness(copy)).max();
        let mut closest = copies.into_iter().filter(|copy| Some(likeness(copy)) == best);
        let first = closest.next();
        if closest.any(|other| first.is_some_and(|first| self.real[first] != self.real[other])) {
            return Err("the source has several skills of this name".to_owned());
        }
        Ok(first.map(PathBuf::as_path))
    }
}
