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
        on a disk that ignores letter case.",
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
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let name = file_name(case.entry.path());
    if name == "SKILL.md" || !name.eq_ignore_ascii_case("SKILL.md") {
        return None;
    }
    let verdict = case.hosts.judge(Flaw::FileCase)?;
    // No host, and no validator, takes any other spelling.
    let severity = if name == "skill.md" { verdict.severity } else { High };
    let message = format!("The file is named {}; {}", code(&name), verdict.consequence());
    Some(Fault::fact(severity, Location::file(case.entry.path()), message, "Rename it to `SKILL.md`"))
}
