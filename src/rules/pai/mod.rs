//! PAI's house style, for the skills that have adopted it.

pub mod archetype_mismatch;
pub mod core_duplicated;
pub mod file_naming;
pub mod route_dead;
pub mod route_weak;
pub mod routing_missing;
pub mod routing_not_first;
pub mod triggers_incomplete;
pub mod workflow_orphan;

pub static RULES: &[&super::Rule] = &[
    &routing_missing::RULE,
    &workflow_orphan::RULE,
    &route_dead::RULE,
    &routing_not_first::RULE,
    &route_weak::RULE,
    &triggers_incomplete::RULE,
    &archetype_mismatch::RULE,
    &file_naming::RULE,
    &core_duplicated::RULE,
];

use super::Case;
use crate::resolve::pai;
use crate::resolve::pai::Style;
use crate::resolve::pai::routing::Routing;

/// The skill's style, if the convention binds it and there is text to judge.
fn style(case: &Case) -> Option<Style> {
    (case.entry.is_legible() && pai::applies(case.project, case.entry))
        .then(|| pai::style(case.project, case.entry))
}

fn routing<'a>(case: &Case<'a>) -> Option<(Style, Routing<'a>)> {
    Some((style(case)?, Routing::of(case.project, case.entry)))
}

/// The files of the examples: a TitleCase skill with one workflow, whose body is given.
macro_rules! garden {
    ($body:literal $(, $file:expr)*) => {
        Sample::Files(&[
            (
                ".claude/skills/Garden/SKILL.md",
                concat!("---\nname: Garden\ndescription: Tends plants. USE WHEN sowing seeds.\n---\n", $body),
            ),
            (".claude/skills/Garden/Workflows/Sow.md", "1. Sow the seeds."),
            $($file),*
        ])
    };
}
use garden;
