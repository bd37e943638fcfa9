//! The shapes that hosts want of a field's value.

use super::format::{Flaw, Reaction};
use crate::base::phrase::{code, list, shorten};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::text::frontmatter::as_flag;
use crate::text::words::Words;
use crate::text::yaml::{Field, Node, Value};

#[derive(Debug)]
pub struct FieldRule {
    pub key: &'static str,
    pub shape: Shape,
    /// Whether a value of another shape makes the host reject the file.
    pub is_strict: bool,
}

pub(super) const fn field(key: &'static str, shape: Shape) -> FieldRule {
    FieldRule { key, shape, is_strict: false }
}

pub(super) const fn strict(key: &'static str, shape: Shape) -> FieldRule {
    FieldRule { key, shape, is_strict: true }
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Any scalar.
    Text,
    /// A scalar that YAML reads as text, so no bare number.
    TypedText,
    /// Text of at most this many characters.
    ShortText(usize),
    /// Text, or a list of texts.
    Names,
    /// `true` or `false`, or a word such as `yes`.
    Flag,
    /// A bare `true` or `false`.
    TypedFlag,
    Number,
    Decimal,
    Map,
    /// A list of the tools that this accepts.
    Tools(fn(&str) -> bool),
    OneOf(&'static [&'static str]),
    /// One of these, though another only changes how it looks.
    Colour(&'static [&'static str]),
    /// One of these, or `#rrggbb`.
    HexColour(&'static [&'static str]),
    /// One of these, or a full model id.
    Model(&'static [&'static str]),
    /// A list that hides the skill unless it holds one of these.
    Gate(&'static [&'static str]),
    Any,
}

/// How a value fails its shape.
pub(super) struct Misfit {
    pub flaw: Flaw,
    /// What a host that does not reject the file does.
    pub reaction: Reaction,
    pub cause: String,
    pub fix: String,
}

/// Values that ask for what the host does anyway.
static DEFAULTS: Words =
    Words::new("default inherit inline main none normal standard auto false shared current");

impl Shape {
    pub(super) fn misfit(self, field: &Field) -> Option<Misfit> {
        if matches!(field.node.value, Value::Null | Value::Alias) {
            return None;
        }
        let key = || code(&field.key);
        if let Some((effect, fix)) = self.wrong_type(&field.node) {
            let cause = format!("{} is {}", key(), type_of(&field.node));
            let reaction = Reaction::loads(High, effect);
            return Some(Misfit { flaw: Flaw::WrongType, reaction, cause, fix: fix.to_owned() });
        }
        let (reaction, fix) = self.wrong_value(&field.node)?;
        let items = || list(field.node.items().into_iter().map(|(item, _)| item));
        let written = field.node.text().map_or_else(items, str::to_owned);
        let cause = format!("{} is {}", key(), code(shorten(&written, 40)));
        Some(Misfit { flaw: Flaw::WrongValue, reaction, cause, fix })
    }

    /// What the host needs, and how to write that.
    fn wrong_type(self, node: &Node) -> Option<(&'static str, &'static str)> {
        let is_plain_list =
            || matches!(&node.value, Value::List(items) if items.iter().all(|item| item.fields().is_empty()));
        Some(match self {
            Self::Text | Self::TypedText | Self::ShortText(_) if node.is_collection() => {
                ("needs text", "Write it as one piece of text, in quotes")
            }
            Self::TypedText if is_bare_number(node) => ("needs text", "Put it in quotes"),
            Self::Names if node.is_collection() && !is_plain_list() => {
                ("needs plain names", "Write each name alone, as an item of a list")
            }
            Self::Map if !matches!(node.value, Value::Map(_)) => {
                ("needs a map", "Write it as a map, with a key and a value for each entry")
            }
            Self::Tools(_) if !is_plain_list() => ("needs a list", "Write one `- tool` a line"),
            _ => return None,
        })
    }

    fn wrong_value(self, node: &Node) -> Option<(Reaction, String)> {
        let fix = match self {
            Self::Gate(values) => return closed_gate(values, node),
            Self::Tools(is_known) => {
                let unknown = node.items().into_iter().map(|(tool, _)| tool).filter(|tool| !is_known(tool));
                let unknown: Vec<_> = unknown.take(8).map(code).collect();
                (!unknown.is_empty()).then(|| format!("Use this host's own names for {}", list(&unknown)))?
            }
            _ => return self.wrong_text(node, node.text().map(str::trim).filter(|text| !text.is_empty())?),
        };
        Some((UNKNOWN_VALUE, fix))
    }

    fn wrong_text(self, node: &Node, text: &str) -> Option<(Reaction, String)> {
        let fix = match self {
            Self::OneOf(values) | Self::Colour(values) | Self::HexColour(values) | Self::Model(values)
                if is_among(text, values) =>
            {
                return None;
            }
            Self::ShortText(limit) if text.chars().count() > limit => {
                let reaction = Reaction::loads(High, "does not allow so long a value");
                return Some((reaction, format!("Cut it to {limit} characters")));
            }
            Self::Colour(values) => {
                return Some((Reaction::loads(Low, "shows its default colour"), one_of(values)));
            }
            Self::OneOf(_) | Self::Model(_) if DEFAULTS.contains_any_case(text) => {
                return Some((Reaction::loads(Low, "uses its default"), "Remove the field".to_owned()));
            }
            Self::Flag if as_flag(text).is_none() => "Use `true` or `false`".to_owned(),
            Self::TypedFlag if !is_bare_flag(node) => "Use `true` or `false`, without quotes".to_owned(),
            Self::Number if text.parse::<u64>().is_err() => "Use a whole number".to_owned(),
            Self::Decimal if !is_bare_number(node) => "Use a number, without quotes".to_owned(),
            Self::HexColour(values) if !is_hex_colour(text) => {
                format!("{}, or a quoted hex colour such as `\"#ff8800\"`", one_of(values))
            }
            Self::OneOf(values) if text.contains(char::is_whitespace) => {
                format!(
                    "Move this text into the body; the field takes only {}",
                    list(values.iter().map(code))
                )
            }
            Self::OneOf([only]) => format!("Use {}, or remove the field", code(only)),
            Self::OneOf(values) => one_of(values),
            Self::Model(aliases) if !text.contains(|c: char| c.is_ascii_digit() || "/:$".contains(c)) => {
                format!("{}, or a full model id", one_of(aliases.get(..5).unwrap_or(aliases)))
            }
            _ => return None,
        };
        Some((UNKNOWN_VALUE, fix))
    }
}

const UNKNOWN_VALUE: Reaction = Reaction::loads(Medium, "does not know that value");

fn closed_gate(values: &[&str], node: &Node) -> Option<(Reaction, String)> {
    let items = node.items();
    (!items.is_empty() && !items.iter().any(|(item, _)| is_among(item, values))).then(|| {
        let fix = format!("{}, or remove the field", one_of(values.get(..3).unwrap_or(values)));
        (Reaction::skips("matches it to no system and hides the skill"), fix)
    })
}

fn type_of(node: &Node) -> &'static str {
    match &node.value {
        Value::List(items) if items.iter().any(|item| !item.fields().is_empty()) => "a list of maps",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
        _ if is_bare_number(node) => "a number",
        _ => "text",
    }
}

fn is_among(value: &str, values: &[&str]) -> bool {
    values.iter().any(|known| known.eq_ignore_ascii_case(value))
}

fn one_of(values: &[&str]) -> String {
    format!("Use one of {}", list(values.iter().map(code)))
}

fn is_bare_number(node: &Node) -> bool {
    matches!(&node.value, Value::Plain(text) if text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok())
}

fn is_bare_flag(node: &Node) -> bool {
    matches!(&node.value, Value::Plain(text) if is_among(text, &["true", "false"]))
}

fn is_hex_colour(text: &str) -> bool {
    text.strip_prefix('#')
        .is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
