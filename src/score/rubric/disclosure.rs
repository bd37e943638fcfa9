//! Whether `SKILL.md` holds only what every use needs, and points to the rest.

use super::resources::resources;
use crate::base::phrase::thousands;
use crate::model::Entry;
use crate::model::bundle::{FileLink, Target};
use crate::score::body::Body;
use crate::score::scorecard::{Check, Outcome, marks_missed};
use crate::text::prose::cite;
use crate::text::split::words;
use crate::text::words::Words;

/// A longer body has detail or repeated work that a supporting file would serve better.
const SELF_CONTAINED_LINES: usize = 100;
const FOCUSED_LINES: usize = 220;
const LONG_LINES: usize = 500;
const LONGEST_SECTION: usize = 150;
const LONGEST_PROGRAM: usize = 50;
/// Words beside a path: fewer cannot say what the file is for.
const SHORTEST_NOTE: usize = 2;
const MOST_FILES: usize = 50;

static PROGRAMS: Words =
    Words::new("python py javascript js typescript ts bash sh zsh shell ruby rb powershell perl");

pub fn checks(skill: &Entry, body: &Body) -> Vec<Check> {
    vec![
        Check::new("Stays focused", 2, "1 over 220 lines; 2 over 500", focused(body)),
        Check::new(
            "Detail is split out",
            2,
            "2 over 220 lines with no supporting document; 1 over 100 with no supporting file, or for a section over 150",
            split_out(skill, body),
        ),
        Check::new("Programs are scripts", 1, "A fenced program of over 50 lines", programs(skill)),
        Check::new(
            "Points to its resources",
            2,
            "2 if it gives the path of no supporting file; 1 with no word on when to open one",
            pointers(skill, body),
        ),
        Check::new(
            "Earns its context",
            3,
            "1 each: under 60%, 40% and 20% of the lines can be acted on",
            actionable(body),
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
    if body.length > SELF_CONTAINED_LINES && !resources(skill).any(|file| file.is_reachable) {
        return Outcome::lost(
            format!("{}, and leads to no supporting file", length(body)),
            "Move what only some uses need to `references/`, or repeated commands to `scripts/`",
        )
        .costing(1);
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

fn pointers(skill: &Entry, body: &Body) -> Outcome {
    let Some(first) = resources(skill).next() else { return Outcome::NotApplicable };
    let is_own = |link: &&FileLink| matches!(link.target, Target::File(_) | Target::Folder(_));
    let links = || skill.bundle.links.iter().filter(is_own).take(MOST_FILES);
    let is_explained = |link: &&FileLink| {
        let line = body.lines.partition_point(|line| line.offset <= link.span.start()).checked_sub(1);
        let line = line
            .map(|index| &body.lines[index])
            .filter(|line| link.span.start() < line.offset + line.text.len());
        let is_note = |word: &&str| !words(&link.path).any(|own| own.eq_ignore_ascii_case(word));
        line.is_some_and(|line| {
            !line.form.is_prose() || words(line.text).filter(is_note).nth(SHORTEST_NOTE - 1).is_some()
        })
    };
    match (links().find(is_explained), links().next()) {
        (Some(link), _) => Outcome::met(format!("it points to {}", cite(&link.path))),
        (None, Some(link)) => Outcome::lost(
            format!("Only boilerplate, or nothing, says what {} is for", cite(&link.path)),
            "Say beside each path what the file holds, and when to open it",
        )
        .costing(1),
        // A path that starts with a variable of the author's own is not a link.
        (None, None) if resources(skill).take(MOST_FILES).any(|file| skill.text().contains(&file.path)) => {
            Outcome::met("it points to its files")
        }
        (None, None) => Outcome::lost(
            "The body gives the path of none of its supporting files",
            format!("Write out paths such as {}, and say when to open each", cite(&first.path)),
        ),
    }
}

fn actionable(body: &Body) -> Outcome {
    let share = body.share(|line| body.is_actionable(line));
    match marks_missed(share.percent(), &[60, 40, 20]) {
        0 => Outcome::met("most of what it loads can be acted on"),
        points => Outcome::lost(
            share.shortfall("something to act on"),
            "Turn each line that only names a topic into an instruction, or cut it",
        )
        .costing(points),
    }
}

fn filled_lines(text: &str) -> usize {
    text.lines().filter(|line| !line.trim().is_empty()).count()
}
