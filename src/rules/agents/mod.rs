//! Whether an agent gets the skills and tools that its file asks for, and what they cost.

pub mod agent_context_heavy;
pub mod agent_skill_missing;
pub mod agent_skill_unloadable;
pub mod agent_tool_missing;
pub mod agent_tools_ignored;
pub mod listing_over_budget;
pub mod tool_unknown;

pub static RULES: &[&super::Rule] = &[
    &agent_skill_missing::RULE,
    &agent_skill_unloadable::RULE,
    &agent_tools_ignored::RULE,
    &tool_unknown::RULE,
    &agent_tool_missing::RULE,
    &agent_context_heavy::RULE,
    &listing_over_budget::RULE,
];

use crate::base::span::Span;
use crate::hosts::agents::Tools;
use crate::measure::context_size::preload::has_parsed_fields;
use crate::model::{Entry, Host, Kind};
use crate::rules::Case;
use crate::text::source::Location;

const AGENTS: &[Kind] = &[Kind::Agent];

/// The entry's host whose tools are known by name, if the entry's fields could be read.
fn tools_of(case: &Case) -> Option<(Host, &'static Tools)> {
    let readings =
        case.readings.all.iter().filter(|_| !case.readings.are_supposed && has_parsed_fields(case.entry));
    readings.map(|reading| reading.host).find_map(|host| Some((host, host.facts().agents?.tools.as_ref()?)))
}

/// The place of one word in a field's value, which may be a string of several.
fn locate_word(entry: &Entry, value: Span, word: &str) -> Location {
    let text = value.of(entry.text());
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let stands_alone =
        |at: &usize| !text[..*at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word);
    let at = text.match_indices(word).map(|(at, _)| at).find(stands_alone);
    entry.locate(at.map_or(value, |at| Span::at(value.start() + at, word)))
}
