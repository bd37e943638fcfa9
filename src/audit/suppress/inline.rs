//! `<!-- skills-audit: ignore RULE[, RULE] [reason] -->`.

use rustc_hash::FxHashSet;

use crate::base::phrase::shorten;
use crate::rules;
use crate::text::FileText;
use crate::text::source::Location;

/// Longer than any rule's id, and short enough to look for the nearest one cheaply.
const LONGEST_ID: usize = 60;
const LONGEST_REASON: usize = 200;

/// One rule's id as a comment gives it. It may be misspelt, or empty if the comment gives none.
#[derive(Debug)]
pub struct Comment {
    pub id: String,
    pub reason: Option<String>,
    pub place: Location,
}

/// A comment reaches over its whole file, so only the first for each rule counts.
pub fn find(text: &FileText) -> Vec<Comment> {
    let mut comments = Vec::new();
    let mut seen = FxHashSet::default();
    for span in text.parsed.iter().flat_map(|parsed| &parsed.outline.comments) {
        let Some(request) = request_in(span.of(&text.source.text)) else { continue };
        let (ids, reason) = split_request(request);
        let reason = (!reason.is_empty()).then(|| shorten(reason, LONGEST_REASON));
        for id in ids.into_iter().filter(|id| seen.insert(*id)) {
            let place = Location::line(&text.source.path, text.source.line(span.start()));
            comments.push(Comment { id: shorten(id, LONGEST_ID), reason: reason.clone(), place });
        }
    }
    comments
}

/// What follows `ignore`, if the comment is addressed to this tool.
fn request_in(comment: &str) -> Option<&str> {
    let inner = comment.strip_prefix("<!--")?.strip_suffix("-->")?;
    let addressed = after_word(inner.trim(), "skills-audit")?;
    let request = after_word(addressed.trim_start().trim_start_matches(':').trim_start(), "ignore")?;
    let is_whole_word = request.is_empty() || request.starts_with(|c: char| c == ':' || c.is_whitespace());
    is_whole_word.then(|| request.trim_start_matches(':').trim_start())
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

/// The ids, and the reason after them.
fn split_request(request: &str) -> (Vec<&str>, &str) {
    let (first, mut rest) = first_word(request);
    let mut ids = vec![first];
    loop {
        let after_comma = rest.strip_prefix(',');
        let (word, after) = first_word(after_comma.unwrap_or(rest));
        let is_rule = rules::all().any(|rule| rule.id == word);
        let is_hyphenated = word.trim_matches('-').contains('-');
        // A reason may follow a comma too, and may begin with a plain word that is also an id.
        let is_id = match after_comma {
            Some(_) => is_rule || (is_hyphenated && (after.is_empty() || after.starts_with(','))),
            None => is_rule && is_hyphenated,
        };
        if !is_id {
            return (ids, rest.trim_start_matches([',', ':', '-', '–', '—', ' ']).trim());
        }
        ids.push(word);
        rest = after;
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|c: char| c.is_whitespace() || c == ',' || c == ':').unwrap_or(text.len());
    (text[..end].trim_matches(['`', '"', '.']), text[end..].trim_start())
}

#[cfg(test)]
mod tests {
    use super::{request_in, split_request};

    #[test]
    fn tells_ids_from_the_reason() {
        let requests: [(&str, &[&str], &str); 7] = [
            ("file-missing", &["file-missing"], ""),
            ("file-missing,secret made at build time", &["file-missing", "secret"], "made at build time"),
            ("file-missing name-mismatch -- on purpose", &["file-missing", "name-mismatch"], "on purpose"),
            ("`file-missing`: secret sauce", &["file-missing"], "secret sauce"),
            ("file-missing secret sauce", &["file-missing"], "secret sauce"),
            ("file-missing, auto-made later", &["file-missing"], "auto-made later"),
            ("file-missing, name-mismach", &["file-missing", "name-mismach"], ""),
        ];
        for (request, ids, reason) in requests {
            assert_eq!(split_request(request), (ids.to_vec(), reason));
        }
    }

    #[test]
    fn reads_only_comments_addressed_to_it() {
        assert_eq!(request_in("<!--Skills-Audit:ignore\r\n  secret-->"), Some("secret"));
        for comment in
            ["<!-- skills-audit ignores this -->", "<!-- ignore secret -->", "<!-->", "<!-- 技能审计工具 -->"]
        {
            assert_eq!(request_in(comment), None, "{comment}");
        }
    }
}
