use crate::hosts::Flaw;
use crate::rules::hierarchy::advice;
use crate::rules::prelude::*;
use crate::text::frontmatter::State;

pub static RULE: Rule = Rule {
    id: "frontmatter-missing",
    family: Family::Loading,
    severity: "High",
    summary: "Missing frontmatter",
    advice: "Add frontmatter with `name` and `description`",
    explanation: "Without frontmatter a host has no description to choose the skill by, or skips it. \
        Command files need none.",
    example: Example::new(
        Sample::Skill("# Demo\n\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if entry.frontmatter().state != State::Missing || !entry.is_legible() || entry.link_as_text().is_some() {
        return None;
    }
    let verdict = super::judge_listed(case, &[Flaw::NoFrontmatter])?;
    let message = format!("Missing frontmatter; {}", verdict.consequence());
    let fault = Fault::fact(verdict.severity, entry.top(), message, advice::new_frontmatter(case));
    Some(fault.fixed_by(advice::new_frontmatter_edits(case)))
}
