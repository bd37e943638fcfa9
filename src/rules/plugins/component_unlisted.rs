use crate::base::paths::relative_between;
use crate::measure::shipping::omission;
use crate::model::host_file::ComponentState;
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
    check: Check::Once(ANY_ENTRY, check),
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
    let noun = entry.kind.noun();
    let Some(list) = &omission.list else {
        let folder = code(relative_between(&plugin.folder, &omission.folder));
        let message =
            format!("The {noun} is in {folder}, where the plugin {} does not look", code(&plugin.name));
        let fix = format!("Move {folder} up, into the plugin's own folder");
        return Some(Fault::fact(High, Location::file(entry.path()), message, fix));
    };
    // A list that still has its old name is already reported, and mending that mends this.
    let listed = project
        .host_files
        .iter()
        .filter(|file| file.path == list.path)
        .flat_map(|file| &file.declared.components);
    let is_meant = |state: &ComponentState| matches!(state, ComponentState::Missing { instead: Some(meant) } if *meant == path);
    if listed.map(|component| &component.state).any(is_meant) {
        return None;
    }
    let manifest = code(project.display(&list.path));
    let message = format!("The {noun} never ships: {manifest} lists others, and leaves out {}", code(&path));
    let fix = format!("Add {} to a list of {noun}s in {manifest}", code(&path));
    Some(Fault::fact(Medium, Location::file(entry.path()), message, fix).related_to([list.clone()]))
}
