use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-missing",
    family: Family::Loading,
    severity: "High; less for an agent whose host needs none",
    summary: "The frontmatter has no `description`",
    advice: "Add a `description` that says what it does and when to use it",
    explanation: "The description is all that a model sees when it chooses a skill. Codex skips a skill \
        without one, and Claude Code skips an agent.",
    example: Example::new(
        Sample::Skill("---\nname: demo\n---\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    if !super::lacks(case, "description") {
        return None;
    }
    let verdict = super::judge_listed(case, &[Flaw::DescriptionMissing, Flaw::DescriptionEmpty])?;
    let (location, cause) = match case.entry.frontmatter().get("description") {
        Some(field) => (case.entry.locate(field.key_span), "`description` is empty"),
        None => (case.entry.top(), "No `description`"),
    };
    Some(Fault::fact(verdict.severity, location, format!("{cause}; {}", verdict.consequence()), RULE.advice))
}
