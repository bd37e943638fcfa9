//! What links and data show of a team, whatever words its skills use: they name each other and share a folder.

use super::stances::Stances;
use crate::model::{Entry, EntryId};
use crate::resolve::Project;
use crate::resolve::graph::EdgeKind;
use crate::text::data_paths::Access;

pub struct Ties<'a> {
    project: &'a Project,
    /// For each skill, the folder under `data/` that it writes to first.
    folders: Vec<Option<&'a str>>,
    /// For each skill, those that it names and that name it back or read its data.
    partners: Vec<Vec<EntryId>>,
}

impl<'a> Ties<'a> {
    pub fn new(project: &'a Project, stances: &Stances) -> Self {
        let folders = project.entries.iter().map(data_folder).collect();
        let mut ties = Self { project, folders, partners: Vec::new() };
        let partners = |entry: &Entry| {
            let id = entry.id;
            let answers = |&other: &EntryId| stances.names(other, id) || ties.reads(other, id);
            stances.subjects(id).filter(|&other| stances.names(id, other)).filter(answers).collect()
        };
        ties.partners = project.entries.iter().map(partners).collect();
        ties
    }

    pub fn reads(&self, reader: EntryId, writer: EntryId) -> bool {
        let edges = self.project.graph.from(reader);
        let towards = edges[edges.partition_point(|edge| edge.to < writer)..].iter();
        towards.take_while(|edge| edge.to == writer).any(|edge| edge.kind == EdgeKind::Data)
    }

    pub fn share_folder(&self, one: EntryId, other: EntryId) -> bool {
        self.folders[one.index()].is_some_and(|folder| self.folders[other.index()] == Some(folder))
    }

    /// Whether both write data, each to a folder of its own.
    pub fn write_apart(&self, one: EntryId, other: EntryId) -> bool {
        [one, other].iter().all(|id| self.folders[id.index()].is_some()) && !self.share_folder(one, other)
    }

    /// Its partners that have fewer partners than it has. Among equals there are none.
    pub fn spokes(&self, hub: EntryId) -> impl Iterator<Item = EntryId> {
        let own = &self.partners[hub.index()];
        own.iter().copied().filter(|other| self.partners[other.index()].len() < own.len())
    }

    /// Whether no partner in its folder is as well connected as it is.
    pub fn heads_folder(&self, id: EntryId) -> bool {
        let own = &self.partners[id.index()];
        let mut fellows = own.iter().filter(|&&other| self.share_folder(id, other));
        fellows.all(|other| self.partners[other.index()].len() < own.len())
    }
}

/// `finance`, of `data/finance/forecast.json`.
fn data_folder(entry: &Entry) -> Option<&str> {
    let mut written = entry.data_paths.iter().filter(|data| data.access == Access::Writes);
    written.find_map(|data| Some(data.path.strip_prefix("data/")?.split_once('/')?.0))
}
