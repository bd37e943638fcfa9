//! Providers' tokens, known by their prefixes.

use super::{Secret, stand_in, stub, window};
use crate::base::span::Span;
use crate::text::words::Pattern;

struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// How the text after the prefix starts. Providers lengthen their tokens, so it may go on.
    body: Pattern,
}

impl Shape {
    const fn new(kind: &'static str, prefixes: &'static [&'static str], body: &'static str) -> Self {
        Self { kind, prefixes, body: Pattern::new(body) }
    }
}

/// A prefix comes before any shorter one that it starts with.
static SHAPES: [Shape; 29] = [
    Shape::new("GitHub token", &["ghp_", "gho_", "ghu_", "ghr_"], r"^[[:alnum:]]{36}"),
    Shape::new("GitHub token", &["ghs_"], r"^([[:alnum:]]{36}|[0-9]+_eyJ)"),
    Shape::new("GitHub token", &["github_pat_"], r"^[[:word:]]{50}"),
    Shape::new("GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-", "gloas-"], r"^[[:word:]-]{20}"),
    Shape::new(
        "GitLab token",
        &["glrtr-", "glcbt-", "glft-", "glimt-", "glagent-", "glwt-", "glsoat-", "glffct-"],
        r"^[[:word:]-]{20}",
    ),
    Shape::new("Anthropic API key", &["sk-ant-"], r"^[[:word:]-]{32}"),
    Shape::new("API key", &["sk-", "pplx-", "tvly-"], r"^[[:word:]-]{32}"),
    Shape::new("Stripe key", &["sk_live_", "rk_live_"], r"^[[:alnum:]]{24}"),
    Shape::new("Slack token", &["xoxb-", "xoxp-", "xapp-"], r"^[[:alnum:]-]{24}"),
    Shape::new("Slack webhook", &["hooks.slack.com/services/"], r"^[[:alnum:]/]{40}"),
    Shape::new("Discord webhook", &["discord.com/api/webhooks/"], r"^[0-9]{17,}/[[:word:]-]{60}"),
    Shape::new("AWS access key", &["AKIA", "ASIA"], r"^[A-Z0-9]{16}$"),
    Shape::new("Google API key", &["AIza"], r"^[[:word:]-]{35}"),
    Shape::new("Google API key", &["AQ.Ab"], r"^[[:word:]-]{36}"),
    Shape::new("Google client secret", &["GOCSPX-"], r"^[[:word:]-]{28}"),
    Shape::new("Hugging Face token", &["hf_"], r"^[[:alnum:]]{34}"),
    Shape::new("npm token", &["npm_"], r"^[[:alnum:]]{36}"),
    Shape::new("PyPI token", &["pypi-AgE"], r"^[[:word:]-]{50}"),
    Shape::new("Groq API key", &["gsk_"], r"^[[:alnum:]]{48}"),
    Shape::new("xAI API key", &["xai-"], r"^[[:alnum:]]{64}"),
    Shape::new("Replicate token", &["r8_"], r"^[[:alnum:]]{37}"),
    Shape::new("Notion token", &["ntn_"], r"^[0-9]{11}[[:alnum:]]{32}"),
    Shape::new("Linear API key", &["lin_api_"], r"^[[:alnum:]]{40}"),
    Shape::new("Supabase token", &["sbp_"], r"^[[:xdigit:]]{40}"),
    Shape::new("Supabase key", &["sb_secret_"], r"^[[:word:]-]{31}"),
    Shape::new("DigitalOcean token", &["dop_v1_"], r"^[[:xdigit:]]{64}"),
    Shape::new("Docker token", &["dckr_pat_"], r"^[[:word:]-]{27}"),
    Shape::new("Shopify token", &["shpat_"], r"^[[:xdigit:]]{32}"),
    Shape::new("SendGrid key", &["SG."], r"^[[:word:]-]{22}$"),
];

/// No body is shorter, so most text compiles no pattern.
const SHORTEST_BODY: usize = 16;

/// The rest of a token, with its dotted parts: a signature, or a checksum. A file's extension is too short.
static REST: Pattern = Pattern::new(r"^[[:word:]-]*((\.[[:word:]-]+)*\.[[:word:]-]{9,})?");

pub fn prefixes() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().flat_map(|shape| shape.prefixes).copied()
}

pub fn at(text: &str, start: usize, prefix: &str) -> Option<Secret> {
    if is_inside_word(&text.as_bytes()[..start]) {
        return None;
    }
    let is_part =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-' || (c == '/' && prefix.ends_with('/'));
    let body = window(text, start + prefix.len()).split(|c| !is_part(c)).next()?;
    if body.len() < SHORTEST_BODY {
        return None;
    }
    let shape = SHAPES.iter().find(|shape| shape.prefixes.contains(&prefix))?;
    if !shape.body.is_match(body) || stand_in::is_token(body) {
        return None;
    }
    let span = Span::new(start, start + prefix.len() + body.len());
    let shown = prefix.len().max(stub(span.of(text)).len());
    let rest = REST.find(&text[span.end()..]).map_or(0, |rest| rest.len());
    Some(Secret { kind: shape.kind, span, hidden: Span::new(start + shown, span.end() + rest) })
}

/// The end of an escape, such as `\n` or `%20`, is no word.
fn is_inside_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] | [.., b'%', _, _] => false,
        _ => before.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}
