//! The plugins and extensions of hosts other than Claude Code: a manifest, and folders beside it.

use std::path::Path;

use serde::Deserialize;

use crate::base::paths::{file_name, normalize};
use crate::disk::Files;
use crate::disk::records::{Lenient, OneOrMany};
use crate::model::layout::{Layout, Plugin, Realm, RealmId, Root, Scope, Unverified};
use crate::model::{Host, Kind};

/// How one host's packages are laid out.
pub(super) struct Packaging {
    pub host: Host,
    /// Its path in the package.
    pub manifest: &'static str,
    pub kinds: &'static [Kind],
    /// Whether the host calls a package's skills `package:skill`.
    pub prefixes_names: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    name: Lenient<String>,
    skills: Lenient<OneOrMany<String>>,
    agents: Lenient<OneOrMany<String>>,
    commands: Lenient<OneOrMany<String>>,
}

/// The name that a manifest gives its package.
pub fn name_in(files: &Files, manifest: &Path) -> Option<String> {
    files.json::<Manifest>(manifest, &mut Vec::<Unverified>::new())?.name.0
}

impl Packaging {
    /// Adds a package that lies in a tree.
    pub fn add_from_tree(&self, files: &Files, folder: &Path, layout: &mut Layout) {
        let (name, mut roots) = self.read(files, folder, RealmId(layout.realms.len()), layout);
        // Agents and commands that a Claude Code plugin also ships are written for that host.
        let is_shared = files.is_folder(&folder.join(".claude-plugin"));
        roots.retain(|root| root.kind == Kind::Skill || !is_shared);
        if !roots.is_empty() {
            layout.add_realm(Realm { host: Some(self.host), home: folder.to_owned(), ..Realm::default() });
        }
        for root in roots {
            // It stays no `Plugin`, whose name would change the fingerprints of saved findings.
            layout.add_root(Root { namespace: self.prefixes_names.then(|| name.clone()), ..root });
        }
    }

    /// The roots of a package that somebody else maintains.
    pub fn installed_roots(
        &self,
        files: &Files,
        folder: &Path,
        marketplace: Option<&str>,
        realm: RealmId,
        layout: &mut Layout,
    ) -> Vec<Root> {
        let (name, roots) = self.read(files, folder, realm, layout);
        let plugin = Plugin {
            name,
            folder: folder.to_owned(),
            marketplace: marketplace.map(str::to_owned),
            listed_in: None,
        };
        roots
            .into_iter()
            .map(|root| Root { plugin: Some(plugin.clone()), is_third_party: true, ..root })
            .collect()
    }

    fn read(&self, files: &Files, folder: &Path, realm: RealmId, layout: &mut Layout) -> (String, Vec<Root>) {
        let Some(manifest) = files.json::<Manifest>(&folder.join(self.manifest), &mut layout.unverified)
        else {
            return (file_name(folder), Vec::new());
        };
        let mut roots = Vec::new();
        for &kind in self.kinds {
            let (listed, default) = match kind {
                Kind::Skill => (&manifest.skills, "skills"),
                Kind::Agent => (&manifest.agents, "agents"),
                Kind::Command => (&manifest.commands, "commands"),
            };
            let written = listed.0.as_ref().map_or_else(|| vec![default.to_owned()], |paths| paths.0.clone());
            let paths = written.into_iter().map(|path| normalize(&folder.join(path)));
            let present = paths.filter(|path| path.starts_with(folder) && files.exists(path));
            roots.extend(present.map(|path| Root::new(path, kind, Scope::Plugin, realm)));
        }
        (manifest.name.0.unwrap_or_else(|| file_name(folder)), roots)
    }
}
