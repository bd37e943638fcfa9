use crate::resolve::pai::Style;
use crate::resolve::pai::routing::{Position, sections};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "routing-not-first",
    family: Family::Pai,
    severity: "Medium",
    summary: "Workflow Routing is not the first section",
    advice: "Move Workflow Routing above the other sections",
    explanation: "The classic style puts routing straight after the frontmatter, so that the model meets it \
        first. A title may stand above it. The TitleCase style leaves its place free.",
    example: Example::new(
        Sample::Body(
            "## Background\nSeeds vary.\n\n## Workflow Routing (SYSTEM PROMPT)\n→ **READ:** workflows/sow.md",
        ),
        Sample::Body(
            "## Workflow Routing (SYSTEM PROMPT)\n→ **READ:** workflows/sow.md\n\n## Background\nSeeds vary.",
        ),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (style, routing) = super::routing(case)?;
    let has_routes = routing.workflows > 0 || !routing.routes.is_empty();
    let section = routing
        .section
        .filter(|_| style == Style::Classic && has_routes && routing.position != Position::First)?;
    let first = code(sections(case.entry).next()?.title.of(case.entry.text()));
    Some(Fault::fact(
        Medium,
        case.entry.locate(section.title),
        format!("Workflow Routing comes after {first}; the classic style puts it first"),
        format!("Move Workflow Routing above {first}"),
    ))
}
