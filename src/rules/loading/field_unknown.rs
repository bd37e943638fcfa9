use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::yaml::Field;

pub static RULE: Rule = Rule {
    id: "field-unknown",
    family: Family::Loading,
    severity: "High, `spec` only",
    summary: "A key is outside the specification",
    advice: "Move the key under `metadata`",
    explanation: "The specification allows `name`, `description`, `license`, `compatibility`, `metadata` \
        and `allowed-tools`. Uploads to claude.ai fail on any other key.",
    example: Example::new(Sample::Fields("version: 1.0"), Sample::Fields("metadata:\n  version: \"1.0\""))
        .run_with(&["audit", "--host", "spec"]),
    check: Check::Each(SKILLS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let frontmatter = case.entry.frontmatter();
    let Some(verdict) = case.hosts.judge(Flaw::UnknownField).filter(|_| frontmatter.is_readable()) else {
        return Vec::new();
    };
    let is_unknown =
        |field: &&Field| !verdict.host.facts().skill_fields.iter().any(|rule| rule.key == field.key);
    let fault = |field: &Field| {
        let fix = super::field_misspelled::intended_key(case, field).map_or_else(
            || "Move it under `metadata`, or remove it".to_owned(),
            |key| format!("Rename it to {}", code(key)),
        );
        let message = format!("{} is not a known field; {}", code(&field.key), verdict.consequence());
        Fault::fact(verdict.severity, case.entry.locate(field.key_span), message, fix).about(&field.key)
    };
    frontmatter.fields.iter().filter(is_unknown).map(fault).collect()
}
