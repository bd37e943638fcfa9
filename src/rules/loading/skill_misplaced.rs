use std::path::Path;

use crate::base::paths::{file_name, relative_between};
use crate::measure::loading::misplacement;
use crate::model::host_file::{HostFile, HostFileKind};
use crate::model::layout::Root;
use crate::model::{LoadState, Placement};
use crate::rules::prelude::*;
use crate::text::frontmatter::State;

pub static RULE: Rule = Rule {
    id: "skill-misplaced",
    family: Family::Loading,
    severity: "High; Medium if the folder is another host's, which loads it; Low if it is read by its path, or is a loose copy",
    summary: "The skill is where its host does not look",
    advice: "Move each skill to its own folder directly in the root",
    explanation: "Claude Code loads skills one level deep, and Codex six levels deep outside hidden \
        folders. No host lists a Markdown file that has no folder of its own. A sub-skill that \
        the skill above it points to is not reported, nor is a template, or a command's form for another host.",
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
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

/// How many entries are searched for the path of one skill.
const MOST_READERS: usize = 400;

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let is_reached_by = |host| {
        entry.placements.iter().any(|other| other.state.is_reached() && project.host_of(other) == host)
    };
    let missed = entry.placements.iter().filter(|placement| !is_reached_by(project.host_of(placement)));
    let placement = missed.min_by_key(|placement| project.layout.root(placement.root).is_borrowed)?;
    let cause = misplacement(project, placement)?;
    if entry.is_template() || (placement.state == LoadState::Nested && is_pointed_to(project, entry)) {
        return None;
    }
    let root = project.layout.root(placement.root);
    // What lies inside a skill was put there for the host whose folder it is.
    if root.is_borrowed && !matches!(placement.state, LoadState::TooDeep) {
        return None;
    }
    let name = if entry.folder_name == "SKILL" { &entry.name } else { &entry.folder_name };
    let home = root.path.join(name);
    // It is another host's form of a command or agent that this host has.
    let loads_elsewhere = entry.placements.iter().any(|place| place.state.is_reached());
    if entry.is_skill()
        && loads_elsewhere
        && loaded_namesakes(project, root, name).any(|other| !other.is_skill())
    {
        return None;
    }
    let is_at_home = |other: &Entry| other.is_skill() && other.folder() == home;
    if placement.state == LoadState::Loose && loaded_namesakes(project, root, name).any(is_at_home) {
        let twin = code(project.display(&home.join("SKILL.md")));
        let fix = format!("Remove it, or merge it into {twin}, which loads");
        return Some(Fault::fact(Low, Location::file(entry.path()), cause, fix));
    }
    if entry.is_skill() && placement.state != LoadState::Nested && is_read_by_path(project, root, entry) {
        let fix = "Leave it if it is only read by its path; else move it, and change those paths";
        return Some(Fault::fact(Low, Location::file(entry.path()), cause, fix));
    }
    let fix = match (&placement.state, &root.plugin) {
        _ if !entry.is_skill() => format!("Move it directly into {}", code(project.display(&root.path))),
        (LoadState::Loose, _) => format!("Move it to {}", code(project.display(&home.join("SKILL.md")))),
        (_, Some(_)) => "List its folder under `skills` in the plugin's manifest, or move it up".to_owned(),
        _ => format!("Move its folder to {}", code(project.display(&home))),
    };
    Some(Fault::fact(if root.is_borrowed { Medium } else { High }, Location::file(entry.path()), cause, fix))
}

/// The entries of that name that load from this root of skills, or from the commands or agents beside it.
fn loaded_namesakes<'a>(project: &'a Project, root: &Root, name: &str) -> impl Iterator<Item = &'a Entry> {
    let is_beside = |place: &Placement| {
        place.state.is_reached() && project.layout.root(place.root).skills_folder() == root.path
    };
    let namesakes = project.names.all(name).iter().map(|&id| project.entry(id));
    namesakes.filter(move |other| other.placements.iter().any(is_beside))
}

fn is_read_by_path(project: &Project, root: &Root, skill: &Entry) -> bool {
    let path = format!("{}/{}", file_name(&root.path), relative_between(&root.path, skill.path()));
    // An index that is itself out of reach sends nobody there.
    let is_reader =
        |other: &&Entry| other.placement().state.is_reached() && project.root_of(other).realm == root.realm;
    // A loose file that instructions lead to was never meant to be listed.
    let is_loose = skill.placement().state == LoadState::Loose;
    let instructions =
        project.host_files.iter().filter(|file| is_loose && file.kind == HostFileKind::Instructions);
    project.entries.iter().take(MOST_READERS).filter(is_reader).any(|other| other.text().contains(&path))
        || instructions.take(MOST_READERS).filter_map(HostFile::source).any(|file| file.text.contains(&path))
}

/// Whether a skill above this one names it, so that it is read on demand.
pub fn is_pointed_to(project: &Project, skill: &Entry) -> bool {
    let is_above = |other: &Entry| {
        // With no frontmatter, a `SKILL.md` above others is their index, unless it says to read them.
        other.id != skill.id
            && (other.frontmatter().state != State::Missing || other.text().contains("*/SKILL.md"))
            && skill.folder().starts_with(other.folder())
    };
    let by_edge = project.graph.to(skill.id).iter().any(|edge| is_above(project.entry(edge.from)));
    let names_it = |above: &Path| {
        let namesakes = project.names.all(&file_name(above)).iter().map(|&id| project.entry(id));
        let mut skills = namesakes.filter(|other| other.folder() == above && is_above(other));
        skills.any(|other| {
            skill.folder().strip_prefix(above).is_ok_and(|below| {
                below.iter().any(|part| other.text().contains(&format!("{}/", part.to_string_lossy())))
            })
        })
    };
    by_edge || skill.folder().ancestors().skip(1).take(4).any(names_it)
}
