//! Claude Code's plugins: the installed ones, and those in a marketplace checkout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::roots::{PluginSwitches, folder_for};
use crate::base::environment::Environment;
use crate::base::paths::{file_name, normalize};
use crate::disk::Files;
use crate::disk::records::{Lenient, OneOrMany};
use crate::model::layout::{Layout, Plugin, Realm, RealmId, Root, Scope, Unverified};
use crate::model::{Host, Kind};

/// A `plugin.json`, or a plugin's entry in a marketplace.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    name: Option<String>,
    source: Lenient<String>,
    default_enabled: Lenient<bool>,
    skills: Lenient<OneOrMany<String>>,
    agents: Lenient<OneOrMany<String>>,
    commands: Lenient<OneOrMany<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Marketplace {
    name: Option<String>,
    plugins: Vec<Manifest>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct InstalledPlugins {
    plugins: BTreeMap<String, OneOrMany<Installation>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Installation {
    install_path: PathBuf,
    project_path: Option<PathBuf>,
}

const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

impl Manifest {
    fn listed(&self, kind: Kind) -> &[String] {
        let field = match kind {
            Kind::Skill => &self.skills,
            Kind::Command => &self.commands,
            Kind::Agent => &self.agents,
        };
        field.0.as_ref().map_or(&[], |paths| &paths.0)
    }
}

/// A plugin's folder, with all that describes it.
struct Package {
    plugin: Plugin,
    manifest: Manifest,
    catalog_entry: Manifest,
}

impl Package {
    fn read(
        files: &Files,
        folder: PathBuf,
        catalog_entry: Manifest,
        marketplace: Option<&str>,
        unverified: &mut Vec<Unverified>,
    ) -> Self {
        let manifest: Manifest = files.json(&folder.join(MANIFEST), unverified).unwrap_or_default();
        let name = manifest
            .name
            .clone()
            .or_else(|| catalog_entry.name.clone())
            .unwrap_or_else(|| file_name(&folder));
        Self {
            plugin: Plugin { name, folder, marketplace: marketplace.map(str::to_owned), listed_in: None },
            manifest,
            catalog_entry,
        }
    }

    fn roots(&self, files: &Files, realm: RealmId) -> Vec<Root> {
        let folder = &self.plugin.folder;
        let is_whole_marketplace = matches!(self.catalog_entry.source.0.as_deref(), Some("./" | "."));
        let mut roots = Vec::new();
        for kind in [Kind::Skill, Kind::Command, Kind::Agent] {
            let listed = self.manifest.listed(kind).iter().chain(self.catalog_entry.listed(kind));
            let mut paths: Vec<_> = listed
                .map(|path| normalize(&folder.join(path)))
                .filter(|path| path.starts_with(folder))
                .collect();
            // Listed skills add to the default folder; listed agents and commands replace it.
            if paths.is_empty() || (kind == Kind::Skill && !is_whole_marketplace) {
                let default = folder.join(folder_for(kind));
                let is_lone_skill = kind == Kind::Skill
                    && !files.is_folder(&default)
                    && files.is_file(&folder.join("SKILL.md"));
                paths.push(if is_lone_skill { folder.clone() } else { default });
            }
            let root = |path| Root {
                plugin: Some(self.plugin.clone()),
                ..Root::new(path, kind, Scope::Plugin, realm)
            };
            roots.extend(paths.into_iter().map(root));
        }
        roots
    }
}

pub(super) fn add_installed(
    files: &Files,
    environment: &Environment,
    user: &Path,
    switches: &PluginSwitches,
    realm: RealmId,
    layout: &mut Layout,
) {
    let store =
        environment.path_variable("CLAUDE_CODE_PLUGIN_CACHE_DIR").unwrap_or_else(|| user.join("plugins"));
    let installed: InstalledPlugins =
        files.json(&store.join("installed_plugins.json"), &mut layout.unverified).unwrap_or_default();
    let mut catalogs = BTreeMap::<String, Marketplace>::new();
    let mut packages = Vec::new();
    let enabled_only =
        switches.iter().filter(|(key, (is_on, _))| *is_on && !installed.plugins.contains_key(*key));
    for key in installed.plugins.keys().chain(enabled_only.map(|(key, _)| key)) {
        let (name, marketplace) = key.split_once('@').unwrap_or((key, ""));
        let clone = store.join("marketplaces").join(marketplace);
        let catalog = catalogs.entry(marketplace.to_owned()).or_insert_with(|| {
            files.json(&clone.join(MARKETPLACE), &mut layout.unverified).unwrap_or_default()
        });
        let listed = catalog.plugins.iter().find(|entry| entry.name.as_deref() == Some(name)).cloned();
        let entry = listed.unwrap_or_else(|| Manifest { name: Some(name.to_owned()), ..Manifest::default() });
        let applies = |record: &&Installation| {
            record.project_path.as_ref().is_none_or(|project| environment.working_folder.starts_with(project))
        };
        let folder = match installed.plugins.get(key) {
            Some(records) => records.0.iter().rfind(applies).map(|record| store.join(&record.install_path)),
            None => entry.source.0.as_ref().map(|source| normalize(&clone.join(source))),
        };
        match folder {
            Some(folder) if files.is_folder(&folder) => packages.push((
                key.clone(),
                Package::read(files, folder, entry, Some(marketplace), &mut layout.unverified),
            )),
            Some(folder) => layout.unverified.push(Unverified::file(
                &folder,
                format!("plugin {key} should be here, but the folder is missing"),
            )),
            None => {}
        }
    }
    for (parent, marketplace) in [(store.join("synced"), "synced"), (user.join("skills"), "skills-dir")] {
        for folder in
            files.children(&parent).into_iter().filter(|folder| files.is_file(&folder.join(MANIFEST)))
        {
            let package =
                Package::read(files, folder, Manifest::default(), Some(marketplace), &mut layout.unverified);
            packages.push((format!("{}@{marketplace}", package.plugin.name), package));
        }
    }
    for (key, package) in packages {
        let default_enabled = package.catalog_entry.default_enabled.0.or(package.manifest.default_enabled.0);
        let default = (default_enabled.unwrap_or(true), package.plugin.folder.join(MANIFEST));
        let (is_on, source) = switches.get(&key).unwrap_or(&default);
        for root in package.roots(files, realm) {
            let is_third_party = !key.ends_with("@skills-dir");
            layout.add_root(Root { is_third_party, disabled_by: (!is_on).then(|| source.clone()), ..root });
        }
    }
}

/// Adds the plugin in `folder`, and those that its marketplace keeps below it.
pub(super) fn add_from_tree(files: &Files, folder: &Path, layout: &mut Layout) {
    let catalog: Marketplace =
        files.json(&folder.join(MARKETPLACE), &mut layout.unverified).unwrap_or_default();
    let local = catalog
        .plugins
        .into_iter()
        .filter_map(|entry| Some((normalize(&folder.join(entry.source.0.as_ref()?)), entry)));
    let mut plugins: Vec<_> = local.filter(|(path, _)| path.starts_with(folder)).collect();
    let is_known = |path: &Path| {
        layout.realms.iter().any(|realm| realm.home == path && realm.host == Some(Host::Claude))
    };
    if !plugins.iter().any(|(path, _)| path == folder)
        && !is_known(folder)
        && files.exists(&folder.join(MANIFEST))
    {
        plugins.push((folder.to_owned(), Manifest::default()));
    }
    for (path, entry) in plugins {
        let realm =
            layout.add_realm(Realm { host: Some(Host::Claude), home: path.clone(), ..Realm::default() });
        let mut package = Package::read(files, path, entry, catalog.name.as_deref(), &mut layout.unverified);
        package.plugin.listed_in = Some(folder.to_owned());
        package.roots(files, realm).into_iter().for_each(|root| layout.add_root(root));
    }
}
