//! The skill graph, as the shapes of an SVG drawing.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthChar;

use super::layout::{self, COLUMNS, Link};
use super::markup::Markup;
use super::severity_class;
use crate::base::phrase::{count, shorten, some_of};
use crate::base::severity::Severity;
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::reports::hierarchy::group_of;
use crate::resolve::graph::EdgeKind;
use crate::rules::finding::Finding;
use crate::text::printable;

pub const NODE_WIDTH: usize = 184;
pub const NODE_HEIGHT: usize = 24;
const COLUMN_WIDTH: usize = 216;
const ROW_HEIGHT: usize = 30;
const MARGIN: usize = 12;
const TITLE_HEIGHT: usize = 36;
pub const WIDTH: usize = 2 * MARGIN + (COLUMNS - 1) * COLUMN_WIDTH + NODE_WIDTH;
/// What fits in a node, in narrow characters.
const LABEL_WIDTH: usize = 24;
const LONGEST_DESCRIPTION: usize = 400;
/// With more links than this, those outside the trees show only for the chosen skill.
const MOST_LINKS_AT_ONCE: usize = 40;

#[derive(Default)]
pub struct Graph {
    pub height: usize,
    pub panels: Vec<Panel>,
    /// In reading order, which the arrow keys follow.
    pub nodes: Vec<Node>,
    pub lines: Vec<Line>,
}

pub struct Panel {
    pub title: Markup,
    pub size: String,
    pub y: usize,
    pub height: usize,
}

pub struct Node {
    pub id: usize,
    pub x: usize,
    pub y: usize,
    pub label: Markup,
    /// Told apart from its namesakes.
    pub name: Markup,
    pub bare_name: Markup,
    pub description: Markup,
    pub path: Markup,
    /// The agents and commands that use it, which are not drawn.
    pub other_dependants: Markup,
    pub class: &'static str,
    /// The severity of its worst finding, as a word.
    pub worst: &'static str,
}

pub struct Line {
    /// The skill that depends on the other, or that is its parent.
    pub from: usize,
    pub to: usize,
    pub class: &'static str,
    pub shape: String,
}

#[derive(Clone, Copy)]
struct Spot {
    x: usize,
    y: usize,
    trunk: Option<EntryId>,
}

pub fn draw(view: &View, findings: &[&Finding]) -> Graph {
    let mut graph = Graph::default();
    let mut spots = FxHashMap::default();
    let worst = worst_findings(view, findings);
    let mut groups = Vec::from_iter(groups(view));
    // In a long drawing, what needs attention must not be far down.
    groups.sort_by_cached_key(|(_, members)| {
        Reverse(members.iter().map(|skill| worst[skill.id.index()]).max())
    });
    for (name, members) in &groups {
        let y = graph.height;
        let rows = place(view, members, y + TITLE_HEIGHT, &mut spots);
        let title = name.as_deref().unwrap_or(if groups.len() == 1 { "All skills" } else { "In no group" });
        let (title, height) =
            (Markup::plain(&fitted(title, 90)), TITLE_HEIGHT + rows * ROW_HEIGHT + MARGIN / 2);
        graph.panels.push(Panel { title, size: count(members.len(), "skill"), y, height });
        graph.height += height + MARGIN;
    }
    graph.nodes =
        view.skills().map(|skill| node(view, skill, spots[&skill.id], worst[skill.id.index()])).collect();
    graph.nodes.sort_by_key(|node| (node.y, node.x));
    graph.lines = lines(view, &spots);
    graph
}

/// Indexed by entry.
fn worst_findings(view: &View, findings: &[&Finding]) -> Vec<Option<Severity>> {
    let mut worst = vec![None; view.entries.len()];
    for (finding, id) in findings.iter().filter_map(|finding| Some((finding, finding.entry?))) {
        worst[id.index()] = worst[id.index()].max(Some(finding.severity()));
    }
    worst
}

fn groups(view: &View) -> BTreeMap<Option<String>, Vec<&Entry>> {
    let mut groups = BTreeMap::<_, Vec<&Entry>>::new();
    view.skills().for_each(|skill| groups.entry(group_of(view, skill)).or_default().push(skill));
    groups.values_mut().for_each(|members| members.sort_by_key(|&skill| &skill.name));
    groups
}

/// Whom the skill calls or reads from, and its children, each once. True marks a child.
fn targets(view: &View, skill: &Entry) -> BTreeMap<EntryId, bool> {
    let calls = view.graph.from(skill.id).iter().filter(|edge| edge.kind != EdgeKind::Parent);
    let children = view.hierarchy.role(skill.id).children.iter().filter(|&&child| child != skill.id);
    let mut targets: BTreeMap<_, _> = calls.map(|edge| (edge.to, false)).collect();
    targets.extend(children.map(|&child| (child, true)));
    targets
}

/// Adds each member's spot, and returns the number of rows that they take.
fn place(view: &View, members: &[&Entry], top: usize, spots: &mut FxHashMap<EntryId, Spot>) -> usize {
    let positions: FxHashMap<_, _> =
        members.iter().enumerate().map(|(index, skill)| (skill.id, index)).collect();
    let mut links = Vec::new();
    for (from, skill) in members.iter().enumerate() {
        for (target, is_declared) in targets(view, skill) {
            links.extend(positions.get(&target).map(|&to| Link { from, to, is_declared }));
        }
    }
    links.sort();
    let cells = layout::arrange(members.len(), &links);
    for (skill, cell) in members.iter().zip(&cells) {
        let (x, y) = (MARGIN + cell.column * COLUMN_WIDTH, top + cell.row * ROW_HEIGHT);
        spots.insert(skill.id, Spot { x, y, trunk: cell.trunk.map(|index| members[index].id) });
    }
    cells.iter().map(|cell| cell.row + 1).max().unwrap_or(0)
}

fn node(view: &View, skill: &Entry, spot: Spot, worst: Option<Severity>) -> Node {
    let callers = view.graph.to(skill.id).chunk_by(|a, b| a.from == b.from);
    let others = callers
        .map(|edges| view.entry(edges[0].from))
        .filter(|caller| !caller.is_skill() || !caller.is_audited)
        .map(|caller| format!("{} ({})", view.label(caller), caller.kind.noun()));
    // Masked before it is cut, since half a secret is not recognised as one.
    let description = printable::line(skill.description().unwrap_or_default());
    Node {
        id: skill.id.index(),
        x: spot.x,
        y: spot.y,
        label: Markup::plain(&fitted(&skill.name, LABEL_WIDTH)),
        name: Markup::plain(&view.label(skill)),
        bare_name: Markup::plain(&skill.name),
        description: Markup::plain(&shorten(&description, LONGEST_DESCRIPTION)),
        path: Markup::plain(&view.display(skill.path())),
        other_dependants: Markup::plain(&some_of(others, 40)),
        class: worst.map_or("clean", severity_class),
        worst: worst.map_or("None", Severity::label),
    }
}

/// As much of the text as takes `width` narrow characters.
pub fn fitted(text: &str, width: usize) -> String {
    let text = printable::line(text);
    let mut used = 0;
    let fitting = text.chars().take_while(|character| {
        used += character.width().unwrap_or(1).max(1);
        used <= width
    });
    shorten(&text, fitting.count())
}

fn lines(view: &View, spots: &FxHashMap<EntryId, Spot>) -> Vec<Line> {
    let mut links = Vec::new();
    for skill in view.skills() {
        let drawn = targets(view, skill).into_iter().filter(|(to, _)| spots.contains_key(to));
        links.extend(drawn.map(|(to, is_child)| (skill.id, to, is_child)));
    }
    let is_crowded = links.len() > MOST_LINKS_AT_ONCE;
    let line = |(from, to, is_child): (EntryId, EntryId, bool)| {
        let (start, end) = (spots[&from], spots[&to]);
        let class = match (end.trunk == Some(from), is_child) {
            (true, true) => "parent",
            (true, false) => "call",
            (false, true) => "parent aside",
            (false, false) if is_crowded || start.trunk == Some(to) => "call latent",
            (false, false) => "call aside",
        };
        let shape = if end.trunk == Some(from) { elbow(start, end) } else { curve(start, end) };
        Line { from: from.index(), to: to.index(), class, shape }
    };
    links.into_iter().map(line).collect()
}

/// A branch of a tree. Those of one trunk share their upright stroke.
fn elbow(from: Spot, to: Spot) -> String {
    let (start, half) = (from.x + NODE_WIDTH, NODE_HEIGHT / 2);
    format!("M{start} {}H{}V{}H{}", from.y + half, start.midpoint(to.x), to.y + half, to.x)
}

/// A path between the sides that face each other. Within a column it bows out to the right.
fn curve(from: Spot, to: Spot) -> String {
    const BEND: usize = 22;
    let right = |spot: Spot| (spot.x + NODE_WIDTH, spot.x + NODE_WIDTH + BEND);
    let left = |spot: Spot| (spot.x, spot.x.saturating_sub(BEND));
    let ((start, first), (end, second)) = match from.x.cmp(&to.x) {
        Ordering::Less => (right(from), left(to)),
        Ordering::Equal => (right(from), right(to)),
        Ordering::Greater => (left(from), right(to)),
    };
    let (from_y, to_y) = (from.y + NODE_HEIGHT / 2, to.y + NODE_HEIGHT / 2);
    format!("M{start} {from_y}C{first} {from_y} {second} {to_y} {end} {to_y}")
}
