//! The evidence for a cluster, in the skills' own words.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::index::Key;
use super::passages::Passages;
use super::{purpose, terms};
use crate::base::phrase::{code, list, shorten};
use crate::base::span::Span;
use crate::model::Entry;
use crate::text::secrets;
use crate::text::words::slug;

const LONGEST_QUOTE: usize = 90;
const MOST_PHRASES: usize = 2;
/// Lines of each body that are searched for the closest pair.
const MOST_LINES: usize = 60;
const FEWEST_TERMS: usize = 3;

pub fn copy(a: &Entry, b: &Entry, share: f32, passages: &Passages) -> String {
    let mut evidence = if share >= 1.0 && a.parsed.body().trim_ascii() == b.parsed.body().trim_ascii() {
        "the instructions are the same".to_owned()
    } else {
        format!("{}% of the text is the same", (share * 100.0).floor())
    };
    let theirs: FxHashSet<&str> = quotable(b, passages).collect();
    if let Some(line) = quotable(a, passages).find(|line| theirs.contains(line) && line.len() >= 40) {
        evidence.push_str(&format!(", such as {}", quoted(line)));
    }
    let phrases = shared_phrases(a, b);
    if let Some(phrase) = phrases.first() {
        evidence.push_str(&format!("; the descriptions share {phrase}"));
    }
    evidence
}

/// Quotes the first two members, which are the closest.
pub fn rivalry(members: &[&Entry], passages: &Passages) -> String {
    let (a, b) = (members[0], members[1]);
    let whose = match members.len() {
        2 => String::new(),
        _ => format!(" of {} and {}", code(&a.name), code(&b.name)),
    };
    let triggers = format!("the descriptions{whose} share {}", list(shared_phrases(a, b)));
    match closest_lines(a, b, passages) {
        Some((ours, theirs)) if ours == theirs => format!("{triggers}; both say {}", quoted(ours)),
        Some((ours, theirs)) => {
            format!("{triggers}; one says {}, the other {}", quoted(ours), quoted(theirs))
        }
        None => triggers,
    }
}

/// A long text ends with its last whole clause that fits or, failing that, its last whole word.
fn quoted(text: &str) -> String {
    let text = secrets::mask(text).replace("**", "");
    let Some((limit, _)) = text.char_indices().nth(LONGEST_QUOTE) else { return code(text) };
    let clause_ends = [". ", ", ", "; ", ": ", " (", " — ", "。", "，"].map(|mark| text[..limit].rfind(mark));
    let clause_end = clause_ends.into_iter().flatten().max().filter(|&end| end * 3 >= limit);
    match clause_end.or_else(|| text[..limit].rfind(' ')) {
        Some(end) => code(format!("{}…", &text[..end])),
        None => code(shorten(&text, LONGEST_QUOTE)),
    }
}

/// Widens a stretch that starts or ends inside a word such as `<id>` or `notes/`.
fn whole_words(text: &str, start: usize, end: usize) -> &str {
    let is_in_word = |c: char| c.is_ascii_graphic() && !",;:()[]\"'`".contains(c);
    let start = text[..start].trim_end_matches(is_in_word).len();
    let end = text.len() - text[end..].trim_start_matches(is_in_word).len();
    text[start..end].trim_end_matches('.')
}

/// The longest stretches of one description whose telling terms are all in the other.
fn shared_phrases(a: &Entry, b: &Entry) -> Vec<String> {
    let (claim, theirs) = (purpose::claim(a), terms::telling_keys(&purpose::claim(b)));
    let ours: Vec<terms::Term> = terms::telling(&claim).collect();
    let is_shared = |term: &terms::Term| theirs.contains(&term.key);
    let goes_on = |before: &terms::Term, after: &terms::Term| {
        let between = Span::new(before.span.end(), after.span.start()).of(&claim);
        let opens_clause = between.contains([',', ';']) && between.contains(char::is_alphabetic);
        is_shared(before)
            && !opens_clause
            && is_shared(after)
            && !between.contains(". ")
            && !between.contains(['。', '(', ')', '"'])
    };
    let mut runs: Vec<_> = ours.chunk_by(goes_on).filter(|run| is_shared(&run[0])).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    let mut shown = FxHashSet::default();
    runs.retain(|run| run.iter().filter(|term| shown.insert(term.key)).count() > 0);
    let text = |run: &[terms::Term]| whole_words(&claim, run[0].span.start(), run[run.len() - 1].span.end());
    runs.into_iter().take(MOST_PHRASES).map(|run| quoted(text(run))).collect()
}

/// The line of each body that has most in common with a line of the other, above all on their shared topic.
fn closest_lines<'a>(a: &'a Entry, b: &'a Entry, passages: &Passages) -> Option<(&'a str, &'a str)> {
    let [ours, theirs] = [a, b].map(|skill| {
        // A title, or a line that introduces the skill, would show only that the names are alike.
        let name = slug(&skill.name);
        let is_step = |line: &&str| purpose::affirmed(line) == *line && !slug(line).contains(&name);
        let lines = quotable(skill, passages).filter(is_step);
        lines.map(|line| (line, terms::telling_keys(line))).collect::<Vec<(&str, FxHashSet<Key>)>>()
    });
    let topic = &terms::telling_keys(&purpose::claim(a)) & &terms::telling_keys(&purpose::claim(b));
    let mut best = None;
    let mut best_score = 0.0;
    for (our_line, our_terms) in &ours {
        for (their_line, their_terms) in &theirs {
            let shared = our_terms.intersection(their_terms).count();
            let on_topic = our_terms.intersection(their_terms).filter(|key| topic.contains(key)).count();
            // A line that can be quoted whole is better evidence than a closer one that is cut.
            let whole = [our_line, their_line].iter().filter(|line| line.len() <= LONGEST_QUOTE).count();
            let score =
                (shared * (1 + on_topic) * (1 + whole)) as f32 / (our_terms.len() + their_terms.len()) as f32;
            if shared >= FEWEST_TERMS && score > best_score {
                (best, best_score) = (Some((*our_line, *their_line)), score);
            }
        }
    }
    best
}

/// Lines of prose or commands. One with a long unbroken run might be part of a key, and is left out.
fn quotable<'a>(skill: &'a Entry, passages: &Passages) -> impl Iterator<Item = &'a str> {
    let is_readable = |line: &&str| {
        (24..240).contains(&line.len())
            && !line.starts_with(['|', '<', '"', '│', '├', '└'])
            && line.split(|c: char| !c.is_ascii_graphic()).all(|run| run.len() < 48)
    };
    passages.own(skill).map(|passage| passage.text).filter(is_readable).take(MOST_LINES)
}
