use crate::hosts::{Reaction, Shape};
use crate::parse::yaml::Field;
use crate::rules::prelude::*;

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
    let needs_text = |host| {
        super::fields(host, case.entry.kind)
            .iter()
            .any(|rule| rule.key == field.key && matches!(rule.shape, Shape::Text | Shape::ShortText(_)))
    };
    let verdict = case
        .hosts
        .judge_with(|host| needs_text(host).then_some(Reaction { severity: High, effect: "needs text" }))?;
    let shape = if field.node.fields().is_empty() { "list" } else { "map" };
    let message = format!("{} is a {shape}; {}", code(&field.key), verdict.consequence());
    Some(
        Fault::fact(
            verdict.severity,
            case.entry.locate(field.key_span),
            message,
            "Write it as one piece of text, in quotes",
        )
        .about(&field.key),
    )
}
