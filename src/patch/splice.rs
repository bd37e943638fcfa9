//! Turns a rule's edits into replacements of text, and carries them out.

use crate::base::span::Span;
use crate::resolve::hierarchy::CONVENTION_KEYS;
use crate::rules::finding::Edit;
use crate::text::Parsed;
use crate::text::frontmatter::{State, bare_key, scalar};
use crate::text::source::next_line;
use crate::text::yaml::Field;

/// Text to put in place of a span, which is empty for an insertion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.span.start() < other.span.end() && other.span.start() < self.span.end()
    }
}

/// One finding's edits, in order and apart. `parsed` is their file, if that is an entry's own.
pub fn of(edits: &[Edit], parsed: Option<&Parsed>) -> Vec<Splice> {
    let (mut splices, mut fields) = (Vec::new(), Vec::new());
    for edit in edits {
        match edit {
            Edit::Replace { span, text } => splices.push(Splice { span: *span, text: text.clone() }),
            Edit::AddField { key, value } => {
                fields.extend(parsed.map(|parsed| add_field(parsed, key, value)))
            }
            Edit::RemoveByteOrderMark => {}
        }
    }
    match parsed.filter(|parsed| parsed.frontmatter.state == State::Missing && !fields.is_empty()) {
        Some(parsed) => splices.push(new_frontmatter(parsed.text(), &fields)),
        None => splices.extend(fields),
    }
    splices.sort_by_key(|splice| splice.span);
    splices.dedup_by(|later, earlier| later == earlier || later.overlaps(earlier));
    splices
}

fn new_frontmatter(text: &str, fields: &[Splice]) -> Splice {
    let fields: String = fields.iter().map(|field| field.text.as_str()).collect();
    let end = line_end(text);
    Splice { span: Span::default(), text: format!("---{end}{fields}---{end}{end}") }
}

fn line_end(text: &str) -> &'static str {
    if text[..next_line(text, 0)].ends_with("\r\n") { "\r\n" } else { "\n" }
}

/// The text after edits that are in order and do not overlap.
pub fn apply(text: &str, splices: &[Splice]) -> String {
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        edited.push_str(Span::new(done, splice.span.start()).of(text));
        edited.push_str(&splice.text);
        done = splice.span.end();
    }
    edited + Span::new(done, text.len()).of(text)
}

/// A name goes first. A key of the convention goes with its fellows if they are under `metadata`, else last.
fn add_field(parsed: &Parsed, key: &str, value: &str) -> Splice {
    let (text, frontmatter) = (parsed.text(), &parsed.frontmatter);
    let is_nested = |field: &&Field| {
        let is_top_level = frontmatter.fields.iter().any(|top| std::ptr::eq(top, *field));
        !is_top_level && parsed.source.before(field.key_span.start()).trim().is_empty()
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
        .map_or("", |field| parsed.source.before(field.key_span.start()));
    // A version is the convention's one number, except under `metadata`, where every value is text.
    let value = if key == "version" && nested.is_none() { value.to_owned() } else { scalar(value) };
    Splice { span: Span::new(at, at), text: format!("{indent}{key}: {value}{}", line_end(text)) }
}
