use crate::hosts::{Flaw, spec};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-missing",
    family: Family::Loading,
    severity: "High where the host needs it; Medium under the hierarchy convention; else Low",
    summary: "The frontmatter has no `name`",
    advice: "Add a `name`",
    explanation: "Hosts fall back on a skill's folder, but validators refuse it, and Claude Code skips an \
        agent that has no name.",
    example: Example::new(
        Sample::Skill("---\ndescription: Sorts seeds.\n---\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if !super::lacks(case, "name") {
        return None;
    }
    let verdict = super::judge_fatal_to_agents(case, Flaw::NameMissing)?;
    let severity = if case.is_conventional { verdict.severity.max(Medium) } else { verdict.severity };
    let fix = format!("Add {}", code(format!("name: {}", entry.folder_name)));
    let edit = Some(Edit::AddField { key: "name", value: entry.folder_name.clone() }).filter(|_| {
        entry.frontmatter().get("name").is_none() && spec::refuses_name(&entry.folder_name).is_none()
    });
    Some(
        Fault::fact(severity, entry.top(), format!("No `name`; {}", verdict.consequence()), fix)
            .fixed_by(edit),
    )
}
