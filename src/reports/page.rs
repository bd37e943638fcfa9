//! A report as structure, in no particular format. Its text is never markup, so any of it may be untrusted.

use std::ops::Range;

use crate::base::phrase::thousands;
use crate::base::severity::Severity;
use crate::text::printable;
use crate::text::source::Excerpt;

#[derive(Debug, Default)]
pub struct Page {
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
pub enum Block {
    Heading {
        level: usize,
        text: Text,
        opens: Option<Section>,
    },
    Paragraph(Text),
    List(Vec<Item>),
    Table {
        headers: Vec<&'static str>,
        rows: Vec<Vec<Text>>,
    },
    /// Lines whose alignment matters, such as a tree or a bar chart.
    Preformatted {
        language: &'static str,
        text: String,
    },
    Diagram(Diagram),
}

/// The id of a part that other code has to find, whatever its heading says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// What is new since a snapshot, a baseline or a revision.
    Changes,
    Issues,
    /// What to do first.
    Actions,
    NotVerified,
}

#[derive(Debug)]
pub struct Item {
    pub marker: Marker,
    pub text: Text,
    /// The source line that the item is about. Only the terminal shows it.
    pub snippet: Option<Snippet>,
}

#[derive(Clone, Copy, Debug)]
pub enum Marker {
    Bullet,
    Number(usize),
    Check(bool),
}

#[derive(Debug)]
pub struct Snippet {
    pub path: String,
    pub line: u32,
    pub excerpt: Excerpt,
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Diagram {
    pub nodes: Vec<String>,
    pub arrows: Vec<Arrow>,
    pub clusters: Vec<Cluster>,
}

/// Nodes that share a box.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Cluster {
    pub title: &'static str,
    pub nodes: Vec<usize>,
}

/// Its ends index [`Diagram::nodes`].
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// Declared by a `parent` field, as against inferred from a mention.
    pub is_declared: bool,
    /// It stands for a `parent` field that is not there.
    pub is_inferred: bool,
}

/// One line of text. Made from a string, backticks mark code; see also [`Text::verbatim`].
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub pieces: Vec<Piece>,
    pub tone: Option<Tone>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Plain(String),
    Code(String),
    Strong(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Warning,
    Bad,
    Quiet,
}

impl Text {
    /// Text in which even a backtick is just a character.
    pub fn verbatim(text: impl Into<String>) -> Self {
        Self { pieces: vec![Piece::Plain(text.into())], tone: None }
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self { pieces: vec![Piece::Strong(text.into())], tone: None }
    }

    /// `**Label:** value`.
    pub fn labelled(label: &str, value: impl Into<Self>) -> Self {
        Self::strong(format!("{label}:")).then(" ").then(value)
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.pieces.extend(more.into().pieces);
        self
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// About the most characters that it takes in Markdown.
    pub fn length(&self) -> usize {
        self.pieces.iter().map(Piece::length).sum()
    }

    /// No longer than `limit`. It is cut between words, and never inside code.
    pub fn shortened(&self, limit: usize) -> Self {
        if self.length() <= limit {
            return self.clone();
        }
        let words = self.pieces.iter().flat_map(|piece| match piece {
            Piece::Plain(plain) => printable::line(plain)
                .split_inclusive(' ')
                .map(|word| Piece::Plain(word.to_owned()))
                .collect(),
            _ => vec![piece.clone()],
        });
        let mut length = 0;
        let fitting = words.take_while(|word| {
            length += word.length();
            length < limit
        });
        Self { pieces: fitting.collect(), tone: self.tone }.then("…")
    }
}

impl Piece {
    fn length(&self) -> usize {
        let (text, marks) = match self {
            Self::Plain(text) => (text, 0),
            Self::Code(text) => (text, 2),
            Self::Strong(text) => (text, 4),
        };
        // Punctuation may need a backslash.
        let width = |c: char| 1 + usize::from(c.is_ascii_punctuation() && !"-,/()".contains(c));
        marks + printable::line(text).chars().map(width).sum::<usize>()
    }
}

impl From<&str> for Text {
    fn from(mut rest: &str) -> Self {
        let mut pieces = Vec::new();
        while let Some((plain, code, after)) = split_code(rest) {
            pieces.extend([Piece::Plain(plain.to_owned()), Piece::Code(code.to_owned())]);
            rest = after;
        }
        pieces.push(Piece::Plain(rest.to_owned()));
        pieces.retain(|piece| *piece != Piece::Plain(String::new()));
        pieces.shrink_to_fit();
        Self { pieces, tone: None }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<Severity> for Text {
    fn from(severity: Severity) -> Self {
        Self::verbatim(severity.label()).toned(match severity {
            Severity::High => Tone::Bad,
            Severity::Medium => Tone::Warning,
            Severity::Low => Tone::Quiet,
        })
    }
}

/// The text before, in and after the first code span.
fn split_code(text: &str) -> Option<(&str, &str, &str)> {
    let run_at = |start: usize| text[start..].bytes().take_while(|&byte| byte == b'`').count();
    let open = text.find('`')?;
    let length = run_at(open);
    let mut close = open + length;
    loop {
        close += text[close..].find('`')?;
        if run_at(close) == length {
            break;
        }
        close += run_at(close);
    }
    let code = &text[open + length..close];
    let unpadded = code
        .strip_prefix(' ')
        .and_then(|code| code.strip_suffix(' '))
        .filter(|_| !code.trim_matches(' ').is_empty());
    Some((&text[..open], unpadded.unwrap_or(code), &text[close + length..]))
}

impl Block {
    fn level(&self) -> Option<usize> {
        match self {
            Self::Heading { level, .. } => Some(*level),
            _ => None,
        }
    }
}

impl Item {
    pub fn new(marker: Marker, text: impl Into<Text>) -> Self {
        Self { marker, text: text.into(), snippet: None }
    }
}

impl Page {
    pub fn heading(&mut self, level: usize, text: impl Into<Text>) {
        self.blocks.push(Block::Heading { level, text: text.into(), opens: None });
    }

    /// A heading that opens a section with an id.
    pub fn section(&mut self, section: Section, level: usize, text: impl Into<Text>) {
        self.blocks.push(Block::Heading { level, text: text.into(), opens: Some(section) });
    }

    /// Where each section with this id lies among the blocks, from its heading to the next as high.
    pub fn find(&self, section: Section) -> impl Iterator<Item = Range<usize>> {
        self.blocks.iter().enumerate().filter_map(move |(start, block)| match block {
            Block::Heading { level, opens, .. } if *opens == Some(section) => {
                let is_inside = |block: &&Block| block.level().is_none_or(|next| next > *level);
                Some(start..start + 1 + self.blocks[start + 1..].iter().take_while(is_inside).count())
            }
            _ => None,
        })
    }

    pub fn paragraph(&mut self, text: impl Into<Text>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// With no items, says "None."
    pub fn list(&mut self, items: impl IntoIterator<Item = Item>) {
        let items: Vec<_> = items.into_iter().collect();
        self.blocks.push(if items.is_empty() {
            Block::Paragraph("None.".into())
        } else {
            Block::List(items)
        });
    }

    pub fn bullets<T: Into<Text>>(&mut self, items: impl IntoIterator<Item = T>) {
        self.list(items.into_iter().map(|text| Item::new(Marker::Bullet, text)));
    }

    pub fn numbered<T: Into<Text>>(&mut self, items: impl IntoIterator<Item = T>) {
        self.list(
            items.into_iter().enumerate().map(|(index, text)| Item::new(Marker::Number(index + 1), text)),
        );
    }

    /// With no rows, says "None."
    pub fn table<const COLUMNS: usize>(
        &mut self,
        headers: [&'static str; COLUMNS],
        rows: impl IntoIterator<Item = [Text; COLUMNS]>,
    ) {
        let rows: Vec<Vec<Text>> = rows.into_iter().map(Vec::from).collect();
        self.blocks.push(if rows.is_empty() {
            Block::Paragraph("None.".into())
        } else {
            Block::Table { headers: headers.into(), rows }
        });
    }

    /// Follows a table that was cut short.
    pub fn rows_left_out(&mut self, number: usize) {
        if number > 0 {
            self.paragraph(format!("`--all` lists {} more.", thousands(number)));
        }
    }

    pub fn preformatted(&mut self, language: &'static str, text: impl Into<String>) {
        self.blocks.push(Block::Preformatted { language, text: text.into() });
    }

    /// The level of the headings that divide the document: the highest one that is used again.
    pub fn section_level(&self) -> usize {
        let levels = self.blocks.iter().filter_map(Block::level);
        levels.clone().skip(1).min().or_else(|| Some(levels.min()? + 1)).unwrap_or(2)
    }
}
