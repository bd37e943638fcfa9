//! How each installer removes or updates a skill. Deleting its folder instead would leave the installer's record behind.

use std::path::PathBuf;

use crate::model::layout::{Root, Scope};
use crate::model::upkeep::Origin;
use crate::model::{Collection, Entry, Host};

/// A program and its arguments.
pub type Invocation = Vec<String>;

/// `None` if the skill is removed by moving its folder.
pub fn removal(collection: &Collection, skill: &Entry) -> Option<Invocation> {
    match origin(collection, skill)? {
        Origin::Hub { .. } => hermes(collection, skill, &["skills", "uninstall"], &skill.folder_name),
        Origin::Locked { .. } => npx_skills(collection, skill, "remove"),
        Origin::Plugin { is_installed: true, .. } => claude_plugin(collection, skill, "uninstall"),
        _ => None,
    }
}

/// What replaces the skill with its source's copy.
pub fn update(collection: &Collection, skill: &Entry) -> Option<Invocation> {
    match origin(collection, skill)? {
        Origin::BuiltIn => hermes(collection, skill, &["skills", "reset", "--restore"], &skill.name),
        Origin::Hub { .. } => hermes(collection, skill, &["skills", "update"], &skill.folder_name),
        Origin::Locked { .. } => npx_skills(collection, skill, "update"),
        Origin::Plugin { is_installed: true, .. } => claude_plugin(collection, skill, "update"),
        _ => None,
    }
}

/// Where a root's skills can be put so that no host loads them.
pub fn archive_of(collection: &Collection, root: &Root) -> PathBuf {
    match collection.layout.host_of(root) {
        // Hermes restores from there. A folder of no host may be the top of a repository, with nothing beside it.
        Some(Host::Hermes) | None => root.path.join(".archive"),
        Some(_) => root.path.with_file_name("skills-archive"),
    }
}

/// An installer acts on what is installed, which an audited folder need not be.
fn origin<'a>(collection: &'a Collection, skill: &Entry) -> Option<&'a Origin> {
    collection.options.is_installed().then(|| collection.upkeep.origin(skill.id))
}

fn hermes(collection: &Collection, skill: &Entry, command: &[&str], name: &str) -> Option<Invocation> {
    let realm = Some(collection.realm_of(skill)).filter(|realm| realm.host == Some(Host::Hermes))?;
    invocation(
        &[&["hermes", "--profile", realm.profile.as_deref().unwrap_or("default")], command].concat(),
        name,
    )
}

fn npx_skills(collection: &Collection, skill: &Entry, command: &str) -> Option<Invocation> {
    let scope: &[&str] = if collection.root_of(skill).scope == Scope::Project { &[] } else { &["--global"] };
    invocation(&[&["npx", "skills", command], scope].concat(), &skill.folder_name)
}

fn claude_plugin(collection: &Collection, skill: &Entry, command: &str) -> Option<Invocation> {
    let plugin = collection.root_of(skill).plugin.as_ref()?;
    invocation(&["claude", "plugin", command], &format!("{}@{}", plugin.name, plugin.marketplace.as_ref()?))
}

/// `None` for a name that the program would take for an option.
fn invocation(command: &[&str], name: &str) -> Option<Invocation> {
    (!name.starts_with('-')).then(|| command.iter().chain([&name]).map(|&word| word.to_owned()).collect())
}
