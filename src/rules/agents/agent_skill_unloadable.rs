use crate::measure::context_size::preload::{Outcome, Preload, preloads};
use crate::measure::shipping;
use crate::rules::prelude::*;

const AGENT: (&str, &str) = (
    ".claude/agents/sower.md",
    "---\nname: sower\ndescription: Sows the beds.\nskills: [demo]\n---\nSow the beds.",
);

pub static RULE: Rule = Rule {
    id: "agent-skill-unloadable",
    family: Family::Agents,
    severity: "High",
    summary: "An agent preloads a skill that cannot be preloaded",
    advice: "Let the model invoke each skill, or remove it from `skills`",
    explanation: "Claude Code preloads only the first 32 names, and only skills that load and that the \
        model may invoke. It skips one that is disabled, misplaced or marked \
        `disable-model-invocation: true`, and says so only in its debug log.",
    example: Example::new(
        Sample::Files(&[
            AGENT,
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ndisable-model-invocation: true\n---\nSort the seeds.",
            ),
        ]),
        Sample::Files(&[
            AGENT,
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
        ]),
    ),
    check: Check::Each(super::AGENTS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    // Its plugin's own fault is the one cause.
    if shipping::obstacle(case.project, case.entry, case.entry.placement()).is_some() {
        return Vec::new();
    }
    let describe = |Preload { name, span, outcome }| {
        let Outcome::Unloadable { cause, fix, .. } = outcome else { return None };
        let message = format!("{} cannot be preloaded. {cause}", code(name));
        Some(Fault::fact(High, super::locate_word(case.entry, span, name), message, fix).about(name))
    };
    preloads(case.project, case.entry).into_iter().filter_map(describe).collect()
}
