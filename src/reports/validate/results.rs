//! The six categories of a validation, each with its figures and its checks.

use crate::analysis::pai_score::layout::Shape;
use crate::analysis::pai_score::route_quality::JudgedRoute;
use crate::analysis::pai_score::{Coverage, RoutingSummary, Validation};
use crate::analysis::rubric::scorecard::{Check, Gravity, Outcome, Part};
use crate::document::{Document, Text};
use crate::model::Collection;
use crate::model::pai::routing::Position;
use crate::phrase::{code, count, list};
use crate::reports::names;
use crate::reports::score::ranking::capped;

pub fn add_to(document: &mut Document, collection: &Collection, validation: &Validation, level: usize) {
    let [structure, routing, triggers, documentation, integration, quality] = &validation.categories;
    let mut add = |number: usize, part: &Part, add_figures: &dyn Fn(&mut Document)| {
        document.heading(level, format!("{number}. {}: {}/{}", part.name, part.score, part.out_of));
        add_figures(document);
        let checks: Vec<_> = part.checks.iter().filter_map(check_line).collect();
        if !checks.is_empty() {
            document.paragraph(Text::strong("Checks:"));
            document.bullets(checks);
        }
    };
    add(1, structure, &|document| {
        validation.archetype.iter().for_each(|shape| add_archetype(document, shape))
    });
    add(2, routing, &|document| add_routing(document, collection, &validation.routing));
    add(3, triggers, &|document| add_coverage(document, &validation.triggers));
    add(4, documentation, &|document| {
        let linkage = &validation.linkage;
        document.paragraph(Text::strong("File Linkage:"));
        document.bullets([
            format!("Total files: {}", linkage.total_files),
            format!("Linked files: {}", linkage.linked_files),
            format!("Orphan files: {}", counted(collection, &linkage.orphan_files)),
            format!("Broken links: {}", linkage.broken_links),
        ]);
    });
    add(5, integration, &|_| {});
    add(6, quality, &|_| {});
}

fn check_line(check: &Check) -> Option<String> {
    let name = check.name;
    Some(match &check.outcome {
        Outcome::Met { evidence } => format!("✅ {name}: {evidence}"),
        Outcome::Lost { points, shortfalls } => {
            let mark = if check.gravity == Gravity::Minor { "⚠️" } else { "❌" };
            let others = match shortfalls.len() {
                0 | 1 => String::new(),
                all => format!(", and {} more under Issues Identified", all - 1),
            };
            format!("{mark} {name} (-{points}): {}{others}", shortfalls.first()?.evidence)
        }
        Outcome::NotJudged { why } => format!("{name}: not judged, as {why}"),
        Outcome::NotApplicable => return None,
    })
}

fn add_archetype(document: &mut Document, shape: &Shape) {
    document.paragraph(Text::strong("Archetype Compliance:"));
    document.bullets([
        format!("Expected: {} ({})", shape.expected.label(), count(shape.workflows, "workflow")),
        format!("Actual: {}", shape.actual.label()),
        format!("Match: {}", yes_or_no(shape.is_match)),
    ]);
}

fn add_routing(document: &mut Document, collection: &Collection, routing: &RoutingSummary) {
    let location = match routing.location {
        Position::First => "First",
        Position::Middle => "Middle",
        Position::End => "End",
        Position::Missing if routing.total_workflows == 0 => "Missing, and not needed with no workflows",
        Position::Missing => "Missing",
    };
    document.paragraph(Text::strong("Workflow Routing Section:"));
    document.bullets([
        format!("Present: {}", yes_or_no(routing.location != Position::Missing)),
        format!("Location: {location}"),
    ]);
    document.paragraph(Text::strong("Workflow Coverage:"));
    document.bullets([
        format!("Total workflows: {}", routing.total_workflows),
        format!("Routed workflows: {}", routing.routed_workflows),
        format!("Orphan workflows: {}", counted(collection, &routing.orphan_workflows)),
        format!("Dead routes: {}", counted(collection, &routing.dead_routes)),
    ]);
    if !routing.routes.is_empty() {
        document.paragraph(Text::strong("Routing Quality:"));
        document.bullets(capped(collection, routing.routes.iter().map(route_line)));
    }
}

fn route_line(route: &JudgedRoute) -> String {
    let place = format!("{} (line {})", code(&route.workflow), route.line);
    match (route.weaknesses.as_slice(), route.examples) {
        ([], 0) => format!("✅ {place}"),
        ([], examples) => format!("✅ {place}: {}", count(examples, "example")),
        (weaknesses, _) => {
            format!("❌ {place}: {}", list(weaknesses.iter().map(|weakness| weakness.label())))
        }
    }
}

fn add_coverage(document: &mut Document, coverage: &[Coverage]) {
    let covered = coverage.iter().filter(|category| category.phrase.is_some()).count();
    document.paragraph(Text::strong(format!("8-Category Pattern Coverage: {covered}/8")));
    document.numbered(coverage.iter().map(|Coverage { category, phrase, applies }| match phrase {
        Some(phrase) => format!("{}: ✅ {}", category.label(), code(phrase)),
        None => format!("{}: {}", category.label(), if *applies { "❌" } else { "N/A" }),
    }));
}

/// How many paths there are, and which.
fn counted(collection: &Collection, paths: &[String]) -> String {
    match paths.len() {
        0 => "0".to_owned(),
        number => format!("{number} ({})", names(collection, paths.iter().map(code))),
    }
}

fn yes_or_no(is_so: bool) -> &'static str {
    if is_so { "Yes" } else { "No" }
}
