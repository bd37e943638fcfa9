//! The six categories of a validation, each with its figures and its checks.

use crate::base::phrase::{code, count, list};
use crate::measure::pai::layout::Shape;
use crate::measure::pai::route_quality::JudgedRoute;
use crate::measure::pai::triggers::FEWEST_CATEGORIES;
use crate::reports::page::{Page, Text};
use crate::reports::scorecard::capped;
use crate::reports::{View, names};
use crate::resolve::pai::Style;
use crate::resolve::pai::routing::Position;
use crate::score::pai::{Coverage, Validation};
use crate::score::scorecard::{Check, Gravity, Outcome, Part};

pub fn add_to(page: &mut Page, view: &View, validation: &Validation, level: usize) {
    let [structure, routing, triggers, documentation, integration, quality] = &validation.categories;
    let mut add = |number: usize, part: &Part, add_figures: &dyn Fn(&mut Page)| {
        page.heading(level, format!("{number}. {}: {}/{}", part.name, part.score, part.out_of));
        add_figures(page);
        let checks: Vec<_> = part.checks.iter().filter_map(check_line).collect();
        if !checks.is_empty() {
            page.paragraph(Text::strong("Checks:"));
            page.bullets(checks);
        }
    };
    add(1, structure, &|page| validation.archetype.iter().for_each(|shape| add_archetype(page, shape)));
    add(2, routing, &|page| add_routing(page, view, validation, routing));
    add(3, triggers, &|page| add_coverage(page, validation));
    add(4, documentation, &|page| {
        let linkage = &validation.linkage;
        page.paragraph(Text::strong("File Linkage:"));
        page.bullets([
            format!("Total files: {}", linkage.total_files),
            format!("Linked files: {}", linkage.linked_files),
            format!("Orphan files: {}", counted(view, &linkage.orphan_files, documentation)),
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

fn add_archetype(page: &mut Page, shape: &Shape) {
    page.paragraph(Text::strong("Archetype Compliance:"));
    page.bullets([
        format!("Expected: {} ({})", shape.expected.label(), count(shape.workflows, "workflow")),
        format!("Actual: {}", shape.actual.label()),
        format!("Match: {}", yes_or_no(shape.is_match)),
    ]);
}

fn add_routing(page: &mut Page, view: &View, validation: &Validation, part: &Part) {
    let routing = &validation.routing;
    let location = match routing.location {
        Position::First => "First",
        Position::Middle | Position::End if validation.style == Style::TitleCase => {
            "Not first, as this style allows"
        }
        Position::Middle => "Middle",
        Position::End => "End",
        Position::Missing if routing.total_workflows == 0 => "Missing, and not needed with no workflows",
        Position::Missing => "Missing",
    };
    page.paragraph(Text::strong("Workflow Routing Section:"));
    page.bullets([
        format!("Present: {}", yes_or_no(routing.location != Position::Missing)),
        format!("Location: {location}"),
    ]);
    page.paragraph(Text::strong("Workflow Coverage:"));
    page.bullets([
        format!("Total workflows: {}", routing.total_workflows),
        format!("Routed workflows: {}", routing.routed_workflows),
        format!("Orphan workflows: {}", counted(view, &routing.orphan_workflows, part)),
        format!("Dead routes: {}", counted(view, &routing.dead_routes, part)),
    ]);
    if !routing.routes.is_empty() {
        page.paragraph(Text::strong("Routing Quality:"));
        page.bullets(capped(view, routing.routes.iter().map(route_line)));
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

fn add_coverage(page: &mut Page, validation: &Validation) {
    if validation.style == Style::TitleCase {
        return page
            .paragraph(Text::labelled("8-Category Pattern Coverage", "not required in the TitleCase style"));
    }
    let coverage = &validation.triggers;
    let covered = coverage.iter().filter(|category| category.phrase.is_some()).count();
    let figure = Text::strong(format!("8-Category Pattern Coverage: {covered}/8"));
    page.paragraph(figure.then(format!(", where PAI asks for {FEWEST_CATEGORIES}")));
    page.numbered(coverage.iter().map(|Coverage { category, phrase, applies }| match phrase {
        Some(phrase) => format!("{}: ✅ {}", category.label(), code(phrase)),
        None => format!("{}: {}", category.label(), if *applies { "❌" } else { "N/A" }),
    }));
}

/// How many paths are at fault, and which. If the part lost nothing for them, it says why.
fn counted(view: &View, paths: &[String], part: &Part) -> String {
    let excuse = if part.score == part.out_of { "; ignored, so no point is taken" } else { "" };
    match paths.len() {
        0 => "0".to_owned(),
        number => format!("{number} ({}){excuse}", names(view, paths.iter().map(code))),
    }
}

fn yes_or_no(is_so: bool) -> &'static str {
    if is_so { "Yes" } else { "No" }
}
