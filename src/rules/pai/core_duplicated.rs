use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::phrase::count;
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::prose::long_line;
use crate::text::source::lines;

const FEWEST_LINES: usize = 3;
/// Fewer lines are a copy too, if they are this long in all.
const FEWEST_BYTES: usize = 240;

pub static RULE: Rule = Rule {
    id: "core-duplicated",
    family: Family::Pai,
    severity: "Low",
    summary: "A skill repeats text from CORE",
    advice: "Refer to CORE instead of copying it",
    explanation: "CORE is loaded in every session, so a copy costs context twice and drifts from the original. \
        Three long lines of prose, or one long paragraph, shared with CORE's `SKILL.md` count as a copy.",
    example: Example::new(
        Sample::Files(&[
            CORE,
            (
                ".claude/skills/Garden/SKILL.md",
                "---\nname: Garden\ndescription: Tends plants. USE WHEN sowing seeds.\n---\n\
                 Give every measure in metric units, never in imperial.\n\
                 Ask before you order anything that costs real money.\n\
                 End each answer with the one thing to be done next.",
            ),
        ]),
        Sample::Files(&[
            CORE,
            (
                ".claude/skills/Garden/SKILL.md",
                "---\nname: Garden\ndescription: Tends plants. USE WHEN sowing seeds.\n---\nFollow CORE's house rules.",
            ),
        ]),
    ),
    check: Check::Collection(check),
};

const CORE: (&str, &str) = (
    ".claude/skills/CORE/SKILL.md",
    "---\nname: CORE\ndescription: House rules.\n---\n\
     Give every measure in metric units, never in imperial.\n\
     Ask before you order anything that costs real money.\n\
     End each answer with the one thing to be done next.",
);

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    let mut lines_of_core: FxHashMap<_, FxHashSet<&str>> = FxHashMap::default();
    let mut faults = Vec::new();
    for skill in project.skills().filter(|skill| !pai::is_core(skill)) {
        let Some(core) = pai::core_of(project, skill).filter(|_| pai::applies(project, skill)) else {
            continue;
        };
        let original =
            lines_of_core.entry(core.id).or_insert_with(|| prose(core).map(|(_, line)| line).collect());
        let copied: Vec<_> = prose(skill).filter(|(_, line)| original.contains(line)).collect();
        if copied.len() >= FEWEST_LINES
            || copied.iter().map(|(_, line)| line.len()).sum::<usize>() >= FEWEST_BYTES
        {
            let message =
                format!("It repeats {} of {}", count(copied.len(), "line"), code(&core.folder_name));
            let fix = "Delete the copy, and refer to CORE";
            faults
                .push((Subject::Entry(skill.id), Fault::fact(Low, skill.locate(copied[0].0), message, fix)));
        }
    }
    faults
}

fn prose(skill: &Entry) -> impl Iterator<Item = (Span, &str)> {
    lines(skill.text(), 0)
        .filter(|(start, line)| !line.starts_with('#') && skill.parsed.outline.fence_at(*start).is_none())
        .filter_map(|(start, line)| Some((Span::at(start, line), long_line(line)?)))
}
