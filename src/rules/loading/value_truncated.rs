use crate::base::phrase::shorten;
use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::frontmatter::{State, quoted};
use crate::text::words::Cues;
use crate::text::yaml::Value;

pub static RULE: Rule = Rule {
    id: "value-truncated",
    family: Family::Loading,
    severity: "Medium; High if the host then loses a field that it needs",
    summary: "A `#` or `---` cuts the frontmatter short",
    advice: "Put a value with `#` in quotes, and reword one with `---`",
    explanation: "In an unquoted value, a blank followed by `#` starts a comment, and the host sees only \
        what comes before. `C#`, quoted values and real comments are not reported. Claude Code also ends \
        the frontmatter at the first `---`, even inside a value or a comment.",
    example: Example::new(
        Sample::Fields("when_to_use: To post in the #harvest channel"),
        Sample::Fields("when_to_use: \"To post in the #harvest channel\""),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

/// Words that cannot end a sentence.
static UNFINISHED: Cues = Cues::new("the|a|an|by|with|of|in|to|and|or|for|using|like|as|uses|use");

fn check(case: &Case) -> Vec<Fault> {
    let at_hash = |key| truncated(case.entry, key).or_else(|| cut_by_repair(case, key));
    let at_dashes = case.readings.worst(&[Flaw::DashesInBlock]).map(|found| super::fault_of(case, found));
    ["description", "when_to_use"].into_iter().filter_map(at_hash).chain(at_dashes).collect()
}

/// A value that needs quotes anyway, on a host that puts them round only what comes before ` #`.
fn cut_by_repair(case: &Case, key: &str) -> Option<Fault> {
    let entry = case.entry;
    let State::Unquoted(values) = &entry.frontmatter().state else { return None };
    let mut readings = case.readings.all.iter().filter(|_| !case.readings.are_supposed);
    let reading = readings
        .find(|reading| reading.format.repair.leaves_comments && reading.format.field(key).is_some())?;
    let span = reading.field(key).map(|field| field.node.span).filter(|span| values.contains(span))?;
    let (kept, _) = span.of(entry.text()).split_once(" #")?;
    let lost = Span::new(span.start() + kept.len() + 1, span.end());
    let message = format!(
        "{} cuts {} at `#`, losing {}",
        reading.host.title(),
        code(key),
        code(shorten(lost.of(entry.text()), 40))
    );
    Some(Fault::fact(Medium, entry.locate(lost), message, "Put the whole value in quotes"))
}

fn truncated(entry: &Entry, key: &str) -> Option<Fault> {
    let node = &entry.frontmatter().get(key).filter(|_| entry.frontmatter().is_readable())?.node;
    let Value::Plain(kept) = &node.value else { return None };
    let rest = entry.text()[node.span.end()..].lines().next()?.trim_end();
    let lost = rest.trim_start().strip_prefix('#')?;
    let reads_on = match lost.strip_prefix(' ') {
        Some(comment) => comment.starts_with("of ") || UNFINISHED.ends(kept),
        None => {
            !lost.is_empty() && !lost.starts_with("TODO") && !lost.starts_with('#') || UNFINISHED.ends(kept)
        }
    };
    let whole = Span::new(node.span.start(), node.span.end() + rest.len());
    reads_on.then(|| {
        let message = format!("{} is cut at `#`, losing {}", code(key), code(shorten(rest.trim_start(), 40)));
        let edit = Edit::Replace { span: whole, text: quoted(whole.of(entry.text())) };
        Fault::fact(
            Medium,
            entry.locate(Span::at(node.span.end(), rest)),
            message,
            "Put the whole value in quotes",
        )
        .fixed_by([edit])
    })
}
