use crate::measure::context_size::preload::preloads;
use crate::measure::context_size::{ContextSize, HEAVY_BYTES, kilobytes, with_tokens};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "agent-context-heavy",
    family: Family::Agents,
    severity: "Medium above 50 KB at start; Low if only the sum with supporting files is above it",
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
    if size.bytes_at_start() > HEAVY_BYTES {
        let message = format!("It starts with {} of context, over 50KB", with_tokens(size.bytes_at_start()));
        return Some(Fault::fact(Medium, location(), message, lighten(project, &size)));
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

/// Advice on the largest part of what is loaded at start.
fn lighten(project: &Project, size: &ContextSize) -> String {
    let largest = size.skills.iter().max_by_key(|skill| skill.bytes_at_start);
    let is_mostly_skills = size.bytes_at_start() > 2 * size.own_bytes;
    match largest.filter(|_| is_mostly_skills) {
        Some(skill) => format!(
            "Take {} ({}) out of `skills` and name it in the body, or move its detail into supporting files",
            code(&project.entry(skill.entry).name),
            kilobytes(skill.bytes_at_start)
        ),
        None => format!(
            "Move detail out of the agent's own file ({}) into a skill that it loads when needed",
            kilobytes(size.own_bytes)
        ),
    }
}
