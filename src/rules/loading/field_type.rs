use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "field-type",
    family: Family::Loading,
    severity: "High",
    summary: "A value is not of the type that the host needs",
    advice: "Write the value as the host needs it",
    explanation: "Brackets make a list and braces a map, so `description: [sorts, weighs]` is not text. \
        `argument-hint: [file]` is accepted, except by Copilot. OpenCode needs a map for an agent's `tools`, and \
        Gemini CLI a list. A number is reported only where the host refuses it.",
    example: Example::new(
        Sample::Skill("---\nname: demo\ndescription: [sorts, weighs]\n---\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Each(ANY_ENTRY, |case| super::faults_in_fields(case, Flaw::WrongType)),
};
