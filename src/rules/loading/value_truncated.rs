use crate::base::phrase::shorten;
use crate::rules::prelude::*;
use crate::text::frontmatter::quoted;
use crate::text::words::Cues;
use crate::text::yaml::Value;

pub static RULE: Rule = Rule {
    id: "value-truncated",
    family: Family::Loading,
    severity: "Medium",
    summary: "A `#` cuts the description short",
    advice: "Put the description in quotes",
    explanation: "In an unquoted value, a blank followed by `#` starts a comment, and the host sees only \
        what comes before. `C#`, quoted values and real comments are not reported.",
    example: Example::new(
        Sample::Fields("when_to_use: To post in the #harvest channel"),
        Sample::Fields("when_to_use: \"To post in the #harvest channel\""),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

/// Words that cannot end a sentence.
static UNFINISHED: Cues = Cues::new("the|a|an|by|with|of|in|to|and|or|for|using|like|as|uses|use");

fn check(case: &Case) -> Vec<Fault> {
    ["description", "when_to_use"].into_iter().filter_map(|key| truncated(case.entry, key)).collect()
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
