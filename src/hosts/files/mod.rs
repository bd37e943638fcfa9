//! Which files the hosts read besides entries, and the hooks and MCP servers that those set up.
//!
//! The shapes are Claude Code's, which other hosts resemble. Of their files, only the syntax and
//! the paths are judged.

mod command;
mod components;
mod hooks;
mod matcher;
mod reader;
mod servers;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
pub use command::{PLUGIN_ROOT, Places, SKILL_ROOT};
pub use components::dotted;
pub use reader::{Reader, read_json};

use crate::base::environment::Environment;
use crate::disk::Files;
use crate::model::bundle::is_markdown;
use crate::model::host_file::{HostFile, HostFileKind, Owner};
use crate::model::layout::{Layout, Plugin, RealmId, Scope};
use crate::model::{Collection, Entry, Host, Hosts, Kind};
use crate::text::yaml::Node;

/// A file that some host looks for in a project or an extension.
pub struct KnownFile {
    pub path: &'static str,
    kind: HostFileKind,
    host: Option<Host>,
}

impl KnownFile {
    /// Whether a host reads it in the project that it runs in. The others belong to an extension.
    pub fn is_of_project(&self) -> bool {
        self.path.starts_with('.') && self.kind != HostFileKind::Manifest
    }
}

const fn known(path: &'static str, kind: HostFileKind, host: Option<Host>) -> KnownFile {
    KnownFile { path, kind, host }
}

pub const PLUGIN_HOOKS: &str = "hooks/hooks.json";
pub const MCP_SERVERS: &str = ".mcp.json";
const CLAUDE_FOLDER: &str = ".claude";

pub static KNOWN_FILES: &[KnownFile] = &[
    known(".claude/settings.json", HostFileKind::Settings, Some(Host::Claude)),
    known(".claude/settings.local.json", HostFileKind::Settings, Some(Host::Claude)),
    known(MCP_SERVERS, HostFileKind::McpServers, Some(Host::Claude)),
    known(PLUGIN_HOOKS, HostFileKind::Hooks, Some(Host::Claude)),
    known(".codex/hooks.json", HostFileKind::Hooks, Some(Host::Codex)),
    known(".codex-plugin/plugin.json", HostFileKind::Manifest, Some(Host::Codex)),
    known(".cursor/hooks.json", HostFileKind::Hooks, Some(Host::Cursor)),
    known(".cursor/mcp.json", HostFileKind::McpServers, Some(Host::Cursor)),
    known(".cursor-plugin/plugin.json", HostFileKind::Manifest, Some(Host::Cursor)),
    known(".gemini/settings.json", HostFileKind::Settings, Some(Host::Gemini)),
    known("gemini-extension.json", HostFileKind::Manifest, Some(Host::Gemini)),
    known("mcp.json", HostFileKind::McpServers, None),
    known("opencode.json", HostFileKind::Settings, None),
];

/// Folders in which every Markdown file is an instruction file.
pub const RULE_FOLDERS: [&str; 3] = [".claude/rules", ".cursor/rules", ".github/instructions"];
/// Those that a host reads only in a project.
const PROJECT_INSTRUCTIONS: [&str; 1] = [".github/copilot-instructions.md"];

pub fn is_rule_file(name: &str) -> bool {
    is_markdown(name) || name.ends_with(".mdc")
}

/// The names of the Markdown files that some host reads in every conversation.
pub fn instruction_names() -> Vec<&'static str> {
    let of_hosts = Host::value_variants().iter().flat_map(|host| host.facts().instruction_files);
    let mut names: Vec<_> =
        of_hosts.copied().chain(PROJECT_INSTRUCTIONS).filter(|name| is_markdown(name)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The hosts that look for an instruction file in this place.
pub fn readers_of(path: &Path) -> Hosts {
    let reads = |host: &Host| {
        let facts = host.facts();
        let is_in_own_folder = || facts.folder_names.iter().any(|name| path.iter().any(|part| part == *name));
        facts.instruction_files.iter().any(|name| path.ends_with(name)) || is_in_own_folder()
    };
    Host::value_variants().iter().copied().filter(reads).collect()
}

/// Where the audit runs, as far as it bears on the paths in a command.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub files: &'a Files,
    /// `None` in a tree, which may be meant for any machine.
    pub machine: Option<&'a Environment>,
}

impl<'a> Setting<'a> {
    pub fn places(self) -> Places<'a> {
        Places { home: self.machine.map(|machine| machine.home.as_path()), ..Places::default() }
    }

    /// Reads a known file of the project or extension in `folder`.
    pub fn read_known(self, known: &KnownFile, folder: &Path, layout: &Layout) -> HostFile {
        let path = folder.join(known.path);
        let host = self.reader_of(known, folder);
        let is_project = self.machine.is_some()
            || self.files.is_folder(&folder.join(CLAUDE_FOLDER))
            || (self.files.is_repository(folder) && !self.files.is_folder(&folder.join("skills")));
        // A plugin needs no manifest.
        let is_plugin = known.path == PLUGIN_HOOKS
            || known.kind == HostFileKind::Manifest
            || (known.kind == HostFileKind::McpServers && !is_project);
        let name = crate::base::paths::file_name(folder);
        let plugin =
            is_plugin.then(|| Plugin { name, folder: folder.to_owned(), marketplace: None, listed_in: None });
        let project = Some(folder).filter(|_| !is_plugin);
        let places = Places { plugin: Some(folder).filter(|_| is_plugin), project, ..self.places() };
        let realm = host
            .filter(|host| *host == Host::Claude)
            .and_then(|host| realm_for(layout, host, &folder.join(CLAUDE_FOLDER)));
        let is_private = known.path.contains(".local.");
        self.read(known.kind, &path, Owner { host, realm, plugin, is_private, ..Owner::default() }, places)
    }

    /// Several hosts share the names of a plugin's files. Claude Code's own plugins are read before.
    fn reader_of(self, known: &KnownFile, folder: &Path) -> Option<Host> {
        if ![PLUGIN_HOOKS, MCP_SERVERS].contains(&known.path) {
            return known.host;
        }
        let names_root = || {
            let variables = Host::Claude.facts().plugin_variables;
            let file = self.files.text(&folder.join(known.path));
            file.is_ok_and(|file| variables.iter().any(|name| file.text.contains(name)))
        };
        // In a project's own folder of hooks, it is a list to copy into the settings.
        let is_plugin = || {
            !folder.ends_with(CLAUDE_FOLDER)
                && !folder.ends_with(".claude-plugin")
                && (self.files.is_folder(&folder.join("skills")) || names_root())
        };
        match self.other_manifest(folder) {
            Some(manifest) => manifest.host,
            None => known.host.filter(|_| known.path == MCP_SERVERS || is_plugin()),
        }
    }

    /// The manifest in `folder` of a host other than Claude Code.
    pub fn other_manifest(self, folder: &Path) -> Option<&'static KnownFile> {
        let mut manifests = KNOWN_FILES.iter().filter(|other| other.kind == HostFileKind::Manifest);
        manifests.rfind(|manifest| self.files.exists(&folder.join(manifest.path)))
    }

    /// The settings in each host's own folder, which hold for every project.
    pub fn read_personal(self, layout: &Layout) -> Vec<HostFile> {
        let realms = layout.realms.iter().enumerate().filter(|(_, realm)| realm.host == Some(Host::Claude));
        let paths = realms.map(|(index, realm)| (RealmId(index), realm.home.join("settings.json")));
        let read = |(realm, path): (RealmId, PathBuf)| {
            let owner =
                Owner { host: Some(Host::Claude), realm: Some(realm), is_private: true, ..Owner::default() };
            self.read(HostFileKind::Settings, &path, owner, self.places())
        };
        paths.filter(|(_, path)| self.files.is_file(path)).map(read).collect()
    }

    pub fn read(self, kind: HostFileKind, path: &Path, owner: Owner, places: Places) -> HostFile {
        let read =
            read_json(self.files, HostFile::new(kind, path, owner), places, |reader, root| match kind {
                HostFileKind::Hooks => reader.hooks_file(root),
                HostFileKind::McpServers => reader.servers_file(root),
                _ => {
                    root.member("hooks").into_iter().for_each(|events| reader.events(events));
                    root.member("statusLine").into_iter().for_each(|line| reader.status_line(line));
                    let switches = root.member("enabledPlugins").into_iter().flat_map(Node::fields);
                    let enabled = switches.filter(|switch| switch.node.text() == Some("true"));
                    reader.declared.plugins =
                        enabled.filter_map(|switch| Some(switch.key.split_once('@')?.0.to_owned())).collect();
                    if let Some(folder) = places.plugin.filter(|_| kind == HostFileKind::Manifest) {
                        reader.plain_components(root, folder);
                    }
                    root.member("mcpServers").into_iter().for_each(|servers| reader.servers(servers));
                }
            });
        read.0
    }

    /// The hooks and servers in an entry's frontmatter, if it has any.
    pub fn read_frontmatter(self, collection: &Collection, entry: &Entry) -> Option<HostFile> {
        let field =
            |key| entry.frontmatter().get(key).map(|field| &field.node).filter(|node| node.is_collection());
        let (hooks, servers) = (field("hooks"), field("mcpServers").filter(|_| entry.kind == Kind::Agent));
        hooks.or(servers)?;
        let root = collection.root_of(entry);
        // A plugin's agent has no hooks, and other programs use the key in their own way.
        let is_ignored = entry.kind == Kind::Agent && root.plugin.is_some();
        let is_read = collection.hosts_of(entry).or_major().any(|host| host == Host::Claude) && !is_ignored;
        let owner = Owner {
            host: is_read.then_some(Host::Claude),
            realm: Some(root.realm),
            plugin: root.plugin.clone(),
            is_third_party: collection.is_third_party(entry),
            is_private: root.scope == Scope::User,
            ..Owner::default()
        };
        let places = Places {
            plugin: root.plugin.as_ref().map(|plugin| plugin.folder.as_path()),
            project: root.path.ancestors().nth(2).filter(|_| root.scope == Scope::Project),
            entry: Some(entry.folder()),
            ..self.places()
        };
        let mut file = HostFile::new(HostFileKind::Frontmatter(entry.id), entry.path(), owner);
        let mut reader = Reader::new(self.files, &entry.parsed.source, &file, places);
        hooks.into_iter().for_each(|events| reader.events(events));
        servers.into_iter().flat_map(|list| list.one_or_many()).for_each(|inline| reader.servers(inline));
        file.declared = reader.finish();
        Some(HostFile { is_audited: entry.is_audited || entry.inactive.is_some(), ..file })
    }
}

/// The realm in which `host` sees a project's files: the one of that folder, or the one of this machine.
fn realm_for(layout: &Layout, host: Host, home: &Path) -> Option<RealmId> {
    let mut realms = layout.realms.iter();
    realms
        .position(|realm| realm.host == Some(host) && (realm.is_complete || realm.home == home))
        .map(RealmId)
}
