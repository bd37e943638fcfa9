//! Vocabularies, built on first use.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind, Span, packed};
use regex::Regex;
use rustc_hash::FxHashSet;

/// A set of words, written with blanks between them.
#[derive(Debug)]
pub struct Words(&'static str, OnceLock<FxHashSet<&'static str>>);

impl Words {
    pub const fn new(words: &'static str) -> Self {
        Self(words, OnceLock::new())
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.0.split_whitespace()
    }

    pub fn contains(&self, word: &str) -> bool {
        self.1.get_or_init(|| self.iter().collect()).contains(word)
    }

    /// For a set written in lower case.
    pub fn contains_any_case(&self, word: &str) -> bool {
        self.contains(word) || (word.contains(char::is_uppercase) && self.contains(&word.to_lowercase()))
    }
}

/// Phrases, written with `|` between them, that match as whole words in any letter case.
/// A trailing `*` lets the last word go on.
#[derive(Debug)]
pub struct Cues {
    written: &'static str,
    phrases: OnceLock<Vec<Phrase>>,
    finder: OnceLock<Option<AhoCorasick>>,
}

#[derive(Debug)]
struct Phrase {
    text: &'static [u8],
    may_go_on: bool,
}

impl Phrase {
    fn is_whole_at(&self, text: &str, start: usize) -> bool {
        is_word_edge(text, start) && (self.may_go_on || is_word_edge(text, start + self.text.len()))
    }

    fn stands_at(&self, text: &str, start: usize) -> bool {
        let written = text.as_bytes().get(start..start + self.text.len());
        written.is_some_and(|written| written.eq_ignore_ascii_case(self.text))
            && self.is_whole_at(text, start)
    }
}

impl Cues {
    pub const fn new(written: &'static str) -> Self {
        Self { written, phrases: OnceLock::new(), finder: OnceLock::new() }
    }

    fn phrases(&self) -> &[Phrase] {
        let phrase = |written: &'static str| Phrase {
            text: written.trim_end_matches('*').as_bytes(),
            may_go_on: written.ends_with('*'),
        };
        self.phrases.get_or_init(|| self.written.split('|').map(str::trim).map(phrase).collect())
    }

    /// The start and end of each match, in order of their ends.
    pub fn find_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
        let phrases = self.phrases();
        let finder = self.finder.get_or_init(|| {
            let mut builder = AhoCorasick::builder();
            builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
            builder.prefilter(false).build(phrases.iter().map(|phrase| phrase.text)).ok()
        });
        let found = finder.iter().flat_map(move |finder| finder.find_overlapping_iter(text));
        found
            .filter(move |found| phrases[found.pattern().as_usize()].is_whole_at(text, found.start()))
            .map(|found| (found.start(), found.end()))
    }

    /// The end of each phrase that the text opens with.
    pub fn openings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.phrases().iter().filter(|phrase| phrase.stands_at(text, 0)).map(|phrase| phrase.text.len())
    }

    pub fn any_in(&self, text: &str) -> bool {
        self.find_in(text).next().is_some()
    }

    /// Whether the text ends with a phrase, leaving aside blanks, quotes and emphasis.
    pub fn ends(&self, text: &str) -> bool {
        let text = text.trim_end_matches(is_decoration);
        let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(40))..];
        let is_last = |phrase: &Phrase| {
            tail.len().checked_sub(phrase.text.len()).is_some_and(|start| phrase.stands_at(tail, start))
        };
        self.phrases().iter().any(is_last)
    }

    /// Whether the text starts with a phrase, leaving aside blanks, quotes and emphasis.
    pub fn starts(&self, text: &str) -> bool {
        let text = text.trim_start_matches(is_decoration);
        self.openings(&text[..text.floor_char_boundary(40)]).next().is_some()
    }
}

fn is_decoration(character: char) -> bool {
    character.is_whitespace() || "`*\"'“”‘’:：[".contains(character)
}

/// A hyphen joins words, so that `no` is not found in `no-code`.
fn is_word_edge(text: &str, offset: usize) -> bool {
    let is_word =
        |byte: Option<&u8>| byte.is_some_and(|&b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_');
    let bytes = text.as_bytes();
    !(is_word(bytes.get(offset.wrapping_sub(1))) && is_word(bytes.get(offset)))
}

/// Exact strings to look for in whole files, at the speed of memory.
#[derive(Debug)]
pub struct Needles(&'static [&'static str], OnceLock<Option<Finder>>);

#[derive(Debug)]
enum Finder {
    /// Needs vector instructions. Asked for by name, since the automaton's own choice of filter is often slower.
    Packed(packed::Searcher),
    Automaton(AhoCorasick),
}

impl Needles {
    pub const fn new(needles: &'static [&'static str]) -> Self {
        Self(needles, OnceLock::new())
    }

    /// The offset of each match, with the string that matched.
    pub fn find_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, &'static str)> + 'a {
        let finder = self.1.get_or_init(|| {
            let automaton = || AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(self.0).ok();
            packed::Searcher::new(self.0).map(Finder::Packed).or_else(|| automaton().map(Finder::Automaton))
        });
        let mut rest = Span::from(0..text.len());
        std::iter::from_fn(move || {
            let found = match finder.as_ref()? {
                Finder::Packed(searcher) => searcher.find_in(text, rest),
                Finder::Automaton(automaton) => automaton.find(Input::new(text).span(rest)),
            }?;
            rest.start = found.end();
            Some((found.start(), self.0[found.pattern().as_usize()]))
        })
    }
}

/// A regular expression, compiled when a cheaper test first says that it may match.
///
/// Counted repeats of Unicode classes, such as `\w{1,64}`, take longer to compile than a whole audit.
#[derive(Debug)]
pub struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    pub const fn new(pattern: &'static str) -> Self {
        Self(pattern, OnceLock::new())
    }
}

impl std::ops::Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(self.0).expect("patterns are constants that tests compile"))
    }
}

/// A name with case and separators evened out: `Seed Sorter`, `seed_sorter` and `seed-sorter` agree.
pub fn slug(name: &str) -> String {
    let even = |c| if c == '_' || c == ' ' { '-' } else { c };
    let name = name.trim().trim_start_matches('/');
    let mut slug = String::with_capacity(name.len());
    for character in name.chars().map(even) {
        if character.is_ascii() {
            slug.push(character.to_ascii_lowercase());
        } else {
            slug.extend(character.to_lowercase());
        }
    }
    slug
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = slug(word);
    let allowed = match word.chars().count() {
        0..4 => 0,
        4..9 => 1,
        _ => 2,
    };
    let letters = letter_set(&word);
    let scored = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 2 * allowed)
        .map(|candidate| (slug(candidate), candidate))
        // An edit adds at most one letter and removes at most one, which is far quicker to test.
        .filter(|(other, _)| (letters ^ letter_set(other)).count_ones() as usize <= 2 * allowed)
        .map(|(other, candidate)| (strsim::osa_distance(&word, &other), candidate));
    scored.filter(|(distance, _)| *distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// One bit for each character that the word has. Rare characters share bits.
fn letter_set(word: &str) -> u128 {
    word.chars().fold(0, |set, character| set | 1 << (u32::from(character) % u128::BITS))
}

/// Whether two names that are close still differ by a whole word, as `api-check` and `aws-check` do.
pub fn differ_by_a_word(one: &str, other: &str) -> bool {
    let mut pairs = one.split('-').zip(other.split('-'));
    one.matches('-').count() == other.matches('-').count()
        && pairs.any(|(a, b)| strsim::osa_distance(a, b) > 1 && a.len().max(b.len()) <= 4)
}

/// What a user who typed `word` may have meant. Looser than [`nearest`], since it is only ever a hint.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.75;
    let word = slug(word);
    let likeness = |choice: String| {
        strsim::jaro_winkler(&word, &choice) + if choice.contains(&word) { 0.25 } else { 0.0 }
    };
    let scored = choices.into_iter().map(|choice| (likeness(slug(choice)), choice));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness > LEAST_LIKENESS).map(|(_, choice)| choice)
}
