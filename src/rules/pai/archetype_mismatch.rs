use super::garden;
use crate::base::phrase::{count, some_of};
use crate::measure::pai::layout::{Archetype, Shape, forbidden_folders};
use crate::resolve::pai::Style;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "archetype-mismatch",
    family: Family::Pai,
    severity: "Low",
    summary: "The folders do not fit the skill's size or style",
    advice: "Lay the skill out as its archetype asks",
    explanation: "A classic skill is Minimal up to 3 workflows, Standard up to 15, and then Complex, with nested \
        workflows and `documentation/`. The TitleCase style has one flat layout: no folders in \
        `Workflows/`, and no `Context/`, `Docs/`, `Resources/` or `backups/`.",
    example: Example::new(
        garden!("Read `Docs/Soil.md`.", (".claude/skills/Garden/Docs/Soil.md", "# Soil")),
        garden!("Read `Soil.md`.", (".claude/skills/Garden/Soil.md", "# Soil")),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (message, fix) = match super::style(case)? {
        Style::Classic => misfit(Shape::of(case.entry))?,
        Style::TitleCase => {
            let folders = Some(forbidden_folders(case.entry)).filter(|folders| !folders.is_empty())?;
            let folders = some_of(folders.iter().map(|folder| code(format!("{folder}/"))), 5);
            let fix = "Move workflows straight into `Workflows/`, and documents beside `SKILL.md`";
            (format!("The TitleCase style allows no {folders}"), fix)
        }
    };
    Some(Fault::fact(Low, Location::file(case.entry.path()), message, fix))
}

fn misfit(shape: Shape) -> Option<(String, &'static str)> {
    let fix = match shape.expected {
        _ if shape.is_match => return None,
        Archetype::Minimal => "Keep only `SKILL.md`, root documents, a flat `workflows/` and `assets/`",
        Archetype::Standard => "Flatten `workflows/`, and drop the folders that so few workflows do not need",
        Archetype::Complex => "Group the workflows in folders under `workflows/`, and add `documentation/`",
    };
    let (actual, expected) = (shape.actual.label(), shape.expected.label());
    Some((
        format!(
            "It is laid out as {actual}; with {} it should be {expected}",
            count(shape.workflows, "workflow")
        ),
        fix,
    ))
}
