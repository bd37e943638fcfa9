//! What a skill is for, in a few words taken from its own text.

use super::outline::list_item;
use super::source::lines;
use super::words::{Cues, slug};
use super::{Parsed, secrets};
use crate::base::phrase::shorten;

/// In characters. It lets a line of the tree fit a page.
const LONGEST: usize = 58;
const LONGEST_SENTENCE: usize = 300;

/// The first line that tells the model who it is, with its offset.
pub fn role_line(parsed: &Parsed) -> Option<(usize, &str)> {
    static OPENINGS: Cues = Cues::new("role|you|act as");
    let mut early = prose_lines(parsed).take(30);
    early.find(|(start, line)| {
        OPENINGS.starts(line.trim_start_matches(['_', '>', '-', ' '])) && !is_example(parsed, *start)
    })
}

/// Whether the offset is under a heading that announces an example or a template.
pub fn is_example(parsed: &Parsed, offset: usize) -> bool {
    static TITLES: Cues = Cues::new("example*|template*|sample*");
    parsed.outline.is_under(parsed.text(), offset, &TITLES)
}

/// The lines of the body that hold words, outside fences and headings.
pub fn prose_lines(parsed: &Parsed) -> impl Iterator<Item = (usize, &str)> {
    lines(parsed.text(), parsed.frontmatter.body_start).filter(|(start, line)| {
        line.contains(char::is_alphabetic)
            && !line.starts_with('#')
            && parsed.outline.fence_at(*start).is_none()
    })
}

/// The first sentence of the body, which is what a reader has in place of a missing description.
pub fn opening_sentence(parsed: &Parsed) -> Option<String> {
    let is_plain = |(start, line): &(usize, &str)| {
        list_item(line).is_none()
            && !line.starts_with(['|', '<', '!'])
            && !parsed.outline.is_in_comment(*start)
    };
    let (start, _) = prose_lines(parsed).take(5).find(is_plain)?;
    let paragraph = lines(parsed.text(), start).take(8).map(|(_, line)| line.trim());
    let paragraph: Vec<_> = paragraph.take_while(|line| line.starts_with(|c| c != '#' && c != '-')).collect();
    let text = paragraph.join(" ").replace("**", "").replace(" for $ARGUMENTS", "");
    let sentence = first_sentence(text.trim_start_matches("Role:").trim());
    (sentence.contains(' ') && sentence.len() <= LONGEST_SENTENCE && !sentence.ends_with(':'))
        .then(|| sentence.to_owned())
}

/// The start of the description, without a label that only repeats the skill's name.
pub fn summary(parsed: &Parsed, name: &str) -> Option<String> {
    let described = parsed.frontmatter.text("description").map(str::to_owned);
    let text = described.or_else(|| opening_sentence(parsed))?;
    // Masked first: a secret that has been cut is no longer recognised.
    let text = secrets::mask(&text).split_whitespace().take(80).collect::<Vec<_>>().join(" ");
    let mut parts = first_sentence(&text)
        .split(" - ")
        .flat_map(|part| part.split(['—', '–']))
        .flat_map(|part| part.split(": "));
    let first = parts.next()?.trim();
    let is_label = slug(first).contains(&slug(name)) && first.split(' ').count() <= 6 || is_title(first);
    let rest = parts
        .next()
        .or_else(|| super::split::sentences(&text).nth(1).filter(|_| first.split(' ').count() <= 3));
    let clause = rest.filter(|_| is_label).map_or(first, str::trim);
    let clause = clause.split(['(', ';']).next()?.trim_end_matches(['.', '。', ' ']);
    let openings = ["Use this skill ", "This skill should be used ", "This skill ", "Use "];
    let clause = openings.iter().find_map(|opening| clause.strip_prefix(opening)).unwrap_or(clause);
    Some(cut(clause)).filter(|summary| !summary.is_empty())
}

fn first_sentence(text: &str) -> &str {
    super::split::sentences(text).next().unwrap_or(text).trim()
}

/// "Front of House Manager".
fn is_title(text: &str) -> bool {
    text.contains(' ') && text.split(' ').all(|word| word.len() <= 3 || word.starts_with(char::is_uppercase))
}

/// Ends a long clause where a phrase of it ends.
fn cut(clause: &str) -> String {
    static JOINTS: Cues = Cues::new(
        "across|after|before|between|by|covering|for|from|including|into|so|that|using|via|when|where|which|with|without",
    );
    let Some((limit, _)) = clause.char_indices().nth(LONGEST) else { return clause.to_owned() };
    let fits = |end: &usize| (LONGEST / 2..=limit + 1).contains(end);
    let phrase = JOINTS.find_in(clause).map(|(start, _)| start).filter(fits).max();
    let item = || clause.match_indices(',').map(|(end, _)| end).filter(fits).max();
    match (phrase, item().or_else(|| clause[..limit].rfind(' ').filter(fits))) {
        (Some(end), _) => clause[..end].trim_end_matches([' ', ',']).to_owned(),
        (None, Some(end)) => format!("{}…", &clause[..end]),
        (None, None) => shorten(clause, LONGEST),
    }
}
