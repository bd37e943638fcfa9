use crate::environment::file_name;
use crate::hosts::Host;
use crate::model::{Placement, Standing};
use crate::phrase::count;
use crate::rules::prelude::*;
use std::path::Path;

pub static RULE: Rule = Rule {
    id: "skill-misplaced",
    family: Family::Loading,
    severity: "High",
    summary: "The skill is where its host does not look",
    advice: "Move each skill to its own folder directly in the root",
    explanation: "Claude Code loads skills one level deep, and Codex six levels deep outside hidden \
        folders. No host lists a Markdown file that has no folder of its own. A sub-skill that \
        the skill above it points to is not reported, nor is a template.",
    example: Example::new(
        Sample::Files(&[(
            ".claude/skills/garden/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
        Sample::Files(&[(
            ".claude/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { collection, entry, .. } = case;
    let is_reached_by = |host| {
        entry.placements.iter().any(|other| other.standing.is_reached() && collection.host_of(other) == host)
    };
    let placement =
        entry.placements.iter().find(|placement| !is_reached_by(collection.host_of(placement)))?;
    let cause = cause(collection, placement)?;
    if entry.is_template() || (placement.standing == Standing::Nested && is_pointed_to(collection, entry)) {
        return None;
    }
    let root = collection.layout.root(placement.root);
    let home = root.path.join(&entry.folder_name);
    let fix = match (&placement.standing, &root.plugin) {
        (Standing::Loose, _) => format!("Move it to {}", code(collection.display(&home.join("SKILL.md")))),
        (_, Some(_)) => "List its folder under `skills` in the plugin's manifest, or move it up".to_owned(),
        _ => format!("Move its folder to {}", code(collection.display(&home))),
    };
    Some(Fault::fact(High, Location::file(entry.path()), cause, fix))
}

/// Why the host's scan does not reach a skill in this place.
pub fn cause(collection: &Collection, placement: &Placement) -> Option<String> {
    let host = collection.host_of(placement);
    let title = host.map_or("a host", Host::title);
    let depth = count(host.map_or(1, |host| host.facts().reach.depth), "level");
    Some(match &placement.standing {
        Standing::TooDeep => {
            format!("{} is too deep: {title} looks only {depth} below a root", code(&placement.relative))
        }
        Standing::Nested => format!("It is a level inside another skill, where {title} does not look"),
        Standing::Skipped { folder } => {
            format!("It is under the hidden folder {}, which {title} skips", code(folder))
        }
        Standing::Loose => {
            format!("It is a loose file, and {title} lists only folders that hold a `SKILL.md`")
        }
        _ => return None,
    })
}

/// Whether a skill above this one names it, so that it is read on demand.
pub fn is_pointed_to(collection: &Collection, skill: &Entry) -> bool {
    let is_above = |other: &Entry| skill.folder().starts_with(other.folder());
    let by_edge = collection.graph.to(skill.id).iter().any(|edge| is_above(collection.entry(edge.from)));
    let names_it = |above: &Path| {
        let namesakes = collection.names.all(&file_name(above)).iter().map(|&id| collection.entry(id));
        let mut skills = namesakes.filter(|other| other.folder() == above);
        skills.any(|other| {
            skill.folder().strip_prefix(above).is_ok_and(|below| {
                below.iter().any(|part| other.text().contains(&format!("{}/", part.to_string_lossy())))
            })
        })
    };
    by_edge || skill.folder().ancestors().skip(1).take(4).any(names_it)
}
