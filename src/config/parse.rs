//! Reads the config's TOML strictly, so that each mistake is reported with its line.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use clap::ValueEnum;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Config, Regrade};
use crate::base::environment::Environment;
use crate::base::pattern::{self, NamePatterns, PathPattern};
use crate::base::phrase::{code, list};
use crate::base::severity::Severity;
use crate::config::{Ignore, Means};
use crate::model::options::Convention;
use crate::rules;
use crate::rules::Rule;
use crate::text::source::{Location, Source};
use crate::text::words;

type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Clone, Copy)]
enum Key {
    Roots,
    Exclude,
    Convention,
    Record,
    Select,
    Rules,
    Ignore,
    KnownSkills,
    HardcodedNames,
    Groups,
}

#[derive(Clone, Copy)]
enum IgnoreKey {
    Rule,
    Skill,
    Path,
    Reason,
}

/// Each key with its spellings, the documented one first.
type Spellings<K> = [(K, &'static [&'static str])];

const KEYS: &Spellings<Key> = &[
    (Key::Roots, &["roots"]),
    (Key::Exclude, &["exclude", "excludes"]),
    (Key::Convention, &["convention"]),
    (Key::Record, &["record"]),
    (Key::Select, &["select"]),
    (Key::Rules, &["rules", "severity", "severities"]),
    (Key::Ignore, &["ignore", "ignores"]),
    (Key::KnownSkills, &["known-skills", "known_skills"]),
    (Key::HardcodedNames, &["hardcoded-names", "hardcoded_names"]),
    (Key::Groups, &["groups"]),
];

const IGNORE_KEYS: &Spellings<IgnoreKey> = &[
    (IgnoreKey::Rule, &["rule", "rules"]),
    (IgnoreKey::Skill, &["skill", "skills"]),
    (IgnoreKey::Path, &["path", "paths"]),
    (IgnoreKey::Reason, &["reason"]),
];

pub fn parse(environment: &Environment, source: &Source, folder: &Path) -> Result<Config> {
    let reader = Reader { environment, source, folder };
    let table = DeTable::parse(&source.text).map_err(|error| {
        reader.error(error.span().unwrap_or(0..0), format!("invalid TOML: {}", error.message()))
    })?;
    let mut config = Config::default();
    for (key, value) in table.get_ref() {
        reader.set(&mut config, reader.key(key.get_ref(), key.span(), KEYS)?, value)?;
    }
    config.ignores.sort_by_key(|ignore| ignore.place.as_ref().map(|place| place.line));
    Ok(config)
}

struct Reader<'a> {
    environment: &'a Environment,
    source: &'a Source,
    folder: &'a Path,
}

impl Reader<'_> {
    fn set(&self, config: &mut Config, key: Key, value: &Value) -> Result<()> {
        let owned = |text: &str| Ok(text.to_owned());
        match key {
            Key::Roots => config.roots = self.each(value, |text| Ok(self.root(text)))?,
            Key::Exclude => config.excludes.extend(self.paths(value)?),
            Key::Convention => config.convention = Some(self.convention(value)?),
            Key::Record => {
                let choice = value.get_ref().as_bool();
                config.should_record = choice.ok_or_else(|| self.expected(value, "`true` or `false`"))?;
            }
            Key::Select => {
                let chosen = self.each(value, rules::named)?;
                config.ignores.extend(Ignore::all_but(
                    &chosen,
                    Means::Select,
                    Some(self.place(value.span())),
                ));
            }
            Key::Rules => self.severities(config, value)?,
            Key::Ignore => {
                for item in items(value) {
                    config.ignores.push(self.ignore(item)?);
                }
            }
            Key::KnownSkills => config.known_skills.extend(self.each(value, owned)?),
            Key::HardcodedNames => config.hardcoded_names.extend(self.each(value, owned)?),
            Key::Groups => {
                for (name, members) in self.table(value)? {
                    config.groups.insert(name.get_ref().to_string(), self.names(members)?.set);
                }
            }
        }
        Ok(())
    }

    fn key<K: Copy>(&self, written: &str, span: Range<usize>, keys: &Spellings<K>) -> Result<K> {
        if let Some((key, _)) = keys.iter().find(|(_, spellings)| spellings.contains(&written)) {
            return Ok(*key);
        }
        let documented: Vec<&str> = keys.iter().map(|(_, spellings)| spellings[0]).collect();
        let hint = misplaced(written).unwrap_or_else(|| suggestion(written, &documented));
        Err(self.error(span, format!("unknown key {}. {hint}", code(written))))
    }

    fn severities(&self, config: &mut Config, value: &Value) -> Result<()> {
        for (id, grade) in self.table(value)? {
            let rule = self.rule(id.get_ref(), id.span())?;
            let place = self.place(id.span());
            let word = self.word(grade, &["high", "medium", "low", "off"])?;
            match Severity::from_str(word, true) {
                Ok(severity) => config.regrades.push(Regrade { rule, severity, place }),
                Err(_) => config.ignores.push(Ignore::of(vec![rule], Means::Off, Some(place))),
            }
        }
        Ok(())
    }

    fn rule(&self, id: &str, span: Range<usize>) -> Result<&'static Rule> {
        rules::named(id).map_err(|error| match misplaced(id) {
            Some(hint) => self.error(span, format!("there is no rule {}. {hint}", code(id))),
            None => self.error(span, error),
        })
    }

    /// A table, or just a rule's id.
    fn ignore(&self, item: &Value) -> Result<Ignore> {
        let mut ignore = Ignore::of(Vec::new(), Means::Config, Some(self.place(item.span())));
        if item.get_ref().is_str() {
            return Ok(Ignore { rules: self.each(item, rules::named)?, ..ignore });
        }
        for (key, value) in self.table(item)? {
            let key = self.key(key.get_ref(), key.span(), IGNORE_KEYS)?;
            if items(value).is_empty() {
                return Err(self.error(value.span(), "the list is empty; fill it or remove the key"));
            }
            match key {
                IgnoreKey::Rule => ignore.rules.extend(self.each(value, rules::named)?),
                IgnoreKey::Skill => ignore.skills = self.names(value)?,
                IgnoreKey::Path => ignore.paths.extend(self.paths(value)?),
                IgnoreKey::Reason => {
                    ignore.reason = Some(self.text(value)?.to_owned()).filter(|text| !text.is_empty())
                }
            }
        }
        if ignore.rules.is_empty() && !ignore.has_target() {
            return Err(self.error(item.span(), "an ignore needs a `rule`, a `skill` or a `path`"));
        }
        Ok(ignore)
    }

    fn convention(&self, value: &Value) -> Result<Convention> {
        let word = self.word(value, &["hierarchy", "pai", "none"])?;
        Convention::from_str(word, true).map_err(|error| self.error(value.span(), error))
    }

    fn root(&self, written: &str) -> PathBuf {
        pattern::resolve(self.environment, self.folder, written)
    }

    fn paths(&self, value: &Value) -> Result<Vec<PathPattern>> {
        self.each(value, |text| {
            PathPattern::new(self.environment, self.folder, text).map_err(|error| bad_pattern(text, &error))
        })
    }

    fn names(&self, value: &Value) -> Result<NamePatterns> {
        let globs =
            self.each(value, |text| pattern::name_glob(text).map_err(|error| bad_pattern(text, &error)))?;
        let written = globs.iter().map(|glob| glob.glob().to_owned()).collect();
        let set = pattern::set_of(globs).map_err(|error| self.error(value.span(), error.kind()))?;
        Ok(NamePatterns { written, set })
    }

    /// Converts a string, or each of a list of them.
    fn each<T>(&self, value: &Value, convert: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let one = |item: &Value| match self.text(item)? {
            "" => Err(self.error(item.span(), "the string is empty")),
            text => convert(text).map_err(|error| self.error(item.span(), error)),
        };
        items(value).iter().map(one).collect()
    }

    fn word(&self, value: &Value, choices: &[&'static str]) -> Result<&'static str> {
        let Some(written) = value.get_ref().as_str() else {
            return Err(self.expected(value, &format!("one of {}", list(choices.iter().map(quoted)))));
        };
        choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(written.trim())).ok_or_else(|| {
            self.error(
                value.span(),
                format!("unknown value {}. {}", code(written), suggestion(written, choices)),
            )
        })
    }

    fn text<'v>(&self, value: &'v Value) -> Result<&'v str> {
        value.get_ref().as_str().map(str::trim).ok_or_else(|| self.expected(value, "a string in quotes"))
    }

    fn table<'v, 'i>(&self, value: &'v Value<'i>) -> Result<&'v DeTable<'i>> {
        value.get_ref().as_table().ok_or_else(|| self.expected(value, "a table"))
    }

    fn place(&self, span: Range<usize>) -> Location {
        Location::line(&self.source.path, self.source.line(span.start))
    }

    fn expected(&self, value: &Value, wanted: &str) -> Error {
        self.error(value.span(), format!("expected {wanted}, found {}", value.get_ref().type_str()))
    }

    fn error(&self, span: Range<usize>, message: impl Display) -> Error {
        anyhow!("{}:{}: {message}", self.environment.display(&self.source.path), self.source.line(span.start))
    }
}

/// A list's items. Any other value is a list of one.
fn items<'v, 'i>(value: &'v Value<'i>) -> &'v [Value<'i>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

fn quoted(word: impl Display) -> String {
    format!("\"{word}\"")
}

fn bad_pattern(written: &str, error: &globset::Error) -> Error {
    anyhow!("{} is not a valid pattern: {}", code(written), error.kind())
}

/// In TOML, a key that follows a `[table]` line belongs to that table.
fn misplaced(written: &str) -> Option<String> {
    let is_top_level = KEYS.iter().any(|(_, spellings)| spellings.contains(&written));
    is_top_level.then(|| "Move it above the first `[table]` line".to_owned())
}

fn suggestion(written: &str, choices: &[&str]) -> String {
    match words::suggestion(written, choices.iter().copied()) {
        Some(choice) => format!("Did you mean `{choice}`?"),
        None => format!("Use one of {}", list(choices.iter().map(code))),
    }
}
