use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::frontmatter::State;

pub static RULE: Rule = Rule {
    id: "frontmatter-misplaced",
    family: Family::Loading,
    severity: "High",
    summary: "Something stands above the frontmatter",
    advice: "Make `---` the first line",
    explanation: "Hosts look for frontmatter only on line 1. A blank line, comment or title above it turns \
        it into body text.",
    example: Example::new(
        Sample::Skill("# Demo\n---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(ANY_ENTRY, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if entry.frontmatter().state != State::Misplaced {
        return None;
    }
    let verdict = super::judge_listed(case, &[Flaw::NoFrontmatter, Flaw::IndentedFence])?;
    let first = entry.parsed.source.after(0);
    let above = match first.trim() {
        "" => "A blank line stands",
        "---" => "A blank stands",
        text if text.starts_with("<!--") => "A comment stands",
        _ => "Text stands",
    };
    let message = format!("{above} before the frontmatter; {}", verdict.consequence());
    Some(Fault::fact(
        verdict.severity,
        entry.locate(Span::at(0, first)),
        message,
        "Start the file with `---`, and move the rest below the frontmatter",
    ))
}
