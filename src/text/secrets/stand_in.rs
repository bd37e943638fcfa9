//! Tells what an author made up from what a provider generated.
//!
//! Random text can look orderly by chance, so a value is real unless it shows a sign of having been typed.

use crate::text::words::{Pattern, Words};

/// Blanks to fill in, and runs along the alphabet or the keyboard.
static TYPED: Words = Words::new(
    "example xxxx asdf your dummy fake sample placeholder redacted changeme test \
     abcdef 123456 000000 abc123 a1b2c3 1a2b3c qwerty deadbeef",
);
/// `token`, `TOKEN`, `myToken`, `v2` or `2024`.
static WORD: Pattern = Pattern::new(r"^([A-Z]?[a-z]+([A-Z][a-z]{2,})*|[A-Z]+)?[0-9]*$");

pub fn has_typed_part(value: &str) -> bool {
    let value = value.to_lowercase();
    TYPED.iter().any(|part| value.contains(part))
}

/// Whether the text after a token's prefix is a stand-in.
pub fn is_token(body: &str) -> bool {
    // A key that is written in capitals alone cannot be told from one long word.
    let is_capitals = body.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    has_typed_part(body) || has_few_characters(body) || (!is_capitals && is_words(body))
}

fn has_few_characters(value: &str) -> bool {
    let seen = value.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7f));
    seen.count_ones() < 7
}

/// Whether all but a few characters make words and numbers.
pub fn is_words(value: &str) -> bool {
    let others = value.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !WORD.is_match(part));
    others.map(str::len).sum::<usize>() < (value.len() / 2).min(8)
}
