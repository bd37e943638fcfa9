//! Chooses what the diagram shows, so that it stays readable at any size.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::document::{Arrow, Diagram};
use crate::model::graph::EdgeKind;
use crate::model::{Collection, EntryId};
use crate::phrase::count;

const MOST_NODES: usize = 40;
const MOST_ARROWS: usize = 50;
/// In a diagram that had to be cut, no one skill takes more arrows than this.
const MOST_ARROWS_FROM_ONE: usize = 6;

type Link = (EntryId, EntryId);

/// The diagram, and a sentence on what it leaves out.
pub fn draw(collection: &Collection) -> (Diagram, Option<String>) {
    let role = |id| collection.hierarchy.role(id);
    let declared: Vec<Link> =
        collection.skills().filter_map(|skill| Some((role(skill.id).parent_id()?, skill.id))).collect();
    let inferred: Vec<Link> = if declared.is_empty() {
        calls(collection)
    } else {
        collection
            .skills()
            .filter(|skill| role(skill.id).is_orphan)
            .filter_map(|skill| Some((*role(skill.id).listed_by.first()?, skill.id)))
            .collect()
    };
    let mut sketch = Sketch { collection, diagram: Diagram::default(), nodes: FxHashMap::default() };
    declared.iter().for_each(|link| sketch.connect(*link, true));
    inferred.iter().for_each(|link| sketch.connect(*link, false));
    if collection.settings.lists_all || collection.skills().nth(MOST_NODES / 2).is_none() {
        collection.skills().for_each(|skill| _ = sketch.node(skill.id));
    }
    if collection.settings.lists_all || sketch.fits(0) {
        let note = sketch
            .diagram
            .nodes
            .is_empty()
            .then(|| "No skill names another, so there is nothing to draw.".to_owned());
        return (sketch.diagram, note);
    }
    let mut sketch = Sketch { collection, diagram: Diagram::default(), nodes: FxHashMap::default() };
    let note = if declared.is_empty() {
        sketch.add_busiest(&inferred);
        format!(
            "Showing {} of {}, around the best-connected skills.",
            sketch.diagram.arrows.len(),
            count(inferred.len(), "link")
        )
    } else {
        sketch.add_with_leaves_counted(&declared);
        "Each orchestrator's executors are drawn as one box.".to_owned()
    };
    (sketch.diagram, Some(format!("{note} `--all` draws everything.")))
}

fn calls(collection: &Collection) -> Vec<Link> {
    let edges = collection.skills().flat_map(|skill| collection.graph.from(skill.id));
    let mut links: Vec<Link> =
        edges.filter(|edge| edge.kind != EdgeKind::Agent).map(|edge| (edge.from, edge.to)).collect();
    links.dedup();
    links
}

struct Sketch<'a> {
    collection: &'a Collection<'a>,
    diagram: Diagram,
    nodes: FxHashMap<EntryId, usize>,
}

impl Sketch<'_> {
    fn fits(&self, more: usize) -> bool {
        self.diagram.nodes.len() + more <= MOST_NODES && self.diagram.arrows.len() + more <= MOST_ARROWS
    }

    fn node(&mut self, id: EntryId) -> usize {
        *self.nodes.entry(id).or_insert_with(|| {
            self.diagram.nodes.push(self.collection.label(self.collection.entry(id)));
            self.diagram.nodes.len() - 1
        })
    }

    fn connect(&mut self, (from, to): Link, is_declared: bool) {
        let arrow = Arrow { from: self.node(from), to: self.node(to), is_declared };
        self.diagram.arrows.push(arrow);
    }

    fn add_busiest(&mut self, links: &[Link]) {
        let mut by_caller: Vec<&[Link]> = links.chunk_by(|a, b| a.0 == b.0).collect();
        by_caller.sort_by_key(|calls| Reverse(calls.len()));
        for link in by_caller.into_iter().flat_map(|calls| calls.iter().take(MOST_ARROWS_FROM_ONE)) {
            if self.fits(2) {
                self.connect(*link, false);
            }
        }
    }

    fn add_with_leaves_counted(&mut self, links: &[Link]) {
        let mut leaves = BTreeMap::<EntryId, usize>::new();
        for &(parent, child) in links {
            if self.collection.hierarchy.role(child).children.is_empty() {
                *leaves.entry(parent).or_default() += 1;
            } else {
                self.connect((parent, child), true);
            }
        }
        for (parent, number) in leaves {
            let from = self.node(parent);
            self.diagram.nodes.push(count(number, "executor"));
            self.diagram.arrows.push(Arrow { from, to: self.diagram.nodes.len() - 1, is_declared: true });
        }
    }
}
