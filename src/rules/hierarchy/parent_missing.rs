use super::advice;
use crate::resolve::hierarchy::SkillType;
use crate::rules::loading::field_misspelled::stands_in_for;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "parent-missing",
    family: Family::Hierarchy,
    severity: "Medium",
    summary: "An executor has no parent",
    advice: "Add `parent` to each executor",
    explanation: "Every executor belongs to an orchestrator. The fix names the one that lists it, \
        or each of them if several do.",
    example: Example::new(
        Sample::Files(&[
            (
                ".claude/skills/farm/SKILL.md",
                "---\nname: farm\ndescription: Sorts seeds.\ntype: orchestrator\n---\nRun `/demo`.",
            ),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ntype: executor\n---\nSort the seeds.",
            ),
        ]),
        Sample::Files(&[
            (
                ".claude/skills/farm/SKILL.md",
                "---\nname: farm\ndescription: Sorts seeds.\ntype: orchestrator\n---\nRun `/demo`.",
            ),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ntype: executor\nparent: farm\n---\nSort the seeds.",
            ),
        ]),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    if case.role.declared_type() != Some(SkillType::Executor)
        || case.role.parent.is_some()
        || stands_in_for(case, "parent")
        || !case.is_conventional
    {
        return None;
    }
    let (_, span) =
        case.entry.frontmatter().loose_text("type").filter(|_| case.entry.frontmatter().is_readable())?;
    let fix = advice::parents(case).map_or_else(
        || "Add `parent` with the orchestrator that owns it, or set `type: utility`".to_owned(),
        |parents| format!("Add {parents}"),
    );
    let fault = Fault::fact(Medium, case.entry.locate(span), "No parent specified", fix);
    Some(fault.fixed_by(advice::confirmed_edits(case)))
}
