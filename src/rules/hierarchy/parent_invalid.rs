use crate::resolve::hierarchy::SkillType;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "parent-invalid",
    family: Family::Hierarchy,
    severity: "High if it does not exist; Medium if it is no orchestrator",
    summary: "The parent is missing or is no orchestrator",
    advice: "Point `parent` at an orchestrator",
    explanation: "A parent that was renamed or removed leaves its executors outside the tree. A parent \
        with no `type` is reported by `type-missing` instead.",
    example: Example::new(
        Sample::Files(&[
            (
                ".claude/skills/farm/SKILL.md",
                "---\nname: farm\ndescription: Sorts seeds.\ntype: orchestrator\n---\nRun `/demo`.",
            ),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ntype: executor\nparent: fram\n---\nSort the seeds.",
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
    let project = case.project;
    let parent = case.role.parent.as_ref().filter(|_| case.is_conventional && !case.role.is_in_cycle)?;
    let location = case.entry.locate(parent.span);
    let likely = case.role.inferred.lead().map(|lead| project.entry(lead).name.as_str());
    let set = |name: &str| format!("Set {}", code(format!("parent: {name}")));
    let is_orchestrator = |id: &_| project.hierarchy.role(*id).skill_type == SkillType::Orchestrator;
    let Some(target) = parent.target else {
        let fix = project
            .names
            .near_miss(&parent.name)
            .filter(|near| project.names.all(near).iter().any(is_orchestrator))
            .or(likely)
            .map_or_else(|| "Name an existing orchestrator, or create this one".to_owned(), set);
        return Some(
            Fault::fact(High, location, format!("The parent {} does not exist", code(&parent.name)), fix)
                .about(&parent.name),
        );
    };
    let actual =
        project.hierarchy.role(target).declared_type().filter(|actual| *actual != SkillType::Orchestrator)?;
    let fix = likely.map_or_else(
        || format!("Name an orchestrator, or give {} `type: orchestrator`", code(&parent.name)),
        set,
    );
    Some(
        Fault::fact(
            Medium,
            location,
            format!("The parent {} has type {}, not orchestrator", code(&parent.name), actual.word()),
            fix,
        )
        .about(&parent.name),
    )
}
