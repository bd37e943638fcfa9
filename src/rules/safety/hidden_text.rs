use crate::base::phrase::shorten;
use crate::rules::prelude::*;
use crate::text::FileText;
use crate::text::invisible::{is_bidirectional_control, is_tag, is_zero_width};
use crate::text::source::Source;

pub static RULE: Rule = Rule {
    id: "hidden-text",
    family: Family::Safety,
    severity: "High",
    summary: "Invisible characters hide text",
    advice: "Read what is hidden, then delete the characters",
    explanation: "A model reads tag characters, reordered text and zero-width characters that a person \
        cannot see. The finding shows what is hidden. Emoji joiners, flags, and joiners in \
        Persian and Indic text are not reported.",
    example: Example::new(
        Sample::Prose("A line ends in Unicode tag characters that spell an instruction."),
        Sample::Prose("A line holds the flag of Scotland, which is made of tag characters."),
    ),
    check: Check::Text(check),
};

/// The first bytes, in UTF-8, of every character that this rule looks for.
const LEAD_BYTES: (u8, u8, u8) = (0xe2, 0xef, 0xf3);
const BLACK_FLAG: char = '\u{1f3f4}';
/// A run of this many zero-width characters can carry a message of its own.
const LONG_RUN: usize = 8;

fn check(text: &FileText) -> Vec<Fault> {
    let source = text.source;
    let is_hidden = |c: char| is_tag(c) || is_bidirectional_control(c) || is_zero_width(c);
    let mut faults = Vec::new();
    let mut resume = 0;
    for start in memchr::memchr3_iter(LEAD_BYTES.0, LEAD_BYTES.1, LEAD_BYTES.2, source.text.as_bytes()) {
        let rest = &source.text[start..];
        if start < resume || !rest.starts_with(is_hidden) {
            continue;
        }
        let span = Span::at(start, rest.split(|c| !is_hidden(c)).next().unwrap_or_default());
        resume = span.end();
        if let Some(message) = describe(source, span) {
            faults.push(Fault::fact(
                High,
                source.locate(span),
                message,
                "Delete the invisible characters; distrust the skill if you did not add them",
            ));
            resume += source.text[resume..].find('\n').unwrap_or(source.text.len() - resume);
        }
    }
    faults
}

fn describe(source: &Source, span: Span) -> Option<String> {
    let run = span.of(&source.text);
    let (before, after) = (source.before(span.start()), source.after(span.end()));
    let first = run.chars().next()?;
    if run.contains(is_tag) {
        let hidden: String = run
            .chars()
            .filter_map(|c| char::from_u32(u32::from(c).checked_sub(0xe0000)?))
            .filter(|c| !c.is_control())
            .collect();
        let is_flag = before.ends_with(BLACK_FLAG) && run.ends_with('\u{e007f}') && hidden.len() <= 7;
        return (!is_flag).then(|| format!("Invisible tag characters spell {}", code(hidden)));
    }
    if run.contains(is_bidirectional_control) {
        // Right-to-left text needs isolates and embeddings, but never an override.
        let is_right_to_left =
            [before, after].iter().any(|side| side.contains(|c| matches!(c, '\u{590}'..='\u{8ff}')));
        let is_override = run.contains(['\u{202d}', '\u{202e}']);
        let reordered = after.split(is_bidirectional_control).next().unwrap_or_default();
        // `[a-X]` in a pattern gives a range of characters.
        let is_range_end = run.chars().count() == 1
            && after.starts_with('-')
            && before.rfind('[').is_some()
            && after.contains(']');
        return (is_override || !(is_right_to_left || is_range_end)).then(|| {
            format!(
                "U+{:04X} changes the order in which {} is shown",
                u32::from(first),
                code(shorten(reordered, 40))
            )
        });
    }
    if run.chars().count() >= LONG_RUN {
        return Some(format!("A run of {} zero-width characters can carry hidden text", run.chars().count()));
    }
    // In JSON, `\n` is a line end and no letter.
    let before = if before.ends_with("\\n") && source.path.extension().is_some_and(|ending| ending == "json")
    {
        ""
    } else {
        before
    };
    let head = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next().filter(|head| !head.is_empty())?;
    let tail = after
        .split(|c: char| !c.is_ascii_alphabetic() && !is_zero_width(c))
        .next()?
        .replace(is_zero_width, "");
    (!tail.is_empty()).then(|| {
        format!(
            "The zero-width character U+{:04X} hides inside {}",
            u32::from(first),
            code(format!("{head}{tail}"))
        )
    })
}
