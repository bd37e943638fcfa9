//! A diagram as Mermaid or Graphviz source.

use rustc_hash::FxHashSet;

use crate::base::phrase::{count, shorten};
use crate::reports::page::Diagram;
use crate::text::printable;
use crate::text::words::Words;

/// Past this many nodes, a top-down drawing is too wide for a page.
const MOST_NODES_TOP_DOWN: usize = 16;

/// Mermaid refuses a text of over 50,000 characters, or with over 500 arrows. This leaves room for the note.
const MOST_MERMAID_BYTES: usize = 49_000;
const MOST_MERMAID_ARROWS: usize = 500;
const LONGEST_LABEL: usize = 80;

static MERMAID_KEYWORDS: Words = Words::new(
    "end graph subgraph flowchart style class classdef click call href default direction linkstyle interpolate acctitle accdescr o x v",
);

fn direction(diagram: &Diagram) -> &'static str {
    if diagram.nodes.len() <= MOST_NODES_TOP_DOWN { "TD" } else { "LR" }
}

/// Past Mermaid's limits, the last arrows are left out and a box says so.
pub fn mermaid(diagram: &Diagram) -> String {
    let ids = mermaid_ids(diagram);
    let mut is_drawn = vec![false; ids.len()];
    let (mut boxes, mut arrows) = (String::new(), String::new());
    // Draws the nodes that are new and the arrow, if there is room.
    let mut add = |nodes: &[usize], arrow: &str| {
        let new = nodes.iter().filter(|&&node| !is_drawn[node]);
        let lines: String = new
            .map(|&node| format!("    {}[\"{}\"]\n", ids[node], mermaid_label(&diagram.nodes[node])))
            .collect();
        let fits = boxes.len() + arrows.len() + lines.len() + arrow.len() <= MOST_MERMAID_BYTES;
        if fits {
            boxes.push_str(&lines);
            arrows.push_str(arrow);
            nodes.iter().for_each(|&node| is_drawn[node] = true);
        }
        fits
    };
    let drawn_arrows = diagram.arrows.iter().take(MOST_MERMAID_ARROWS).take_while(|arrow| {
        let line = if arrow.is_inferred { "-.->" } else { "-->" };
        let ends = if arrow.from == arrow.to { &[arrow.from][..] } else { &[arrow.from, arrow.to] };
        add(ends, &format!("    {} {line} {}\n", ids[arrow.from], ids[arrow.to]))
    });
    let lost_arrows = diagram.arrows.len() - drawn_arrows.count();
    let lost_nodes = (0..ids.len()).filter(|&node| !add(&[node], "")).count();
    if lost_arrows + lost_nodes > 0 {
        let lost = format!("{} and {}", count(lost_nodes, "skill"), count(lost_arrows, "arrow"));
        boxes.push_str(&format!("    left_out[\"{lost} do not fit. The dot format has them all\"]\n"));
    } else {
        for (index, cluster) in diagram.clusters.iter().enumerate() {
            let members: String =
                cluster.nodes.iter().map(|&node| format!("        {}\n", ids[node])).collect();
            add_within_limit(
                &mut arrows,
                boxes.len(),
                &format!("    subgraph group_{index}[\"{}\"]\n{members}    end\n", cluster.title),
            );
        }
    }
    format!("graph {}\n{boxes}{arrows}", direction(diagram))
}

fn add_within_limit(text: &mut String, used: usize, more: &str) {
    if used + text.len() + more.len() <= MOST_MERMAID_BYTES {
        text.push_str(more);
    }
}

/// A plain name is its own id, which keeps the arrows readable. No such name has an underscore.
fn mermaid_ids(diagram: &Diagram) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let id = |(index, name): (usize, &String)| {
        if is_mermaid_id(name) && taken.insert(name.clone()) { name.clone() } else { format!("n_{index}") }
    };
    diagram.nodes.iter().enumerate().map(id).collect()
}

fn is_mermaid_id(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    name.len() <= LONGEST_LABEL
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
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
    shorten(&printable::line(name), LONGEST_LABEL)
        .chars()
        .map(encode)
        .collect::<String>()
        .replace("direction ", "direction#32;")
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
            if arrow.is_inferred { " [style=dashed]" } else { "" }
        ));
    }
    for (index, cluster) in diagram.clusters.iter().enumerate() {
        let members: String = cluster.nodes.iter().map(|node| format!(" n{node};")).collect();
        text.push_str(&format!("    subgraph cluster_{index} {{ label=\"{}\";{members} }}\n", cluster.title));
    }
    text + "}\n"
}
