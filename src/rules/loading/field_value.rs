use crate::base::date::Date;
use crate::base::phrase::{list, shorten};
use crate::hosts::{Reaction, Shape};
use crate::rules::prelude::*;
use crate::text::frontmatter::as_flag;
use crate::text::words::Words;
use crate::text::yaml::{Field, Node};

pub static RULE: Rule = Rule {
    id: "field-value",
    family: Family::Loading,
    severity: "Medium; High if it hides the skill; Low for a colour, a version, a date, or a word for the default",
    summary: "A field has a value outside its set",
    advice: "Use one of the values that the host knows",
    explanation: "A host ignores a value that it does not know. On Hermes, a `platforms` list with no \
        known system hides the skill everywhere.",
    example: Example::new(Sample::Fields("effort: extreme"), Sample::Fields("effort: high")),
    check: Check::Each(ANY_ENTRY, check),
};

/// Values that ask for what the host does anyway.
static DEFAULTS: Words =
    Words::new("default inherit inline main none normal standard auto false shared current");

fn check(case: &Case) -> Vec<Fault> {
    let entry = case.entry;
    if !entry.frontmatter().is_readable() {
        return Vec::new();
    }
    let mut faults: Vec<_> =
        entry.frontmatter().fields.iter().filter_map(|field| outside_its_set(case, field)).collect();
    faults.extend(unreadable_date(entry));
    faults.extend(unreadable_version(entry).filter(|_| case.role.follows_convention));
    faults
}

fn outside_its_set(case: &Case, field: &Field) -> Option<Fault> {
    let objection = |host| {
        let rule = super::fields(host, case.entry.kind).iter().find(|rule| rule.key == field.key)?;
        objection(rule.shape, &field.node)
    };
    let verdict = case.hosts.judge_with(|host| objection(host).map(|(reaction, _)| reaction))?;
    let (_, fix) = objection(verdict.host)?;
    let written = field
        .node
        .text()
        .map_or_else(|| list(field.node.items().into_iter().map(|(item, _)| item)), str::to_owned);
    let message =
        format!("{} is {}; {}", code(&field.key), code(shorten(&written, 40)), verdict.consequence());
    Some(Fault::fact(verdict.severity, case.entry.locate(field.node.span), message, fix).about(&field.key))
}

/// How the host takes the value, and the fix, if the value does not fit the shape.
fn objection(shape: Shape, node: &Node) -> Option<(Reaction, String)> {
    let is_among =
        |value: &str, values: &[&str]| values.iter().any(|known| known.eq_ignore_ascii_case(value));
    let one_of = |values: &[&str]| format!("Use one of {}", list(values.iter().map(code)));
    if let Shape::Gate(values) = shape {
        let items = node.items();
        let hides = !items.is_empty() && !items.iter().any(|(item, _)| is_among(item, values));
        return hides.then(|| {
            (
                Reaction { severity: High, effect: "matches it to no system and hides the skill" },
                format!("{}, or remove the field", one_of(values.get(..3).unwrap_or(values))),
            )
        });
    }
    let text = node.text().map(str::trim).filter(|text| !text.is_empty())?;
    let fix = match shape {
        Shape::ShortText(limit) if text.chars().count() > limit => {
            return Some((
                Reaction { severity: High, effect: "does not allow so long a value" },
                format!("Cut it to {limit} characters"),
            ));
        }
        Shape::Flag if as_flag(text).is_none() => "Use `true` or `false`".to_owned(),
        Shape::Number if text.parse::<u64>().is_err() => "Use a whole number".to_owned(),
        Shape::Colour(values) if !is_among(text, values) => {
            return Some((Reaction { severity: Low, effect: "shows its default colour" }, one_of(values)));
        }
        Shape::OneOf(values) | Shape::Model(values)
            if !is_among(text, values) && DEFAULTS.contains_any_case(text) =>
        {
            return Some((
                Reaction { severity: Low, effect: "uses its default" },
                "Remove the field".to_owned(),
            ));
        }
        Shape::OneOf(values) if text.contains(char::is_whitespace) && !is_among(text, values) => {
            format!("Move this text into the body; the field takes only {}", list(values.iter().map(code)))
        }
        Shape::OneOf([only]) if !is_among(text, &[only]) => {
            format!("Use {}, or remove the field", code(only))
        }
        Shape::OneOf(values) if !is_among(text, values) => one_of(values),
        Shape::Model(aliases)
            if !is_among(text, aliases)
                && !text.contains(|c: char| c.is_ascii_digit() || "/:$".contains(c)) =>
        {
            format!("{}, or a full model id", one_of(aliases.get(..5).unwrap_or(aliases)))
        }
        _ => return None,
    };
    Some((Reaction { severity: Medium, effect: "does not know that value" }, fix))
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
