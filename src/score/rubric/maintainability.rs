//! Whether the skill can be changed safely, and will stay right.

use super::disclosure::length;
use super::examples::{is_judged, output_shape, success_test};
use super::resources::is_leftover;
use crate::base::phrase::{code, count, some_of};
use crate::base::severity::Severity;
use crate::hosts::default_prompt;
use crate::model::Entry;
use crate::rules::Family;
use crate::rules::finding::Finding;
use crate::rules::loading::{placeholder_left, sidecar_invalid};
use crate::rules::references::{data_path_inconsistent, reference_missing};
use crate::score::body::{Body, is_empty};
use crate::score::line::Line;
use crate::score::scorecard::{Check, Found, Outcome, Shortfall, marks_missed};
use crate::text::prose::cite;

const CONCISE_LINES: usize = 280;
/// Up to this many lines need no headings.
const SHORT_LINES: usize = 40;
const MOST_REPEATS: usize = 10;

pub fn checks(found: Found, body: &Body) -> Vec<Check> {
    let will_break = |finding: &Finding| {
        (finding.rule.family == Family::Portability && finding.severity() > Severity::Low)
            || finding.rule.is(&reference_missing::RULE)
            || finding.rule.is(&data_path_inconsistent::RULE)
    };
    vec![
        Check::new("Concise", 3, "1 over 280 lines; 2 over 500; 3 over 800", concise(body)),
        Check::new(
            "Organised",
            2,
            "1 each: over 40 lines with no sections; empty sections; over 10 repeated lines",
            organised(found.skill, body),
        ),
        Check::new(
            "No leftovers",
            2,
            "1 each: scaffold text, backup files, a stale `agents/openai.yaml`. Having none costs nothing",
            leftovers(found),
        ),
        Check::new(
            "Will stay correct",
            2,
            "1 for each hardcoded value or reference to a missing skill",
            Outcome::unless(found.matching(will_break), "nothing is hardcoded or dangling").costing(1),
        ),
        Check::new(
            "Changes can be checked",
            2,
            "No output shape or success test to try an edit against",
            checkable(body).in_language(is_judged(body)),
        ),
        Check::new(
            "Safe to share",
            3,
            "A secret, hidden text or prompt injection",
            Outcome::unless(
                found.matching(|finding| finding.rule.family == Family::Safety),
                "nothing unsafe was found",
            ),
        )
        .major(),
        Check::new(
            "No padding",
            2,
            "1 each: under 50% and 30% of the lines are specific, unless it is a few plain instructions",
            padding(body).in_language(body.shows_conditions),
        ),
    ]
}

fn concise(body: &Body) -> Outcome {
    let points = match body.length {
        0..=CONCISE_LINES => return Outcome::met("it is short enough to scan"),
        801.. => 3,
        501.. => 2,
        _ => 1,
    };
    let fix = format!("Cut what the model already knows, down to {CONCISE_LINES} lines");
    Outcome::lost(format!("{}, too many to scan", length(body)), fix).costing(points)
}

fn padding(body: &Body) -> Outcome {
    if !body.is_padded() {
        return Outcome::met("little of it is general");
    }
    let specific = body.share(Line::is_specific);
    let points = marks_missed(specific.percent(), &[50, 30]);
    let evidence = match specific.passing {
        0 => "Nothing in the body is particular to its task".to_owned(),
        _ => format!("The specific advice is buried in {}", count(specific.failing, "general line")),
    };
    Outcome::lost(evidence, "Keep only what the model would get wrong without being told").costing(points)
}

fn organised(skill: &Entry, body: &Body) -> Outcome {
    let parsed = &skill.parsed;
    let mut shortfalls = Vec::new();
    let mut add = |evidence: String, fix: &str| shortfalls.push(Shortfall { evidence, fix: fix.to_owned() });
    if body.length > SHORT_LINES && parsed.outline.headings.len() < 2 && !parsed.body().contains("\n</") {
        add(format!("{} with no sections", length(body)), "Divide it with headings");
    }
    let sections = parsed.outline.sections().filter(|heading| heading.level > 1);
    let empty: Vec<_> = sections.filter(|heading| is_empty(parsed, heading)).collect();
    if !empty.is_empty() {
        let titles = some_of(empty.iter().map(|heading| cite(heading.title.of(skill.text()))), 3);
        add(format!("Nothing stands under {titles}"), "Fill or delete each empty section");
    }
    if body.repeats > MOST_REPEATS {
        add(format!("{} repeat earlier ones", count(body.repeats, "long line")), "Say each thing once");
    }
    Outcome::unless(shortfalls, "it is easy to find one's way in").costing(1)
}

fn checkable(body: &Body) -> Outcome {
    if success_test(body).or_else(|| output_shape(body)).is_some() {
        return Outcome::met("an edit can be tried against what it promises");
    }
    Outcome::lost(
        "Nothing would show that an edit broke it",
        "Add one request with the result that it should give",
    )
}

/// Codex's default prompt calls the skill as `$name`, and is easily forgotten in a rename.
fn stale_prompt(skill: &Entry) -> Option<Shortfall> {
    let prompt = &default_prompt(skill)?;
    let call = format!("${}", skill.name);
    let calls_a_skill = prompt.split('$').skip(1).any(|rest| rest.starts_with(char::is_lowercase));
    (calls_a_skill && !prompt.contains(&call)).then(|| Shortfall {
        evidence: format!("The default prompt, {}, calls another skill", cite(prompt)),
        fix: format!("Write {} in `agents/openai.yaml`", code(call)),
    })
}

fn leftovers(found: Found) -> Outcome {
    let mut shortfalls = found.by(&[&placeholder_left::RULE, &sidecar_invalid::RULE]);
    shortfalls.extend(stale_prompt(found.skill));
    let files: Vec<_> =
        found.skill.bundle.files.iter().map(|file| &file.path).filter(|path| is_leftover(path)).collect();
    if !files.is_empty() {
        let files = some_of(files.into_iter().map(code), 3);
        shortfalls
            .push(Shortfall { evidence: format!("Left behind: {files}"), fix: format!("Delete {files}") });
    }
    Outcome::unless(shortfalls, "there are no leftovers").costing(1)
}
