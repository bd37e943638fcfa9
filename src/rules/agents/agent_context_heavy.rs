use std::cmp::Reverse;

use crate::base::phrase::some_of;
use crate::measure::context_size::preload::preloads;
use crate::measure::context_size::{ContextSize, HEAVY_BYTES, MOST_BYTES, kilobytes, with_tokens};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "agent-context-heavy",
    family: Family::Agents,
    severity: "Medium above 100 KB at start; Low above 50 KB, at start or with supporting files",
    summary: "An agent starts with over 50 KB of context",
    advice: "Preload only the skills that the agent always needs",
    explanation: "An agent's own file and the `SKILL.md` of each preloaded skill fill its context before \
        it starts work. The other Markdown files at the top of those skills count towards its \
        context size too, but are read only when needed.",
    example: Example::new(
        Sample::Prose("An agent whose `skills` field names three skills of 20 KB each."),
        Sample::Prose("The same agent preloads one of them, and names the others in its body."),
    ),
    check: Check::Once(super::AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry: agent, .. } = case;
    let size = ContextSize::of(project, agent, &preloads(project, agent));
    let field = agent.frontmatter().get("skills");
    let location = || field.map_or_else(|| agent.top(), |field| agent.locate(field.key_span));
    let at_start = size.bytes_at_start();
    if at_start > HEAVY_BYTES {
        let (severity, limit) = if at_start > MOST_BYTES { (Medium, MOST_BYTES) } else { (Low, HEAVY_BYTES) };
        let message = format!("It starts with {} of context, over {}KB", with_tokens(at_start), limit >> 10);
        return Some(Fault::fact(severity, location(), message, lighten(case, &size)));
    }
    let largest = size.skills.iter().max_by_key(|skill| skill.bytes - skill.bytes_at_start)?;
    (size.bytes() > HEAVY_BYTES).then(|| {
        let message = format!(
            "With its skills' Markdown files it comes to {}, of which {} is loaded at start",
            with_tokens(size.bytes()),
            kilobytes(size.bytes_at_start())
        );
        let fix = format!(
            "Check that it needs {} ({}) on every task",
            code(&project.entry(largest.entry).name),
            kilobytes(largest.bytes)
        );
        Fault::fact(Low, location(), message, fix)
    })
}

/// The fewest preloads to drop so that the agent is no longer heavy, if dropping any can do that.
fn lighten(case: &Case, size: &ContextSize) -> String {
    let Case { project, entry: agent, .. } = case;
    if size.own_bytes > HEAVY_BYTES {
        return format!(
            "Move detail out of the agent's own file ({}) into a skill that it loads when needed",
            kilobytes(size.own_bytes)
        );
    }
    let mut skills: Vec<_> = size.skills.iter().collect();
    skills.sort_by_key(|skill| Reverse(skill.bytes_at_start));
    let mut excess = size.bytes_at_start() - HEAVY_BYTES;
    skills.retain(|skill| {
        let is_needed = excess > 0;
        excess = excess.saturating_sub(skill.bytes_at_start);
        is_needed
    });
    let lacks_tool =
        super::tools_of(case).is_some_and(|(_, tools)| (tools.withholds)(agent, "Skill").is_some());
    let grant = if lacks_tool { " and give it the `Skill` tool" } else { "" };
    format!(
        "Name {} in the body instead of in `skills`{grant}, which saves {}; or move detail into supporting files",
        some_of(skills.iter().map(|skill| code(&project.entry(skill.entry).name)), 8),
        kilobytes(skills.iter().map(|skill| skill.bytes_at_start).sum())
    )
}
