use crate::base::paths::file_name;
use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "skill-file-case",
    family: Family::Loading,
    severity: "High; Low for `spec`",
    summary: "The file is not spelt `SKILL.md`",
    advice: "Rename the file to `SKILL.md`",
    explanation: "Codex compares the name as text on every system, and Claude Code finds `skill.md` only \
        on a disk that ignores letter case. An agent's file must end in lower-case `.md`.",
    example: Example::new(
        Sample::Files(&[(
            ".claude/skills/demo/skill.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
        Sample::Files(&[(
            ".claude/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let (verdict, _) = case.readings.worst(&[Flaw::FileCase])?;
    let name = file_name(entry.path());
    // No host, and no validator, takes any other spelling.
    let severity = if name == "skill.md" { verdict.severity } else { High };
    let right =
        if entry.is_skill() { "SKILL.md".to_owned() } else { file_name(&entry.path().with_extension("md")) };
    let message = format!("The file is named {}; {}", code(&name), verdict.consequence());
    Some(Fault::fact(
        severity,
        Location::file(entry.path()),
        message,
        format!("Rename it to {}", code(right)),
    ))
}
