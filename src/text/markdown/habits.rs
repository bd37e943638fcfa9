//! Rewrites four habits of skill authors that a model reads as meant and CommonMark does not:
//!
//! - a fence inside a `markdown` fence of the same length, which would end the outer one;
//! - a line of a list item's fence that is not indented, which would end the item;
//! - a tag such as `<steps>` round Markdown, which would make all up to the next blank line raw HTML;
//! - a no-break space after `#`, which some keyboards type while the key for `#` is still held.
//!
//! The result is only parsed, and every offset in it is the same as in the original.

use std::borrow::Cow;
use std::cell::LazyCell;

use crate::base::span::Span;
use crate::text::source::{lines, next_line};

/// What is to be overwritten in a body before it is parsed.
#[derive(Default)]
pub struct Rewrite {
    tags: Vec<usize>,
    early_ends: Vec<Span>,
    hard_spaces: Vec<Span>,
    /// The code of each fence at the margin, with the fence's start. The parser passes it faster as one line.
    pub code: Vec<(usize, Span)>,
}

impl Rewrite {
    pub fn of(body: &str) -> Self {
        let last_comment_end = LazyCell::new(|| memchr::memmem::rfind(body.as_bytes(), b"-->").unwrap_or(0));
        let hard_spaces =
            memchr::memmem::find_iter(body.as_bytes(), "#\u{a0}").map(|at| Span::at(at + 1, "\u{a0}"));
        let mut rewrite = Self { hard_spaces: hard_spaces.collect(), ..Self::default() };
        let mut open: Option<OpenFence> = None;
        let mut position = 0;
        while let Some((start, line)) = next_telling_line(body, position, open.as_ref()) {
            if let Some(fence) =
                open.as_ref().filter(|fence| fence.code_start == position && position < start)
            {
                rewrite.code.push((fence.start, Span::new(position, start - 1)));
            }
            position = next_line(body, start + line.len());
            let content = after_markers(line);
            let at = start + line.len() - content.len();
            match open.as_mut().map(|fence| fence.take(line, content, || opens_bare_pair(body, start))) {
                Some(Line::Closing) => open = None,
                Some(Line::InnerFence) => rewrite.early_ends.push(Span::at(at, content)),
                Some(Line::Outdented) => rewrite.early_ends.push(Span::at(start, line)),
                Some(Line::Content) => {}
                None if content.starts_with("<!--") && at < *last_comment_end => {}
                None if content.starts_with('<') => rewrite.tags.push(at),
                None => open = OpenFence::new(Span::new(start, position), line, content),
            }
        }
        // With a fence left open, this pairing was not the author's.
        if open.is_some() {
            rewrite.early_ends.clear();
        }
        rewrite
    }

    pub fn without_code(self) -> Self {
        Self { code: Vec::new(), ..self }
    }

    pub fn apply<'a>(&self, body: &'a str) -> Cow<'a, str> {
        if self.tags.is_empty()
            && self.early_ends.is_empty()
            && self.hard_spaces.is_empty()
            && self.code.is_empty()
        {
            return body.into();
        }
        let mut bytes = body.as_bytes().to_vec();
        self.tags.iter().for_each(|&at| bytes[at] = b',');
        self.early_ends.iter().chain(&self.hard_spaces).for_each(|span| bytes[span.range()].fill(b' '));
        self.code.iter().for_each(|(_, span)| bytes[span.range()].fill(b'x'));
        String::from_utf8(bytes).map_or(body.into(), Cow::Owned)
    }
}

/// The next line that may hold a tag, or open, close or leave a fence. `from` is the start of a line.
fn next_telling_line<'a>(body: &'a str, from: usize, open: Option<&OpenFence>) -> Option<(usize, &'a str)> {
    let rest = &body.as_bytes()[from..];
    let is_fence = |at: usize| rest[at..].starts_with(&[rest[at]; 3]);
    let sign = match open {
        Some(fence) if fence.column > 0 => 0,
        Some(_) => memchr::memchr2_iter(b'`', b'~', rest).find(|&at| is_fence(at))?,
        None => memchr::memchr3_iter(b'`', b'~', b'<', rest).find(|&at| rest[at] == b'<' || is_fence(at))?,
    };
    lines(body, from + memchr::memrchr(b'\n', &rest[..sign]).map_or(0, |end| end + 1)).next()
}

/// Whether the bare fence on this line looks like an opening one, and the next fence is bare and does not.
fn opens_bare_pair(body: &str, start: usize) -> bool {
    let leads_text = |start: usize| {
        let is_below_blank = body[..start].ends_with("\n\n") || body[..start].ends_with("\n\r\n");
        is_below_blank && lines(body, start).nth(1).is_some_and(|(_, line)| !line.trim().is_empty())
    };
    let mut later = lines(body, start).skip(1).filter_map(|(at, line)| Some((at, fence_info(line.trim())?)));
    leads_text(start) && later.next().is_some_and(|(at, info)| info.is_empty() && !leads_text(at))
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
    start: usize,
    code_start: usize,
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
    fn new(place: Span, line: &str, content: &'a str) -> Option<Self> {
        let info = fence_info(content)?;
        let column = line.len() - content.len();
        Some(Self {
            start: place.start(),
            code_start: place.end(),
            marks: &content[..content.len() - info.len()],
            column,
            is_quoted: line[..column].contains('>'),
            is_markdown: matches!(info.split_whitespace().next(), Some("md" | "markdown" | "mdx")),
            inner_fences: 0,
        })
    }

    fn take(&mut self, line: &str, content: &str, opens_pair: impl Fn() -> bool) -> Line {
        let is_margin = |byte: &u8| matches!(byte, b' ' | b'\t') || (self.is_quoted && *byte == b'>');
        let margin = line.bytes().take_while(is_margin).count();
        let may_close = margin == line.len() - content.len() && margin < self.column + 4;
        let info = fence_info(content).filter(|_| may_close && content.starts_with(self.marks));
        match info.map(str::trim) {
            Some("") if self.inner_fences == 0 && self.is_markdown && opens_pair() => {
                self.inner_fences += 1;
                Line::InnerFence
            }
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
