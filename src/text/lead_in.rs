//! The words that introduce a place in a document, and so say what a list, a table or a fence is for.

use super::Parsed;
use super::outline::list_item;

/// How far up a lead-in is looked for. The bound keeps long lists cheap.
const REACH: usize = 2000;

/// The line that introduces the list, table or fence at `offset`, then the headings over it, innermost
/// first. The document's title is left out.
pub fn introductions(parsed: &Parsed, offset: usize) -> impl Iterator<Item = &str> {
    let headings = parsed.outline.headings_over(offset).filter(|heading| heading.level > 1);
    let line = std::iter::once_with(move || lead_in(parsed, offset)).flatten();
    line.chain(headings.map(|heading| heading.title.of(parsed.text())))
}

fn lead_in(parsed: &Parsed, offset: usize) -> Option<&str> {
    let fence = parsed.outline.fence_at(offset);
    let mut own = parsed.source.before(offset);
    let mut start = offset - own.len();
    if !is_member(own) {
        (start, own) = (fence?.span.start(), "");
    }
    let top = start.saturating_sub(REACH).max(parsed.frontmatter.body_start);
    let mut above = parsed.source.slice(top, start).lines().rev();
    while let Some(line) = above.next() {
        let text = line.trim();
        if own.starts_with('|') && text.contains("---") && text.starts_with('|') {
            return above.next();
        }
        let is_fellow = is_member(line) && !own.is_empty() && indent(line) >= indent(own);
        let is_wrapped = indent(line) > indent(own);
        if !(text.is_empty() || text.starts_with("```") || is_fellow || is_wrapped) {
            return Some(text).filter(|text| !text.starts_with('#'));
        }
    }
    None
}

/// Whether the line starts an item of a list, a row of a table or a branch of a drawing.
fn is_member(line: &str) -> bool {
    list_item(line).is_some() || line.trim_start().starts_with(['|', '│', '├', '└'])
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
