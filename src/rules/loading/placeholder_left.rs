use crate::base::phrase::shorten;
use crate::rules::prelude::*;
use crate::text::Parsed;
use crate::text::words::{Cues, Needles};

pub static RULE: Rule = Rule {
    id: "placeholder-left",
    family: Family::Loading,
    severity: "Medium; Low in a skill that opens by calling itself a template",
    summary: "Scaffold text was left in",
    advice: "Replace the scaffold text",
    explanation: "Text such as `[TODO: …]` from a skill template reaches the model as an instruction. \
        Prose about TODOs, quoted examples, fenced templates and skills that are themselves \
        templates are not reported.",
    example: Example::new(
        Sample::Body("[TODO: explain what this does]"),
        Sample::Body("Collect every TODO comment."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

static MARKS: Needles = Needles::new(&[
    "TODO",
    "[todo",
    "[Todo",
    "TBD",
    "FIXME",
    "[PLACEHOLDER",
    "Replace with description of",
    "Insert instructions below",
    "Delete this entire",
    "Lorem ipsum dolor",
    "instructions here]",
    "description here]",
]);

static SELF_DECLARED: Cues = Cues::new("this is a template|this skill is a template|this file is a template");

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if entry.is_template() {
        return None;
    }
    let span = MARKS
        .find_in(entry.text())
        .find_map(|(start, mark)| scaffold(&entry.parsed, Span::at(start, mark)))?;
    let message = format!("Scaffold text remains: {}", code(shorten(span.of(entry.text()), 50)));
    let mut opening = entry.parsed.body().lines().take(10);
    let severity = if opening.any(|line| SELF_DECLARED.any_in(line)) { Low } else { Medium };
    Some(Fault::fact(severity, entry.locate(span), message, "Write the real text in its place, or delete it"))
}

fn scaffold(parsed: &Parsed, mark: Span) -> Option<Span> {
    let (before, after) = (parsed.source.before(mark.start()), parsed.source.after(mark.end()));
    let word = mark.of(parsed.text());
    let is_field = parsed.is_in_frontmatter(mark.start());
    let lead = if is_field { before.strip_prefix("description:")? } else { before };
    let is_quoted = !is_field && (lead.matches('`').count() % 2 == 1 || lead.matches('"').count() % 2 == 1);
    let opens_line = lead.trim_matches([' ', '#', '"', '\'', '*']).is_empty();
    let is_scaffold = match word {
        "TODO" | "TBD" | "FIXME" if lead.ends_with('[') => {
            after.starts_with([':', ' ']) || (after.trim() == "]" && !lead.contains(char::is_alphabetic))
        }
        "TODO" | "TBD" | "FIXME" => {
            opens_line
                && (after.starts_with(": ")
                    || (!lead.contains('#') && after.trim_matches([' ', '.', '"']).is_empty()))
        }
        "Delete this entire" => after.contains("section when done"),
        "Lorem ipsum dolor" => opens_line,
        "instructions here]" | "description here]" => lead.starts_with('[') && after.trim().is_empty(),
        _ => !word.starts_with('[') || after.starts_with(':'),
    };
    let is_link = after.split_once(']').is_some_and(|(_, rest)| rest.starts_with('('));
    let is_list_value =
        is_field && parsed.frontmatter.get("description").is_some_and(|field| field.node.is_collection());
    let start = mark.start() - lead.rfind('[').map_or(0, |bracket| lead.len() - bracket);
    (is_scaffold && !is_quoted && !is_link && !is_list_value && parsed.outline.fence_at(start).is_none())
        .then(|| Span::new(start, mark.end() + after.len()))
}
