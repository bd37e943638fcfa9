//! A TOML file's keys as frontmatter, for the hosts whose agents and commands are TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::frontmatter::{Frontmatter, State, line_at};
use super::yaml::{Field, Node, Value};
use crate::base::span::Span;

/// The body is taken to start with the first text that runs over several lines.
pub fn parse(text: &str) -> Frontmatter {
    let span = Span::new(0, text.len());
    let mut frontmatter = Frontmatter { span, is_toml: true, ..Frontmatter::default() };
    match DeTable::parse(text) {
        Ok(table) => {
            frontmatter.state = State::Valid;
            frontmatter.fields = fields(table.get_ref());
            let is_prose = |node: &&Node| node.text().is_some_and(|text| text.contains('\n'));
            let prose = frontmatter.fields.iter().map(|field| &field.node).find(is_prose);
            frontmatter.body_start = prose.map_or(0, |node| node.span.start());
        }
        Err(error) => {
            let at = line_at(text, span, error.span().map_or(0, |span| span.start));
            frontmatter.state = State::Invalid { at, reason: error.message().to_owned() };
        }
    }
    frontmatter
}

fn fields(table: &DeTable) -> Vec<Field> {
    let mut fields: Vec<_> = (table.iter())
        .map(|(key, value)| Field {
            key: key.get_ref().to_string(),
            key_span: span_of(key),
            node: node(value),
        })
        .collect();
    fields.sort_by_key(|field| field.key_span);
    fields
}

fn node(spanned: &Spanned<DeValue>) -> Node {
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::Quoted(text.as_ref().into()),
        DeValue::Integer(number) => Value::Plain(number.as_str().into()),
        DeValue::Float(number) => Value::Plain(number.as_str().into()),
        DeValue::Boolean(flag) => Value::Plain(flag.to_string().into()),
        DeValue::Datetime(date) => Value::Plain(date.to_string().into()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => Value::Map(fields(table)),
    };
    Node { span: span_of(spanned), value }
}

fn span_of<T>(spanned: &Spanned<T>) -> Span {
    Span::new(spanned.span().start, spanned.span().end)
}
