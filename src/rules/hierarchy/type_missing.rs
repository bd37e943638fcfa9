use super::advice;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "type-missing",
    family: Family::Hierarchy,
    severity: "High",
    summary: "Missing type metadata",
    advice: "Add `type: orchestrator`, `executor` or `utility`",
    explanation: "The convention places each skill by its `type`. The fix names the type, and for an \
        executor the parent, that the skills' own texts show. Where only one side says so, or two \
        leads do, it names the choices.",
    example: Example::new(Sample::Fields("version: 1.0"), Sample::Fields("type: utility")).run_with(&[
        "audit",
        "--convention",
        "hierarchy",
    ]),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    super::lacks(case, "type").then(|| {
        let edits = advice::confirmed_edits(case)
            .into_iter()
            .filter(|_| case.entry.frontmatter().loose("type").is_none());
        Fault::fact(High, case.entry.top(), RULE.summary, format!("Add {}", advice::place(case)))
            .fixed_by(edits)
    })
}
