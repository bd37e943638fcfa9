use crate::hosts::Flaw;
use crate::hosts::format::Outcome;
use crate::hosts::is_specified_key;
use crate::model::Host;
use crate::resolve::hierarchy::CONVENTION_KEYS;
use crate::rules::prelude::*;
use crate::text::frontmatter::bare_key;
use crate::text::yaml::Field;

pub static RULE: Rule = Rule {
    id: "field-misspelled",
    family: Family::Loading,
    severity: "Medium; High where the host then skips the file; Low if the value is the default",
    summary: "A field is misspelt, so the host ignores it",
    advice: "Correct the key",
    explanation: "Hosts ignore keys that they do not know, so `user_invocable` silently does nothing. \
        Unrelated custom keys are not reported.",
    example: Example::new(Sample::Fields("user_invocable: false"), Sample::Fields("user-invocable: false")),
    check: Check::Each(ANY_ENTRY, check),
};

/// What holds while the key is ignored.
const SWITCH_DEFAULTS: [(&str, &str); 2] =
    [("user-invocable", "true"), ("disable-model-invocation", "false")];

fn check(case: &Case) -> Vec<Fault> {
    let frontmatter = case.entry.frontmatter();
    // There, `field-unknown` reports every stray key.
    if !frontmatter.is_readable() || case.readings.worst(&[Flaw::UnknownField]).is_some() {
        return Vec::new();
    }
    let fault = |field: &Field| {
        let key = intended_key(case, field).filter(|key| !is_one_hosts(case, key))?;
        let is_fatal = match key {
            "description" => is_skipped_for(case, Flaw::DescriptionMissing),
            "name" => is_skipped_for(case, Flaw::NameMissing),
            _ => false,
        };
        let is_default = SWITCH_DEFAULTS.contains(&(key, field.node.span.of(case.entry.text())));
        let is_remark = key == "version" && !case.role.follows_convention;
        let severity = match (is_fatal, is_default || is_remark) {
            (true, _) => High,
            (_, true) => Low,
            _ if case.readings.are_supposed && !is_specified_key(key) => {
                case.readings.ceiling_for(Host::DEFAULT)
            }
            _ => Medium,
        };
        let message = format!("{} is ignored: the field is spelt {}", code(&field.key), code(key));
        let fault = Fault::fact(
            severity,
            case.entry.locate(field.key_span),
            message,
            format!("Rename it to {}", code(key)),
        );
        Some(fault.about(&field.key).fixed_by([Edit::Replace { span: field.key_span, text: key.to_owned() }]))
    };
    frontmatter.fields.iter().filter_map(fault).collect()
}

/// In a folder of no one host, a key that only a less common host reads is likely the author's own.
fn is_one_hosts(case: &Case, key: &str) -> bool {
    let mut readers =
        case.readings.all.iter().filter(|reading| reading.format.fields.iter().any(|rule| rule.key == key));
    case.readings.are_supposed
        && !CONVENTION_KEYS.contains(&key)
        && readers.all(|reading| reading.host != Host::DEFAULT)
}

fn is_skipped_for(case: &Case, flaw: Flaw) -> bool {
    let mut reactions = case.readings.all.iter().filter_map(|reading| (reading.format.reaction)(flaw));
    !case.readings.are_supposed && reactions.any(|reaction| reaction.outcome == Outcome::Skipped)
}

/// Whether a key is absent only because it is misspelt, which is this rule's to report.
pub fn stands_in_for(case: &Case, key: &str) -> bool {
    case.entry.frontmatter().fields.iter().any(|field| intended_key(case, field) == Some(key))
}

/// The absent key that this one is a slip for.
pub fn intended_key(case: &Case, field: &Field) -> Option<&'static str> {
    let read_keys =
        || case.readings.all.iter().flat_map(|reading| reading.format.fields).map(|rule| rule.key);
    if read_keys().any(|key| key == field.key) {
        return None;
    }
    let written: String = bare_key(&field.key).collect();
    // The convention's keys count in any case, so only a real slip in one matters.
    let convention = CONVENTION_KEYS
        .into_iter()
        .filter(|key| case.role.follows_convention && !bare_key(key).eq(written.chars()));
    let is_slip = |key: &&str| {
        key.len().abs_diff(field.key.len()) <= 3 && is_slip(&written, &bare_key(key).collect::<String>())
    };
    read_keys().chain(convention).filter(is_slip).find(|key| case.entry.frontmatter().get(key).is_none())
}

fn is_slip(written: &str, key: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters: Vec<_> = word.chars().collect();
        letters.sort_unstable();
        letters
    };
    let is_other_word = (written.trim_end_matches('s') == key.trim_end_matches('s') && key.len() < 11)
        || ["content", "contexte", "licence", "mode"].contains(&written);
    match strsim::osa_distance(written, key) {
        0 => true,
        _ if [("skill", "skills"), ("tool", "tools")].contains(&(written, key)) => true,
        _ if is_other_word => false,
        1 => key.len() >= 6 || sorted(written) == sorted(key),
        2 => key.len() >= 11 && !written.starts_with(key),
        _ => false,
    }
}
