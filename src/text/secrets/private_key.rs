//! Private keys in PEM, OpenSSH or PGP armour, on their own lines or inside a string.

use super::{Secret, stand_in, window};
use crate::base::span::Span;
use crate::text::words::Pattern;

pub const SIGN: &str = "PRIVATE KEY";
const SHORTEST_FIRST_LINE: usize = 60;

/// The lines of a key, between line ends, quotes or comment marks. Only the last two may be short.
static BODY: Pattern = Pattern::new(concat!(
    r#"^[[:alnum:]+/=]+([[:space:]\\"'`,+>#*r]+[[:alnum:]+/=]{16,})*"#,
    r#"(([[:space:]\\"'`,+>#*r]+[[:alnum:]+/=]{1,15}){1,2}[[:space:]\\"'`,+>#*rn]+-----)?"#,
));

/// `start` is the end of the sign.
pub fn at(text: &str, start: usize) -> Option<Secret> {
    let rest = window(text, start);
    let after_header = rest.strip_prefix("-----").or_else(|| rest.strip_prefix(" BLOCK-----"))?;
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/' || c == '=';
    let first_line =
        after_header.split(|c| !is_base64(c)).take(24).find(|run| run.len() >= SHORTEST_FIRST_LINE)?;
    let lead_in = &rest[..rest.find(first_line)?];
    let span = Span::at(start + lead_in.len(), first_line);
    let after = window(text, span.end()).trim_start_matches("\\n").trim_start();
    let is_abridged = lead_in.contains("...") || after.starts_with("...") || after.starts_with('…');
    if is_abridged || lead_in.contains("END") || stand_in::has_typed_part(first_line) {
        return None;
    }
    let end = span.start() + BODY.find(&text[span.start()..])?.end();
    // The first character may be the `n` of an escaped line end.
    Some(Secret { kind: "private key", span, hidden: Span::new(span.start() + 1, end) })
}
