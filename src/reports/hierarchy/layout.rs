//! Gives each skill one place on the page: in a tree, a group or a workflow, or on its own.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::groups;
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::resolve::graph::EdgeKind;
use crate::resolve::hierarchy::SkillType;
use crate::text::summary::summary;

/// Deeper trees are drawn as several, which keeps lines short and recursion shallow.
const MOST_LEVELS: usize = 16;
/// Two skills that follow each other are a hand-over, not a workflow.
const FEWEST_STEPS: usize = 3;

/// Whether only `parent` fields place a skill, or also what the skills say of each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Places {
    Declared,
    Inferred,
}

/// Who stands under whom.
pub struct Tree<'a> {
    view: &'a View,
    places: Places,
    children: Vec<Vec<EntryId>>,
}

#[derive(Serialize)]
pub struct Layout {
    pub trees: Vec<Node>,
    /// Skills outside the trees that invoke none.
    pub standalone: Vec<Node>,
    /// Skills outside the trees that invoke others.
    pub utilities: Vec<Node>,
    pub groups: Vec<Group>,
    /// Skills that are run one after the other, in that order.
    pub workflows: Vec<Vec<Node>>,
}

#[derive(Serialize)]
pub struct Group {
    pub name: String,
    pub skills: Vec<Node>,
}

#[derive(Serialize)]
pub struct Node {
    #[serde(skip)]
    pub id: EntryId,
    pub name: String,
    /// As declared.
    #[serde(rename = "type")]
    pub skill_type: Option<String>,
    pub calls: Vec<String>,
    /// Named only in a list of related skills.
    pub related: Vec<String>,
    pub reads_from: Vec<String>,
    pub children: Vec<Node>,
    pub summary: Option<String>,
    /// Where it declares none: its type, or the two that it may have.
    pub inferred_types: Vec<SkillType>,
    /// Whether no `parent` field puts it where it stands.
    pub is_place_inferred: bool,
}

impl<'a> Tree<'a> {
    pub fn new(view: &'a View, places: Places) -> Self {
        let mut tree = Self { view, places, children: vec![Vec::new(); view.entries.len()] };
        for entry in &view.entries {
            if let Some(parent) = tree.parent(entry.id) {
                tree.children[parent.index()].push(entry.id);
            }
        }
        tree
    }

    pub fn parent(&self, id: EntryId) -> Option<EntryId> {
        let role = self.view.hierarchy.role(id);
        // Outside the convention nobody has asked for a tree, so it takes both sides' word.
        let is_shown =
            self.places == Places::Inferred && (role.follows_convention || role.inferred.is_confirmed);
        role.parent_id().or_else(|| role.inferred.lead().filter(|_| is_shown))
    }

    /// Each orphan with its likely parent, where the tree does not already place it there.
    pub fn orphan_links(&self) -> impl Iterator<Item = (EntryId, EntryId)> {
        self.view.skills().filter(|_| self.places == Places::Declared).filter_map(|skill| {
            let role = self.view.hierarchy.role(skill.id);
            Some((role.inferred.lead().filter(|_| role.is_orphan)?, skill.id))
        })
    }

    pub fn children(&self, id: EntryId) -> &[EntryId] {
        &self.children[id.index()]
    }

    pub fn layout(&self) -> Layout {
        let view = self.view;
        let mut placed = FxHashSet::default();
        let trees = self.trees(&mut placed);
        let is_free =
            |skill: &&Entry| !placed.contains(&skill.id) && !view.hierarchy.role(skill.id).is_orphan;
        let (grouped, mut loose) = groups::partition(view, view.skills().filter(is_free));
        let workflows =
            if self.places == Places::Inferred { self.take_workflows(&mut loose) } else { Vec::new() };
        let nodes =
            |skills: Vec<&Entry>| skills.into_iter().map(|skill| self.node(skill)).collect::<Vec<_>>();
        let (utilities, standalone) =
            nodes(loose).into_iter().partition(|node| !node.calls.is_empty() || !node.reads_from.is_empty());
        Layout {
            trees,
            standalone,
            utilities,
            groups: grouped.into_iter().map(|(name, skills)| Group { name, skills: nodes(skills) }).collect(),
            workflows: workflows.into_iter().map(nodes).collect(),
        }
    }

    fn trees(&self, placed: &mut FxHashSet<EntryId>) -> Vec<Node> {
        let is_head = |skill: &&Entry| {
            self.view.hierarchy.role(skill.id).declared_type() == Some(SkillType::Orchestrator)
                || !self.children(skill.id).is_empty()
        };
        // Heads with no parent go first; those still left are in a cycle or under too deep a tree.
        let (tops, rest): (Vec<_>, Vec<_>) =
            self.view.skills().filter(is_head).partition(|skill| self.parent(skill.id).is_none());
        tops.into_iter().chain(rest).filter_map(|head| self.branch(head, 0, placed)).collect()
    }

    fn branch(&self, skill: &Entry, level: usize, placed: &mut FxHashSet<EntryId>) -> Option<Node> {
        if level > MOST_LEVELS || !placed.insert(skill.id) {
            return None;
        }
        let below = self.children(skill.id).iter().map(|&id| self.view.entry(id));
        let children: Vec<_> = below.filter_map(|child| self.branch(child, level + 1, placed)).collect();
        // In a tree, the lines already show who calls whom.
        let shows_calls = children.is_empty() && self.parent(skill.id).is_none();
        let node = self.node(skill);
        Some(if shows_calls {
            node
        } else {
            Node { calls: Vec::new(), related: Vec::new(), children, ..node }
        })
    }

    /// Takes out the skills that each name the next, following them from one that none leads to.
    fn take_workflows(&self, skills: &mut Vec<&'a Entry>) -> Vec<Vec<&'a Entry>> {
        let next = |id: EntryId| self.view.hierarchy.role(id).next_step;
        let mut free: FxHashSet<EntryId> = skills.iter().map(|skill| skill.id).collect();
        let later: FxHashSet<EntryId> = skills.iter().filter_map(|skill| next(skill.id)).collect();
        let (mut workflows, mut taken) = (Vec::new(), FxHashSet::default());
        for first in skills.iter().filter(|skill| !later.contains(&skill.id)) {
            let steps: Vec<_> = std::iter::successors(Some(first.id), |&id| next(id))
                .take_while(|id| free.remove(id))
                .collect();
            if steps.len() >= FEWEST_STEPS {
                taken.extend(steps.iter().copied());
                workflows.push(steps.into_iter().map(|id| self.view.entry(id)).collect());
            } else {
                free.extend(steps);
            }
        }
        skills.retain(|skill| !taken.contains(&skill.id));
        workflows
    }

    fn node(&self, skill: &Entry) -> Node {
        let (view, role) = (self.view, self.view.hierarchy.role(skill.id));
        let (mut calls, mut related, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for edges in view.graph.from(skill.id).chunk_by(|a, b| (a.to, a.kind) == (b.to, b.kind)) {
            let is_related = || {
                let is_in_section =
                    view.hierarchy.role(edges[0].to).related_by.binary_search(&skill.id).is_ok();
                edges.iter().all(|edge| edge.is_listed)
                    || self.places == Places::Inferred && is_in_section && edges.len() == 1
            };
            match edges[0].kind {
                EdgeKind::Mention if is_related() => related.push(edges[0].to),
                EdgeKind::Mention => calls.push(edges[0].to),
                EdgeKind::Data => sources.push(edges[0].to),
                _ => {}
            }
        }
        if self.places == Places::Inferred {
            sources = self.news(skill.id, &sources);
        }
        let labels = |ids: Vec<EntryId>| ids.into_iter().map(|id| view.label(view.entry(id))).collect();
        let skill_type = skill.frontmatter().loose_text("type").map(|(text, _)| text.to_lowercase());
        let is_in_tree = self.parent(skill.id).is_some() || !self.children(skill.id).is_empty();
        let is_typed_here = skill_type.is_none() && (role.follows_convention || is_in_tree);
        Node {
            id: skill.id,
            name: view.label(skill),
            skill_type,
            calls: labels(calls),
            related: labels(related),
            reads_from: labels(sources),
            children: Vec::new(),
            summary: summary(&skill.parsed, &skill.name),
            inferred_types: role
                .inferred
                .other_type
                .into_iter()
                .chain([role.skill_type])
                .filter(|_| is_typed_here)
                .collect(),
            is_place_inferred: role.parent_id().is_none() && self.parent(skill.id).is_some(),
        }
    }

    /// The sources of data that the tree does not imply: a team shares its files, and a lead stands for its team.
    fn news(&self, reader: EntryId, sources: &[EntryId]) -> Vec<EntryId> {
        let is_under = |id: EntryId, top: EntryId| {
            std::iter::successors(self.parent(id), |&at| self.parent(at))
                .take(MOST_LEVELS)
                .any(|at| at == top)
        };
        let is_executor = self.view.hierarchy.role(reader).skill_type == SkillType::Executor;
        let is_implied = |source: EntryId| {
            let lead = self.parent(source);
            let reads = |id: EntryId| {
                self.view.graph.from(id).iter().any(|edge| edge.to == source && edge.kind == EdgeKind::Data)
            };
            is_under(reader, source)
                || is_executor && self.parent(reader).is_some_and(reads)
                || is_under(source, reader)
                || lead.is_some_and(|lead| {
                    sources.binary_search(&lead).is_ok() || is_executor && self.parent(reader) == Some(lead)
                })
        };
        sources.iter().copied().filter(|&source| !is_implied(source)).collect()
    }
}
