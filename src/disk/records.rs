//! The hosts' JSON, YAML and TOML files. An absent one is `None`; a damaged one is also noted.

use std::path::{Path, PathBuf};

use jsonc_parser::JsonValue;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::{Files, read};
use crate::text::yaml;
use crate::text::yaml::{Oddity, Yaml, YamlError};

/// Some of these files hold years of history.
pub const MAX_JSON_BYTES: u64 = 64 * 1024 * 1024;
const MOST_ANCHORS: usize = 8;

/// A file that is there and cannot be used.
#[derive(Debug)]
pub struct Unreadable {
    pub path: PathBuf,
    pub why: String,
}

impl Files {
    pub fn json<T: DeserializeOwned>(
        &self,
        path: &Path,
        failures: &mut Vec<impl From<Unreadable>>,
    ) -> Option<T> {
        self.load(path, MAX_JSON_BYTES, failures, parse_json)
    }

    /// JSON that may hold comments and trailing commas.
    pub fn json_with_comments<T: DeserializeOwned>(
        &self,
        path: &Path,
        failures: &mut Vec<impl From<Unreadable>>,
    ) -> Option<T> {
        self.load(path, read::MAX_TEXT_BYTES, failures, |text| {
            let value = jsonc_parser::parse_to_value(text, &Default::default())
                .map_err(|error| format!("invalid JSON: {error}"))?;
            serde_json::from_value(value.map(plain_json).unwrap_or_default())
                .map_err(|error| without_values(&error.to_string()))
        })
    }

    pub fn toml<T: DeserializeOwned>(
        &self,
        path: &Path,
        failures: &mut Vec<impl From<Unreadable>>,
    ) -> Option<T> {
        self.load(path, read::MAX_TEXT_BYTES, failures, parse_toml)
    }

    pub fn yaml<T: DeserializeOwned>(
        &self,
        path: &Path,
        failures: &mut Vec<impl From<Unreadable>>,
    ) -> Option<T> {
        self.load(path, read::MAX_TEXT_BYTES, failures, parse_yaml)
    }

    /// Reads a file and hands its text to `parse`. A blank file counts as absent.
    pub fn load<T>(
        &self,
        path: &Path,
        limit: u64,
        failures: &mut Vec<impl From<Unreadable>>,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let parsed = match self.text_within(path, limit) {
            Ok(file) if file.text.trim().is_empty() => return None,
            Ok(file) => parse(&file.text),
            Err(error) if error.is_absent() => return None,
            Err(error) => Err(error.to_string()),
        };
        parsed.map_err(|why| failures.push(Unreadable { path: path.to_owned(), why }.into())).ok()
    }
}

fn plain_json(value: JsonValue) -> serde_json::Value {
    match value {
        JsonValue::String(text) => text.into(),
        JsonValue::Number(number) => number.parse::<serde_json::Number>().ok().into(),
        JsonValue::Boolean(flag) => flag.into(),
        JsonValue::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, plain_json(value))).collect()
        }
        JsonValue::Array(items) => items.into_iter().map(plain_json).collect(),
        JsonValue::Null => serde_json::Value::Null,
    }
}

pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let line = error.span().map_or(1, |span| line_of(text, span.start));
        format!("invalid TOML at line {line}: {}", without_values(error.message()))
    })
}

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text)
        .map_err(|error| format!("invalid JSON: {}", without_values(&error.to_string())))
}

/// YAML with the place of every value, and its aliases unexpanded.
pub fn parse_yaml_tree(text: &str) -> Result<Yaml, String> {
    yaml::parse(text, 0).map_err(|error| match error {
        YamlError::TooDeep => format!("nested more than {} levels deep", yaml::MAX_DEPTH),
        YamlError::Syntax { offset, reason } => {
            format!("invalid YAML at line {}: {reason}", line_of(text, offset))
        }
    })
}

/// serde_yaml is slow on deep nesting and expands aliases, so the text is vetted first.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let vetted = parse_yaml_tree(text)?;
    let anchors = vetted.oddities.iter().filter(|(oddity, _)| *oddity == Oddity::AnchorOrTag).count();
    if anchors > MOST_ANCHORS && text.matches('*').count() > 8 * MOST_ANCHORS {
        return Err("too many YAML aliases to expand safely".to_owned());
    }
    serde_yaml::from_str(text)
        .map_err(|error| format!("invalid YAML: {}", without_values(&error.to_string())))
}

/// These files hold credentials, and parsers quote the value that they stumble on.
fn without_values(message: &str) -> String {
    match (message.find('"'), message.rfind('"')) {
        (Some(first), Some(last)) if first < last => {
            format!("{}{}", message[..first].trim_end(), &message[last + 1..])
        }
        _ => message.to_owned(),
    }
}

fn line_of(text: &str, offset: usize) -> usize {
    text[..text.floor_char_boundary(offset)].matches('\n').count() + 1
}

/// A value that is dropped, alone, if it has another type than expected.
#[derive(Clone, Debug)]
pub struct Lenient<T>(pub Option<T>);

impl<T> Default for Lenient<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Either<T> {
            Expected(T),
            Other(IgnoredAny),
        }
        Ok(match Either::deserialize(deserializer)? {
            Either::Expected(value) => Self(Some(value)),
            Either::Other(_) => Self(None),
        })
    }
}

/// A list, which may be written as its only item or as null.
#[derive(Clone, Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected one value or a list of them")]
        enum Either<T> {
            Many(Vec<T>),
            One(Option<T>),
        }
        Ok(match Either::deserialize(deserializer)? {
            Either::Many(values) => Self(values),
            Either::One(value) => Self(value.into_iter().collect()),
        })
    }
}
