use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "sidecar-invalid",
    family: Family::Loading,
    severity: "Medium; Low for a missing icon",
    summary: "Codex ignores some or all of `agents/openai.yaml`",
    advice: "Mend `agents/openai.yaml`",
    explanation: "If this file does not parse, Codex loads the skill and drops the whole file, with its \
        policy. A skill meant for explicit use is then chosen implicitly.",
    example: Example::new(
        Sample::Files(&[
            (
                ".agents/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
            (".agents/skills/demo/agents/openai.yaml", "policy: ["),
        ]),
        Sample::Files(&[
            (
                ".agents/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
            (".agents/skills/demo/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false"),
        ]),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (verdict, problem) = case.readings.worst(&[Flaw::BadSidecar])?;
    let path = case.entry.folder().join(verdict.host.facts().sidecar?);
    Some(Fault::fact(verdict.severity, Location::file(&path), problem.cause(), problem.fix()))
}
