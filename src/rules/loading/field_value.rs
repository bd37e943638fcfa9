use crate::base::date::Date;
use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "field-value",
    family: Family::Loading,
    severity: "Medium; High if it hides the skill or stops the host; Low for a colour, a version, a date, or a word for the default",
    summary: "A field has a value outside its set",
    advice: "Use one of the values that the host knows",
    explanation: "A host ignores a value that it does not know. On Hermes, a `platforms` list with no \
        known system hides the skill everywhere, and so does a misspelt name in `requires_toolsets`. \
        One bad value in an agent stops OpenCode.",
    example: Example::new(Sample::Fields("effort: extreme"), Sample::Fields("effort: high")),
    check: Check::Each(ANY_ENTRY, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let entry = case.entry;
    if !entry.frontmatter().is_readable() {
        return Vec::new();
    }
    let mut faults = super::faults_in_fields(case, Flaw::WrongValue);
    faults.extend(unreadable_date(entry));
    faults.extend(unreadable_version(entry).filter(|_| case.role.follows_convention));
    faults
}

fn unreadable_date(entry: &Entry) -> Option<Fault> {
    let (text, span) = entry
        .frontmatter()
        .loose_text("lastupdated")
        .filter(|(text, _)| Date::parse_lenient(text).is_none())?;
    let message = format!("`lastUpdated` is {}, which is not a date or can be read in two ways", code(text));
    Some(Fault::fact(Low, entry.locate(span), message, "Write it as `YYYY-MM-DD`").about("lastUpdated"))
}

fn unreadable_version(entry: &Entry) -> Option<Fault> {
    let is_version = |text: &str| {
        text.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit()) && !text.contains(',')
    };
    let (text, span) = entry.frontmatter().loose_text("version").filter(|(text, _)| !is_version(text))?;
    Some(
        Fault::fact(
            Low,
            entry.locate(span),
            format!("`version` is {}, which is not a version number", code(text)),
            "Write it like `1.0`",
        )
        .about("version"),
    )
}
