//! The block structure of a Markdown body: fences, headings and comments.
//!
//! This departs from CommonMark on purpose. Authors nest fences inside a `markdown` fence without
//! lengthening the outer one, and a model reads that as they meant it.

use super::source::{lines, next_line};
use super::words::{Cues, Words};
use crate::base::span::{Span, covering};

#[derive(Clone, Copy, Debug)]
pub struct Fence {
    /// The whole block, with its fence lines.
    pub span: Span,
    pub language: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Heading {
    /// 1 to 6, or [`LABEL_LEVEL`].
    pub level: u8,
    pub title: Span,
    /// From the end of the heading to the next one that is not below it.
    pub content: Span,
    parent: Option<u32>,
}

/// The level given to a line that is only bold text, which authors use as a heading.
pub const LABEL_LEVEL: u8 = 7;

#[derive(Debug, Default)]
pub struct Outline {
    pub fences: Vec<Fence>,
    pub headings: Vec<Heading>,
    /// HTML comments outside fences.
    pub comments: Vec<Span>,
}

static TEXT_LANGUAGES: Words = Words::new("text txt plain plaintext md markdown");
static SHELL_LANGUAGES: Words = Words::new("sh bash zsh shell console powershell pwsh ps1 cmd !");

impl Fence {
    /// Whether it holds text for a reader: a diagram, a template, a list of commands.
    pub fn is_text(&self, text: &str) -> bool {
        let language = self.language.of(text);
        language.is_empty() || TEXT_LANGUAGES.contains_any_case(language)
    }

    pub fn is_markdown(&self, text: &str) -> bool {
        matches!(self.language.of(text), "md" | "markdown" | "mdx")
    }

    pub fn is_shell(&self, text: &str) -> bool {
        SHELL_LANGUAGES.contains_any_case(self.language.of(text))
    }
}

impl Outline {
    pub fn parse(text: &str, body_start: usize) -> Self {
        let (mut outline, is_balanced) = Self::read_blocks(text, body_start, true);
        if !is_balanced {
            outline = Self::read_blocks(text, body_start, false).0;
        }
        outline.find_comments(text, body_start);
        outline
    }

    pub fn fence_at(&self, offset: usize) -> Option<&Fence> {
        covering(&self.fences, offset, |fence| fence.span)
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        covering(&self.comments, offset, |span| *span).is_some()
    }

    /// The headings that an offset stands under, innermost first.
    pub fn headings_over(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        let after = self.headings.partition_point(|heading| heading.title.start() <= offset);
        let innermost = after.checked_sub(1).map(|index| &self.headings[index]);
        std::iter::successors(innermost, |heading| self.headings.get(heading.parent? as usize))
    }

    /// Whether a heading over the offset, the document's title aside, has one of the cues.
    pub fn is_under(&self, text: &str, offset: usize, cues: &Cues) -> bool {
        self.headings_over(offset).any(|heading| heading.level > 1 && cues.any_in(heading.title.of(text)))
    }

    /// The `#` headings, without the bold labels.
    pub fn sections(&self) -> impl Iterator<Item = &Heading> {
        self.headings.iter().filter(|heading| heading.level < LABEL_LEVEL)
    }

    /// Also returns whether every fence was closed.
    fn read_blocks(text: &str, body_start: usize, allows_nesting: bool) -> (Self, bool) {
        let mut outline = Self::default();
        let mut position = body_start;
        let mut previous = (0, "");
        while let Some((start, line)) = lines(text, position).next() {
            position = next_line(text, start + line.len());
            let Some(opener) = FenceLine::read(start, line) else {
                outline.read_heading(text.len(), (start, line), previous);
                previous = (start, line);
                continue;
            };
            let fence = Fence { span: Span::new(start, text.len()), language: opener.language };
            let Some(end) = opener.find_closing(text, position, allows_nesting && fence.is_markdown(text))
            else {
                outline.fences.push(fence);
                return (outline, false);
            };
            outline.fences.push(Fence { span: Span::new(start, end), ..fence });
            (position, previous) = (next_line(text, end), (end, ""));
        }
        (outline, true)
    }

    fn read_heading(&mut self, text_end: usize, (start, line): (usize, &str), previous: (usize, &str)) {
        if line.len() > 300 {
            return;
        }
        let trimmed = line.trim_ascii();
        let is_underline = |mark| trimmed.len() >= 3 && trimmed.bytes().all(|byte| byte == mark);
        let is_title = |text: &str| {
            text.len() < 60 && text.starts_with(char::is_alphabetic) && !text.ends_with(['.', ':', '。'])
        };
        let (level, title, (title_line_start, title_line)) = match trimmed.as_bytes() {
            [b'#', ..] if !line.starts_with("    ") => {
                let title = trimmed.trim_start_matches('#');
                let level = trimmed.len() - title.len();
                if level > 6 || !title.starts_with(char::is_whitespace) {
                    return;
                }
                (level as u8, title.trim(), (start, line))
            }
            [b'*', b'*', ..] => {
                let inner = trimmed[2..].trim_end_matches(':').strip_suffix("**");
                let Some(title) = inner.filter(|title| !title.contains("**")) else { return };
                (LABEL_LEVEL, title.trim_end_matches(':'), (start, line))
            }
            [b'=', ..] if is_underline(b'=') && is_title(previous.1) => (1, previous.1.trim(), previous),
            [b'-', ..] if is_underline(b'-') && is_title(previous.1) => (2, previous.1.trim(), previous),
            _ => return,
        };
        let mut parent = self.headings.len().checked_sub(1);
        while let Some(open) =
            parent.map(|index| &mut self.headings[index]).filter(|open| open.level >= level)
        {
            open.content = Span::new(open.content.start(), title_line_start);
            parent = open.parent.map(|index| index as usize);
        }
        self.headings.push(Heading {
            level,
            title: Span::at(title_line_start + (title.as_ptr().addr() - title_line.as_ptr().addr()), title),
            content: Span::new(start + line.len(), text_end),
            parent: parent.map(|index| index as u32),
        });
    }

    fn find_comments(&mut self, text: &str, body_start: usize) {
        let mut resume = body_start;
        for start in memchr::memmem::find_iter(text.as_bytes(), "<!--") {
            if start < resume || text[..start].ends_with('`') || self.fence_at(start).is_some() {
                continue;
            }
            let Some(length) = text[start..].find("-->") else { return };
            resume = start + length + "-->".len();
            self.comments.push(Span::new(start, resume));
        }
    }
}

#[derive(Clone, Copy)]
struct FenceLine {
    byte: u8,
    length: usize,
    language: Span,
}

impl FenceLine {
    fn read(start: usize, line: &str) -> Option<Self> {
        let indent = line.bytes().position(|byte| !matches!(byte, b' ' | b'\t' | b'>'))?;
        let marked = &line[indent..];
        let byte = marked.bytes().next().filter(|byte| matches!(byte, b'`' | b'~'))?;
        let info = marked.trim_start_matches(char::from(byte));
        let length = marked.len() - info.len();
        let language = info.split_whitespace().next().unwrap_or_default();
        let language = Span::at(start + line.len() - info.trim_start().len(), language);
        (length >= 3 && !info.contains('`')).then_some(Self { byte, length, language })
    }

    /// The end of the line that closes this fence. Most text is fenced, so it jumps from mark to mark.
    fn find_closing(self, text: &str, mut position: usize, may_nest: bool) -> Option<usize> {
        let bytes = text.as_bytes();
        let mut nested = 0;
        loop {
            let mark = position + memchr::memchr(self.byte, &bytes[position..])?;
            let start =
                memchr::memrchr(b'\n', &bytes[position..mark]).map_or(position, |end| position + end + 1);
            let (_, line) = lines(text, start).next()?;
            position = next_line(text, start + line.len());
            match Self::read(start, line)
                .filter(|other| other.byte == self.byte && other.length >= self.length)
            {
                Some(other) if !other.language.range().is_empty() => nested += usize::from(may_nest),
                Some(_) if nested > 0 => nested -= 1,
                Some(_) => return Some(start + line.len()),
                None => {}
            }
        }
    }
}

/// The contents of the inline code spans outside fences. A span ends on the line where it starts.
pub fn code_spans(text: &str, outline: &Outline) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut spans = Vec::new();
    let mut opener: Option<Span> = None;
    let mut position = 0;
    while let Some(found) = bytes.get(position..).and_then(|rest| memchr::memchr(b'`', rest)) {
        let start = position + found;
        if let Some(fence) = outline.fence_at(start) {
            position = fence.span.end();
            continue;
        }
        let is_new_line = bytes[position..start].contains(&b'\n');
        position = start + bytes[start..].iter().take_while(|&&byte| byte == b'`').count();
        match opener.filter(|_| !is_new_line) {
            Some(open) if open.range().len() == position - start => {
                spans.push(Span::new(open.end(), start));
                opener = None;
            }
            Some(_) => {}
            None => opener = Some(Span::new(start, position)),
        }
    }
    spans
}

/// The text of a list item after its bullet, number or check box; `None` for any other line.
pub fn list_item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_digits.len() < line.len() {
        after_digits.strip_prefix(['.', ')', '、'])?
    } else {
        line.strip_prefix(['-', '*', '+', '•'])?
    };
    let item = rest.trim_start();
    let is_item = item.len() < rest.len() || !item.is_ascii();
    is_item.then(|| ["[ ] ", "[x] "].iter().find_map(|mark| item.strip_prefix(mark)).unwrap_or(item))
}
