use crate::hosts::{Reaction, Shape};
use crate::rules::prelude::*;
use crate::text::yaml::{Field, Value};

pub static RULE: Rule = Rule {
    id: "field-type",
    family: Family::Loading,
    severity: "High",
    summary: "A list or map stands where text is needed",
    advice: "Write the value as quoted text",
    explanation: "Brackets make a list and braces a map, so `description: [sorts, weighs]` is not text. \
        Numbers are read as text, and `argument-hint: [file]` is accepted.",
    example: Example::new(
        Sample::Skill("---\nname: demo\ndescription: [sorts, weighs]\n---\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let frontmatter = case.entry.frontmatter();
    let collections =
        frontmatter.fields.iter().filter(|field| field.node.is_collection() && frontmatter.is_readable());
    collections.filter_map(|field| misshapen(case, field)).collect()
}

fn misshapen(case: &Case, field: &Field) -> Option<Fault> {
    let (shape, is_plain_list) = match &field.node.value {
        Value::List(items) if items.iter().any(|item| !item.fields().is_empty()) => ("list of maps", false),
        Value::List(_) => ("list", true),
        _ => ("map", false),
    };
    // What the host needs, and how to write that.
    let need =
        |host| match super::fields(host, case.entry.kind).iter().find(|rule| rule.key == field.key)?.shape {
            Shape::Text | Shape::ShortText(_) => {
                Some(("needs text", "Write it as one piece of text, in quotes"))
            }
            Shape::Names if !is_plain_list => {
                Some(("needs plain names", "Write each name alone, as an item of a list"))
            }
            _ => None,
        };
    let verdict = case.hosts.judge_with(|host| Some(Reaction { severity: High, effect: need(host)?.0 }))?;
    let (_, fix) = need(verdict.host)?;
    let message = format!("{} is a {shape}; {}", code(&field.key), verdict.consequence());
    Some(Fault::fact(verdict.severity, case.entry.locate(field.key_span), message, fix).about(&field.key))
}
