//! Finds credentials, for the `secret` rule and so that no output shows one whole.

use std::borrow::Cow;

use super::words::{Needles, Words};
use crate::base::phrase::shorten;
use crate::base::span::Span;

pub struct Secret {
    pub kind: &'static str,
    pub span: Span,
    /// A private key: the span is its first line only.
    pub runs_on: bool,
}

/// A provider's token: its prefixes, its name, and the least length of what follows the prefix.
const TOKENS: [(&[&str], &str, usize); 15] = [
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "GitHub token", 36),
    (&["github_pat_"], "GitHub token", 50),
    (&["glpat-"], "GitLab token", 20),
    (&["sk-ant-"], "Anthropic API key", 32),
    (&["sk-"], "API key", 32),
    (&["sk_live_", "rk_live_"], "Stripe key", 24),
    (&["xoxb-", "xoxp-", "xapp-"], "Slack token", 24),
    (&["hooks.slack.com/services/"], "Slack webhook", 40),
    (&["AKIA", "ASIA"], "AWS access key", 16),
    (&["AIza"], "Google API key", 35),
    (&["hf_"], "Hugging Face token", 34),
    (&["npm_"], "npm token", 36),
    (&["pypi-AgE"], "PyPI token", 50),
    (&["gsk_"], "Groq API key", 48),
    (&["pplx-", "tvly-"], "API key", 32),
];

static STARTS: Needles = Needles::new(&[
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-ant-",
    "sk-",
    "sk_live_",
    "rk_live_",
    "xoxb-",
    "xoxp-",
    "xapp-",
    "hooks.slack.com/services/",
    "AKIA",
    "ASIA",
    "AIza",
    "hf_",
    "npm_",
    "pypi-AgE",
    "gsk_",
    "pplx-",
    "tvly-",
    "PRIVATE KEY",
    "://",
]);

static PLACEHOLDER_PARTS: Words =
    Words::new("example xxxx your dummy fake sample placeholder redacted changeme abcdef 123456 000000");
static PLACEHOLDER_PASSWORDS: Words = Words::new(
    "pass pwd secret token key test demo admin root guest postgres mysql user dev hunter2 s3cr3t p@ss p4ss",
);

pub fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut resume = 0;
    STARTS.find_in(text).filter_map(move |(start, needle)| {
        if start < resume {
            return None;
        }
        let rest = &text[start + needle.len()..];
        let rest = &rest[..rest.floor_char_boundary(400)];
        let secret = match needle {
            "://" => url_password(rest, start + needle.len()),
            "PRIVATE KEY" => private_key(rest, start + needle.len()),
            _ if text[..start].ends_with(|c: char| c.is_ascii_alphanumeric()) => None,
            _ => token(needle, rest, start),
        }?;
        resume = secret.span.end();
        Some(secret)
    })
}

fn token(prefix: &str, rest: &str, start: usize) -> Option<Secret> {
    let &(_, kind, least) = TOKENS.iter().find(|(prefixes, ..)| prefixes.contains(&prefix))?;
    let is_part =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-' || (c == '/' && prefix.ends_with('/'));
    let value = rest.split(|c| !is_part(c)).next()?;
    let is_real = if prefix.starts_with(['A']) && least == 16 {
        value.len() == least
            && value.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
            && is_varied(value)
    } else {
        value.len() >= least && value.split(['-', '_', '/']).any(|part| part.len() >= 12 && is_varied(part))
    };
    (is_real && !is_placeholder(value)).then(|| Secret {
        kind,
        span: Span::new(start, start + prefix.len() + value.len()),
        runs_on: false,
    })
}

/// Random text keeps changing between digits, capitals and small letters; words do not.
fn is_varied(value: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    changes * 8 >= value.len()
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_lowercase();
    PLACEHOLDER_PARTS.iter().any(|part| value.contains(part))
}

fn private_key(rest: &str, start: usize) -> Option<Secret> {
    let after_header = rest.strip_prefix("-----").or_else(|| rest.strip_prefix(" BLOCK-----"))?;
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/' || c == '=';
    let first_line = after_header.split(|c| !is_base64(c)).take(24).find(|run| run.len() >= 60)?;
    let offset = rest.find(first_line)?;
    let is_key =
        !rest[..offset].contains("...") && !rest[..offset].contains("END") && !is_placeholder(first_line);
    is_key.then(|| Secret { kind: "private key", span: Span::at(start + offset, first_line), runs_on: true })
}

fn url_password(rest: &str, start: usize) -> Option<Secret> {
    let authority = rest.split(|c: char| c.is_whitespace() || "/\"'`".contains(c)).next()?;
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    let host = host.split(':').next()?;
    let lower = password.to_lowercase();
    let stem = lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == '!');
    let is_stand_in = password.len() < 6
        || password.contains(['$', '{', '<', '[', '*', '(', '…'])
        || password.contains("...")
        || password.starts_with('%')
        || password == user
        || password.bytes().all(|b| b.is_ascii_uppercase() || b == b'_')
        || ["pass", "secret", "token"].iter().any(|word| lower.contains(word))
        || PLACEHOLDER_PASSWORDS.contains(stem)
        || PLACEHOLDER_PASSWORDS.contains(&lower)
        || is_placeholder(password);
    let is_local = !host.contains('.') || host == "127.0.0.1";
    let is_example = is_local && !is_varied(password);
    (!is_stand_in && !is_example).then(|| Secret {
        kind: "password in a URL",
        span: Span::at(start + user.len() + 1, password),
        runs_on: false,
    })
}

/// Keeps only enough of each secret to recognise it by.
pub fn mask(text: &str) -> Cow<'_, str> {
    let (mut masked, mut done) = (String::new(), 0);
    for secret in find(text) {
        masked.push_str(&text[done..secret.span.start()]);
        masked.push_str(&stub(secret.span.of(text)));
        done = secret.span.end();
    }
    if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[done..]) }
}

/// At most `limit` characters. It is masked first, since a secret that has been cut is no longer recognised.
pub fn excerpt(text: &str, limit: usize) -> String {
    shorten(&mask(text), limit)
}

pub fn stub(secret: &str) -> String {
    secret.chars().take((secret.len() / 5).min(8)).chain(['…']).collect()
}
