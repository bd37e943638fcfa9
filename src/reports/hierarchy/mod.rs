//! `hierarchy`: the tree, the groups, the orphans and a diagram.

mod drawing;
mod groups;

use groups::Group;
pub use groups::group_of;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Report;
use crate::base::phrase::{code, count, some_of};
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::reports::page::{Block, Diagram, Page, Text};
use crate::resolve::graph::EdgeKind;
use crate::resolve::hierarchy::SkillType;

/// Deeper trees are drawn as several, which keeps lines short and recursion shallow.
const MOST_LEVELS: usize = 16;

#[derive(Serialize)]
struct HierarchyData {
    trees: Vec<Node>,
    /// Skills outside the trees that invoke none.
    standalone: Vec<Node>,
    /// Skills outside the trees that invoke others.
    utilities: Vec<Node>,
    groups: Vec<Group>,
    orphans: Vec<Orphan>,
    diagram: Diagram,
}

#[derive(Serialize)]
struct Node {
    name: String,
    #[serde(rename = "type")]
    skill_type: Option<String>,
    calls: Vec<String>,
    /// Named only in a list of related skills.
    related: Vec<String>,
    reads_from: Vec<String>,
    children: Vec<Node>,
}

#[derive(Serialize)]
struct Orphan {
    name: String,
    likely_parent: Option<String>,
}

pub fn build<'a>(view: &'a View) -> Report<'a> {
    let role = |skill: &Entry| view.hierarchy.role(skill.id);
    let mut placed = FxHashSet::default();
    let trees = trees(view, &mut placed);
    let unplaced = || view.skills().filter(|skill| !placed.contains(&skill.id));
    let (grouped, loose) = groups::partition(view, unplaced().filter(|skill| !role(skill).is_orphan));
    let (utilities, standalone) = loose
        .into_iter()
        .map(|skill| leaf(view, skill))
        .partition(|node| !node.calls.is_empty() || !node.reads_from.is_empty());
    let orphan = |skill: &Entry| Orphan {
        name: view.label(skill),
        likely_parent: role(skill).listed_by.first().map(|&id| view.label(view.entry(id))),
    };
    let (diagram, omission) = drawing::draw(view);
    let data = HierarchyData {
        trees,
        standalone,
        utilities,
        groups: grouped,
        orphans: view.skills().filter(|skill| role(skill).is_orphan).map(orphan).collect(),
        diagram,
    };

    let mut page = Page::default();
    page.heading(2, "Skills Hierarchy");
    page.heading(3, "Orchestrators");
    if data.trees.is_empty() {
        page.paragraph("No skill declares `type: orchestrator` or is named as a `parent`, so skills are shown by where they are kept and whom they call.");
    } else {
        page.preformatted(
            "text",
            data.trees.iter().map(|tree| draw_tree(view, tree)).collect::<Vec<_>>().join("\n"),
        );
    }
    page.heading(3, "Standalone Skills");
    add_leaves(&mut page, view, &data.standalone);
    for group in &data.groups {
        page.heading(3, Text::verbatim(format!("{} ({})", group.name, count(group.skills.len(), "skill"))));
        add_leaves(&mut page, view, &group.skills);
    }
    page.heading(3, "Utility Skills");
    add_leaves(&mut page, view, &data.utilities);
    page.heading(3, "Orphaned Skills (no parent, not standalone)");
    page.bullets(data.orphans.iter().map(|orphan| {
        let hint = orphan
            .likely_parent
            .as_ref()
            .map(|parent| format!(" - add {}", code(format!("parent: {parent}"))));
        Text::verbatim(&orphan.name).then(" (executor)").then(hint.unwrap_or_default())
    }));
    page.heading(3, "Mermaid Diagram");
    omission.into_iter().for_each(|note| page.paragraph(note));
    page.blocks.push(Block::Diagram(data.diagram.clone()));
    Report::new(view, page, &data)
}

fn trees(view: &View, placed: &mut FxHashSet<EntryId>) -> Vec<Node> {
    let role = |skill: &Entry| view.hierarchy.role(skill.id);
    let heads: Vec<_> = view
        .skills()
        .filter(|skill| {
            role(skill).declared_type() == Some(SkillType::Orchestrator) || !role(skill).children.is_empty()
        })
        .collect();
    // Heads with no parent go first; those still left are in a cycle or under too deep a tree.
    let (tops, rest): (Vec<_>, Vec<_>) =
        heads.into_iter().partition(|skill| role(skill).parent_id().is_none());
    tops.into_iter().chain(rest).filter_map(|head| branch(view, head, 0, placed)).collect()
}

fn branch(view: &View, skill: &Entry, level: usize, placed: &mut FxHashSet<EntryId>) -> Option<Node> {
    if level > MOST_LEVELS || !placed.insert(skill.id) {
        return None;
    }
    let role = view.hierarchy.role(skill.id);
    let children: Vec<_> =
        role.children.iter().filter_map(|&id| branch(view, view.entry(id), level + 1, placed)).collect();
    // In a tree, the lines already show who calls whom.
    let shows_calls = children.is_empty() && role.parent_id().is_none();
    let node = leaf(view, skill);
    Some(if shows_calls { node } else { Node { calls: Vec::new(), related: Vec::new(), children, ..node } })
}

fn leaf(view: &View, skill: &Entry) -> Node {
    let skill_type = skill.frontmatter().loose_text("type").map(|(text, _)| text.to_lowercase());
    let mut node = Node {
        name: view.label(skill),
        skill_type,
        calls: Vec::new(),
        related: Vec::new(),
        reads_from: Vec::new(),
        children: Vec::new(),
    };
    for edges in view.graph.from(skill.id).chunk_by(|a, b| (a.to, a.kind) == (b.to, b.kind)) {
        let names = match edges[0].kind {
            EdgeKind::Mention if edges.iter().all(|edge| edge.is_listed) => &mut node.related,
            EdgeKind::Mention => &mut node.calls,
            EdgeKind::Data => &mut node.reads_from,
            _ => continue,
        };
        names.push(view.label(view.entry(edges[0].to)));
    }
    node
}

fn describe(view: &View, node: &Node) -> String {
    let limit = view.limit(5);
    let mut line = node.name.clone();
    line.extend(node.skill_type.iter().map(|skill_type| format!(" ({skill_type})")));
    for (verb, names) in
        [("invokes", &node.calls), ("related:", &node.related), ("reads from:", &node.reads_from)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
    {
        line.push_str(&format!(" - {verb} {}", some_of(names, limit)));
    }
    line
}

/// Skills with nothing to show but a name share a line, once there are many.
fn add_leaves(page: &mut Page, view: &View, nodes: &[Node]) {
    let is_bare = |node: &&Node| {
        node.calls.is_empty()
            && node.related.is_empty()
            && node.reads_from.is_empty()
            && node.skill_type.is_none()
    };
    let (bare, described): (Vec<&Node>, Vec<&Node>) =
        nodes.iter().partition(|node| is_bare(node) && view.skills().nth(30).is_some());
    let shared =
        Some(some_of(bare.iter().map(|node| &node.name), usize::MAX)).filter(|line| !line.is_empty());
    page.bullets(described.into_iter().map(|node| describe(view, node)).chain(shared).map(Text::verbatim));
}

fn draw_tree(view: &View, top: &Node) -> String {
    fn draw_children(view: &View, node: &Node, indent: &str, text: &mut String) {
        for (index, child) in node.children.iter().enumerate() {
            let (joint, continuation) = if index + 1 == node.children.len() {
                ("└── ", "    ")
            } else {
                ("├── ", "│   ")
            };
            text.push_str(&format!("{indent}{joint}{}\n", describe(view, child).replace('\n', " ")));
            draw_children(view, child, &format!("{indent}{continuation}"), text);
        }
    }
    let mut text = describe(view, top).replace('\n', " ") + "\n";
    draw_children(view, top, "", &mut text);
    text
}
