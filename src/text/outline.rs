//! The structure of a Markdown file: what [`super::markdown`] found in it, and where.

use super::words::{Cues, Words};
use crate::base::span::{Span, covering};

/// A block of code, fenced or indented.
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

/// A link, an image or a link definition that leads to a file.
#[derive(Debug)]
pub struct Link {
    pub span: Span,
    pub target: Box<str>,
}

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Outline {
    pub fences: Vec<Fence>,
    pub headings: Vec<Heading>,
    /// HTML comments outside fences.
    pub comments: Vec<Span>,
    /// What stands between the backticks, in the frontmatter too.
    pub code_spans: Vec<Span>,
    pub links: Vec<Link>,
}

static TEXT_LANGUAGES: Words = Words::new("text txt plain plaintext md markdown");
static SHELL_LANGUAGES: Words = Words::new("sh bash zsh shell console powershell pwsh ps1 cmd !");

impl Fence {
    /// Whether it holds text for a reader: a diagram, a template, a list of commands.
    pub fn is_text(&self, text: &str) -> bool {
        let language = self.language.of(text);
        language.is_empty() || TEXT_LANGUAGES.contains_any_case(language)
    }

    /// Whether it shows a document. One that opens with frontmatter does, though it is often marked `yaml`.
    pub fn is_markdown(&self, text: &str) -> bool {
        let mut lines = self.span.of(text).lines().skip(1).map(str::trim);
        matches!(self.language.of(text), "md" | "markdown" | "mdx")
            || (lines.next() == Some("---") && lines.next().is_some_and(|line| line.starts_with("name:")))
    }

    pub fn is_shell(&self, text: &str) -> bool {
        SHELL_LANGUAGES.contains_any_case(self.language.of(text))
    }
}

impl Outline {
    pub fn fence_at(&self, offset: usize) -> Option<&Fence> {
        covering(&self.fences, offset, |fence| fence.span)
    }

    pub fn is_in_code_span(&self, offset: usize) -> bool {
        covering(&self.code_spans, offset, |span| *span).is_some()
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

    /// The first heading, if it is of the top level.
    pub fn title(&self) -> Option<&Heading> {
        self.headings.first().filter(|first| first.level == 1)
    }

    /// The `#` headings, without the bold labels.
    pub fn sections(&self) -> impl Iterator<Item = &Heading> {
        self.headings.iter().filter(|heading| heading.level < LABEL_LEVEL)
    }

    /// Adds the next heading, which takes the whole of `lines`, and ends the sections that it follows.
    pub(super) fn add_heading(&mut self, level: u8, title: Span, lines: Span, text_end: usize) {
        let mut parent = self.headings.len().checked_sub(1);
        while let Some(open) =
            parent.map(|index| &mut self.headings[index]).filter(|open| open.level >= level)
        {
            open.content = Span::new(open.content.start(), lines.start());
            parent = open.parent.map(|index| index as usize);
        }
        let content = Span::new(lines.end(), text_end);
        self.headings.push(Heading { level, title, content, parent: parent.map(|index| index as u32) });
    }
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
