//! Chooses what the diagram shows, so that it stays readable at any size.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layout, Node, Tree};
use crate::base::phrase::count;
use crate::model::EntryId;
use crate::reports::View;
use crate::reports::page::{Arrow, Cluster, Diagram};
use crate::resolve::graph::EdgeKind;

const MOST_NODES: usize = 40;
const MOST_ARROWS: usize = 50;
/// Past this many arrows, a diagram that has half as many again as it has nodes is a tangle.
const FEW_ARROWS: usize = 20;
/// In a diagram that had to be cut, no one skill takes more arrows than this.
const MOST_ARROWS_FROM_ONE: usize = 6;

type Link = (EntryId, EntryId);

/// The diagram, and a sentence on what it leaves out.
pub fn draw(view: &View, tree: &Tree, layout: &Layout) -> (Diagram, Option<String>) {
    let role = |id| view.hierarchy.role(id);
    let has_tree = view.skills().any(|skill| {
        role(skill.id).parent_id().is_some()
            || role(skill.id).follows_convention && tree.parent(skill.id).is_some()
    });
    let mut links: Vec<Link> = if has_tree {
        view.skills().filter_map(|skill| Some((tree.parent(skill.id)?, skill.id))).collect()
    } else {
        calls(view)
    };
    let mut sketch = Sketch::new(view);
    if has_tree {
        // The declared links come first, then the inferred ones by team.
        links.sort_by_key(|&(parent, child)| role(child).parent_id().is_none().then_some(parent));
        links.iter().for_each(|link| sketch.place(*link));
        tree.orphan_links().for_each(|link| sketch.place(link));
        layout.workflows.iter().for_each(|steps| sketch.add_workflow(steps));
    } else {
        links.iter().for_each(|link| sketch.connect(*link));
    }
    if view.lists_all || view.skills().nth(MOST_NODES / 2).is_none() {
        view.skills().for_each(|skill| _ = sketch.node(skill.id));
    }
    if view.lists_all || (sketch.fits(0) && !sketch.is_tangled()) {
        let note = sketch
            .diagram
            .nodes
            .is_empty()
            .then(|| "No skill names another, so there is nothing to draw.".to_owned());
        return (sketch.diagram, note);
    }
    let mut sketch = Sketch::new(view);
    let note = if !has_tree {
        sketch.add_busiest(&links);
        format!(
            "Showing {} of {}, from the best-connected skills, with one arrow into each.",
            sketch.diagram.arrows.len(),
            count(links.len(), "link")
        )
    } else {
        let parents: FxHashSet<_> = links.iter().map(|(parent, _)| parent).collect();
        let drawn = sketch.add_with_leaves_counted(tree, &links);
        let cut = (drawn < parents.len())
            .then(|| format!(" Showing {drawn} of {}.", count(parents.len(), "orchestrator")));
        format!("Each orchestrator's executors are drawn as one box.{}", cut.unwrap_or_default())
    };
    (sketch.diagram, Some(format!("{note} `--all` draws everything.")))
}

fn calls(view: &View) -> Vec<Link> {
    let edges = view.skills().flat_map(|skill| view.graph.from(skill.id));
    let mut links: Vec<Link> =
        edges.filter(|edge| edge.kind != EdgeKind::Agent).map(|edge| (edge.from, edge.to)).collect();
    links.dedup();
    links
}

struct Sketch<'a> {
    view: &'a View,
    diagram: Diagram,
    nodes: FxHashMap<EntryId, usize>,
}

impl<'a> Sketch<'a> {
    fn new(view: &'a View) -> Self {
        Self { view, diagram: Diagram::default(), nodes: FxHashMap::default() }
    }

    fn fits(&self, more: usize) -> bool {
        self.diagram.nodes.len() + more <= MOST_NODES && self.diagram.arrows.len() + more <= MOST_ARROWS
    }

    fn is_tangled(&self) -> bool {
        self.diagram.arrows.len() > FEW_ARROWS.max(self.diagram.nodes.len() * 3 / 2)
    }

    fn node(&mut self, id: EntryId) -> usize {
        *self.nodes.entry(id).or_insert_with(|| {
            self.diagram.nodes.push(self.view.label(self.view.entry(id)));
            self.diagram.nodes.len() - 1
        })
    }

    fn connect(&mut self, (from, to): Link) {
        let arrow =
            Arrow { from: self.node(from), to: self.node(to), is_declared: false, is_inferred: false };
        self.diagram.arrows.push(arrow);
    }

    fn place(&mut self, (parent, child): Link) {
        let is_declared = self.view.hierarchy.role(child).parent_id().is_some();
        let arrow =
            Arrow { from: self.node(parent), to: self.node(child), is_declared, is_inferred: !is_declared };
        self.diagram.arrows.push(arrow);
    }

    fn add_workflow(&mut self, steps: &[Node]) {
        steps.windows(2).for_each(|pair| self.connect((pair[0].id, pair[1].id)));
        let nodes = steps.iter().map(|step| self.node(step.id)).collect();
        self.diagram.clusters.push(Cluster { title: "Workflow", nodes });
    }

    /// An arrow leads only to a skill that is not drawn yet. That makes trees, in which no arrows cross.
    fn add_busiest(&mut self, links: &[Link]) {
        let mut by_caller: Vec<&[Link]> = links.chunk_by(|a, b| a.0 == b.0).collect();
        by_caller.sort_by_key(|calls| Reverse(calls.len()));
        for calls in by_caller {
            let fresh = calls.iter().filter(|(_, to)| !self.nodes.contains_key(to));
            for link in fresh.take(MOST_ARROWS_FROM_ONE).copied().collect::<Vec<_>>() {
                if self.fits(2) {
                    self.connect(link);
                }
            }
        }
    }

    /// Works down from the tops, the largest first, while there is room. Returns how many parents it drew.
    fn add_with_leaves_counted(&mut self, tree: &Tree, links: &[Link]) -> usize {
        let view = self.view;
        let role = |id| view.hierarchy.role(id);
        let mut tops: Vec<EntryId> = links.iter().map(|(parent, _)| *parent).collect();
        tops.retain(|&id| tree.parent(id).is_none() || role(id).is_in_cycle);
        tops.sort_by_key(|&id| (Reverse(tree.children(id).len()), id));
        tops.dedup();
        let (mut waiting, mut drawn) = (VecDeque::from(tops), FxHashSet::default());
        while let Some(parent) = waiting.pop_front().filter(|_| self.fits(2)) {
            if !drawn.insert(parent) {
                continue;
            }
            let from = self.node(parent);
            if let Some(above) = tree.parent(parent) {
                self.place((above, parent));
            }
            let (leaves, parents): (Vec<EntryId>, Vec<EntryId>) =
                tree.children(parent).iter().partition(|&&child| tree.children(child).is_empty());
            waiting.extend(parents);
            if !leaves.is_empty() {
                let is_declared = leaves.iter().all(|&leaf| role(leaf).parent_id().is_some());
                self.diagram.nodes.push(count(leaves.len(), "executor"));
                let to = self.diagram.nodes.len() - 1;
                self.diagram.arrows.push(Arrow { from, to, is_declared, is_inferred: !is_declared });
            }
        }
        drawn.len()
    }
}
