//! YAML as a tree with byte ranges. The only file that knows which YAML parser is in use.

use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::span::Span;

pub const MAX_DEPTH: usize = 64;
/// Aliases are expanded until they have repeated this much text: whatever reads a value pays for each repeat.
const MAX_ALIASED_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

/// Scalars stay as written, so `1.10` is not `1.1`. An alias of a list or map is not expanded.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Plain(Arc<str>),
    Quoted(Arc<str>),
    List(Vec<Node>),
    Map(Vec<Field>),
    Alias,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Plain(text) | Value::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Map(fields) => fields,
            _ => &[],
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.value, Value::List(_) | Value::Map(_))
    }

    /// The entries of a list, or of a comma-separated string. Commas in brackets do not separate.
    pub fn items(&self) -> Vec<(&str, Span)> {
        if let Value::List(nodes) = &self.value {
            return nodes.iter().filter_map(|node| Some((node.text()?.trim(), node.span))).collect();
        }
        let mut depth = 0;
        let separates = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth <= 0 && matches!(character, ',' | '，' | '\n')
        };
        let items = self.text().unwrap_or_default().split(separates).map(str::trim);
        items.filter(|item| !item.is_empty()).map(|item| (item, self.span)).collect()
    }
}

/// Valid YAML that a stricter reader refuses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Oddity {
    FlowStyle,
    AnchorOrTag,
    RepeatedKey(String),
}

#[derive(Debug)]
pub struct Yaml {
    pub root: Node,
    pub oddities: Vec<(Oddity, Span)>,
}

#[derive(Debug)]
pub enum YamlError {
    TooDeep,
    Syntax { offset: usize, reason: String },
}

/// Parses `text`, which starts at byte `base` of its file.
pub fn parse(text: &str, base: usize) -> Result<Yaml, YamlError> {
    let options = granit_parser::options! { emit_comments: false };
    let mut builder = Builder::default();
    let place = |offset: usize| base + text.floor_char_boundary(offset);
    for next in Parser::new_from_str_with_options(text, options) {
        let (event, span) = next.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => YamlError::TooDeep,
            _ => YamlError::Syntax {
                offset: place(error.marker().byte_offset().unwrap_or(0)),
                reason: error.info(),
            },
        })?;
        let range = span.byte_range().unwrap_or_default();
        builder.take(event, Span::new(place(range.start), place(range.end)))?;
    }
    let root = builder.root.unwrap_or(Node { span: Span::new(base, base), value: Value::Null });
    Ok(Yaml { root, oddities: builder.oddities })
}

#[derive(Default)]
struct Builder {
    /// The start and children of each open list or map.
    open: Vec<(Span, Vec<Node>)>,
    anchored_scalars: FxHashMap<usize, Value>,
    aliased_bytes: usize,
    oddities: Vec<(Oddity, Span)>,
    root: Option<Node>,
}

impl Builder {
    fn take(&mut self, event: Event, span: Span) -> Result<(), YamlError> {
        if event.anchor_id().is_some() || event.tag().is_some() {
            self.oddities.push((Oddity::AnchorOrTag, span));
        }
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let value = match (style, value.as_ref()) {
                    (ScalarStyle::Plain { .. }, "" | "~" | "null") => Value::Null,
                    (ScalarStyle::Plain { .. }, text) => Value::Plain(text.into()),
                    (_, text) => Value::Quoted(text.into()),
                };
                if anchor_id != 0 {
                    self.anchored_scalars.insert(anchor_id, value.clone());
                }
                self.add(Node { span, value });
            }
            Event::Alias { anchor_id, .. } => {
                let value = self.expand(anchor_id);
                self.add(Node { span, value });
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                if self.open.len() >= MAX_DEPTH {
                    return Err(YamlError::TooDeep);
                }
                if style == StructureStyle::Flow {
                    self.oddities.push((Oddity::FlowStyle, span));
                }
                self.open.push((span, Vec::new()));
            }
            Event::SequenceEnd { .. } => self.close(span, |_, nodes| Value::List(nodes)),
            Event::MappingEnd { .. } => self.close(span, Self::pair_up),
            _ => {}
        }
        Ok(())
    }

    fn expand(&mut self, anchor_id: usize) -> Value {
        let Some(value) = self.anchored_scalars.get(&anchor_id) else { return Value::Alias };
        if let Value::Plain(text) | Value::Quoted(text) = value {
            self.aliased_bytes += text.len();
        }
        if self.aliased_bytes > MAX_ALIASED_BYTES { Value::Alias } else { value.clone() }
    }

    fn close(&mut self, end: Span, build: fn(&mut Self, Vec<Node>) -> Value) {
        if let Some((start, nodes)) = self.open.pop() {
            let value = build(self, nodes);
            self.add(Node { span: Span::new(start.start(), end.end()), value });
        }
    }

    fn pair_up(&mut self, nodes: Vec<Node>) -> Value {
        let (mut fields, mut seen) = (Vec::with_capacity(nodes.len() / 2), FxHashSet::default());
        let mut nodes = nodes.into_iter();
        while let (Some(key_node), Some(node)) = (nodes.next(), nodes.next()) {
            let text = key_node.text().unwrap_or_default();
            let key = text[..text.floor_char_boundary(256)].to_owned();
            if !key.is_empty() && !seen.insert(key.clone()) {
                self.oddities.push((Oddity::RepeatedKey(key.clone()), key_node.span));
            }
            fields.push(Field { key, key_span: key_node.span, node });
        }
        Value::Map(fields)
    }

    fn add(&mut self, node: Node) {
        match self.open.last_mut() {
            Some((_, children)) => children.push(node),
            None => _ = self.root.get_or_insert(node),
        }
    }
}
