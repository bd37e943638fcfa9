//! Finds credentials, and keeps them out of all that is printed.
//!
//! A secret that a report has cut, split or lower-cased can no longer be recognised. So [`redact`] takes each
//! out of a file's text before anything else reads it, and [`mask`] covers what came from no file's text.

mod private_key;
mod stand_in;
mod suspects;
mod token;
mod url_password;

use std::borrow::Cow;
use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::words::Needles;
use crate::base::phrase::shorten;
use crate::base::span::Span;

/// How far past its first sign a secret is recognised. The bound keeps the search linear.
const WINDOW: usize = 400;

pub struct Secret {
    pub kind: &'static str,
    /// What identifies it: a token up to its first dot, a password, or the first line of a key.
    pub span: Span,
    /// All that may not be shown.
    hidden: Span,
}

/// What is kept of a secret that was taken out of a text.
#[derive(Debug)]
pub struct Redacted {
    pub kind: &'static str,
    pub span: Span,
    /// Its first few characters.
    pub stub: String,
    /// Enough to tell two secrets apart, and too little to test a guess against.
    pub digest: u8,
}

static SIGNS: LazyLock<Needles> = LazyLock::new(|| {
    Needles::new(token::prefixes().chain([private_key::SIGN, url_password::SIGN]).collect::<Vec<_>>().leak())
});

pub fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut resume = 0;
    SIGNS.find_in(text).filter_map(move |(start, sign)| {
        let secret = match sign {
            _ if start < resume => None,
            url_password::SIGN => url_password::at(text, start + sign.len()),
            private_key::SIGN => private_key::at(text, start + sign.len()),
            prefix => token::at(text, start, prefix),
        }?;
        resume = secret.hidden.end();
        Some(secret)
    })
}

fn window(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + WINDOW)]
}

/// Overwrites each secret with `x`. Offsets, line ends and the syntax round it stay as they were.
pub fn redact(text: &mut String) -> Box<[Redacted]> {
    let secrets: Vec<Secret> = find(text).collect();
    let redact = |Secret { kind, span, hidden }| {
        let value = span.of(text);
        let redacted =
            Redacted { kind, span, stub: format!("{}…", stub(value)), digest: Sha256::digest(value)[0] };
        let crossed_out = cross_out(hidden.of(text));
        text.replace_range(hidden.range(), &crossed_out);
        redacted
    };
    secrets.into_iter().map(redact).collect()
}

fn cross_out(secret: &str) -> String {
    let mut is_escaped = false;
    let cross = |byte: u8| {
        let is_syntax = byte.is_ascii() && (is_escaped || !byte.is_ascii_alphanumeric());
        is_escaped = byte == b'\\';
        if is_syntax { char::from(byte) } else { 'x' }
    };
    secret.bytes().map(cross).collect()
}

fn stub(secret: &str) -> &str {
    &secret[..secret.floor_char_boundary((secret.len() / 5).min(8))]
}

/// Keeps only enough of each secret to recognise it by.
pub fn mask(text: &str) -> Cow<'_, str> {
    cut(text, find(text).map(|secret| secret.hidden))
}

/// For a whole line of someone's file: also masks what only looks like a credential.
pub fn mask_suspects(line: &str) -> String {
    let masked = mask(line);
    cut(&masked, suspects::find(&masked)).into_owned()
}

fn cut(text: &str, spans: impl Iterator<Item = Span>) -> Cow<'_, str> {
    let (mut masked, mut done) = (String::new(), 0);
    for span in spans {
        masked.extend([&text[done..span.start()], "…"]);
        done = span.end();
    }
    if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[done..]) }
}

/// For output that cannot mask, such as a diff: whether each line of a file as it is on disk may hold a secret.
pub fn suspect_lines(text: &str) -> impl Iterator<Item = bool> {
    let mut hidden = find(text).map(|secret| secret.hidden).peekable();
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        let start = end;
        end += line.len();
        while hidden.next_if(|span| span.end() <= start).is_some() {}
        hidden.peek().is_some_and(|span| span.start() < end) || suspects::find(line).next().is_some()
    })
}

/// At most `limit` characters. It is masked first, since a secret that has been cut is no longer recognised.
pub fn excerpt(text: &str, limit: usize) -> String {
    shorten(&mask(text), limit)
}
