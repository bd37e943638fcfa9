//! The company and the people that a collection was written for. A name found in one skill is known in all.

mod places;
mod runs;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};
use places::Shown;
pub use places::headline;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Project;
use crate::base::span::Span;
use crate::model::Entry;
use crate::text::split::words;
use crate::text::summary::is_example;
use crate::text::words::Pattern;

/// A collection serves a few companies and people. The bound keeps one that seems to name thousands cheap.
const MOST_NAMES: usize = 200;

/// A path in a home folder, or a mail address.
static ADDRESS: Pattern =
    Pattern::new(r"(/Users/|/home/|\\Users\\|~/)[^[:space:]`]+|[[:word:].-]+@[[:word:].-]+");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearer {
    Unknown,
    Company,
    Person,
}

#[derive(Debug)]
pub struct OwnName {
    pub name: String,
    pub bearer: Bearer,
}

#[derive(Debug, Default)]
pub struct OwnNames {
    names: Vec<OwnName>,
    /// Finds any of `names`.
    finder: Option<AhoCorasick>,
}

impl OwnNames {
    /// The names that these skills show.
    pub fn learn(project: &Project, skills: &[&Entry]) -> Self {
        let found: Vec<_> = skills.par_iter().map(|skill| places::find(skill)).collect();
        let mut known = BTreeMap::<&str, Bearer>::new();
        let mut doubtful = BTreeMap::<&str, FxHashSet<usize>>::new();
        let mut pairs = FxHashSet::default();
        for (index, shown) in found.iter().enumerate() {
            for &(name, shown) in shown.iter().filter(|(name, _)| project.names.all(name).is_empty()) {
                match shown {
                    Shown::Name(bearer) => {
                        _ = known.entry(name).and_modify(|old| *old = bearer.max(*old)).or_insert(bearer)
                    }
                    Shown::BeforeJob => _ = doubtful.entry(name).or_default().insert(index),
                    Shown::TwoWords => _ = pairs.insert(name),
                }
            }
        }
        if known.is_empty() && doubtful.is_empty() && pairs.is_empty() {
            return Self::default();
        }
        let usage = Usage::of(skills);
        for (name, holders) in doubtful {
            let recurs = holders.len() > 1
                || runs::is_coined(name) && holders.iter().any(|&index| is_repeated(name, skills[index]));
            if !usage.is_ordinary(name) && (recurs || usage.is_in_address(first_word(name))) {
                known.entry(name).or_insert(Bearer::Company);
            }
        }
        for name in pairs.into_iter().filter(|name| usage.is_account(name)) {
            known.entry(name).or_insert(Bearer::Person);
        }
        let mut names: Vec<_> = known.into_iter().take(MOST_NAMES).collect();
        let short = names.iter().filter(|(name, _)| name.contains(' ') && !usage.is_ordinary(name));
        let short: Vec<_> = short.map(|&(name, bearer)| (first_word(name), bearer)).collect();
        names.extend(short);
        // Of two bearers of one name, the better known is kept.
        names.sort_by_key(|&(name, bearer)| (name, Reverse(bearer)));
        names.dedup_by_key(|(name, _)| *name);
        Self::new(names.into_iter().map(|(name, bearer)| OwnName { name: name.to_owned(), bearer }).collect())
    }

    /// Names that the user has listed.
    pub fn given(names: &[String]) -> Self {
        let names = names.iter().filter(|name| !name.is_empty());
        Self::new(names.map(|name| OwnName { name: name.clone(), bearer: Bearer::Unknown }).collect())
    }

    fn new(names: Vec<OwnName>) -> Self {
        let mut builder = AhoCorasick::builder();
        let build =
            || builder.match_kind(MatchKind::LeftmostLongest).build(names.iter().map(|own| &own.name)).ok();
        Self { finder: (!names.is_empty()).then(build).flatten(), names }
    }

    /// Each place where the entry holds a name, outside its examples.
    pub fn find_in<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = (&'a OwnName, Span)> {
        let text = entry.text();
        let is_whole = move |span: &Span| {
            !text[..span.start()].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !text[span.end()..].starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        let found = self.finder.iter().flat_map(move |finder| finder.find_iter(text));
        found
            .map(|found| (&self.names[found.pattern().as_usize()], Span::new(found.start(), found.end())))
            .filter(move |(_, span)| is_whole(span) && !is_example(&entry.parsed, span.start()))
    }

    /// The name that a host or a path is made of, as `larkmoor-press.com` is of "Larkmoor Press".
    pub fn within(&self, address: &str) -> Option<&OwnName> {
        let parts: Vec<String> = address.split(['/', '\\', '.', '@']).map(letters).collect();
        self.names.iter().find(|own| {
            let name = letters(&own.name);
            // A long name is no accident at the start of a longer one: `fernhollowvets`.
            parts.iter().any(|part| *part == name || name.len() >= 8 && part.starts_with(&name))
        })
    }
}

/// How the skills use words elsewhere.
struct Usage<'a> {
    /// The words in lower case that stand alone, and so are no part of a path.
    lower_case: FxHashSet<&'a str>,
    /// The words of home paths and mail addresses, as [`letters`].
    in_addresses: FxHashSet<String>,
}

impl<'a> Usage<'a> {
    fn of(skills: &[&'a Entry]) -> Self {
        let tokens = || skills.iter().flat_map(|skill| skill.text().split_whitespace());
        let plain = tokens().map(|token| token.trim_end_matches(['.', ',', ':', ';']));
        let addresses =
            tokens().filter(|token| token.contains(['/', '\\', '@'])).filter_map(|token| ADDRESS.find(token));
        let parts = addresses.flat_map(|found| {
            let address = found.as_str();
            words(address).chain(address.split(['/', '\\', '@', '.']))
        });
        Self {
            lower_case: plain.filter(|word| word.chars().all(char::is_lowercase)).collect(),
            in_addresses: parts.map(letters).collect(),
        }
    }

    fn is_ordinary(&self, name: &str) -> bool {
        self.lower_case.contains(first_word(name).to_lowercase().as_str())
    }

    fn is_in_address(&self, name: &str) -> bool {
        self.in_addresses.contains(&letters(name))
    }

    /// Whether an account is made of the name, as `obrannagh` is of "Odile Brannagh".
    fn is_account(&self, name: &str) -> bool {
        let Some((first, last)) = name.split_once(' ') else { return false };
        let initial: String = first.chars().take(1).collect();
        !self.is_ordinary(name) && self.is_in_address(&format!("{initial}{last}"))
    }
}

/// Whether two of the role, the description and the title have the name.
fn is_repeated(name: &str, skill: &Entry) -> bool {
    headline(skill).filter(|(span, _)| span.of(skill.text()).contains(name)).count() > 1
}

fn first_word(name: &str) -> &str {
    name.split(' ').next().unwrap_or(name)
}

/// A name as an address would have it: in lower case, with nothing between its words.
fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
