//! `hierarchy`: the tree, the groups, the orphans and a diagram.

mod drawing;
mod groups;
mod layout;

use std::collections::BTreeMap;

pub use groups::group_of;
use layout::{Layout, Node, Places, Tree};
use serde::Serialize;

use super::{Report, names};
use crate::base::phrase::{code, count, list, some_of};
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::{Block, Diagram, Page, Text};

const INFERRED_MARK: &str = "†";
/// Past this many skills, those outside the trees that name no other share a line.
const MOST_SUMMARIES: usize = 60;

#[derive(Serialize)]
struct HierarchyData<'a> {
    /// What the `type` and `parent` fields alone give.
    #[serde(flatten)]
    declared: Option<Layout>,
    orphans: &'a [Orphan],
    /// The declared parents, and each orphan's likely one.
    diagram: Option<Diagram>,
    /// What the page shows.
    inferred: Picture,
}

#[derive(Serialize)]
struct Picture {
    #[serde(flatten)]
    layout: Layout,
    diagram: Diagram,
}

#[derive(Serialize)]
struct Orphan {
    name: String,
    likely_parent: Option<String>,
}

pub fn build<'a>(view: &'a View) -> Report<'a> {
    let role = |skill: &Entry| view.hierarchy.role(skill.id);
    let tree = Tree::new(view, Places::Inferred);
    let layout = tree.layout();
    let orphan = |skill: &Entry| Orphan {
        name: view.label(skill),
        likely_parent: role(skill).inferred.lead().map(|id| view.label(view.entry(id))),
    };
    let orphans: Vec<_> = view.skills().filter(|skill| role(skill).is_orphan).map(orphan).collect();
    let (diagram, omission) = drawing::draw(view, &tree, &layout);

    let mut page = Page::default();
    page.heading(2, "Skills Hierarchy");
    add_trees(&mut page, view, &layout);
    page.heading(3, "Standalone Skills");
    add_leaves(&mut page, view, &layout.standalone);
    for steps in &layout.workflows {
        let route = steps.iter().map(|step| step.name.as_str()).collect::<Vec<_>>().join(" → ");
        page.heading(3, "Workflow Skills");
        page.paragraph(Text::verbatim(route));
        page.bullets(steps.iter().map(|step| Text::verbatim(describe(step))));
    }
    for group in &layout.groups {
        page.heading(3, Text::verbatim(format!("{} ({})", group.name, count(group.skills.len(), "skill"))));
        add_leaves(&mut page, view, &group.skills);
    }
    page.heading(3, "Utility Skills");
    add_leaves(&mut page, view, &layout.utilities);
    add_orphans(&mut page, view, &orphans);
    page.heading(3, "Mermaid Diagram");
    omission.into_iter().for_each(|note| page.paragraph(note));
    page.blocks.push(Block::Diagram(diagram.clone()));
    let declared = view.shows_data.then(|| {
        let tree = Tree::new(view, Places::Declared);
        let layout = tree.layout();
        (drawing::draw(view, &tree, &layout).0, layout)
    });
    let inferred = Picture { layout, diagram };
    let (diagram, declared) = declared.unzip();
    let data = HierarchyData { declared, orphans: &orphans, diagram, inferred };
    Report::new(view, page, &data)
}

fn add_trees(page: &mut Page, view: &View, layout: &Layout) {
    page.heading(3, "Orchestrators");
    if layout.trees.is_empty() {
        page.paragraph(
            "No skill leads others, so skills are shown by where they are kept and whom they call.",
        );
    } else {
        let trees: Vec<_> = layout.trees.iter().map(|top| draw_tree(view, top)).collect();
        page.preformatted("text", trees.join("\n"));
    }
    let lists = [&layout.trees, &layout.standalone, &layout.utilities].into_iter().chain(&layout.workflows);
    if lists.chain(layout.groups.iter().map(|group| &group.skills)).flatten().any(has_inferred) {
        page.paragraph(format!(
            "{INFERRED_MARK} Inferred from what the skills say of each other; `type` and `parent` fields settle it."
        ));
    }
}

fn has_inferred(node: &Node) -> bool {
    is_inferred(node) || node.children.iter().any(has_inferred)
}

fn is_inferred(node: &Node) -> bool {
    node.is_place_inferred || !node.inferred_types.is_empty()
}

fn add_orphans(page: &mut Page, view: &View, orphans: &[Orphan]) {
    let mut by_parent = BTreeMap::<Option<&String>, Vec<&String>>::new();
    orphans
        .iter()
        .for_each(|orphan| by_parent.entry(orphan.likely_parent.as_ref()).or_default().push(&orphan.name));
    page.heading(3, "Orphaned Skills (no parent, not standalone)");
    page.bullets(by_parent.into_iter().map(|(parent, skills)| {
        let fix = parent.map_or_else(
            || "name the orchestrator that owns it as `parent`".to_owned(),
            |parent| format!("add {}", code(format!("parent: {parent}"))),
        );
        Text::verbatim(names(view, skills)).then(format!(" - {fix}"))
    }));
}

/// `cap-table (executor) - Models ownership`.
fn describe(node: &Node) -> String {
    let inferred: Vec<_> = node.inferred_types.iter().map(|skill_type| skill_type.word()).collect();
    let skill_type =
        node.skill_type.clone().or_else(|| (!inferred.is_empty()).then(|| inferred.join(" or ")));
    let mut line = node.name.clone();
    line.extend(skill_type.map(|skill_type| format!(" ({skill_type})")));
    line.extend(is_inferred(node).then_some(INFERRED_MARK));
    line.extend(node.summary.iter().map(|summary| format!(" - {summary}")));
    line.replace('\n', " ")
}

/// `invokes a, b`, `reads from: c`.
fn links(view: &View, node: &Node) -> Vec<String> {
    let kinds = [("invokes", &node.calls), ("related:", &node.related), ("reads from:", &node.reads_from)];
    let named = kinds.into_iter().filter(|(_, skills)| !skills.is_empty());
    named
        .map(|(verb, skills)| format!("{verb} {}", some_of(skills, view.limit(5))).replace('\n', " "))
        .collect()
}

fn add_leaves(page: &mut Page, view: &View, nodes: &[Node]) {
    let is_crowded = view.skills().nth(view.limit(MOST_SUMMARIES)).is_some();
    let is_bare = |node: &&Node| is_crowded && node.skill_type.is_none() && links(view, node).is_empty();
    let (bare, described): (Vec<&Node>, Vec<&Node>) = nodes.iter().partition(is_bare);
    let shared = Some(list(bare.iter().map(|node| &node.name))).filter(|line| !line.is_empty());
    let line =
        |node: &Node| [describe(node)].into_iter().chain(links(view, node)).collect::<Vec<_>>().join("; ");
    page.bullets(described.into_iter().map(line).chain(shared).map(Text::verbatim));
}

fn draw_tree(view: &View, top: &Node) -> String {
    let mut text = describe(top) + "\n";
    draw_below(view, top, "", &mut text);
    text
}

fn draw_below(view: &View, node: &Node, indent: &str, text: &mut String) {
    let notes = links(view, node);
    let rows = notes.len() + node.children.len();
    let joints = |row: usize| if row + 1 == rows { ("└── ", "    ") } else { ("├── ", "│   ") };
    for (row, note) in notes.iter().enumerate() {
        text.push_str(&format!("{indent}{}{note}\n", joints(row).0));
    }
    // Teams are set apart from each other.
    let is_spaced = node.children.iter().any(|child| !child.children.is_empty());
    for (index, child) in node.children.iter().enumerate() {
        let (joint, continuation) = joints(notes.len() + index);
        text.extend(is_spaced.then(|| format!("{indent}│\n")));
        text.push_str(&format!("{indent}{joint}{}\n", describe(child)));
        draw_below(view, child, &format!("{indent}{continuation}"), text);
    }
}
