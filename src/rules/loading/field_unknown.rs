use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "field-unknown",
    family: Family::Loading,
    severity: "High",
    summary: "A key makes the host or the specification reject the file",
    advice: "Remove the key, or in a skill move it under `metadata`",
    explanation: "The specification allows `name`, `description`, `license`, `compatibility`, `metadata` \
        and `allowed-tools`. Uploads to claude.ai fail on any other key. Codex and Gemini CLI \
        skip an agent that has a key which they do not know.",
    example: Example::new(Sample::Fields("version: 1.0"), Sample::Fields("metadata:\n  version: \"1.0\""))
        .run_with(&["audit", "--host", "spec"]),
    check: Check::Each(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let mut faults = super::faults_in_fields(case, Flaw::UnknownField);
    for fault in &mut faults {
        let field = fault.value.as_ref().and_then(|key| case.entry.frontmatter().get(key));
        if let Some(key) = field.and_then(|field| super::field_misspelled::intended_key(case, field)) {
            fault.fix = format!("Rename it to {}", code(key));
        }
    }
    faults
}
