//! The files under `data/` that skills write, indexed so that a near path is quick to find.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::model::EntryId;

/// Of the files with one name or in one folder, this many are compared with a path.
const MOST_COMPARED: usize = 64;

#[derive(Debug, Default)]
pub struct DataFiles {
    written: Vec<(EntryId, String)>,
    /// Places in `written`, by a file's whole path, by its name and by its folder.
    index: FxHashMap<String, Vec<usize>>,
}

impl DataFiles {
    pub(super) fn index(graph: &Graph) -> Self {
        let mut files = Self::default();
        for (position, (writer, path)) in graph.written_data().enumerate() {
            files.written.push((writer, path.to_owned()));
            keys(path)
                .into_iter()
                .for_each(|key| files.index.entry(key.to_owned()).or_default().push(position));
        }
        files
    }

    /// The writers of this path, then of its name in other folders, then of other files in its folder.
    pub fn around<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (EntryId, &'a str)> + Clone {
        let positions = keys(path).into_iter().filter_map(|key| self.index.get(key));
        let written = positions.flat_map(|positions| positions.iter().take(MOST_COMPARED));
        written.map(|&position| (self.written[position].0, self.written[position].1.as_str()))
    }
}

fn keys(path: &str) -> [&str; 3] {
    let (folder, name) = split(path);
    [path, name, folder]
}

/// The folder, with its slash, and the file's name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
