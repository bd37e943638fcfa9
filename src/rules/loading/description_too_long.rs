use crate::hosts::{Flaw, spec};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-too-long",
    family: Family::Loading,
    severity: "High for `spec` and Copilot; Medium where the host cuts it; Low for Hermes's 60, and on Codex while it sends no descriptions",
    summary: "The description is longer than the host shows",
    advice: "Shorten the description, and put its triggers first",
    explanation: "Claude Code keeps 1,536 characters of `description` and `when_to_use` together, Codex \
        and the specification 1,024, and Hermes's index 60. Triggers past the limit never reach \
        the model. Copilot skips a skill whose description is over 1,024.",
    example: Example::new(
        Sample::Files(&[(
            ".hermes/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds by crop, month and tray, then prints a label for every packet.\n---\nSort the seeds.",
        )]),
        Sample::Files(&[(
            ".hermes/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (verdict, problem) = case.readings.worst(&[Flaw::DescriptionTooLong])?;
    // Nearly every description is over the shortest host's limit, which matters only to its users.
    let is_short = case.entry.description()?.chars().count() <= spec::DESCRIPTION_LIMIT;
    let is_moot = case.readings.are_supposed && verdict.severity == Low && is_short;
    (!is_moot).then(|| super::fault_of(case, (verdict, problem)))
}
