//! Finds the few ignores that may match, so that a config with one for each skill stays quick.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Ignore;

#[derive(Default)]
pub struct IgnoreIndex<'a> {
    by_path: FxHashMap<&'a Path, Vec<usize>>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// Those with wildcards, or with no path and no skill.
    others: Vec<usize>,
}

impl<'a> IgnoreIndex<'a> {
    pub fn new(ignores: &'a [Ignore]) -> Self {
        let mut index = Self::default();
        for (position, ignore) in ignores.iter().enumerate() {
            let paths: Option<Vec<_>> = ignore.paths.iter().map(|pattern| pattern.literal()).collect();
            if let Some(paths) = paths.filter(|paths| !paths.is_empty()) {
                paths.into_iter().for_each(|path| index.by_path.entry(path).or_default().push(position));
            } else if let Some(names) = ignore.skills.literals() {
                for name in names {
                    index.by_name.entry(name.to_lowercase()).or_default().push(position);
                }
            } else {
                index.others.push(position);
            }
        }
        index
    }

    /// The positions, in order, of the ignores that could cover one of these names or files.
    pub fn candidates(&self, names: &[String], files: &[impl AsRef<Path>]) -> Vec<usize> {
        let folders = files.iter().flat_map(|file| file.as_ref().ancestors());
        let parts = folders.flat_map(|folder| [Some(folder), folder.file_name().map(Path::new)]).flatten();
        let by_path = parts.filter_map(|part| self.by_path.get(part));
        let by_name = names.iter().filter_map(|name| self.by_name.get(&name.to_lowercase()));
        let mut positions: Vec<usize> =
            by_path.chain(by_name).chain([&self.others]).flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}
