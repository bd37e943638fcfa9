use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::frontmatter::State;
use crate::text::source::lines;
use crate::text::yaml::Oddity;

pub static RULE: Rule = Rule {
    id: "frontmatter-invalid",
    family: Family::Loading,
    severity: "High; less where the host repairs it, or still loads a file with a repeated key",
    summary: "The frontmatter is not valid YAML",
    advice: "Mend the YAML at the line shown",
    explanation: "A host that cannot parse the frontmatter skips the skill or loses its fields. This also \
        covers valid YAML that one host refuses, such as a repeated key or, for `spec`, a list \
        in brackets. The body is still audited.",
    example: Example::new(Sample::Fields("tags: [seeds"), Sample::Fields("tags: [seeds]")),
    check: Check::Once(ANY_ENTRY, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let (location, cause, fix) = match &entry.frontmatter().state {
        State::Unclosed => {
            let mut fields = entry.text().lines().skip(1).take_while(|line| !line.is_empty());
            let fix = match fields.any(|line| line.ends_with("---")) {
                true => "Move the closing `---` to a line of its own",
                false => "Add a line of `---` after the last field",
            };
            (entry.top(), "The frontmatter is never closed".to_owned(), fix)
        }
        State::BadFence(span) => (
            entry.locate(*span),
            format!(
                "The frontmatter {} with {}, not `---`",
                if span.start() == 0 { "opens" } else { "closes" },
                code(span.of(entry.text()))
            ),
            "Open and close it with three plain hyphens",
        ),
        State::Invalid { at, reason } if entry.frontmatter().is_toml => {
            let fix = match entry.parsed.source.after(at.start()).contains(['=', '"', '\\'])
                || entry.parsed.source.before(at.start()).contains(['=', '"'])
            {
                true => "Check the quotes and backslashes here",
                false => "Write each setting as `key = \"value\"`, with long text between `\"\"\"` lines",
            };
            (entry.locate(*at), format!("Invalid TOML: {reason}"), fix)
        }
        State::Invalid { at, reason } => {
            let (at, cause, fix) = diagnose(entry, *at, reason);
            (entry.locate(at), format!("Invalid YAML: {cause}"), fix)
        }
        State::Valid | State::Unquoted(_) => {
            let refusal = case.readings.worst(&[Flaw::RefusedYaml, Flaw::NoLineEnd]);
            return refusal.map(|found| super::fault_of(case, found)).or_else(|| repeated_key(case));
        }
        _ => return None,
    };
    let (verdict, _) = case.readings.worst(&[
        Flaw::NoFrontmatter,
        Flaw::LongFence,
        Flaw::BrokenYaml,
        Flaw::BrokenToml,
        Flaw::RepairedYaml,
    ])?;
    Some(Fault::fact(verdict.severity, location, format!("{cause}; {}", verdict.consequence()), fix))
}

/// The parser says where it gave up. This looks for what the author would call the cause.
fn diagnose<'a>(entry: &Entry, at: Span, reason: &'a str) -> (Span, &'a str, &'static str) {
    let block = entry.frontmatter().span;
    let is_key = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, rest)| !key.contains(' ') && (rest.is_empty() || rest.starts_with(' ')))
    };
    let cause_in = |line: &str| {
        let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
        let quote = value.chars().next().filter(|c| matches!(c, '"' | '\'') && !line.starts_with(' '));
        let is_here = line == at.of(entry.text());
        if is_here && reason.contains("trailing content") && is_key(line.trim_start()) && line.ends_with(',')
        {
            Some(("a comma follows the value", "Remove the comma"))
        } else if line.starts_with('\t') {
            Some(("a tab is used to indent", "Indent with spaces"))
        } else if line.starts_with('\u{a0}') || line.contains(":\u{a0}") {
            Some(("a no-break space stands for a blank", "Type a plain space"))
        } else if line.split_once('：').is_some_and(|(key, _)| key.is_ascii() && !key.contains([' ', ':'])) {
            Some(("a full-width colon follows the key", "Write a plain colon and a space"))
        } else if quote.is_some_and(|quote| value.len() == 1 || !value.ends_with(quote)) && is_key(line) {
            Some(("the value's quotes do not pair up", "Put one pair of quotes round the whole value"))
        } else if quote == Some('"') && reason.contains("trailing content") && is_here {
            Some((
                "the value holds several pairs of quotes",
                "Write `|` after the key, and indent the whole value on the line below it",
            ))
        } else if quote == Some('"') && reason.contains("escape") && value.contains('\\') {
            Some((
                "a backslash in double quotes starts an unknown escape",
                "Remove the backslash, or double it",
            ))
        } else if is_here && is_key(line) && !line.starts_with(' ') && holds_bare_colon(value) {
            Some((
                "the value holds a colon, and is neither quoted nor a block",
                "Write `|` after the key, and indent the whole text on the lines below it",
            ))
        } else if line.starts_with("<example>") || line.starts_with("- <example>") {
            Some((
                "the description's examples stand outside it",
                "Write `|` after `description:`, and indent the whole text, examples too, on the lines below it",
            ))
        } else if line.starts_with(|c: char| !c.is_whitespace() && c != '#')
            && !is_key(line)
            && (!line.starts_with('-') || is_here)
        {
            Some((
                "the line is not `key: value`",
                "Move the stray text below the closing `---`; if it continues a value, indent all of that under `|`",
            ))
        } else {
            None
        }
    };
    let earlier =
        lines(&entry.text()[..block.end()], block.start()).take_while(|(start, _)| *start <= at.end());
    let found = earlier.filter_map(|(start, line)| Some((Span::at(start, line), cause_in(line)?))).next();
    found.map_or(
        (at, reason, "Check the indentation and brackets here, and quote values that hold punctuation"),
        |(at, (cause, fix))| (at, cause, fix),
    )
}

fn holds_bare_colon(value: &str) -> bool {
    value.starts_with(char::is_alphanumeric) && (value.contains(": ") || value.ends_with(':'))
}

fn repeated_key(case: &Case) -> Option<Fault> {
    let (key, span) = case.entry.frontmatter().oddities.iter().find_map(|(oddity, span)| match oddity {
        Oddity::RepeatedKey(key) => Some((key, span)),
        _ => None,
    })?;
    let (verdict, _) = case.readings.worst(&[Flaw::RepeatedKey])?;
    let first =
        case.entry.frontmatter().fields.iter().find(|field| field.key == *key && field.key_span < *span);
    let line = first
        .map(|first| format!(", first at line {}", case.entry.parsed.source.line(first.key_span.start())));
    let message =
        format!("{} is given twice{}; {}", code(key), line.unwrap_or_default(), verdict.consequence());
    let source = &case.entry.parsed.source;
    let is_same = first.is_some_and(|first| {
        first
            .node
            .text()
            .is_some_and(|value| source.after(span.end()).trim_matches([':', ' ', '"', '\'']) == value)
    });
    let is_harmless =
        (is_same || key == "color") && case.readings.all.iter().all(|reading| reading.refusal().is_none());
    Some(Fault::fact(
        if is_harmless { Low } else { verdict.severity },
        case.entry.locate(*span),
        message,
        format!("Keep one {}, with all of the value that you mean", code(key)),
    ))
}
