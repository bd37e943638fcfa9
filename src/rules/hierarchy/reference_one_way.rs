use crate::base::phrase::some_of;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "reference-one-way",
    family: Family::Hierarchy,
    severity: "Low",
    summary: "A link between skills runs only one way",
    advice: "Mention the other skill under Relationship to Other Skills",
    explanation: "A parent should name its children, and a skill named in a relationship section should \
        name the other in turn. A `parent` field counts as a mention.",
    example: Example::new(
        Sample::Files(&[
            (
                ".claude/skills/farm/SKILL.md",
                "---\nname: farm\ndescription: Sorts seeds.\ntype: orchestrator\n---\nPlan the year.",
            ),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ntype: executor\nparent: farm\n---\nSort the seeds.",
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
    let Case { project, entry, .. } = case;
    if !case.is_conventional || !entry.is_legible() {
        return None;
    }
    let mut unanswered: Vec<_> = case.role.related_by.iter().chain(&case.role.children).copied().collect();
    unanswered.retain(|&other| other != entry.id && !project.graph.connects(entry.id, other));
    unanswered.sort();
    unanswered.dedup();
    let names = some_of(unanswered.iter().map(|&other| code(&project.entry(other).name)), 6);
    let message = match unanswered.len() {
        0 => return None,
        1 => format!("{names} references this skill, which does not reference it back"),
        _ => format!("{names} reference this skill, which does not reference them back"),
    };
    Some(Fault::fact(
        Low,
        Location::file(entry.path()),
        message,
        format!("Mention {names} under Relationship to Other Skills"),
    ))
}
