use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::paths::file_name;
use crate::base::phrase::some_of;
use crate::measure::loading::obstacle;
use crate::model::inactive::is_archive;
use crate::model::layout::Scope;
use crate::model::{Host, Placement};
use crate::rules::prelude::*;
use crate::text::words::Words;

const SKILL: &str = "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.";

pub static RULE: Rule = Rule {
    id: "skill-stray",
    family: Family::Loading,
    severity: "Medium, once a folder",
    summary: "The host loads skills or agents from an archive, a sample or a dependency",
    advice: "Move the folder out of the root",
    explanation: "A host that searches below the top of a root offers the model whatever it finds there: \
        retired skills, a skill's own examples, and those that come with a package. A category that is only \
        called `templates` or `tests` is not reported.",
    example: Example::new(
        Sample::Files(&[(".agents/skills/archive/demo/SKILL.md", SKILL)]),
        Sample::Files(&[(".agents/skills/garden/demo/SKILL.md", SKILL)]),
    ),
    check: Check::Collection(check),
};

pub(super) static SAMPLES: Words = Words::new(
    "examples example samples fixtures tests test testdata evals templates template assets vendor",
);

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    let skill_folders: FxHashSet<&Path> = project.skills().map(Entry::folder).collect();
    let mut strays = BTreeMap::<&Path, (Host, Vec<&Entry>)>::new();
    for entry in project.audited().filter(|entry| entry.kind != Kind::Command) {
        let found = entry.placements.iter().find_map(|placement| {
            let (host, folder) =
                (project.host_of(placement)?, stray_folder(project, entry, placement, &skill_folders)?);
            obstacle(project, entry, placement, host).is_none().then_some((host, folder))
        });
        if let Some((host, folder)) = found {
            strays.entry(folder).or_insert((host, Vec::new())).1.push(entry);
        }
    }
    let describe = |(folder, (host, entries)): (&Path, (Host, Vec<&Entry>))| {
        let (names, shown) =
            (some_of(entries.iter().map(|entry| code(&entry.name)), 3), code(project.display(folder)));
        let message = format!("{} also loads {names} from {shown}", host.title());
        let fix = match host.facts().search.enters_hidden_folders || folder.ends_with("node_modules") {
            true => format!("Move {shown} out of the root"),
            false => format!("Move {shown} out of the root, or give each `SKILL.md` in it another name"),
        };
        (Subject::Named(file_name(folder)), Fault::fact(Medium, Location::file(folder), message, fix))
    };
    strays.into_iter().map(describe).collect()
}

/// The outermost folder above the entry that is not meant to hold live ones.
fn stray_folder<'a>(
    project: &Project,
    entry: &'a Entry,
    placement: &Placement,
    skill_folders: &FxHashSet<&Path>,
) -> Option<&'a Path> {
    let root = project.layout.root(placement.root);
    if root.path == entry.folder() && entry.is_skill() && root.is_third_party && root.plugin.is_none() {
        return entry.folder().ancestors().filter(|folder| folder.ends_with("node_modules")).last();
    }
    if !placement.relative.contains('/') || root.scope == Scope::Folder || root.is_third_party {
        return None;
    }
    let is_stray = |folder: &&Path| {
        let name = file_name(folder);
        let is_in_skill = || folder.ancestors().skip(1).any(|above| skill_folders.contains(above));
        (is_archive(&name) && !skill_folders.contains(folder)) || (SAMPLES.contains(&name) && is_in_skill())
    };
    let below_root = entry
        .folder()
        .ancestors()
        .take_while(|folder| folder.starts_with(&root.path) && *folder != root.path);
    below_root.filter(is_stray).last()
}
