//! The text that Markdown structure attaches to a place: its line's label, lead-in, column heading and heading.

use crate::base::span::Span;
use crate::text::Parsed;
use crate::text::outline::list_item;

/// How far up a list or table is followed. The bound keeps huge ones linear.
const REACH: usize = 6000;
const LONGEST_LINE_LABEL: usize = 40;
const MOST_REMARK_WORDS: usize = 2;

/// In lower case. A heading does not speak for an order in the prose under it.
pub fn of(parsed: &Parsed, span: Span, is_invoked: bool) -> Vec<String> {
    let (before, after) = (parsed.source.before(span.start()), parsed.source.after(span.end()));
    let fence = parsed.outline.fence_at(span.start());
    let is_row = before.trim_start().starts_with('|');
    let item = list_item(before);
    let mut labels = Vec::new();
    if let Some(fence) = fence {
        labels.extend(lines_above(parsed, fence.span.start()).next().filter(|line| is_lead_in(line)));
    } else if is_row {
        labels.extend(table_labels(parsed, span.start(), before.matches('|').count()));
    } else if item.is_some() {
        labels.extend(list_lead_in(parsed, span.start(), indent(before)));
    }
    if !is_row {
        let opening = item.or_else(|| wrapped_item(parsed, span.start()).filter(|_| fence.is_none()));
        let label = opening.unwrap_or(before).split_once([':', '：']).map(|(label, _)| label);
        labels.extend(label.filter(|label| label.len() <= LONGEST_LINE_LABEL && !label.contains(['`', '['])));
    }
    let heads_entry = item.or(before.trim_start().strip_prefix('|')).is_some_and(|lead| !has_words(lead));
    if heads_entry {
        labels.extend(remark(after));
    }
    if !is_invoked || fence.is_some() {
        let heading = parsed.outline.headings_over(span.start()).next().filter(|heading| heading.level > 1);
        labels.extend(heading.map(|heading| heading.title.of(parsed.text())));
    }
    labels.into_iter().map(|label| label.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()).collect()
}

/// The line above, if the place is in a list item.
pub fn step_before(parsed: &Parsed, span: Span) -> &str {
    let is_step = list_item(parsed.source.before(span.start())).is_some();
    lines_above(parsed, span.start()).next().filter(|_| is_step).unwrap_or_default()
}

/// The lines above the one that holds the offset, nearest first, without the blank ones.
fn lines_above(parsed: &Parsed, offset: usize) -> impl Iterator<Item = &str> {
    let start = offset.saturating_sub(REACH).max(parsed.frontmatter.body_start);
    parsed.source.slice(start, offset).rsplit('\n').skip(1).map(str::trim_end).filter(|line| !line.is_empty())
}

/// The first line of the list item whose text runs on to the offset's line.
fn wrapped_item(parsed: &Parsed, offset: usize) -> Option<&str> {
    let runs_on = |line: &&str| line.starts_with(' ') && list_item(line).is_none();
    let mut lines = parsed.source.slice(offset.saturating_sub(REACH), offset).rsplit('\n');
    list_item(lines.find(|line| !runs_on(line))?)
}

fn is_lead_in(line: &str) -> bool {
    line.trim_end_matches('*').ends_with([':', '：'])
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

fn list_lead_in(parsed: &Parsed, offset: usize, depth: usize) -> Option<&str> {
    let is_in_list =
        |line: &&str| indent(line) > depth || (indent(line) == depth && list_item(line).is_some());
    lines_above(parsed, offset).find(|line| !is_in_list(line)).filter(|line| is_lead_in(line))
}

/// The heading of a column, and the line that introduces the table.
fn table_labels(parsed: &Parsed, offset: usize, column: usize) -> impl Iterator<Item = &str> {
    let is_row = |line: &&str| line.trim_start().starts_with('|');
    let header = lines_above(parsed, offset).take_while(is_row).last();
    let lead_in = lines_above(parsed, offset).find(|line| !is_row(line));
    let introduces = |line: &&str| is_lead_in(line) || line.contains("](http");
    header.and_then(|header| header.split('|').nth(column)).into_iter().chain(lead_in.filter(introduces))
}

/// What closes an entry in brackets, or a description too short to be about anything but the entry.
fn remark(after: &str) -> Option<&str> {
    let after = after.trim_end_matches([' ', '|', '.', '*', '_']);
    match after.strip_suffix([')', '）']) {
        Some(open) => {
            open.rsplit_once(['(', '（']).filter(|(text, _)| !text.ends_with(']')).map(|(_, aside)| aside)
        }
        None => {
            (after.split(' ').filter(|word| has_words(word)).count() <= MOST_REMARK_WORDS).then_some(after)
        }
    }
}
