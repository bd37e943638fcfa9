//! Strict JSON as a tree with byte ranges. It is the tree that YAML gives, so one reader serves both.

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::yaml::{Field, MAX_DEPTH, Node, Value};
use crate::base::span::Span;

#[derive(Debug)]
pub struct JsonError {
    pub span: Span,
    /// It quotes nothing: these files hold credentials.
    pub reason: String,
}

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Strings are [`Value::Quoted`]; numbers and booleans are [`Value::Plain`].
pub fn parse(text: &str) -> Result<Node, JsonError> {
    parse_with(text, &STRICT)
}

/// What the author meant by a text with comments, stray commas or the like.
pub fn salvage(text: &str) -> Option<Node> {
    parse_with(text, &ParseOptions::default()).ok()
}

fn parse_with(text: &str, options: &ParseOptions) -> Result<Node, JsonError> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), options).map_err(|error| {
        let Range { start, end } = error.range();
        let span = Span::new(text.floor_char_boundary(start), text.ceil_char_boundary(end));
        JsonError { span, reason: error.kind().to_string().to_lowercase() }
    })?;
    let empty = || JsonError { span: Span::default(), reason: "the file is empty".to_owned() };
    convert(&parsed.value.ok_or_else(empty)?, 0)
}

fn convert(value: &ast::Value, depth: usize) -> Result<Node, JsonError> {
    let span = span_of(value);
    if depth > MAX_DEPTH {
        return Err(JsonError { span, reason: format!("nested more than {MAX_DEPTH} levels deep") });
    }
    let field = |property: &ast::ObjectProp| {
        let node = convert(&property.value, depth + 1)?;
        Ok(Field { key: property.name.as_str().to_owned(), key_span: span_of(&property.name), node })
    };
    let value = match value {
        ast::Value::StringLit(text) => Value::Quoted(text.value.as_ref().into()),
        ast::Value::NumberLit(number) => Value::Plain(number.value.into()),
        ast::Value::BooleanLit(flag) => Value::Plain(flag.value.to_string().into()),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::Array(array) => {
            Value::List(array.elements.iter().map(|item| convert(item, depth + 1)).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            Value::Map(object.properties.iter().map(field).collect::<Result<_, _>>()?)
        }
    };
    Ok(Node { span, value })
}

fn span_of(item: &impl Ranged) -> Span {
    Span::new(item.start(), item.end())
}

impl Node {
    /// Of a repeated key, the last, as JSON readers take it.
    pub fn member(&self, key: &str) -> Option<&Node> {
        self.fields().iter().rfind(|field| field.key == key).map(|field| &field.node)
    }

    /// The text of a JSON string.
    pub fn string(&self) -> Option<&str> {
        match &self.value {
            Value::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match &self.value {
            Value::Plain(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn array(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(nodes) => Some(nodes),
            _ => None,
        }
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Node] {
        self.array().unwrap_or(std::slice::from_ref(self))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parse;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn accepts_what_serde_accepts_and_points_into_the_text(text in r#"([\[\]{},: ]|"é"|"a":|1|true|null|//){0,10}"#) {
            let parsed = parse(&text);
            prop_assert_eq!(parsed.is_ok(), serde_json::from_str::<serde_json::Value>(&text).is_ok());
            let span = parsed.map_or_else(|error| error.span, |node| node.span);
            prop_assert!(text.get(span.range()).is_some());
        }

        #[test]
        fn any_text_comes_back_with_its_range(key in r"\PC{0,4}", value in any::<String>(), gap in "[ \t\r\n]{0,3}") {
            let [quoted_key, quoted] = [&key, &value].map(|text| serde_json::Value::from(text.as_str()).to_string());
            let text = format!("{gap}{{{gap}{quoted_key}:{gap}{quoted}{gap}}}");
            let root = parse(&text).expect("the text is JSON");
            let member = root.member(&key).expect("the key was written");
            prop_assert_eq!((member.string(), member.span.of(&text)), (Some(value.as_str()), quoted.as_str()));
        }
    }
}
