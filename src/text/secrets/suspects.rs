//! What may be a credential of no known shape. It is too doubtful to report, and too costly to print.

use super::stand_in;
use crate::base::span::Span;
use crate::text::words::{Cues, Pattern};

/// Either a value that is given to a credential's name, or a long unbroken word.
static CANDIDATE: Pattern = Pattern::new(concat!(
    r#"(?i-u:(?:(?:key|token|secret|(?<password>passw(?:or)?d|passphrase|pwd)|credentials?)["'`*]*[ \t]*[:=]|bearer |basic |-(?:key|token|secret|password) )"#,
    r#"[ \t"'`*]*)(?<value>[[:alnum:]][[:word:]+/=.!@#%^~-]{7,})"#,
    r"|[[:alnum:]]{20,}",
));

pub fn find(line: &str) -> impl Iterator<Item = Span> {
    let candidates = is_promising(line).then(|| CANDIDATE.captures_iter(line)).into_iter().flatten();
    candidates.filter_map(|candidate| {
        let (found, is_suspect) = match candidate.name("value") {
            Some(value) if candidate.name("password").is_some() => (value, !is_code(value.as_str())),
            Some(value) => (value, is_opaque(value.as_str())),
            None => (candidate.get_match(), is_random(candidate.get_match().as_str())),
        };
        (is_suspect && !stand_in::has_typed_part(found.as_str()))
            .then(|| Span::new(found.start(), found.end()))
    })
}

fn is_promising(line: &str) -> bool {
    static PASSWORDS: Cues = Cues::new("pass*|pwd");
    let is_mixed = |word: &str| word.len() >= 8 && word.contains(|c: char| c.is_ascii_digit());
    line.split_whitespace().any(is_mixed) || PASSWORDS.any_in(&line.replace('_', " "))
}

/// `config.password` or `DB_PASSWORD`.
fn is_code(value: &str) -> bool {
    value.to_lowercase().contains("pass")
}

fn is_opaque(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && !stand_in::is_words(value)
}

/// A hash or an id in one letter case is left alone: documents are full of them.
fn is_random(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_uppercase())
        && word.contains(|c: char| c.is_ascii_lowercase())
        && is_opaque(word)
}
