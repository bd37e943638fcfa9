use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::Parsed;
use crate::text::words::Cues;

pub static RULE: Rule = Rule {
    id: "dollar-substituted",
    family: Family::Loading,
    severity: "Medium, Claude Code only; Low in a skill that shows no sign of taking arguments",
    summary: "`$` and a digit will be replaced by an argument",
    advice: "Escape the dollar sign as `\\$`",
    explanation: "Claude Code replaces `$0`, `$1` and so on with the words that the skill was invoked \
        with, in prices and shell snippets too. Version 2.1.349 leaves `$2.40` and `{print $1}` alone, though 2.1.336 \
        replaces both. An escaped `\\$2` and a deliberate `$0` are not \
        reported.",
    example: Example::new(
        Sample::Body("Quote for $ARGUMENTS at $2.40 a bag."),
        Sample::Body("Quote for $ARGUMENTS at \\$2.40 a bag."),
    ),
    check: Check::Once(SKILLS, check),
};

static EXPLANATION: Cues = Cues::new("placeholder*|replac*|substitut*|expand*");

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let verdict = case.readings.judge(Flaw::Substitution)?;
    let body = entry.frontmatter().body_start;
    let dollars = memchr::memchr_iter(b'$', entry.parsed.body().as_bytes()).map(|at| body + at);
    let accidents: Vec<_> = dollars.filter_map(|at| accident(&entry.parsed, at)).collect();
    let span = *accidents.iter().min_by_key(|span| is_left_by_new_versions(&entry.parsed, **span))?;
    // A skill that only explains `$ARGUMENTS` speaks of a placeholder, or shows it in a sample skill.
    let is_used = |(at, word): (usize, &str)| {
        let (before, after) = entry.parsed.source.sentence(Span::at(at, word));
        let is_explained = before.ends_with('`') && (EXPLANATION.any_in(before) || EXPLANATION.any_in(after));
        !is_explained
            && entry.parsed.outline.fence_at(at).is_none_or(|fence| !fence.is_markdown(entry.text()))
    };
    let takes_arguments = entry.text().match_indices("$ARGUMENTS").any(is_used)
        || ["argument-hint", "arguments"].iter().any(|key| entry.frontmatter().get(key).is_some());
    if !takes_arguments && case.hosts.is_empty() {
        return None;
    }
    let written = span.of(entry.text());
    let others = match accidents.len() - 1 {
        0 => String::new(),
        more => format!(" (and {more} more)"),
    };
    let versions =
        if is_left_by_new_versions(&entry.parsed, span) { " (2.1.349 and later do not)" } else { "" };
    let message =
        format!("{}{others} is taken for an argument; {}{versions}", code(written), verdict.consequence());
    let mut fix = format!("Write {}", code(format!("\\{written}")));
    // Other hosts leave the backslash in.
    if awk_program_before(&entry.parsed, span).is_some() {
        fix += &format!(", or {}, which works on every host", code(format!("$({})", &written[1..])));
    }
    Some(Fault::fact(if takes_arguments { verdict.severity } else { Low }, entry.locate(span), message, fix))
}

/// They know an amount with a point or a comma, and what awk prints.
fn is_left_by_new_versions(parsed: &Parsed, span: Span) -> bool {
    let action = awk_program_before(parsed, span).and_then(|program| program.rsplit_once('{'));
    span.of(parsed.text()).contains(['.', ','])
        || action.is_some_and(|(_, action)| action.trim_start().starts_with("print") && !action.contains('}'))
}

/// The start of the quoted awk program that holds the span.
fn awk_program_before(parsed: &Parsed, span: Span) -> Option<&str> {
    let (_, arguments) = parsed.source.before(span.start()).rsplit_once("awk ")?;
    let (_, program) = arguments.rsplit_once('\'')?;
    (arguments.matches('\'').count() % 2 == 1).then_some(program)
}

/// A price, or a positional parameter of some other language.
fn accident(parsed: &Parsed, dollar: usize) -> Option<Span> {
    let text = parsed.text();
    if !text[dollar + 1..].starts_with(|c: char| c.is_ascii_digit()) || text[..dollar].ends_with('\\') {
        return None;
    }
    let (before, after) = (parsed.source.before(dollar), parsed.source.after(dollar + 1));
    let amount = after
        .split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
        .next()?
        .trim_end_matches(['.', ',']);
    let rest = &after[amount.len()..];
    // Only a small index can be an argument, and `$5k` is a word of its own.
    let index = amount.split(['.', ',']).next()?;
    let is_price = (amount.len() > index.len() && amount[index.len()..].len() > 2)
        || ["/mo", "/month", " per ", " a month", " each", " million"]
            .iter()
            .any(|unit| rest.starts_with(unit));
    let is_in_program =
        parsed.outline.fence_at(dollar).is_some_and(|fence| !fence.is_text(text) && !fence.is_shell(text));
    let is_in_awk =
        ["awk", "{print", "{ print", "substr(", "index("].iter().any(|sign| before.contains(sign));
    (index.len() == 1
        && !after[1..].starts_with(|c: char| c.is_alphabetic())
        && (is_price || is_in_awk || is_in_program))
        .then(|| {
            Span::new(dollar, dollar + 1 + if is_in_awk || is_in_program { index } else { amount }.len())
        })
}
