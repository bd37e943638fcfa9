use crate::hosts::{Flaw, spec};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-missing",
    family: Family::Loading,
    severity: "High where the host needs it; Medium under the hierarchy convention; else Low",
    summary: "The frontmatter has no `name`",
    advice: "Add a `name`",
    explanation: "Most hosts fall back on a skill's folder, but Gemini CLI, OpenCode and validators refuse it, and Claude Code skips an \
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
    let verdict = super::judge_listed(case, &[Flaw::NameMissing, Flaw::NameEmpty])?;
    let severity = if case.is_conventional { verdict.severity.max(Medium) } else { verdict.severity };
    let (is_toml, name) = (entry.frontmatter().is_toml, &entry.folder_name);
    let fix =
        format!("Add {}", code(if is_toml { format!("name = \"{name}\"") } else { format!("name: {name}") }));
    let edit = Some(Edit::AddField { key: "name", value: entry.folder_name.clone() }).filter(|_| {
        !is_toml
            && entry.frontmatter().get("name").is_none()
            && spec::refuses_name(&entry.folder_name).is_none()
    });
    Some(
        Fault::fact(severity, entry.top(), format!("No `name`; {}", verdict.consequence()), fix)
            .fixed_by(edit),
    )
}
