//! Where Codex looks, and the settings that change what it loads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::MOST_LISTING_TOKENS;
use crate::base::environment::Environment;
use crate::base::paths::normalize;
use crate::disk::Files;
use crate::disk::records::Lenient;
use crate::disk::walk::Folder;
use crate::hosts::Claim;
use crate::hosts::packages::Packaging;
use crate::hosts::settings::{Setting, SettingsReader};
use crate::model::layout::{Layout, Realm, RealmId, Root, Scope, Switch, SwitchTarget, Visibility};
use crate::model::{Host, Kind};

const CONFIG: &str = "config.toml";
const PLUGINS: Packaging = Packaging {
    host: Host::Codex,
    manifest: ".codex-plugin/plugin.json",
    kinds: &[Kind::Skill],
    prefixes_names: true,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigFile {
    skills: SkillsTable,
    features: Features,
    /// The table also holds plain settings, such as `max_threads`.
    agents: BTreeMap<String, Lenient<AgentRole>>,
    plugins: BTreeMap<String, Toggle>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkillsTable {
    config: Vec<SkillSwitch>,
    bundled: Toggle,
    include_instructions: Setting<bool>,
    max_context_tokens: Setting<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Features {
    omit_skill_descriptions: Setting<bool>,
    plugins: Setting<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Toggle {
    enabled: Setting<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkillSwitch {
    path: Option<String>,
    name: Option<String>,
    enabled: Setting<bool>,
}

#[derive(Deserialize)]
struct AgentRole {
    config_file: PathBuf,
}

const FLAG: &str = "`true` or `false`";

fn home_folder(environment: &Environment) -> PathBuf {
    environment.path_variable("CODEX_HOME").unwrap_or_else(|| environment.home.join(".codex"))
}

pub(super) fn discover(files: &Files, environment: &Environment, layout: &mut Layout) {
    let home = home_folder(environment);
    let source = home.join(CONFIG);
    let config: ConfigFile = files.toml(&source, &mut layout.unverified).unwrap_or_default();
    let mut reader = SettingsReader { path: &source, unverified: &mut layout.unverified };
    let mut realm =
        Realm { host: Some(Host::Codex), home: home.clone(), is_complete: true, ..Realm::default() };
    apply_settings(config.skills, &mut reader, environment, &mut realm);
    let omits =
        reader.take(config.features.omit_skill_descriptions, "features.omit_skill_descriptions", FLAG);
    realm.listing.has_descriptions = omits.map(|omits| !omits);
    let has_plugins = reader.take(config.features.plugins, "features.plugins", FLAG) != Some(false);
    let plugins: Vec<_> = (config.plugins.into_iter())
        .map(|(key, toggle)| {
            (reader.take(toggle.enabled, &format!("plugins.{key}.enabled"), FLAG) != Some(false), key)
        })
        .collect();
    let disabled_by = realm.listing.omits_bundled.then(|| source.clone());
    let realm = layout.add_realm(realm);

    let root = |path, scope| Root::new(path, Kind::Skill, scope, realm);
    layout.add_root(Root {
        is_third_party: true,
        disabled_by,
        ..root(home.join("skills/.system"), Scope::BuiltIn)
    });
    layout.add_root(root(environment.system_path("etc/codex/skills"), Scope::Managed));
    for folder in environment.project_folders().into_iter().filter(|folder| *folder != environment.home) {
        layout.add_root(root(folder.join(".agents/skills"), Scope::Project));
        layout.add_root(root(folder.join(".codex/skills"), Scope::Project));
        add_agents(files, &folder.join(".codex"), Scope::Project, realm, layout);
    }
    layout.add_root(root(environment.home.join(".agents/skills"), Scope::User));
    layout.add_root(root(home.join("skills"), Scope::User));
    add_agents(files, &home, Scope::User, realm, layout);
    for (is_on, key) in plugins {
        for root in plugin_roots(files, &home, &key, realm, layout) {
            layout.add_root(Root { disabled_by: (!is_on || !has_plugins).then(|| source.clone()), ..root });
        }
    }
}

fn apply_settings(
    skills: SkillsTable,
    reader: &mut SettingsReader,
    environment: &Environment,
    realm: &mut Realm,
) {
    for entry in skills.config {
        let target = match (entry.path, entry.name) {
            (Some(path), None) => SwitchTarget::File(realm.home.join(environment.expand(&path))),
            (None, Some(name)) => SwitchTarget::Name(name),
            _ => continue,
        };
        let Some(is_on) = reader.take(entry.enabled, "skills.config.enabled", FLAG) else { continue };
        let visibility = if is_on { Visibility::On } else { Visibility::Off };
        realm.switches.push(Switch { target, visibility, source: reader.path.to_owned() });
    }
    let listing = &mut realm.listing;
    listing.omits_bundled =
        reader.take(skills.bundled.enabled, "skills.bundled.enabled", FLAG) == Some(false);
    listing.is_off =
        reader.take(skills.include_instructions, "skills.include_instructions", FLAG) == Some(false);
    let tokens = reader.take(skills.max_context_tokens, "skills.max_context_tokens", "a whole number");
    listing.fixed_total = tokens.map(|tokens| tokens.min(MOST_LISTING_TOKENS));
}

/// The cached copy of `plugin@marketplace`: the one built locally, else the last version.
fn plugin_roots(files: &Files, home: &Path, key: &str, realm: RealmId, layout: &mut Layout) -> Vec<Root> {
    let Some((name, marketplace)) = key.split_once('@') else { return Vec::new() };
    let numbers = |folder: &PathBuf| -> Vec<u64> {
        crate::base::paths::file_name(folder).split('.').map(|part| part.parse().unwrap_or(0)).collect()
    };
    let versions = files.children(&home.join("plugins/cache").join(marketplace).join(name));
    let current = versions
        .into_iter()
        .filter(|folder| files.is_folder(folder))
        .max_by_key(|folder| (folder.ends_with("local"), numbers(folder)));
    current
        .map(|folder| PLUGINS.installed_roots(files, &folder, Some(marketplace), realm, layout))
        .unwrap_or_default()
}

fn add_agents(files: &Files, folder: &Path, scope: Scope, realm: RealmId, layout: &mut Layout) {
    let path = folder.join("agents");
    if files.is_folder(&path) {
        let config: ConfigFile = files.toml(&folder.join(CONFIG), &mut layout.unverified).unwrap_or_default();
        let declared = config.agents.into_values().filter_map(|role| role.0);
        layout.realms[realm.0]
            .declared_agents
            .extend(declared.map(|role| normalize(&folder.join(role.config_file))));
        layout.add_root(Root::new(path, Kind::Agent, scope, realm));
    }
}

pub(super) fn recognise(files: &Files, folder: &Folder, _: &Environment, layout: &mut Layout) -> Claim {
    let has_skills =
        [".agents", ".codex"].contains(&folder.name.as_str()) && folder.folder("skills").is_some();
    let has_agents = folder.name == ".codex" && folder.folder("agents").is_some();
    if has_skills || has_agents {
        // A project's two folders are read together.
        let home = folder.path.with_file_name(".codex");
        let known =
            layout.realms.iter().position(|realm| realm.host == Some(Host::Codex) && realm.home == home);
        let realm = known.map_or_else(
            || layout.add_realm(Realm { host: Some(Host::Codex), home, ..Realm::default() }),
            RealmId,
        );
        layout.add_root(Root::new(folder.path.join("skills"), Kind::Skill, Scope::Project, realm));
        layout.add_root(Root::new(folder.path.join("skills/.system"), Kind::Skill, Scope::BuiltIn, realm));
        if has_agents {
            add_agents(files, &folder.path, Scope::Project, realm, layout);
        }
    } else if folder.folder(".codex-plugin").is_some() {
        PLUGINS.add_from_tree(files, &folder.path, layout);
    }
    Claim::Roots
}
