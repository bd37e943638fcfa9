use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "parent-cycle",
    family: Family::Hierarchy,
    severity: "High",
    summary: "Parents go round in a circle",
    advice: "Remove `parent` from the skill that belongs at the top",
    explanation: "Skills that are each other's ancestors have no place in the tree. Each member is \
        reported once.",
    example: Example::new(
        Sample::Fields("type: orchestrator\nparent: demo"),
        Sample::Fields("type: orchestrator"),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, role, .. } = case;
    let parent = role.parent.as_ref().filter(|_| role.is_in_cycle && case.is_conventional)?;
    let ancestors = std::iter::successors(parent.target, |&id| {
        project.hierarchy.role(id).parent_id().filter(|_| id != entry.id)
    });
    let circle: Vec<_> =
        [entry.id].into_iter().chain(ancestors.take(8)).map(|id| code(&project.entry(id).name)).collect();
    Some(Fault::fact(
        High,
        entry.locate(parent.span),
        format!("Parents form a cycle: {}", circle.join(" → ")),
        RULE.advice,
    ))
}
