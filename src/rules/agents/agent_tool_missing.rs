use crate::hosts::agents::Tool;
use crate::rules::prelude::*;
use crate::text::lead_in::introductions;
use crate::text::words::{Cues, Pattern};

pub static RULE: Rule = Rule {
    id: "agent-tool-missing",
    family: Family::Agents,
    severity: "Medium",
    summary: "An agent is told to use a tool that it does not get",
    advice: "Add the tool to `tools`, or reword the step",
    explanation: "An agent with a `tools` field has only those tools, so a step such as \"use the Skill tool\" \
        cannot be carried out. Prohibitions, conditions, fenced text, and what the agent's caller is to do are \
        not reported.",
    example: Example::new(
        Sample::Files(&[(
            ".claude/agents/sower.md",
            "---\nname: sower\ndescription: Plans the beds.\ntools: Read\n---\nSave the plan with the Write tool.",
        )]),
        Sample::Files(&[(
            ".claude/agents/sower.md",
            "---\nname: sower\ndescription: Plans the beds.\ntools: Read, Write\n---\nSave the plan with the Write tool.",
        )]),
    ),
    check: Check::Each(super::AGENTS, check),
};

static ORDER: Pattern =
    Pattern::new(r"(?-u)\b(?i:use|using|with|via|call|invoke) (?:the )?[`*]*([A-Z][A-Za-z]+)[`*]* tool\b");

/// Before the order in its sentence, these make it a ban, a choice or somebody else's step.
static NO_ORDER: Cues = Cues::new(
    "not|never|don't|cannot|can't|no|without|avoid|instead of|rather than|if available|invoked|spawned|launched|called|\
     caller|parent|orchestrator|main agent|main session|assistant|as a subagent",
);

/// Above a list, these make it one of the agent's callers.
static SOMEONE_ELSES: Cues = Cues::new("invoked by|called by|spawned by|launched by");

static FALLBACK: Cues = Cues::new("if available|when available|otherwise");

fn check(case: &Case) -> Vec<Fault> {
    let Case { entry: agent, .. } = case;
    let (parsed, body) = (&agent.parsed, agent.parsed.body());
    let Some((_, tools)) = super::tools_of(case).filter(|_| body.contains(" tool")) else {
        return Vec::new();
    };
    let fault = |order: regex::Captures| {
        let name = order.get(1).filter(|name| (tools.look_up)(name.as_str()) == Tool::Known)?;
        let span = Span::at(parsed.frontmatter.body_start + name.start(), name.as_str());
        let (before, after) = parsed.source.sentence(span);
        let is_quoted = before.matches('"').count() % 2 == 1;
        if is_quoted
            || NO_ORDER.any_in(before)
            || introductions(parsed, span.start()).next().is_some_and(|line| SOMEONE_ELSES.any_in(line))
            || FALLBACK.any_in(after)
            || parsed.outline.fence_at(span.start()).is_some()
        {
            return None;
        }
        let (cause, fix) = (tools.withholds)(agent, name.as_str())?;
        let message = format!("It is told to use the {} tool, but {cause}", code(name.as_str()));
        Some(Fault::inference(Medium, agent.locate(span), message, fix).about(name.as_str()))
    };
    const MOST_ORDERS: usize = 200;
    ORDER.captures_iter(body).take(MOST_ORDERS).filter_map(fault).collect()
}
