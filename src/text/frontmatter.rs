//! Finds the frontmatter block and reads as much of it as can be read.

use super::source::{lines, next_line};
use super::yaml::{self, Field, Node, Oddity, Value, YamlError};
use crate::base::span::Span;

pub const MAX_BYTES: usize = 64 * 1024;
/// A block that starts later than this is a thematic break or an example.
const LATEST_START: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum State {
    Valid,
    #[default]
    Missing,
    /// Something stands above the block.
    Misplaced,
    /// The opening or closing line looks like `---` and is not.
    BadFence(Span),
    Unclosed,
    TooLarge,
    TooDeep,
    /// Invalid until these values are quoted.
    Unquoted(Vec<Span>),
    Invalid {
        at: Span,
        reason: String,
    },
}

#[derive(Debug, Default)]
pub struct Frontmatter {
    pub state: State,
    /// The YAML between the two `---` lines.
    pub span: Span,
    pub body_start: usize,
    /// For YAML that does not parse, the `key: value` lines that stand on their own.
    pub fields: Vec<Field>,
    pub oddities: Vec<(Oddity, Span)>,
    /// The whole file is TOML, and these are its keys.
    pub is_toml: bool,
}

/// How a reader rewrites YAML that does not parse, before it tries once more.
#[derive(Clone, Copy)]
pub struct Repair {
    /// Whether it quotes this line's value.
    pub quotes: fn(&Assignment) -> bool,
    /// Whether indented lines below a quoted value still belong to it.
    pub takes_continuation: bool,
    pub takes_tabs: bool,
    /// Whether what follows ` #` stays outside the quotes, as a comment.
    pub leaves_comments: bool,
}

/// A `key: value` line.
pub struct Assignment<'a> {
    pub is_top_level: bool,
    pub key: &'a str,
    pub value: &'a str,
}

impl Repair {
    pub const NONE: Self =
        Self { quotes: |_| false, takes_continuation: false, takes_tabs: false, leaves_comments: false };

    /// Whether the block parses as fields, as it stands or once rewritten.
    pub fn reads(self, text: &str, block: Span) -> bool {
        let parses = |block: &str| {
            yaml::parse(block, 0).is_ok_and(|yaml| matches!(yaml.root.value, Value::Map(_) | Value::Null))
        };
        let block = block.of(text);
        block.len() <= MAX_BYTES
            && (parses(block)
                || parses(&lines(block, 0).map(|(_, line)| self.rewrite(line)).collect::<String>()))
    }

    fn rewrite(self, line: &str) -> String {
        let tabs = if self.takes_tabs { line.len() - line.trim_start_matches('\t').len() } else { 0 };
        let line = "  ".repeat(tabs) + &line[tabs..];
        let is_quoted = |(key, value): &(Span, Span)| {
            let written = value.of(&line);
            let value =
                written.split_once(" #").filter(|_| self.leaves_comments).map_or(written, |(kept, _)| kept);
            (self.quotes)(&Assignment { is_top_level: key.start() == 0, key: key.of(&line), value })
        };
        let stand_in = if self.takes_continuation { "|-\n x" } else { "'x'" };
        match split_line(0, &line).filter(is_quoted) {
            Some((_, value)) => format!("{}{stand_in}\n", &line[..value.start()]),
            None => line + "\n",
        }
    }
}

impl Frontmatter {
    pub fn parse(text: &str) -> Self {
        let is_fence = |line: &str| line.trim_end() == "---";
        let opening = lines(text, 0).take(LATEST_START).find(|(_, line)| is_fence(line.trim_start()));
        let Some((opening, opening_line)) = opening else { return Self::without_block(text) };
        let start = next_line(text, opening);
        let is_long_fence =
            |line: &str| line.starts_with("----") && line.trim_end().bytes().all(|byte| byte == b'-');
        let closing_line = lines(text, start).find(|(_, line)| is_fence(line) || is_long_fence(line));
        let closing = closing_line.map(|(offset, _)| offset);
        let is_first = opening == 0 && is_fence(opening_line);
        let has_field = |end| {
            lines(&text[..end], start)
                .any(|(_, line)| line.starts_with("name:") || line.starts_with("description:"))
        };
        // Further down, `---` is mostly a thematic break, or part of a fenced example.
        if !is_first
            && (!closing.is_some_and(has_field)
                || text[..opening].contains("```")
                || text[..opening].contains("~~~"))
        {
            return Self::without_block(text);
        }
        let mut frontmatter = match closing {
            Some(end) => Self { body_start: next_line(text, end), ..Self::read(text, Span::new(start, end)) },
            None => Self::unclosed(text, start, State::Unclosed),
        };
        if !is_first {
            frontmatter.state = State::Misplaced;
        } else if let Some((offset, line)) = closing_line.filter(|(_, line)| !is_fence(line)) {
            frontmatter.state = State::BadFence(Span::at(offset, line.trim_end()));
        }
        frontmatter
    }

    fn without_block(text: &str) -> Self {
        let first = lines(text, 0).next().map_or("", |(_, line)| line.trim_end());
        let is_dashes = !first.is_empty() && first.chars().all(|c| "-–—‑−".contains(c));
        let attempt = Self::unclosed(text, next_line(text, 0), State::BadFence(Span::at(0, first)));
        if is_dashes && !attempt.fields.is_empty() { attempt } else { Self::default() }
    }

    /// Without both fences, the block is taken to end at the first blank line.
    fn unclosed(text: &str, start: usize, state: State) -> Self {
        let blank = lines(text, start).take(200).find(|(_, line)| line.trim().is_empty());
        let span =
            Span::new(start, blank.map_or(text.floor_char_boundary(start + MAX_BYTES), |(offset, _)| offset));
        let body_start = if blank.is_some() { span.end() } else { start };
        Self { state, span, body_start, fields: salvage(text, span), ..Self::default() }
    }

    fn read(text: &str, span: Span) -> Self {
        let block = span.of(text);
        let failed = |state| Self { state, span, fields: salvage(text, span), ..Self::default() };
        if block.len() > MAX_BYTES {
            return failed(State::TooLarge);
        }
        let (state, yaml) = match yaml::parse(block, span.start()) {
            Ok(yaml) => (State::Valid, yaml),
            Err(YamlError::TooDeep) => return failed(State::TooDeep),
            Err(YamlError::Syntax { offset, reason }) => match repair(text, span) {
                Some((values, yaml)) => (State::Unquoted(values), yaml),
                None => return failed(State::Invalid { at: line_at(text, span, offset), reason }),
            },
        };
        let fields = match yaml.root.value {
            Value::Map(fields) => fields,
            Value::Null => Vec::new(),
            _ => {
                let reason = "expected `key: value` lines".to_owned();
                return failed(State::Invalid { at: line_at(text, span, span.start()), reason });
            }
        };
        Self { state, span, fields, oddities: yaml.oddities, ..Self::default() }
    }

    /// Whether the fields are all there, so that an absent one is really absent.
    pub fn is_readable(&self) -> bool {
        matches!(self.state, State::Valid | State::Unquoted(_))
    }

    /// The last of a repeated key wins.
    pub fn get(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    /// A field's text, trimmed; `None` if it is absent, empty or not text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.node.text().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        as_flag(self.text(key)?)
    }

    /// A key that no host reads, so that any case or separator will do, at the top level or up to
    /// two levels under `metadata`. `key` is given in lower case with no separators.
    pub fn loose(&self, key: &str) -> Option<&Field> {
        let metadata = self.loose_in(&self.fields, "metadata").map_or(&[][..], |field| field.node.fields());
        (self.loose_in(&self.fields, key).or_else(|| self.loose_in(metadata, key)))
            .or_else(|| self.loose_in(self.loose_in(metadata, "hermes")?.node.fields(), key))
    }

    fn loose_in<'a>(&self, fields: &'a [Field], key: &str) -> Option<&'a Field> {
        fields.iter().rfind(|field| bare_key(&field.key).eq(key.chars()))
    }

    /// The text of a [`Self::loose`] key, without the curly quotes that editors put round it.
    pub fn loose_text(&self, key: &str) -> Option<(&str, Span)> {
        let node = &self.loose(key)?.node;
        Some((uncurl(node.text()?), node.span)).filter(|(text, _)| !text.is_empty())
    }
}

/// A key in lower case with no separators.
pub fn bare_key(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
}

pub fn uncurl(text: &str) -> &str {
    text.trim().trim_matches(['“', '”', '‘', '’', '„', '«', '»'])
}

pub fn as_flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// The value as a YAML scalar that reads back unchanged.
pub fn quoted(value: &str) -> String {
    if value.contains(['"', '\\']) {
        format!("'{}'", value.replace('\'', "''"))
    } else {
        format!("\"{value}\"")
    }
}

/// The text as a value that any version of YAML reads as that text.
pub fn scalar(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphabetic)
        && text.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    let is_keyword = as_flag(text).is_some()
        || ["null", "y", "n"].iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
    if is_word && !is_keyword { text.to_owned() } else { quoted(text) }
}

/// The last line of the block with any text that starts at or before `offset`.
pub(super) fn line_at(text: &str, block: Span, offset: usize) -> Span {
    let earlier = lines(&text[..block.end()], block.start()).take_while(|(start, _)| *start <= offset);
    earlier
        .filter(|(_, line)| !line.trim().is_empty())
        .last()
        .map_or(block, |(start, line)| Span::at(start, line))
}

/// The key and value of a `key: value` line that starts at `start`.
fn split_line(start: usize, line: &str) -> Option<(Span, Span)> {
    split_loosely(start, line).filter(|(key, value)| value.start() > key.end() + 1)
}

/// As [`split_line`], though no blank follows the colon.
fn split_loosely(start: usize, line: &str) -> Option<(Span, Span)> {
    let entry = line.trim_start_matches([' ', '-']);
    let (key, rest) = entry.split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let value_start = start + line.len() - rest.trim_start().len();
    (is_key && !rest.starts_with('/'))
        .then(|| (Span::at(start + line.len() - entry.len(), key), Span::at(value_start, rest.trim())))
}

fn salvage(text: &str, block: Span) -> Vec<Field> {
    let field = |(start, line)| {
        let (key_span, span) = split_loosely(start, line).filter(|(key, _)| key.start() == start)?;
        let value = Value::Plain(span.of(text).trim_matches(['"', '\'']).into());
        Some(Field { key: key_span.of(text).to_owned(), key_span, node: Node { span, value } })
    };
    lines(&text[..block.end()], block.start()).take(200).filter_map(field).collect()
}

/// Parses the block as if each value that needs quotes had them.
fn repair(text: &str, block: Span) -> Option<(Vec<Span>, yaml::Yaml)> {
    let values = values_needing_quotes(text, block);
    if values.is_empty() {
        return None;
    }
    // Filler of the same length keeps every offset; the real text is put back afterwards.
    let mut masked = block.of(text).to_owned();
    for value in &values {
        let range = value.start() - block.start()..value.end() - block.start();
        masked.replace_range(range.clone(), &"x".repeat(range.len()));
    }
    let mut yaml = yaml::parse(&masked, block.start()).ok()?;
    restore(&mut yaml.root, text, &values);
    Some((values, yaml))
}

fn values_needing_quotes(text: &str, block: Span) -> Vec<Span> {
    let mut values = Vec::new();
    // Lines indented under a key that already has a value are the rest of that value.
    let mut value_indent = None;
    for (start, line) in lines(&text[..block.end()], block.start()) {
        let indent = line.len() - line.trim_start().len();
        if line.trim().is_empty() || value_indent.is_some_and(|outer| indent > outer) {
            continue;
        }
        let entry = split_line(start, line)
            .filter(|(_, value)| !matches!(value.of(text).chars().next(), None | Some('#')));
        value_indent = entry.map(|(key, _)| key.start() - start);
        values.extend(entry.map(|(_, value)| value).filter(|value| needs_quotes(value.of(text))));
    }
    values
}

fn needs_quotes(value: &str) -> bool {
    let is_open_list = value.starts_with(['[', '{']) && !value.contains([']', '}']);
    !value.starts_with(['"', '\'']) && !is_open_list && yaml::parse(&format!("key: {value}\n"), 0).is_err()
}

fn restore(node: &mut Node, text: &str, values: &[Span]) {
    match &mut node.value {
        Value::Map(fields) => fields.iter_mut().for_each(|field| restore(&mut field.node, text, values)),
        Value::List(nodes) => nodes.iter_mut().for_each(|node| restore(node, text, values)),
        value if values.binary_search_by_key(&node.span.start(), |span| span.start()).is_ok() => {
            let lines: Vec<_> = node.span.of(text).lines().map(str::trim).collect();
            *value = Value::Quoted(lines.join(" ").into());
        }
        _ => {}
    }
}
