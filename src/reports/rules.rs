//! `rules`: the rule reference, from the registry.

use anyhow::Result;
use serde::Serialize;

use super::Report;
use crate::base::phrase::code;
use crate::reports::page::{Page, Text};
use crate::rules;
use crate::rules::{Family, Rule, Sample};

#[derive(Serialize)]
struct RulesData {
    rules: Vec<RuleData>,
}

#[derive(Serialize)]
struct RuleData {
    id: &'static str,
    family: Family,
    severity: &'static str,
    summary: &'static str,
    advice: &'static str,
    explanation: &'static str,
    source: String,
    example: ExampleData,
}

#[derive(Serialize)]
struct ExampleData {
    arguments: &'static [&'static str],
    bad: Vec<ExampleFile>,
    good: Vec<ExampleFile>,
}

#[derive(Serialize)]
struct ExampleFile {
    path: &'static str,
    text: String,
}

/// One rule in full, or a table of all. With `lists_all`, every rule in full.
pub fn build(id: Option<&str>, lists_all: bool) -> Result<Report<'static>> {
    let chosen: Vec<&Rule> = match id {
        Some(id) => vec![rules::named(id)?],
        None => rules::all().collect(),
    };
    let mut page = Page::default();
    if id.is_some() {
        explain(&mut page, chosen[0], 2);
        page.paragraph(Text::labelled("Source", chosen[0].family.source()));
    } else {
        add_reference(&mut page, &chosen, lists_all);
    }
    let data = serde_json::to_value(RulesData { rules: chosen.into_iter().map(data).collect() })?;
    Ok(Report { page, data, ..Report::default() })
}

fn add_reference(page: &mut Page, rules: &[&Rule], lists_all: bool) {
    page.heading(1, "Rules");
    page.paragraph("High: it will not work properly. Medium: it works wrongly, works only on some hosts, or breaks an adopted convention. Low: nice to have.");
    page.paragraph("`skills-audit rules RULE` explains one rule, and `skills-audit rules --all` prints the whole reference.");
    for family in rules.chunk_by(|a, b| a.family == b.family) {
        page.heading(2, family[0].family.title());
        page.table(
            ["Rule", "Severity", "Fires when"],
            family.iter().map(|rule| [code(rule.id).into(), rule.severity.into(), rule.summary.into()]),
        );
        if lists_all {
            page.paragraph(Text::labelled("Source", family[0].family.source()));
            family.iter().for_each(|rule| explain(page, rule, 3));
        }
    }
}

fn explain(page: &mut Page, rule: &Rule, level: usize) {
    page.heading(level, rule.id);
    page.paragraph(format!("{}. {}", rule.summary, rule.explanation));
    page.bullets([Text::labelled("Severity", rule.severity), Text::labelled("Fix", rule.advice)]);
    for (label, sample) in [("Reported", &rule.example.bad), ("Not reported", &rule.example.good)] {
        let shown = match sample {
            Sample::Prose(prose) => {
                page.paragraph(Text::labelled(label, *prose));
                continue;
            }
            Sample::Body(text) | Sample::Fields(text) | Sample::Skill(text) => (*text).to_owned(),
            Sample::Files(files) => files
                .iter()
                .map(|(path, text)| format!("==> ~/{path}\n{text}"))
                .collect::<Vec<_>>()
                .join("\n\n"),
        };
        page.paragraph(Text::strong(format!("{label}:")));
        page.preformatted("text", shown);
    }
}

fn data(rule: &Rule) -> RuleData {
    let files =
        |sample: &Sample| sample.files().into_iter().map(|(path, text)| ExampleFile { path, text }).collect();
    RuleData {
        id: rule.id,
        family: rule.family,
        severity: rule.severity,
        summary: rule.summary,
        advice: rule.advice,
        explanation: rule.explanation,
        source: rule.family.source(),
        example: ExampleData {
            arguments: rule.example.arguments,
            bad: files(&rule.example.bad),
            good: files(&rule.example.good),
        },
    }
}
