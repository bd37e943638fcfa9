use std::path::Path;

use crate::base::paths::relative_between;
use crate::measure::shipping::omission;
use crate::model::host_file::{ComponentState, HostFile, HostFileKind, Omission, Package};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "component-unlisted",
    family: Family::Plugins,
    severity: "Medium; High inside `.claude-plugin/`",
    summary: "A plugin holds a skill, agent or command that it does not ship",
    advice: "List each one in the manifest, or move it out of the plugin",
    explanation: "A manifest's `agents` and `commands` replace the default folder, and so do the `skills` of a \
        marketplace entry whose source is `./`. What such a list leaves out never reaches a user. Nor does \
        anything kept inside `.claude-plugin/`. What another plugin of the tree ships is not reported.",
    example: Example::new(
        Sample::Files(&[("barn/.claude-plugin/plugin.json", MANIFEST), SOWER, REAPER]),
        Sample::Files(&[("barn/.claude-plugin/plugin.json", r#"{"name": "barn"}"#), SOWER, REAPER]),
    )
    .run_with(super::AS_TREE),
    check: Check::Both(&Check::Once(ANY_ENTRY, check), &Check::HostFile(misplaced_folders)),
};

const MANIFEST: &str = r#"{"name": "barn", "agents": ["./agents/sower.md"]}"#;
const SOWER: (&str, &str) = ("barn/agents/sower.md", "---\nname: sower\ndescription: Sows seeds.\n---\nSow.");
const REAPER: (&str, &str) =
    ("barn/agents/reaper.md", "---\nname: reaper\ndescription: Reaps oats.\n---\nReap.");

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let (package, omission) = omission(project, entry).filter(|_| !entry.is_template())?;
    let plugin = &package.plugin;
    let own = if entry.is_skill() { entry.folder() } else { entry.path() };
    let path = format!("./{}", relative_between(&plugin.folder, own));
    let Some(list) = &omission.list else {
        let manifest = project.host_files.iter().find(|file| is_manifest_beside(file, &omission.folder));
        return misplaced(package, omission, manifest, entry.path()).filter(|_| entry.is_skill());
    };
    let noun = entry.kind.noun();
    let file = project.host_files.iter().find(|file| file.path == list.path)?;
    // A faulty list is already reported, and mending that mends this.
    let is_in_list = |place: &Location| {
        let spans = place.extent.zip(list.extent);
        spans.is_some_and(|(inner, outer)| outer.span.range().contains(&inner.span.start()))
    };
    if is_meant(file, &path) || file.declared.defects.iter().any(|defect| is_in_list(&defect.location)) {
        return None;
    }
    let manifest = code(project.display(&list.path));
    let message = format!("The {noun} never ships: {manifest} lists others, and leaves out {}", code(&path));
    let fix = format!("Add {} to a list of {noun}s in {manifest}", code(&path));
    Some(Fault::fact(Medium, Location::file(entry.path()), message, fix).related_to([list.clone()]))
}

/// Whether the fix for a missing path names this one, or what it holds.
fn is_meant(file: &HostFile, path: &str) -> bool {
    file.declared.components.iter().any(|component| match &component.state {
        ComponentState::Missing { instead: Some(meant) } => Path::new(meant).starts_with(path),
        _ => false,
    })
}

fn is_manifest_beside(file: &HostFile, folder: &Path) -> bool {
    file.kind == HostFileKind::Manifest && file.path.parent() == folder.parent()
}

/// Agents and commands inside `.claude-plugin/` are not read as entries, so their folder is reported.
fn misplaced_folders(project: &Project, file: &HostFile) -> Vec<Fault> {
    let packages = project.layout.packages.iter().filter(|_| file.kind == HostFileKind::Manifest);
    let omissions =
        packages.flat_map(|package| package.omissions.iter().map(move |omission| (package, omission)));
    omissions
        .filter(|(_, omission)| omission.list.is_none() && omission.kind != Kind::Skill)
        .filter(|(_, omission)| is_manifest_beside(file, &omission.folder))
        .filter_map(|(package, omission)| misplaced(package, omission, Some(file), &omission.folder))
        .collect()
}

fn misplaced(
    package: &Package,
    omission: &Omission,
    manifest: Option<&HostFile>,
    place: &Path,
) -> Option<Fault> {
    let written = relative_between(&package.plugin.folder, &omission.folder);
    let (plugin, folder, noun) = (code(&package.plugin.name), code(&written), omission.kind.noun());
    let message = format!("The plugin {plugin} does not look in {folder}, so no {noun} there ships");
    let fix = format!("Move {folder} up, into the plugin's own folder");
    let is_reported = manifest.is_some_and(|manifest| is_meant(manifest, &format!("./{written}")));
    (!is_reported).then(|| Fault::fact(High, Location::file(place), message, fix).about(written))
}
