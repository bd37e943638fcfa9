//! Whether `SKILL.md` holds only what every use needs, and points to the rest.

use super::body::Body;
use super::resources::resources;
use super::scorecard::{Check, Outcome};
use crate::base::phrase::thousands;
use crate::model::Entry;
use crate::model::bundle::Target;
use crate::text::prose::cite;
use crate::text::words::Words;

const FOCUSED_LINES: usize = 220;
const LONG_LINES: usize = 500;
const LONGEST_SECTION: usize = 150;
const LONGEST_PROGRAM: usize = 50;

static PROGRAMS: Words =
    Words::new("python py javascript js typescript ts bash sh zsh shell ruby rb powershell perl");

pub fn checks(skill: &Entry, body: &Body) -> Vec<Check> {
    vec![
        Check::new("Stays focused", 2, "1 over 220 lines; 2 over 500", focused(body)),
        Check::new(
            "Detail is split out",
            2,
            "2 over 220 lines with no supporting document; 1 for a section over 150 lines",
            split_out(skill, body),
        ),
        Check::new("Programs are scripts", 1, "A fenced program of over 50 lines", programs(skill)),
        Check::new(
            "Points to its resources",
            2,
            "It has supporting files, and gives the path of none",
            pointers(skill),
        ),
    ]
}

/// A body's length, as the checks that charge for bulk give it.
pub fn length(body: &Body) -> String {
    format!("The body comes to {} lines", thousands(body.length))
}

fn focused(body: &Body) -> Outcome {
    if body.length <= FOCUSED_LINES {
        return Outcome::met("`SKILL.md` stays focused");
    }
    Outcome::lost(
        format!("{}, all loaded on every use", length(body)),
        format!("Keep `SKILL.md` within {FOCUSED_LINES} lines by moving detail to `references/`"),
    )
    .costing(if body.length > LONG_LINES { 2 } else { 1 })
}

fn split_out(skill: &Entry, body: &Body) -> Outcome {
    if body.length > FOCUSED_LINES && !resources(skill).any(|file| file.is_markdown() && file.is_reachable) {
        return Outcome::lost(
            "None of its detail is in a supporting document",
            "Move what only some uses need to `references/`, and link it",
        );
    }
    let text = skill.text();
    let sections = skill.parsed.outline.sections().filter(|heading| heading.level == 2);
    let sizes = sections.map(|heading| (filled_lines(heading.content.of(text)), heading.title.of(text)));
    match sizes.max().filter(|(size, _)| *size > LONGEST_SECTION) {
        Some((size, title)) => Outcome::lost(
            format!("The section {} has {size} lines", cite(title)),
            format!("Move {} to a file in `references/`, and link it", cite(title)),
        )
        .costing(1),
        None => Outcome::met("no section is oversized"),
    }
}

fn programs(skill: &Entry) -> Outcome {
    let text = skill.text();
    let fences = skill
        .parsed
        .outline
        .fences
        .iter()
        .filter(|fence| PROGRAMS.contains_any_case(fence.language.of(text)));
    match fences.map(|fence| (filled_lines(fence.span.of(text)).saturating_sub(2), fence.span)).max() {
        Some((size, span)) if size > LONGEST_PROGRAM => Outcome::lost(
            format!("A program of {size} lines starts at line {}", skill.parsed.source.line(span.start())),
            "Move it to `scripts/`, and say how to run it",
        ),
        Some(_) => Outcome::met("its inline code is short"),
        None => Outcome::NotApplicable,
    }
}

fn pointers(skill: &Entry) -> Outcome {
    let Some(first) = resources(skill).next() else { return Outcome::NotApplicable };
    let is_own = |target: &Target| matches!(target, Target::File(_) | Target::Folder(_));
    match skill.bundle.links.iter().find(|link| is_own(&link.target)) {
        Some(link) => Outcome::met(format!("it points to {}", cite(&link.path))),
        None => Outcome::lost(
            "The body gives the path of none of its supporting files",
            format!("Write out paths such as {}, and say when to open each", cite(&first.path)),
        ),
    }
}

fn filled_lines(text: &str) -> usize {
    text.lines().filter(|line| !line.trim().is_empty()).count()
}
