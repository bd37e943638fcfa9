//! A password in an address: `scheme://user:password@host`.

use percent_encoding::percent_decode_str;

use super::{Secret, stand_in, stub, window};
use crate::base::span::Span;
use crate::text::words::Words;

pub const SIGN: &str = "://";

/// A password that says what it is stands for one.
static NAMES: Words = Words::new("pass pwd secret token key auth p@ss p4ss s3cr3t");
static DEFAULTS: Words = Words::new("demo admin root guest postgres mysql user dev hunter");
/// The last labels that no public host has.
static RESERVED: Words = Words::new("example test invalid localhost");

/// `start` is the end of the sign.
pub fn at(text: &str, start: usize) -> Option<Secret> {
    let authority = window(text, start).split(|c: char| c.is_whitespace() || "/\"'`".contains(c)).next()?;
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    let host = host.split(':').next()?;
    // `image:tag@sha256:digest` only has the same form.
    let is_image = matches!(host, "sha256" | "sha512");
    let decoded = percent_decode_str(password).decode_utf8_lossy();
    if is_image || password == user || is_blank(password) || is_made_up(&decoded, host) {
        return None;
    }
    let span = Span::at(start + user.len() + 1, password);
    let hidden = Span::new(span.start() + stub(password).len(), span.end());
    Some(Secret { kind: "password in a URL", span, hidden })
}

/// A variable, a pattern, or a blank to fill in.
fn is_blank(password: &str) -> bool {
    password.len() < 6
        || password.contains(['$', '{', '<', '[', '*', '(', '…'])
        || password.contains("...")
        || password.starts_with('%')
        || password.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_' || byte == b'-')
}

fn is_made_up(password: &str, host: &str) -> bool {
    let lower = password.to_lowercase();
    let says = |name: &str| lower.contains(name) && (name.len() > 3 || stand_in::is_words(password));
    NAMES.iter().any(says)
        || DEFAULTS.contains(lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == '!'))
        || stand_in::has_typed_part(password)
        || lower.ends_with("xxx")
        || (is_nowhere(host) && stand_in::is_words(password))
}

/// This machine, a container's name, or a name that is kept for examples.
fn is_nowhere(host: &str) -> bool {
    !host.contains('.')
        || host == "127.0.0.1"
        || host.rsplit('.').take(2).any(|label| RESERVED.contains(label))
}
