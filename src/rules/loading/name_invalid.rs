use crate::hosts::reading::Problem;
use crate::hosts::{Flaw, spec};
use crate::measure::pai::layout::title_case_fix;
use crate::rules::prelude::*;
use crate::text::words::slug;

pub static RULE: Rule = Rule {
    id: "name-invalid",
    family: Family::Loading,
    severity: "High for `spec` and where the host refuses it; else Low",
    summary: "The name breaks the naming rules",
    advice: "Use lower-case letters, digits and hyphens",
    explanation: "The specification allows up to 64 lower-case letters, digits and single hyphens. Most \
        hosts load other names, but they may be hard to invoke or to upload. PAI's TitleCase \
        names and `CORE` are not reported.",
    example: Example::new(
        Sample::Files(&[(
            ".claude/skills/seed_sorter/SKILL.md",
            "---\nname: seed_sorter\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
        Sample::Files(&[(
            ".claude/skills/seed-sorter/SKILL.md",
            "---\nname: seed-sorter\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let refusal = case.readings.worst(&[Flaw::NameInvalid]);
    let is_about_folder =
        |(_, problem): &(_, &Problem)| problem.detail.as_ref().is_some_and(|detail| detail.key.is_none());
    if let Some(refusal) = refusal.filter(is_about_folder) {
        return Some(super::fault_of(case, refusal));
    }
    let field = entry.frontmatter().get("name").filter(|_| entry.frontmatter().is_readable())?;
    let name = entry.frontmatter().text("name")?;
    let tidy = slug(name)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let is_usable = |name: &str| {
        !name.is_empty() && spec::refuses_name(name).is_none() && name.contains(char::is_alphabetic)
    };
    let fault = |severity, message: String| {
        let fix = match [&entry.folder_name, &tidy].into_iter().find(|name| is_usable(name)) {
            Some(better) if *better == entry.folder_name || !entry.is_skill() => {
                format!("Set {}", code(format!("name: {better}")))
            }
            Some(better) => format!("Rename the skill and its folder to {}", code(better)),
            None => "Choose a name of up to 64 lower-case letters, digits and hyphens".to_owned(),
        };
        let fix = title_case_fix(case.project, entry).filter(|_| !is_pai_style(name)).unwrap_or(fix);
        Fault::fact(severity, entry.locate(field.node.span), message, fix)
    };
    if let Some((verdict, problem)) = refusal {
        return Some(fault(verdict.severity, super::fault_of(case, (verdict, problem)).message));
    }
    // A name unlike its folder is `name-mismatch`'s to report, and the same edit mends both.
    let cause = spec::refuses_name(name).filter(|_| {
        entry.is_skill()
            && !is_pai_style(name)
            && (name == entry.folder_name || !is_usable(&entry.folder_name) || slug(name) != tidy)
    })?;
    Some(fault(Low, format!("The name {} {cause}", code(name))))
}

/// `TripPlanner`, `CORE` or `_PRIVATE`.
fn is_pai_style(name: &str) -> bool {
    let word = name.strip_prefix('_').unwrap_or(name);
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().all(|c| c.is_ascii_alphanumeric())
}
