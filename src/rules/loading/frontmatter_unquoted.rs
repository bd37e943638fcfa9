use crate::base::phrase::some_of;
use crate::hosts::Flaw;
use crate::hosts::verdict::Verdict;
use crate::model::Host;
use crate::rules::prelude::*;
use crate::text::frontmatter::{State, quoted};

pub static RULE: Rule = Rule {
    id: "frontmatter-unquoted",
    family: Family::Loading,
    severity: "High where the host does not repair that form; Low where it does; Medium in a folder of no one host, \
        unless its read-me names only hosts that repair it",
    summary: "A value needs quotes to be valid YAML",
    advice: "Put the value in quotes",
    explanation: "A plain value that holds `: `, or starts with a bracket or a YAML symbol, is invalid. \
        Claude Code, Codex and OpenCode each repair some forms, and Copilot none; Hermes loses the \
        structure of the whole block. `a:b` and URLs are fine.",
    example: Example::new(
        Sample::Fields("when_to_use: Use when: trays are mixed"),
        Sample::Fields("when_to_use: \"Use when: trays are mixed\""),
    ),
    check: Check::Once(ANY_ENTRY, check),
};

const YAML_SYMBOLS: &str = "-?:,[]{}#&*!|>'\"%@`";
const PROSE_FIELDS: [&str; 6] =
    ["description", "when_to_use", "argument-hint", "compatibility", "title", "summary"];

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let State::Unquoted(values) = &entry.frontmatter().state else { return None };
    let first = *values.first()?;
    let text = entry.text();
    let verdict = judge(case)?;
    let key = key_of(entry, first);
    let cause = match first.of(text).chars().next() {
        Some(symbol) if YAML_SYMBOLS.contains(symbol) => format!("starts with {}", code(symbol)),
        _ => "holds a colon".to_owned(),
    };
    let message = format!("{} {cause} and is not quoted; {}", code(key), verdict.consequence());
    let keys = values.iter().map(|value| code(key_of(entry, *value)));
    let part = if is_meant_as_list(entry, first) { "each item" } else { "the value" };
    let marks = if first.of(text).contains('"') && !first.of(text).contains('\'') {
        "single quotes"
    } else {
        "quotes"
    };
    let fix = match first.of(text).split_once(' ') {
        Some((">" | "|" | ">-" | "|-" | "-", _)) => {
            format!("Move the text of {} to an indented line below it, or drop the mark", code(key))
        }
        _ if is_meant_as_map(entry, first) => {
            format!("Move the value of {} to an indented line below it", code(key))
        }
        _ => format!("Put {part} of {} in {marks}", some_of(keys, 4)),
    };
    let edits =
        values.iter().filter(|value| is_meant_as_text(entry, **value)).map(|value| quote(entry, *value));
    Some(Fault::fact(verdict.severity, entry.locate(first), message, fix).fixed_by(edits))
}

/// A folder of no one host may go to any, so there the strictest host speaks.
fn judge(case: &Case) -> Option<Verdict> {
    let (verdict, _) = case.readings.worst(&[Flaw::UnquotedValue, Flaw::RepairedYaml])?;
    if !case.readings.are_supposed || verdict.severity > Low {
        return Some(verdict);
    }
    let refusal = |host| {
        let reading = case.project.reading(case.entry, case.entry.placement(), host);
        let effect = reading.refusal().filter(|problem| problem.flaw == Flaw::UnquotedValue)?.reaction.effect;
        Some(Verdict { severity: case.readings.ceiling_for(host), host, effect, is_supposed: true })
    };
    Host::running().filter_map(refusal).min_by_key(|verdict| std::cmp::Reverse(verdict.severity))
}

fn key_of(entry: &Entry, value: Span) -> &str {
    entry.parsed.source.before(value.start()).trim_matches([' ', '\t', '-', ':'])
}

/// Whether quotes are the only reading: no comment, block, list or map was begun on the line.
fn is_meant_as_text(entry: &Entry, value: Span) -> bool {
    let text = value.of(entry.text());
    !text.contains(" # ")
        && !text.starts_with(['>', '|', '{'])
        && !text.starts_with("- ")
        && !is_meant_as_list(entry, value)
        && !is_meant_as_map(entry, value)
}

/// `metadata: author: me`.
fn is_meant_as_map(entry: &Entry, value: Span) -> bool {
    let starts_with_key = value.of(entry.text()).split_once(':').is_some_and(|(key, _)| !key.contains(' '));
    starts_with_key && !PROSE_FIELDS.contains(&key_of(entry, value))
}

/// Such a value may want quotes round each item instead, which is for its author to say.
fn is_meant_as_list(entry: &Entry, value: Span) -> bool {
    let text = value.of(entry.text());
    let is_one_list = text.starts_with('[') && text.find(']') == Some(text.len() - 1);
    is_one_list && !PROSE_FIELDS.contains(&key_of(entry, value))
}

/// Quotes the value together with any lines that continue it.
fn quote(entry: &Entry, value: Span) -> Edit {
    let field = entry.frontmatter().fields.iter().find(|field| field.node.span.start() == value.start());
    let span = field.map_or(value, |field| field.node.span);
    Edit::Replace { span, text: quoted(span.of(entry.text())) }
}
