//! What the entries mean to each other: who names whom, and which conventions hold.

pub mod data_files;
pub mod graph;
pub mod hierarchy;
pub mod intent;
pub mod own_names;
pub mod pai;

use std::ops::Deref;

use data_files::DataFiles;
use graph::Graph;
use hierarchy::Hierarchy;
use own_names::OwnNames;
use rayon::prelude::*;

use crate::model::Collection;

/// A collection with its graph and roles: all that a rule may know.
#[derive(Debug)]
pub struct Project {
    collection: Collection,
    pub graph: Graph,
    pub hierarchy: Hierarchy,
    pub data_files: DataFiles,
    /// Learnt from the skills that follow the hierarchy convention.
    pub own_names: OwnNames,
    /// For each entry.
    follows_pai: Vec<bool>,
}

impl Project {
    pub fn new(collection: Collection) -> Self {
        let mut project = Self {
            collection,
            graph: Graph::default(),
            hierarchy: Hierarchy::default(),
            data_files: DataFiles::default(),
            own_names: OwnNames::default(),
            follows_pai: Vec::new(),
        };
        project.follows_pai = project.entries.par_iter().map(|entry| pai::detect(&project, entry)).collect();
        project.graph = Graph::build(&project);
        project.hierarchy = Hierarchy::build(&project);
        project.data_files = DataFiles::index(&project.graph);
        let is_conventional = |entry: &&_| project.hierarchy.follows_convention(entry);
        project.own_names =
            OwnNames::learn(&project, &project.entries.iter().filter(is_conventional).collect::<Vec<_>>());
        project
    }
}

impl Deref for Project {
    type Target = Collection;

    fn deref(&self) -> &Collection {
        &self.collection
    }
}
