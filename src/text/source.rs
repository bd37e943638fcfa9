//! A file's text, and places in it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::secrets;
use super::split::ends_sentence;
use crate::base::span::Span;

/// How far wording is looked for on each side of a place. The bound keeps huge lines cheap.
const WINDOW: usize = 200;
const LONGEST_COUNTED: usize = 8192;
/// Lines are counted from the nearest multiple of this. An offset for each line would add a tenth to the text.
const BLOCK: usize = 512;

/// Each line with its offset, without its line end.
pub fn lines(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut start = from;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = (start, rest[..length].trim_end_matches('\r'));
        start += length + 1;
        Some(line)
    })
}

/// The start of the line after the one that holds `offset`, or the end of the text.
pub fn next_line(text: &str, offset: usize) -> usize {
    match text.as_bytes().get(offset) {
        Some(b'\n') => offset + 1,
        _ => text[offset..].find('\n').map_or(text.len(), |end| offset + end + 1),
    }
}

#[derive(Debug)]
pub struct Source {
    pub path: Arc<Path>,
    /// With each secret crossed out, so that nothing can quote one.
    pub text: String,
    pub secrets: Box<[secrets::Redacted]>,
    /// The line on which each [`BLOCK`] of the text ends.
    block_lines: OnceLock<Box<[u32]>>,
}

impl Source {
    pub fn new(path: Arc<Path>, mut text: String) -> Self {
        let secrets = secrets::redact(&mut text);
        Self { path, text, secrets, block_lines: OnceLock::new() }
    }

    /// The 1-based line of an offset.
    pub fn line(&self, offset: usize) -> u32 {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        let (blocks, rest) = before.as_chunks::<BLOCK>();
        blocks.len().checked_sub(1).map_or(1, |last| self.block_lines()[last]) + line_ends(rest)
    }

    fn block_lines(&self) -> &[u32] {
        self.block_lines.get_or_init(|| {
            let mut line = 1;
            let pass = |block| {
                line += line_ends(block);
                line
            };
            self.text.as_bytes().chunks(BLOCK).map(pass).collect()
        })
    }

    /// The text just before an offset, on its line.
    pub fn before(&self, offset: usize) -> &str {
        let window = self.slice(offset.saturating_sub(WINDOW), offset);
        memchr::memrchr(b'\n', window.as_bytes()).map_or(window, |end| &window[end + 1..])
    }

    /// The text just after an offset, on its line.
    pub fn after(&self, offset: usize) -> &str {
        let window = self.slice(offset, offset + WINDOW);
        memchr::memchr2(b'\n', b'\r', window.as_bytes()).map_or(window, |end| &window[..end])
    }

    /// The sentence around a span, as the parts before and after it. A sentence may be wrapped.
    pub fn sentence(&self, span: Span) -> (&str, &str) {
        let before = self.slice(span.start().saturating_sub(WINDOW), span.start());
        let after = self.slice(span.end(), span.end() + WINDOW);
        let from = span.start() - before.len();
        let start = before.char_indices().rev().find(|&(at, c)| ends_sentence(&self.text, from + at, c));
        let end = after.char_indices().find(|&(at, c)| ends_sentence(&self.text, span.end() + at, c));
        (
            start.map_or(before, |(at, c)| &before[at + c.len_utf8()..]),
            end.map_or(after, |(at, _)| &after[..at]),
        )
    }

    /// The text between two offsets, narrowed to whole characters.
    pub fn slice(&self, start: usize, end: usize) -> &str {
        let start = self.text.ceil_char_boundary(start);
        &self.text[start..self.text.floor_char_boundary(end).max(start)]
    }

    pub fn locate(&self, span: Span) -> Location {
        let marked = shown_part(span.of(&self.text));
        let (before, after) = (self.before(span.start()), self.after(span.start() + marked.len()));
        Location {
            path: self.path.clone(),
            line: Some(self.line(span.start())),
            extent: Some(self.extent(span, marked)),
            excerpt: Some(Box::new(Excerpt::new(before, marked, after))),
        }
    }

    fn extent(&self, span: Span, marked: &str) -> Extent {
        let width = |text: &str| text.encode_utf16().count() as u32;
        // Counting from the start of a huge line for each of its findings would take quadratic time.
        let from = span.start().saturating_sub(LONGEST_COUNTED + 1);
        let near = self.text.as_bytes().get(from..span.start()).unwrap_or_default();
        let line_start = memchr::memrchr(b'\n', near).map_or(0, |end| from + end + 1);
        let columns = (span.start() - line_start <= LONGEST_COUNTED).then(|| {
            let start = 1 + width(self.slice(line_start, span.start()));
            (start, start + width(marked))
        });
        Extent { span, columns }
    }
}

fn line_ends(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

fn shown_part(marked: &str) -> &str {
    marked[..marked.floor_char_boundary(WINDOW)].lines().next().unwrap_or_default()
}

/// Where a finding points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: Arc<Path>,
    pub line: Option<u32>,
    pub extent: Option<Extent>,
    pub excerpt: Option<Box<Excerpt>>,
}

/// The stretch of text that a location marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub span: Span,
    /// Where it starts on its first line and where it has ended: 1-based, in UTF-16 units, as editors count.
    pub columns: Option<(u32, u32)>,
}

impl Location {
    pub fn file(path: &Path) -> Self {
        Self { path: path.into(), line: None, extent: None, excerpt: None }
    }

    pub fn line(path: &Arc<Path>, line: u32) -> Self {
        Self { path: path.clone(), line: Some(line), extent: None, excerpt: None }
    }
}

/// The source line at a location, kept because most files are not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    fn new(before: &str, marked: &str, after: &str) -> Self {
        // Masked as one line: a secret may straddle the marked part.
        let line = [before, marked, after].concat();
        let masked = secrets::mask_suspects(&line);
        if masked == line {
            Self { before: before.into(), marked: marked.into(), after: after.into() }
        } else {
            Self { before: String::new(), marked: masked, after: String::new() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_across_blocks() {
        let source = Source::new(Path::new("a.md").into(), "a\n\nbcd\n".repeat(BLOCK));
        for offset in 0..=source.text.len() + 1 {
            assert_eq!(source.line(offset) as usize, 1 + source.slice(0, offset).matches('\n').count());
        }
    }

    #[test]
    fn columns_are_counted_only_near_the_start_of_a_line() {
        for above in ["", "a\n"] {
            let source =
                Source::new(Path::new("a.md").into(), format!("{above}{}", "b ".repeat(LONGEST_COUNTED)));
            let columns = |at| source.extent(Span::at(above.len() + at, "b"), "b").columns;
            assert_eq!(columns(LONGEST_COUNTED), Some((8193, 8194)));
            assert_eq!(columns(LONGEST_COUNTED + 1), None);
        }
    }
}
