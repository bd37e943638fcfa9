//! Turns a rule's mends into replacements of text, and carries them out.

use crate::finding::Mend;
use crate::model::hierarchy::CONVENTION_KEYS;
use crate::parse::Document;
use crate::parse::frontmatter::{as_flag, bare_key, quoted};
use crate::parse::source::{Span, next_line};
use crate::parse::yaml::Field;

/// Text to put in place of a span, which is empty for an insertion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Mend {
    /// Sets a YAML value to this text.
    pub fn set_value(span: Span, text: &str) -> Self {
        Self::Replace { span, text: scalar(text) }
    }
}

impl Edit {
    /// `None` for a mend that does not change the decoded text.
    pub fn of(mend: &Mend, document: &Document) -> Option<Self> {
        match mend {
            Mend::Replace { span, text } => Some(Self { span: *span, text: text.clone() }),
            Mend::AddField { key, value } => Some(add_field(document, key, value)),
            Mend::RemoveByteOrderMark => None,
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.span.start() < other.span.end() && other.span.start() < self.span.end()
    }
}

/// The text after edits that are in order and do not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.push_str(Span::new(done, edit.span.start()).of(text));
        edited.push_str(&edit.text);
        done = edit.span.end();
    }
    edited + Span::new(done, text.len()).of(text)
}

/// Where a span lies after the edits.
pub fn moved(span: Span, edits: &[Edit]) -> Span {
    let shift = |offset: usize| {
        let earlier = edits.iter().take_while(|edit| edit.span.end() <= offset);
        earlier.fold(offset, |offset, edit| offset + edit.text.len() - edit.span.range().len())
    };
    Span::new(shift(span.start()), shift(span.end()))
}

/// A name goes first. A key of the convention goes with its fellows if they are under `metadata`, else last.
fn add_field(document: &Document, key: &str, value: &str) -> Edit {
    let (text, frontmatter) = (document.text(), &document.frontmatter);
    let is_nested = |field: &&Field| {
        let is_top_level = frontmatter.fields.iter().any(|top| std::ptr::eq(top, *field));
        !is_top_level && document.source.before(field.key_span.start()).trim().is_empty()
    };
    let fellows = CONVENTION_KEYS.iter().filter_map(|fellow| frontmatter.loose(&fellow.to_lowercase()));
    let nested = fellows
        .filter(is_nested)
        .max_by_key(|field| field.key_span)
        .filter(|_| CONVENTION_KEYS.iter().any(|known| bare_key(key).eq(bare_key(known))));
    let at = match nested {
        Some(field) => next_line(text, field.node.span.end()),
        None if key == "name" => frontmatter.span.start(),
        None => frontmatter.span.end(),
    };
    let indent = nested
        .or(frontmatter.fields.first())
        .map_or("", |field| document.source.before(field.key_span.start()));
    // A version is the convention's one number, except under `metadata`, where every value is text.
    let value = if key == "version" && nested.is_none() { value.to_owned() } else { scalar(value) };
    let line_end = if Span::new(0, at).of(text).ends_with("\r\n") { "\r\n" } else { "\n" };
    Edit { span: Span::new(at, at), text: format!("{indent}{key}: {value}{line_end}") }
}

/// The text as a value that any version of YAML reads as that text.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphabetic)
        && text.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    let is_keyword = as_flag(text).is_some()
        || ["null", "y", "n"].iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
    if is_word && !is_keyword { text.to_owned() } else { quoted(text) }
}
