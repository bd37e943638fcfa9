//! Small pieces of English for messages. In a message, backticks mark code and nothing else is markup.

use std::fmt::Display;

const LONGEST_QUOTE: usize = 160;

/// Marks a value as code, whatever backticks it holds.
pub fn code(value: impl Display) -> String {
    let value = shorten(&value.to_string().replace(['\n', '\r'], " "), LONGEST_QUOTE);
    code_span(&value)
}

/// A CommonMark code span that reads back as exactly `value`.
pub fn code_span(value: &str) -> String {
    if value.is_empty() {
        return "` `".to_owned();
    }
    let fence = "`".repeat(longest_backtick_run(value) + 1);
    let is_padded = value.starts_with(['`', ' ']) || value.ends_with(['`', ' ']);
    let pad = if is_padded && !value.trim_matches(' ').is_empty() { " " } else { "" };
    format!("{fence}{pad}{value}{pad}{fence}")
}

pub fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// At most `limit` characters, the last being `…` if any were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// `1 skill`, `2,000 skills`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `a, b, c and 4 more`.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(limit).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {} more", shown.join(", "), thousands(rest)),
    }
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    some_of(items, usize::MAX)
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}
