use crate::resolve::hierarchy::{DeclaredType, SkillType};
use crate::rules::prelude::*;
use crate::text::words::nearest;

pub static RULE: Rule = Rule {
    id: "type-invalid",
    family: Family::Hierarchy,
    severity: "High",
    summary: "The type is not one of the three",
    advice: "Use `orchestrator`, `executor` or `utility`",
    explanation: "A collection whose `type` values come from another vocabulary has not adopted the \
        convention, and is not reported.",
    example: Example::new(Sample::Fields("type: helper"), Sample::Fields("type: utility")).run_with(&[
        "audit",
        "--convention",
        "hierarchy",
    ]),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (DeclaredType::Foreign(span), true) = (case.role.declared, case.is_conventional) else { return None };
    let (written, _) = case.entry.frontmatter().loose_text("type")?;
    let misspelt = nearest(written, SkillType::ALL.map(SkillType::word));
    let fix = format!(
        "Set {}",
        misspelt.map_or_else(|| super::advice::place(case), |word| code(format!("type: {word}")))
    );
    let message = format!("The type {} is not orchestrator, executor or utility", code(written));
    Some(Fault::fact(High, case.entry.locate(span), message, fix))
}
