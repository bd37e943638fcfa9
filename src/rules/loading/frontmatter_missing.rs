use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::frontmatter::State;

pub static RULE: Rule = Rule {
    id: "frontmatter-missing",
    family: Family::Loading,
    severity: "High",
    summary: "Missing frontmatter",
    advice: "Add frontmatter with `name` and `description`",
    explanation: "Without frontmatter a host has no description to choose the skill by, or skips it. \
        Command files need none.",
    example: Example::new(
        Sample::Skill("# Demo\n\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if entry.frontmatter().state != State::Missing || !entry.is_legible() || entry.link_as_text().is_some() {
        return None;
    }
    let verdict = super::judge_listed(case, &[Flaw::NoFrontmatter])?;
    let skill_type = if case.role.follows_convention {
        format!(", {}", code(format!("type: {}", case.role.skill_type.word())))
    } else {
        String::new()
    };
    let fix = format!(
        "Start the file with {}{skill_type} and a `description`, between `---` lines",
        code(format!("name: {}", entry.folder_name))
    );
    Some(Fault::fact(
        verdict.severity,
        entry.top(),
        format!("Missing frontmatter; {}", verdict.consequence()),
        fix,
    ))
}
