//! What Claude Code loads from one plugin's folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{MANIFEST, MANIFEST_FOLDER, name_of, paths};
use crate::base::paths::{file_name, normalize};
use crate::base::phrase::code;
use crate::base::span::Span;
use crate::disk::Files;
use crate::hosts::claude::roots::folder_for;
use crate::hosts::files::{MCP_SERVERS, PLUGIN_HOOKS, PLUGIN_ROOT, Places, Setting, read_json};
use crate::model::host_file::{ComponentState, HostFile, HostFileKind, Omission, Owner, Package, Topic};
use crate::model::layout::{Layout, Plugin, RealmId, Root, Scope};
use crate::model::{Host, Kind};
use crate::text::source::Location;
use crate::text::yaml::Node;

const KINDS: [Kind; 3] = [Kind::Skill, Kind::Command, Kind::Agent];
const MISPLACED_HOOKS: [&str; 3] =
    [".claude-plugin/hooks/hooks.json", ".claude-plugin/hooks.json", "hooks.json"];

/// What a marketplace says of a plugin.
#[derive(Default)]
pub struct Listing<'a> {
    pub name: Option<&'a str>,
    pub marketplace: Option<&'a str>,
    /// In a tree, the folder of the marketplace or manifest through which it was found.
    pub found_in: Option<&'a Path>,
    pub entry: Option<&'a Node>,
    /// Its source is the marketplace's own folder.
    pub is_whole_marketplace: bool,
    /// Other entries have the same source.
    pub shares_folder: bool,
    pub refusal: Option<Location>,
}

/// How a plugin came to be read.
pub struct Origin {
    pub realm: RealmId,
    pub is_third_party: bool,
    pub disabled_by: Option<PathBuf>,
}

pub struct PluginFolder<'a> {
    plugin: Plugin,
    listing: Listing<'a>,
    manifest: Option<Node>,
    manifest_file: Option<HostFile>,
}

impl<'a> PluginFolder<'a> {
    pub fn read(setting: Setting, folder: PathBuf, listing: Listing<'a>) -> Self {
        let read = |path: PathBuf| {
            let owner = Owner { host: Some(Host::Claude), ..Owner::default() };
            let places = Places { plugin: Some(&folder), ..setting.places() };
            let file = HostFile::new(HostFileKind::Manifest, &path, owner);
            read_json(setting.files, file, places, |reader, manifest| reader.manifest(manifest, &folder))
        };
        let (manifest_file, manifest) =
            Some(folder.join(MANIFEST)).filter(|path| setting.files.exists(path)).map(read).unzip();
        let manifest = manifest.flatten();
        let name = manifest
            .as_ref()
            .and_then(name_of)
            .or(listing.name)
            .map_or_else(|| file_name(&folder), str::to_owned);
        let (marketplace, listed_in) =
            (listing.marketplace.map(str::to_owned), listing.found_in.map(Path::to_owned));
        let plugin = Plugin { name, folder, marketplace, listed_in };
        Self { plugin, listing, manifest, manifest_file }
    }

    pub fn name(&self) -> &str {
        &self.plugin.name
    }

    pub fn folder(&self) -> &Path {
        &self.plugin.folder
    }

    pub fn is_on_by_default(&self) -> bool {
        let mut objects = [self.listing.entry, self.manifest.as_ref()].into_iter().flatten();
        objects.find_map(|object| object.member("defaultEnabled")?.boolean()).unwrap_or(true)
    }

    /// The folders between the plugin's own and those that it lists, which may be plugins too.
    pub fn folders_above_listed(&self) -> Vec<PathBuf> {
        let listed: Vec<PathBuf> = KINDS.into_iter().flat_map(|kind| self.listed(folder_for(kind))).collect();
        let above = listed.iter().flat_map(|path| path.ancestors().skip(1));
        let mut folders: Vec<_> =
            above.filter(|path| path.starts_with(self.folder())).map(Path::to_owned).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    pub fn add(mut self, setting: Setting, origin: &Origin, layout: &mut Layout) {
        let Origin { realm, is_third_party, disabled_by } = origin;
        let mut omissions = Vec::new();
        for kind in KINDS {
            for path in self.roots(setting.files, kind, layout, &mut omissions) {
                layout.add_root(Root {
                    plugin: Some(self.plugin.clone()),
                    is_third_party: *is_third_party,
                    disabled_by: disabled_by.clone(),
                    ..Root::new(path, kind, Scope::Plugin, *realm)
                });
            }
        }
        let owner = Owner {
            host: Some(Host::Claude),
            realm: Some(*realm),
            plugin: Some(self.plugin.clone()),
            is_third_party: *is_third_party,
            ..Owner::default()
        };
        let mut paths = Vec::new();
        if let Some(file) = self.manifest_file.take() {
            paths.push(file.path.to_path_buf());
            let file = HostFile {
                subject: self.plugin.name.clone(),
                owner: owner.clone(),
                is_audited: false,
                ..file
            };
            layout.host_files.entry(file.path.to_path_buf()).or_insert(file);
        }
        let others = [
            (HostFileKind::Hooks, "hooks", PLUGIN_HOOKS),
            (HostFileKind::McpServers, "mcpServers", MCP_SERVERS),
        ];
        for (kind, field, default) in others {
            let is_json_file =
                |path: &PathBuf| path.extension() == Some("json".as_ref()) && setting.files.is_file(path);
            for path in
                self.listed(field).into_iter().chain([self.folder().join(default)]).filter(is_json_file)
            {
                let places = Places { plugin: Some(self.folder()), ..setting.places() };
                let read =
                    || HostFile { is_audited: false, ..setting.read(kind, &path, owner.clone(), places) };
                layout.host_files.entry(path.clone()).or_insert_with(read);
                paths.push(path);
            }
        }
        let has_hooks = |path: &PathBuf| {
            layout
                .host_files
                .get(path)
                .is_some_and(|file| file.kind == HostFileKind::Hooks || !file.declared.hooks.is_empty())
        };
        let names_hooks =
            self.manifest.iter().chain(self.listing.entry).any(|object| object.member("hooks").is_some());
        if !names_hooks
            && !paths.iter().any(has_hooks)
            && let Some(file) = self.misplaced_hooks(setting, &owner)
        {
            paths.push(file.path.to_path_buf());
            layout.host_files.entry(file.path.to_path_buf()).or_insert(file);
        }
        let named_commands = self.named_commands();
        let mut listed_as_files = self.listed("skills");
        listed_as_files.retain(|path| path.ends_with("SKILL.md"));
        let mut refusal = self.listing.refusal;
        for path in paths {
            let Some(file) = layout.host_files.get_mut(&path) else { continue };
            file.is_audited |= disabled_by.is_none();
            refusal = refusal.or_else(|| file.declared.refusal_from(0));
        }
        layout.package_folders.insert(self.plugin.folder.clone());
        layout.packages.push(Package {
            plugin: self.plugin,
            realm: *realm,
            refusal,
            omissions,
            listed_as_files,
            named_commands,
        });
    }

    /// A file of hooks written for this plugin, where the host does not look.
    fn misplaced_hooks(&self, setting: Setting, owner: &Owner) -> Option<HostFile> {
        let is_written_for_it = |place: &&str| {
            let file = setting.files.text(&self.folder().join(place));
            file.is_ok_and(|file| place.starts_with(MANIFEST_FOLDER) || file.text.contains(PLUGIN_ROOT))
        };
        // Other hosts' plugins do keep it at the top.
        let is_shared = || {
            setting.other_manifest(self.folder()).is_some()
                || setting.files.exists(&self.folder().join("plugin.json"))
        };
        let place = MISPLACED_HOOKS.into_iter().find(is_written_for_it);
        let place = place.filter(|place| place.starts_with(MANIFEST_FOLDER) || !is_shared())?;
        let file = HostFile::new(HostFileKind::Hooks, &self.folder().join(place), owner.clone());
        let places = Places { plugin: Some(self.folder()), ..setting.places() };
        let (file, _) = read_json(setting.files, file, places, |reader, root| {
            reader.hooks_file(root);
            if !reader.declared.hooks.is_empty() {
                let message = format!("Claude Code does not read {}, so none of its hooks run", code(place));
                let fix = format!("Move it to {} in the plugin's own folder", code(PLUGIN_HOOKS));
                reader.defect(Topic::Hook, Span::default(), place, message, fix);
            }
        });
        Some(HostFile { is_audited: false, ..file })
    }

    fn named_commands(&self) -> Vec<(String, Option<PathBuf>)> {
        let objects = [self.manifest.as_ref(), self.listing.entry].into_iter().flatten();
        let commands = objects.filter_map(|object| object.member("commands")).flat_map(Node::fields);
        let file = |command: &Node| Some(normalize(&self.folder().join(command.member("source")?.string()?)));
        commands.map(|command| (command.key.clone(), file(&command.node))).collect()
    }

    /// The paths inside the plugin that its manifest and its entry list under a field.
    fn listed(&self, field: &str) -> Vec<PathBuf> {
        let objects = [self.manifest.as_ref(), self.listing.entry].into_iter().flatten();
        let written = objects.flat_map(|object| paths::listed(object, field)).filter_map(Node::string);
        written
            .map(|path| normalize(&self.folder().join(path)))
            .filter(|path| path.starts_with(self.folder()))
            .collect()
    }

    fn roots(
        &self,
        files: &Files,
        kind: Kind,
        layout: &Layout,
        omissions: &mut Vec<Omission>,
    ) -> Vec<PathBuf> {
        let (folder, field) = (self.folder(), folder_for(kind));
        let (default, mut paths) = (folder.join(field), self.listed(field));
        // A disk that ignores letter case would find a misspelt one.
        let components = self.manifest_file.iter().flat_map(|file| &file.declared.components);
        let missing: FxHashSet<_> = components
            .filter(|listed| listed.state != ComponentState::Found)
            .map(|listed| &listed.path)
            .collect();
        paths.retain(|path| !missing.contains(path));
        if kind == Kind::Skill {
            // The host refuses a path to a `SKILL.md`, but its folder is still worth auditing.
            paths.iter_mut().filter(|path| path.ends_with("SKILL.md")).for_each(|path| _ = path.pop());
        }
        let misplaced = folder.join(MANIFEST_FOLDER).join(field);
        if files.is_folder(&misplaced) && !paths.iter().any(|path| path.starts_with(&misplaced)) {
            omissions.push(Omission { kind, folder: misplaced, list: None });
        }
        let by_entry = self.listing.entry.and_then(|entry| entry.member(field));
        // A manifest's agents and commands replace the default folder, and so do the skills that an entry
        // picks from the whole marketplace. Every other list adds to it.
        let replacing = match kind {
            Kind::Skill => by_entry
                .filter(|_| self.listing.is_whole_marketplace && paths.iter().any(|path| files.exists(path)))
                .map(|list| (layout.host_files.get(&folder.join(super::MARKETPLACE)), list)),
            Kind::Agent | Kind::Command => self
                .manifest
                .as_ref()
                .and_then(|manifest| manifest.member(field))
                .map(|list| (self.manifest_file.as_ref(), list)),
        };
        if let Some((file, list)) = replacing {
            let list = file.and_then(HostFile::source).map(|source| source.locate(list.span));
            omissions.extend(list.map(|list| Omission { kind, folder: default, list: Some(list) }));
        } else if kind == Kind::Skill && !files.is_folder(&default) && files.is_file(&folder.join("SKILL.md"))
        {
            paths.push(folder.to_owned());
        // Plugins cut from one folder all ship its agents. Each is shown with those that it lists.
        } else if kind == Kind::Skill || by_entry.is_none() || !self.listing.shares_folder {
            let is_reached = |path: &Path| match kind {
                Kind::Skill => path.parent() == Some(&default) && files.is_file(&path.join("SKILL.md")),
                Kind::Agent | Kind::Command => path.starts_with(&default),
            };
            paths.retain(|path| !is_reached(path));
            paths.push(default);
        }
        paths
    }
}
