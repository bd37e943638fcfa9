//! Skills whose root tells their origin: plugins, and what a host ships or syncs.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::base::paths::{file_name, normalize};
use crate::disk::records::{Lenient, parse_json};
use crate::hosts::records::Remote;
use crate::hosts::records::reader::{Install, RecordReader, Wanted};
use crate::model::layout::{Plugin, RealmId, Scope};
use crate::model::upkeep::{Origin, RecordKind};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Marketplace {
    plugins: Vec<Listing>,
    metadata: Lenient<Metadata>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    /// Where a source that is a bare name lies.
    plugin_root: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listing {
    name: Lenient<String>,
    source: Lenient<Source>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Folder(String),
    Repository {
        repo: Option<String>,
        url: Option<String>,
        #[serde(rename = "ref")]
        branch: Option<String>,
        /// A commit, which wins over the branch.
        sha: Option<String>,
        /// The plugin's folder in the repository.
        path: Option<String>,
    },
}

pub fn read(reader: &mut RecordReader) {
    let collection = reader.collection;
    let mut marketplaces = FxHashMap::default();
    for skill in collection.entries.iter().filter(|entry| entry.is_skill()) {
        let root = collection.root_of(skill);
        let is_installed = collection.is_third_party(skill);
        let origin = match &root.plugin {
            Some(plugin) => Origin::Plugin { name: plugin.name.clone(), is_installed },
            None if root.scope == Scope::BuiltIn => Origin::BuiltIn,
            None if is_installed => Origin::Synced,
            None => continue,
        };
        let to_compare =
            root.plugin.as_ref().filter(|_| is_installed && collection.options.evidence.inventory);
        let install = to_compare.and_then(|plugin| source_of(reader, plugin, root.realm, &mut marketplaces));
        reader.claim(skill.id, origin, install.unwrap_or_default());
    }
}

/// Where the marketplace's clone says that an installed plugin comes from.
fn source_of(
    reader: &mut RecordReader,
    plugin: &Plugin,
    realm: RealmId,
    marketplaces: &mut FxHashMap<PathBuf, Marketplace>,
) -> Option<Install> {
    let collection = reader.collection;
    let store = (collection.options.environment.path_variable("CLAUDE_CODE_PLUGIN_CACHE_DIR"))
        .unwrap_or_else(|| collection.layout.realm(realm).home.join("plugins"));
    let clone = store.join("marketplaces").join(plugin.marketplace.as_ref()?);
    let marketplace = marketplaces.entry(clone.clone()).or_insert_with(|| {
        let path = clone.join(".claude-plugin/marketplace.json");
        reader.read(Wanted::optional(&path, RecordKind::Origins, realm), parse_json).unwrap_or_default()
    });
    // The cache is laid out as `<listed name>/<version>`, and a manifest may give another name.
    let listed_name = plugin.folder.parent().map(file_name).unwrap_or_default();
    let named =
        |name: &String| marketplace.plugins.iter().find(|listing| listing.name.0.as_ref() == Some(name));
    let plugin_root = marketplace.metadata.0.as_ref().map_or("", |metadata| &metadata.plugin_root);
    Some(install_from(
        named(&listed_name).or_else(|| named(&plugin.name))?.source.0.as_ref()?,
        &clone,
        plugin_root,
    ))
}

fn install_from(source: &Source, clone: &Path, plugin_root: &str) -> Install {
    match source {
        Source::Folder(relative) => {
            let plugin_root = if relative.starts_with('.') { "" } else { plugin_root };
            let folder = Some(normalize(&clone.join(plugin_root).join(relative)))
                .filter(|folder| folder.starts_with(clone));
            Install { upstreams: folder.into_iter().collect(), ..Install::default() }
        }
        Source::Repository { repo, url, branch, sha, path } => {
            let address = url.as_deref().or(repo.as_deref()).unwrap_or_default();
            let remote = Remote::parse(address).or_else(|| Remote::on_github(address));
            let pinned = remote.and_then(|remote| remote.at(sha.as_deref().or(branch.as_deref())));
            Install { remote: pinned.map(|remote| remote.holding(path.as_deref())), ..Install::default() }
        }
    }
}
