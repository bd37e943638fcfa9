//! Rewrites three habits of skill authors that a model reads as meant and CommonMark does not:
//!
//! - a fence inside a `markdown` fence of the same length, which would end the outer one;
//! - a line of a list item's fence that is not indented, which would end the item;
//! - a tag such as `<steps>` round Markdown, which would make all up to the next blank line raw HTML.
//!
//! The result is only parsed, and every offset in it is the same as in the original.

use std::borrow::Cow;

use crate::base::span::Span;
use crate::text::source::lines;

pub fn as_commonmark(body: &str) -> Cow<'_, str> {
    let last_comment_end = memchr::memmem::rfind(body.as_bytes(), b"-->").unwrap_or(0);
    let (mut tags, mut early_ends) = (Vec::new(), Vec::new());
    let mut open: Option<OpenFence> = None;
    for (start, line) in lines(body, 0) {
        let content = after_markers(line);
        let at = start + line.len() - content.len();
        match open.as_mut().map(|fence| fence.take(line, content)) {
            Some(Line::Closing) => open = None,
            Some(Line::InnerFence) => early_ends.push(Span::at(at, content)),
            Some(Line::Outdented) => early_ends.push(Span::at(start, line)),
            Some(Line::Content) => {}
            None if content.starts_with("<!--") && at < last_comment_end => {}
            None if content.starts_with('<') => tags.push(at),
            None => open = OpenFence::new(line, content),
        }
    }
    // With a fence left open, this pairing was not the author's.
    if open.is_some() {
        early_ends.clear();
    }
    if tags.is_empty() && early_ends.is_empty() {
        return body.into();
    }
    let mut bytes = body.as_bytes().to_vec();
    tags.into_iter().for_each(|at| bytes[at] = b',');
    early_ends.into_iter().for_each(|span| bytes[span.range()].fill(b' '));
    String::from_utf8(bytes).map_or(body.into(), Cow::Owned)
}

/// What follows the marks, if the text starts as a fence does.
pub fn fence_info(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    (text.len() - info.len() >= 3 && !info.contains('`')).then_some(info)
}

/// The line without its indentation and the markers of its quotations and list items.
fn after_markers(mut line: &str) -> &str {
    loop {
        line = &line[line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count()..];
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        match line.as_bytes()[digits..] {
            [b'-' | b'*' | b'+', b' ', ..] if digits == 0 => line = &line[2..],
            [b'.' | b')', b' ', ..] if digits > 0 => line = &line[digits + 2..],
            _ => return line,
        }
    }
}

struct OpenFence<'a> {
    marks: &'a str,
    column: usize,
    is_quoted: bool,
    is_markdown: bool,
    inner_fences: usize,
}

enum Line {
    Content,
    Outdented,
    InnerFence,
    Closing,
}

impl<'a> OpenFence<'a> {
    fn new(line: &str, content: &'a str) -> Option<Self> {
        let info = fence_info(content)?;
        let column = line.len() - content.len();
        Some(Self {
            marks: &content[..content.len() - info.len()],
            column,
            is_quoted: line[..column].contains('>'),
            is_markdown: matches!(info.split_whitespace().next(), Some("md" | "markdown" | "mdx")),
            inner_fences: 0,
        })
    }

    fn take(&mut self, line: &str, content: &str) -> Line {
        let is_margin = |byte: &u8| matches!(byte, b' ' | b'\t') || (self.is_quoted && *byte == b'>');
        let margin = line.bytes().take_while(is_margin).count();
        let may_close = margin == line.len() - content.len() && margin < self.column + 4;
        let info = fence_info(content).filter(|_| may_close && content.starts_with(self.marks));
        match info.map(str::trim) {
            Some("") if self.inner_fences == 0 => Line::Closing,
            Some("") => {
                self.inner_fences -= 1;
                Line::InnerFence
            }
            Some(_) if self.is_markdown => {
                self.inner_fences += 1;
                Line::InnerFence
            }
            _ if margin < self.column.min(line.len()) && !self.is_quoted => Line::Outdented,
            _ => Line::Content,
        }
    }
}
