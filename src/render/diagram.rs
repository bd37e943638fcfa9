//! A diagram as Mermaid or Graphviz source.

use rustc_hash::FxHashSet;

use crate::reports::page::Diagram;
use crate::text::printable;
use crate::text::words::Words;

/// Past this many nodes, a top-down drawing is too wide for a page.
const MOST_NODES_TOP_DOWN: usize = 16;

static MERMAID_KEYWORDS: Words = Words::new(
    "end graph subgraph flowchart style class classdef click call href default direction linkstyle interpolate acctitle accdescr o x v",
);

fn direction(diagram: &Diagram) -> &'static str {
    if diagram.nodes.len() <= MOST_NODES_TOP_DOWN { "TD" } else { "LR" }
}

pub fn mermaid(diagram: &Diagram) -> String {
    let mut text = format!("graph {}\n", direction(diagram));
    let connected: FxHashSet<usize> =
        diagram.arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]).collect();
    let mut taken = FxHashSet::default();
    let mut ids = Vec::new();
    for (index, node) in diagram.nodes.iter().enumerate() {
        let name = printable::line(node).into_owned();
        let is_own_id = is_mermaid_id(&name) && taken.insert(name.clone());
        // No name that serves as its own id has an underscore.
        let id = if is_own_id { name.clone() } else { format!("n_{index}") };
        if !is_own_id || !connected.contains(&index) {
            text.push_str(&format!("    {id}[\"{}\"]\n", mermaid_label(&name)));
        }
        ids.push(id);
    }
    for arrow in &diagram.arrows {
        let is_dotted = !arrow.is_declared && diagram.arrows.first().is_some_and(|first| first.is_declared);
        text.push_str(&format!(
            "    {} {} {}\n",
            ids[arrow.from],
            if is_dotted { "-.->" } else { "-->" },
            ids[arrow.to]
        ));
    }
    text
}

fn is_mermaid_id(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.split('-').all(|word| is_word(word) && !MERMAID_KEYWORDS.contains_any_case(word))
}

fn mermaid_label(name: &str) -> String {
    let encode = |c: char| {
        if c.is_alphanumeric() || " -()/,".contains(c) {
            c.to_string()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    // Mermaid finds this statement even inside quotes.
    name.chars().map(encode).collect::<String>().replace("direction ", "direction#32;")
}

pub fn dot(diagram: &Diagram) -> String {
    let mut text = format!(
        "digraph skills {{\n    rankdir={};\n    node [shape=box];\n",
        direction(diagram).replace("TD", "TB")
    );
    for (index, node) in diagram.nodes.iter().enumerate() {
        text.push_str(&format!(
            "    n{index} [label=\"{}\"];\n",
            printable::line(node).replace('\\', "\\\\").replace('"', "\\\"")
        ));
    }
    for arrow in &diagram.arrows {
        text.push_str(&format!(
            "    n{} -> n{}{};\n",
            arrow.from,
            arrow.to,
            if arrow.is_declared { "" } else { " [style=dashed]" }
        ));
    }
    text + "}\n"
}
