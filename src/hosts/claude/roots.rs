//! Where Claude Code looks, and the settings that change what it loads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::permissions::{self, Permissions};
use super::plugins;
use crate::base::environment::Environment;
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::hosts::Claim;
use crate::hosts::settings::{Setting, SettingsReader};
use crate::model::layout::{Layout, Realm, RealmId, Root, Scope, Switch, SwitchTarget, Visibility};
use crate::model::{Host, Kind};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SettingsFile {
    enabled_plugins: Setting<BTreeMap<String, Setting<bool>>>,
    skill_overrides: Setting<BTreeMap<String, Setting<Visibility>>>,
    skill_listing_max_desc_chars: Setting<usize>,
    skill_listing_budget_fraction: Setting<f64>,
    permissions: Setting<Permissions>,
    env: Setting<BTreeMap<String, Setting<String>>>,
}

/// Whether each `plugin@marketplace` is on, and the file that says so.
pub(super) type PluginSwitches = BTreeMap<String, (bool, PathBuf)>;

pub(super) const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";

fn user_folder(environment: &Environment) -> PathBuf {
    environment.path_variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| environment.home.join(".claude"))
}

fn managed_folder(environment: &Environment) -> PathBuf {
    environment.system_path(match std::env::consts::OS {
        "macos" => "Library/Application Support/ClaudeCode",
        "windows" => "Program Files/ClaudeCode",
        _ => "etc/claude-code",
    })
}

pub(super) fn discover(files: &Files, environment: &Environment, layout: &mut Layout) {
    let (user, managed) = (user_folder(environment), managed_folder(environment));
    let projects = project_folders(files, environment);
    let mut realm =
        Realm { host: Some(Host::Claude), home: user.clone(), is_complete: true, ..Realm::default() };

    let project_files =
        projects.iter().rev().flat_map(|base| [base.join("settings.json"), base.join("settings.local.json")]);
    let settings = [user.join("settings.json")]
        .into_iter()
        .chain(project_files)
        .chain([managed.join("managed-settings.json")]);
    let (plugin_switches, pai_folder) = read_settings(files, settings, &mut realm, layout);
    let fixed_total = environment.variable(BUDGET_VARIABLE).and_then(|value| value.trim().parse().ok());
    realm.listing.fixed_total = fixed_total.or(realm.listing.fixed_total);
    let realm = layout.add_realm(realm);

    let pai_folder = environment
        .path_variable("PAI_DIR")
        .or_else(|| pai_folder.map(|path| environment.absolute(&environment.expand(&path))));
    let managed = [(managed.join(".claude"), Scope::Managed)];
    let personal = [(user.clone(), Scope::User)];
    let projects: Vec<_> = projects.into_iter().map(|base| (base, Scope::Project)).collect();
    // The user's skills win over the project's; for agents it is the other way round.
    for (base, scope) in managed.iter().chain(&personal).chain(&projects) {
        add_roots(base, &[Kind::Skill, Kind::Command], *scope, realm, layout);
    }
    for (base, scope) in managed.iter().chain(&projects).chain(&personal) {
        add_roots(base, &[Kind::Agent], *scope, realm, layout);
    }
    if let Some(base) = pai_folder {
        add_roots(&base, &[Kind::Skill], Scope::User, realm, layout);
    }
    layout.add_root(Root {
        namespace: Some("anthropic-skills".to_owned()),
        is_third_party: true,
        ..Root::new(user.join("skills/synced"), Kind::Skill, Scope::External, realm)
    });
    plugins::add_installed(files, environment, &user, &plugin_switches, realm, layout);
}

/// The `.claude` folders from here up to the repository root, nearest first.
fn project_folders(files: &Files, environment: &Environment) -> Vec<PathBuf> {
    let folders = environment.project_folders().into_iter().filter(|folder| *folder != environment.home);
    let mut bases: Vec<_> = folders.map(|folder| folder.join(".claude")).collect();
    let without_skills =
        environment.repository_root().filter(|root| !files.is_folder(&root.join(".claude/skills")));
    bases.extend(without_skills.and_then(|root| files.main_checkout(root)).map(|main| main.join(".claude")));
    bases
}

/// Reads settings files, weakest first. Also returns the plugin switches and any `PAI_DIR`.
fn read_settings(
    files: &Files,
    paths: impl Iterator<Item = PathBuf>,
    realm: &mut Realm,
    layout: &mut Layout,
) -> (PluginSwitches, Option<String>) {
    let (mut plugins, mut pai_folder) = (PluginSwitches::new(), None);
    for path in paths {
        let Some(file) = files.json::<SettingsFile>(&path, &mut layout.unverified) else { continue };
        let mut reader = SettingsReader { path: &path, unverified: &mut layout.unverified };
        for (name, is_on) in reader.take(file.enabled_plugins, "enabledPlugins", "a map").unwrap_or_default()
        {
            let is_on = reader.take(is_on, &format!("enabledPlugins.{name}"), "`true` or `false`");
            plugins.extend(is_on.map(|is_on| (name, (is_on, path.clone()))));
        }
        for (name, value) in reader.take(file.skill_overrides, "skillOverrides", "a map").unwrap_or_default()
        {
            let wanted = "`on`, `name-only`, `user-invocable-only` or `off`";
            let visibility = reader.take(value, &format!("skillOverrides.{name}"), wanted);
            let switch =
                |visibility| Switch { target: SwitchTarget::Folder(name), visibility, source: path.clone() };
            realm.switches.extend(visibility.map(switch));
        }
        realm.deny_rules.extend(permissions::deny_rules(&mut reader, file.permissions));
        let mut variables = reader.take(file.env, "env", "a map").unwrap_or_default();
        let mut variable = |name: &str| reader.take(variables.remove(name)?, &format!("env.{name}"), "text");
        let listing = &mut realm.listing;
        listing.fixed_total =
            variable(BUDGET_VARIABLE).and_then(|value| value.parse().ok()).or(listing.fixed_total);
        pai_folder = variable("PAI_DIR").or(pai_folder);
        let most =
            reader.take(file.skill_listing_max_desc_chars, "skillListingMaxDescChars", "a whole number");
        listing.description_characters = most.or(listing.description_characters);
        let share = reader.take(file.skill_listing_budget_fraction, "skillListingBudgetFraction", "a number");
        listing.share_of_window = share.or(listing.share_of_window);
    }
    (plugins, pai_folder)
}

pub(super) fn folder_for(kind: Kind) -> &'static str {
    match kind {
        Kind::Skill => "skills",
        Kind::Command => "commands",
        Kind::Agent => "agents",
    }
}

fn add_roots(base: &Path, kinds: &[Kind], scope: Scope, realm: RealmId, layout: &mut Layout) {
    for &kind in kinds {
        layout.add_root(Root::new(base.join(folder_for(kind)), kind, scope, realm));
    }
}

pub(super) fn recognise(files: &Files, folder: &Folder, _: &Environment, layout: &mut Layout) -> Claim {
    if folder.name == ".claude" {
        let mut realm = Realm { host: Some(Host::Claude), home: folder.path.clone(), ..Realm::default() };
        read_settings(files, [folder.path.join("settings.json")].into_iter(), &mut realm, layout);
        let realm = layout.add_realm(realm);
        add_roots(&folder.path, &[Kind::Skill, Kind::Command, Kind::Agent], Scope::Project, realm, layout);
    } else if folder.folder(".claude-plugin").is_some() {
        plugins::add_from_tree(files, &folder.path, layout);
    }
    Claim::Roots
}
