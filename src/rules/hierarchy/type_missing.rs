use crate::resolve::hierarchy::SkillType;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "type-missing",
    family: Family::Hierarchy,
    severity: "High",
    summary: "Missing type metadata",
    advice: "Add `type: orchestrator`, `executor` or `utility`",
    explanation: "The convention places each skill by its `type`. The fix names the type, and for an \
        executor the parent, that the graph suggests.",
    example: Example::new(Sample::Fields("version: 1.0"), Sample::Fields("type: utility")).run_with(&[
        "audit",
        "--convention",
        "hierarchy",
    ]),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    if !super::lacks(case, "type") {
        return None;
    }
    let role = case.role;
    let word = role.skill_type.word();
    let needs_parent = role.skill_type == SkillType::Executor && role.parent.is_none();
    let mut fix = format!("Add {}", code(format!("type: {word}")));
    if let Some(parent) = super::likely_parent(case).filter(|_| needs_parent) {
        fix.push_str(&format!(" and {}", code(format!("parent: {}", parent.name))));
    }
    let parent = super::settled_parent(case)
        .filter(|_| needs_parent)
        .map(|parent| Edit::AddField { key: "parent", value: parent.name.clone() });
    let is_settled = (parent.is_some() || role.parent_id().is_some() || !role.children.is_empty())
        && case.entry.frontmatter().loose("type").is_none();
    let edits = [Edit::AddField { key: "type", value: word.to_owned() }]
        .into_iter()
        .chain(parent)
        .filter(|_| is_settled);
    Some(Fault::fact(High, case.entry.top(), RULE.summary, fix).fixed_by(edits))
}
