//! Claude Code's plugins: the installed ones, and those in a marketplace checkout.

mod package;
mod paths;
mod schema;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use package::{Listing, Origin, PluginFolder};
use serde::Deserialize;

use super::roots::PluginSwitches;
use crate::base::environment::Environment;
use crate::base::paths::{file_name, normalize};
use crate::base::severity::Severity;
use crate::disk::Files;
use crate::disk::read::MAX_TEXT_BYTES;
use crate::disk::records::{Lenient, OneOrMany};
use crate::hosts::files::{Setting, read_json};
use crate::model::Host;
use crate::model::host_file::{HostFile, HostFileKind, Owner};
use crate::model::layout::{Layout, Realm, RealmId, Unverified};
use crate::text::json;
use crate::text::yaml::Node;

const MANIFEST_FOLDER: &str = ".claude-plugin";
const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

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

#[derive(Deserialize)]
struct KnownMarketplace {
    source: MarketplaceSource,
}

#[derive(Deserialize)]
#[serde(tag = "source", rename_all = "lowercase")]
enum MarketplaceSource {
    Directory { path: PathBuf },
}

/// A marketplace on this machine.
struct Catalog {
    folder: PathBuf,
    /// Added from a folder, so the host loads its plugins where they lie.
    is_local: bool,
    root: Option<Node>,
}

fn entries(catalog: &Node) -> &[Node] {
    catalog.member("plugins").and_then(Node::array).unwrap_or_default()
}

fn name_of(object: &Node) -> Option<&str> {
    object.member("name")?.string()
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
    let known: BTreeMap<String, Lenient<KnownMarketplace>> =
        files.json(&store.join("known_marketplaces.json"), &mut layout.unverified).unwrap_or_default();
    let setting = Setting { files, machine: Some(environment) };
    let add = |plugin: PluginFolder, name: &str, marketplace: &str, layout: &mut Layout| {
        let default = (plugin.is_on_by_default(), plugin.folder().join(MANIFEST));
        let (is_on, source) = switches.get(&format!("{name}@{marketplace}")).unwrap_or(&default);
        let disabled_by = (!is_on).then(|| source.clone());
        plugin.add(
            setting,
            &Origin { realm, is_third_party: marketplace != "skills-dir", disabled_by },
            layout,
        );
    };

    let mut catalogs = BTreeMap::new();
    let enabled_only =
        switches.iter().filter(|(key, (is_on, _))| *is_on && !installed.plugins.contains_key(*key));
    for key in installed.plugins.keys().chain(enabled_only.map(|(key, _)| key)) {
        let (name, marketplace) = key.split_once('@').unwrap_or((key, ""));
        let catalog: &Catalog = catalogs.entry(marketplace).or_insert_with(|| {
            let source = known.get(marketplace).and_then(|known| known.0.as_ref()).map(|known| &known.source);
            Catalog::read(files, &store.join("marketplaces").join(marketplace), source, layout)
        });
        let listed = catalog.root.as_ref().and_then(|root| {
            let entry = entries(root).iter().find(|entry| name_of(entry) == Some(name))?;
            Some((entry, paths::local_source(root, entry, &catalog.folder)))
        });
        let (entry, source) = listed.unzip();
        let source = source.flatten();
        let is_whole_marketplace = source.as_ref() == Some(&catalog.folder);
        let applies = |record: &&Installation| {
            record.project_path.as_ref().is_none_or(|project| environment.working_folder.starts_with(project))
        };
        let folder = match installed.plugins.get(key) {
            Some(records) => records.0.iter().rfind(applies).map(|record| {
                source.filter(|_| catalog.is_local).unwrap_or_else(|| store.join(&record.install_path))
            }),
            None => source,
        };
        match folder {
            Some(folder) if files.is_folder(&folder) => {
                let (name_given, marketplace_given) = (Some(name), Some(marketplace));
                let listing = Listing {
                    name: name_given,
                    marketplace: marketplace_given,
                    entry,
                    is_whole_marketplace,
                    ..Listing::default()
                };
                add(PluginFolder::read(setting, folder, listing), name, marketplace, layout);
            }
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
            let listing = Listing { marketplace: Some(marketplace), ..Listing::default() };
            let plugin = PluginFolder::read(setting, folder, listing);
            let name = plugin.name().to_owned();
            add(plugin, &name, marketplace, layout);
        }
    }
}

impl Catalog {
    /// It is the host's own record, so a damaged one is no finding.
    fn read(files: &Files, clone: &Path, source: Option<&MarketplaceSource>, layout: &mut Layout) -> Self {
        let local = source.map(|MarketplaceSource::Directory { path }| normalize(path));
        let local = local.filter(|folder| files.is_folder(folder));
        let (is_local, folder) = (local.is_some(), local.unwrap_or_else(|| clone.to_owned()));
        let parse = |text: &str| json::parse(text).map_err(|error| format!("invalid JSON: {}", error.reason));
        let root = files.load(&folder.join(MARKETPLACE), MAX_TEXT_BYTES, &mut layout.unverified, parse);
        Self { folder, is_local, root }
    }
}

/// Adds the plugin in `folder`, and those that its marketplace keeps below it.
pub(super) fn add_from_tree(files: &Files, folder: &Path, layout: &mut Layout) {
    let setting = Setting { files, machine: None };
    let mut sources = Vec::new();
    let catalog = read_marketplace(setting, folder, &mut sources, layout);
    let (marketplace, found_in) = (catalog.as_ref().and_then(name_of), Some(folder));
    let whole_count = sources.iter().filter(|(path, _)| path.as_deref() == Some(folder)).count();
    let mut plugins = Vec::new();
    for (entry, (path, refusal)) in catalog.iter().flat_map(entries).zip(sources) {
        let Some(path) = path.filter(|path| path.starts_with(folder)) else { continue };
        let is_whole_marketplace = path == folder;
        let shares_folder = is_whole_marketplace && whole_count > 1;
        let listing = Listing {
            name: name_of(entry),
            marketplace,
            found_in,
            entry: Some(entry),
            is_whole_marketplace,
            shares_folder,
            refusal,
        };
        plugins.push(PluginFolder::read(setting, path, listing));
    }
    let unlisted = |path: &Path, plugins: &[PluginFolder]| {
        let is_new = !plugins.iter().any(|plugin| plugin.folder() == path)
            && files.exists(&path.join(MANIFEST))
            && !layout.package_folders.contains(path);
        is_new.then(|| {
            PluginFolder::read(
                setting,
                path.to_owned(),
                Listing { marketplace, found_in, ..Listing::default() },
            )
        })
    };
    plugins.extend(unlisted(folder, &plugins));
    // An entry belongs first to the nearest plugin, so an umbrella comes after those whose entries it lists.
    let listed: Vec<PathBuf> = plugins.iter().flat_map(PluginFolder::folders_above_listed).collect();
    listed.iter().for_each(|path| plugins.extend(unlisted(path, &plugins)));
    let above: rustc_hash::FxHashSet<PathBuf> =
        plugins.iter().flat_map(|plugin| plugin.folder().ancestors().skip(1).map(Path::to_owned)).collect();
    plugins.sort_by_cached_key(|plugin| {
        above.contains(plugin.folder()).then(|| Reverse(plugin.folder().components().count()))
    });
    for plugin in plugins {
        let home = plugin.folder().to_owned();
        let realm = layout.add_realm(Realm { host: Some(Host::Claude), home, ..Realm::default() });
        plugin.add(setting, &Origin { realm, is_third_party: false, disabled_by: None }, layout);
    }
}

type Source = (Option<PathBuf>, Option<crate::text::source::Location>);

/// Checks the marketplace in `folder`, if any. For each entry, `sources` gets its folder and why it is refused.
fn read_marketplace(
    setting: Setting,
    folder: &Path,
    sources: &mut Vec<Source>,
    layout: &mut Layout,
) -> Option<Node> {
    let path = Some(folder.join(MARKETPLACE)).filter(|path| setting.files.exists(path))?;
    let owner = Owner { host: Some(Host::Claude), ..Owner::default() };
    let file = HostFile::new(HostFileKind::Marketplace, &path, owner);
    let (mut file, catalog) = read_json(setting.files, file, setting.places(), |reader, catalog| {
        reader.marketplace(catalog);
        let shared_refusal = reader.declared.refusal_from(0);
        for entry in entries(catalog) {
            let (source, before) =
                (paths::local_source(catalog, entry, folder), reader.declared.defects.len());
            reader.for_plugin(source.as_deref(), |reader| reader.entry(catalog, entry, folder));
            sources.push((source, shared_refusal.clone().or_else(|| reader.declared.refusal_from(before))));
        }
    });
    // Installing from the marketplace above never reads this one, which is mostly a leftover.
    if layout.package_folders.contains(folder) {
        file.declared.components.clear();
        for defect in &mut file.declared.defects {
            defect.severity = Severity::Low;
            defect.fix.push_str("; or delete this file, since a marketplace above lists the plugin");
        }
    }
    file.subject = catalog.as_ref().and_then(name_of).map_or_else(|| file_name(&path), str::to_owned);
    layout.host_files.insert(path, file);
    catalog
}
