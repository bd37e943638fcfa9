use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "version-missing",
    family: Family::Hierarchy,
    severity: "Low",
    summary: "Missing version",
    advice: "Add `version: 1.0`",
    explanation: "The convention recommends a `version`, at the top level or under `metadata`.",
    example: Example::new(Sample::Fields("type: utility"), Sample::Fields("type: utility\nversion: 1.0")),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    super::lacks(case, "version").then(|| {
        let edit = Some(Edit::AddField { key: "version", value: "1.0".to_owned() })
            .filter(|_| case.entry.frontmatter().loose("version").is_none());
        Fault::fact(Low, case.entry.top(), RULE.summary, RULE.advice).fixed_by(edit)
    })
}
