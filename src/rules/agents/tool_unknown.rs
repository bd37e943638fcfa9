use crate::hosts::claude::tools;
use crate::hosts::claude::tools::Tool;
use crate::measure::context_size::preload::{AGENT_HOST, has_parsed_fields};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "tool-unknown",
    family: Family::Agents,
    severity: "Medium for a near miss or a removed tool; else Low",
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

fn check(case: &Case) -> Vec<Fault> {
    let entry = case.entry;
    let mut faults = Vec::new();
    if !case.hosts.contains(AGENT_HOST) || !has_parsed_fields(entry) {
        return faults;
    }
    for list in if entry.kind == Kind::Agent { &AGENT_LISTS } else { &SKILL_LISTS } {
        let items = entry.frontmatter().get(list.key).map(|field| field.node.items()).unwrap_or_default();
        for (item, span) in items {
            faults.extend(tool_names(item).into_iter().filter_map(|name| describe(entry, list, name, span)));
        }
    }
    faults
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

fn describe(entry: &Entry, list: &ToolList, name: &str, span: Span) -> Option<Fault> {
    let named = || format!("{} in {}", code(name), code(list.key));
    let (severity, message, fix) = match tools::look_up(name) {
        Tool::Known => return None,
        Tool::SlipFor(tool) => {
            (Medium, format!("{} is not a tool", named()), format!("Change it to {}", code(tool)))
        }
        _ if entry.kind != Kind::Agent => return None,
        Tool::Removed { release, successor } => (
            if list.is_grant { Medium } else { Low },
            format!("{} was removed from Claude Code in {release}", named()),
            successor.map_or_else(
                || "Remove it from the list".to_owned(),
                |tool| format!("Change it to {}", code(tool)),
            ),
        ),
        Tool::Unlisted => (
            Low,
            format!("{} is no longer among Claude Code's tools", named()),
            "Remove it from the list".to_owned(),
        ),
        Tool::Unknown => (
            Low,
            format!("{} is not a known Claude Code tool", named()),
            "Remove it, or write an MCP tool as `mcp__server__tool`".to_owned(),
        ),
    };
    Some(Fault::fact(severity, super::locate_word(entry, span, name), message, fix).about(name))
}
