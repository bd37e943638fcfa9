use crate::base::phrase::some_of;
use crate::resolve::graph::{Edge, EdgeKind};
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
    let graph = &project.graph;
    let expects_answer = |edge: &&Edge| {
        (edge.is_listed || edge.kind == EdgeKind::Parent) && project.entry(edge.from).is_skill()
    };
    let mut unanswered: Vec<_> = graph
        .to(entry.id)
        .iter()
        .filter(expects_answer)
        .filter(|edge| !graph.connects(entry.id, edge.from))
        .collect();
    unanswered.dedup_by_key(|edge| edge.from);
    let names = some_of(unanswered.iter().map(|edge| code(&project.entry(edge.from).name)), 6);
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
