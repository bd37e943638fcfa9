use crate::base::phrase::some_of;
use crate::hosts::agents::{Tool, Tools};
use crate::model::Host;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "tool-unknown",
    family: Family::Agents,
    severity: "High if no name in `tools` resolves, since the agent cannot start; Medium for a near miss, or a removed tool that has a successor or that the agent uses; else Low",
    summary: "A list of tools names one that Claude Code does not have",
    advice: "Correct or remove each name",
    explanation: "A misspelt name in `tools` leaves the agent without that tool, and one in \
        `disallowedTools` leaves the tool allowed. MCP tools and `Task`, the old name of `Agent`, \
        are not reported. In a skill's or command's `allowed-tools`, which only saves a \
        permission prompt, only near misses are.",
    example: Example::new(
        Sample::Files(&[(
            ".claude/agents/sower.md",
            "---\nname: sower\ndescription: Plans the beds.\ntools: Read, Grpe\n---\nPlan the beds.",
        )]),
        Sample::Files(&[(
            ".claude/agents/sower.md",
            "---\nname: sower\ndescription: Plans the beds.\ntools: Read, Grep\n---\nPlan the beds.",
        )]),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

/// A field that lists tools.
struct ToolList {
    key: &'static str,
    /// Whether a tool that the list misses is lost, so that any stale name matters.
    is_grant: bool,
}

const AGENT_LISTS: [ToolList; 2] =
    [ToolList { key: "tools", is_grant: true }, ToolList { key: "disallowedTools", is_grant: false }];
const SKILL_LISTS: [ToolList; 2] = [
    ToolList { key: "allowed-tools", is_grant: false },
    ToolList { key: "disallowed-tools", is_grant: false },
];

const MOST_COMPARED: usize = 100;

fn check(case: &Case) -> Vec<Fault> {
    let entry = case.entry;
    let mut faults = Vec::new();
    let Some((host, tools)) = super::tools_of(case) else { return faults };
    for list in if entry.kind == Kind::Agent { &AGENT_LISTS } else { &SKILL_LISTS } {
        let items = entry.frontmatter().get(list.key).map(|field| field.node.items()).unwrap_or_default();
        let names: Vec<_> = items
            .into_iter()
            .flat_map(|(item, span)| tool_names(item).into_iter().map(move |name| (name, span)))
            .collect();
        if list.is_grant && names.iter().all(|(name, _)| (tools.look_up)(name) != Tool::Known) {
            faults.extend(none_resolves(entry, host, tools, &names));
        } else {
            // A list for several hosts has each one's spelling.
            let is_listed = |tool| names.iter().take(MOST_COMPARED).any(|(name, _)| *name == tool);
            faults.extend(names.iter().filter_map(|&(name, span)| match (tools.look_up)(name) {
                Tool::SlipFor(tool) if is_listed(tool) || (tool == "Task" && is_listed("Agent")) => None,
                tool => describe(entry, host, tool, list, name, span),
            }));
        }
    }
    faults
}

fn none_resolves(entry: &Entry, host: Host, tools: &Tools, names: &[(&str, Span)]) -> Option<Fault> {
    let &(first, span) = names.first()?;
    let written = some_of(names.iter().map(|(name, _)| code(name)), 4);
    let message =
        format!("No name in `tools` ({written}) is a tool, so {} cannot start the agent", host.title());
    let meant = names.iter().map(|(name, _)| match (tools.look_up)(name) {
        Tool::SlipFor(tool) => Some(tool),
        _ => None,
    });
    let fix = match meant.collect::<Option<Vec<_>>>() {
        Some(meant) => format!("Write {}", code(format!("tools: {}", meant.join(", ")))),
        None => "Name real tools, such as `Read`. For none, write `tools: []`; without the line it gets all"
            .to_owned(),
    };
    Some(Fault::fact(High, super::locate_word(entry, span, first), message, fix).about(first))
}

/// The names in one item, which may hold several with blanks between, each without its `(pattern)`.
fn tool_names(item: &str) -> Vec<&str> {
    let mut depth = 0;
    let words = item.split(|character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 && character.is_whitespace()
    });
    // A flow list is cut at each comma, even one inside a pattern.
    let whole = words.filter(|word| word.contains('(') || !word.ends_with(')'));
    let names = whole.filter_map(|word| word.split('(').next());
    names.map(|name| name.trim_matches(['[', ']', '"', '\''])).filter(|name| !name.is_empty()).collect()
}

fn describe(entry: &Entry, host: Host, tool: Tool, list: &ToolList, name: &str, span: Span) -> Option<Fault> {
    let named = || format!("{} in {}", code(name), code(list.key));
    let (severity, message, fix) = match tool {
        Tool::Known => return None,
        Tool::SlipFor(tool) => {
            (Medium, format!("{} is not a tool", named()), format!("Change it to {}", code(tool)))
        }
        _ if entry.kind != Kind::Agent => return None,
        Tool::Removed { release, successor } => (
            if list.is_grant && (successor.is_some() || entry.parsed.body().contains(name)) {
                Medium
            } else {
                Low
            },
            format!("{} was removed from {} in {release}", named(), host.title()),
            successor.map_or_else(
                || "Remove it from the list".to_owned(),
                |tool| format!("Change it to {}", code(tool)),
            ),
        ),
        Tool::Unlisted => (
            Low,
            format!("{} is no longer among {}'s tools", named(), host.title()),
            "Remove it from the list".to_owned(),
        ),
        Tool::Unknown => (
            Low,
            format!("{} is not a known {} tool", named(), host.title()),
            "Remove it, or write an MCP tool as `mcp__server__tool`".to_owned(),
        ),
    };
    Some(Fault::fact(severity, super::locate_word(entry, span, name), message, fix).about(name))
}
