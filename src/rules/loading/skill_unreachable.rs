use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "skill-unreachable",
    family: Family::Loading,
    severity: "High; Low if another entry reads its file by path",
    summary: "Neither the user nor the model may call the skill",
    advice: "Remove `user-invocable: false` or `disable-model-invocation: true`",
    explanation: "One field hides a skill from the user and the other from the model. With both it can be \
        neither called nor preloaded.",
    example: Example::new(
        Sample::Fields("user-invocable: false\ndisable-model-invocation: true"),
        Sample::Fields("disable-model-invocation: true"),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let fault = super::fault_of(case, case.readings.worst(&[Flaw::Unreachable])?);
    let path = format!("{}/", entry.folder_name);
    let is_read =
        project.graph.to(entry.id).iter().any(|edge| project.entry(edge.from).text().contains(&path));
    let location = entry.locate(entry.frontmatter().get("user-invocable")?.key_span);
    let fix =
        "Remove `disable-model-invocation` for the model to call it, or `user-invocable` for the user to";
    Some(Fault {
        severity: if is_read { Low } else { fault.severity },
        location,
        fix: fix.to_owned(),
        ..fault
    })
}
