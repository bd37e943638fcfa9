//! What the entries mean to each other: who names whom, and which conventions hold.

pub mod graph;
pub mod hierarchy;
pub mod intent;
pub mod pai;

use std::ops::Deref;

use graph::Graph;
use hierarchy::Hierarchy;
use rayon::prelude::*;

use crate::model::Collection;

/// A collection with its graph and roles: all that a rule may know.
#[derive(Debug)]
pub struct Project {
    collection: Collection,
    pub graph: Graph,
    pub hierarchy: Hierarchy,
    /// For each entry.
    follows_pai: Vec<bool>,
}

impl Project {
    pub fn new(collection: Collection) -> Self {
        let mut project = Self {
            collection,
            graph: Graph::default(),
            hierarchy: Hierarchy::default(),
            follows_pai: Vec::new(),
        };
        project.follows_pai = project.entries.par_iter().map(|entry| pai::detect(&project, entry)).collect();
        project.graph = Graph::build(&project);
        project.hierarchy = Hierarchy::build(&project);
        project
    }
}

impl Deref for Project {
    type Target = Collection;

    fn deref(&self) -> &Collection {
        &self.collection
    }
}
