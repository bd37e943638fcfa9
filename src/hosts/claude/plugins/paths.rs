//! What Claude Code demands of the paths in a manifest, and of a marketplace entry's source.

use std::path::{Path, PathBuf};

use super::schema::{Loss, qualified};
use super::{MANIFEST, MANIFEST_FOLDER, name_of};
use crate::base::paths::normalize;
use crate::base::phrase::code;
use crate::hosts::files::{MCP_SERVERS, PLUGIN_HOOKS, Reader, dotted};
use crate::model::host_file::{ComponentState, Topic};
use crate::text::json;
use crate::text::yaml::Node;

/// The fields that list paths: each with the endings of which a path needs one, and whether an object may
/// stand for a path.
const PATH_FIELDS: [(&str, &[&str], bool); 7] = [
    ("skills", &[], false),
    ("agents", &[".md"], false),
    ("commands", &[], true),
    ("outputStyles", &[], false),
    ("hooks", &[".json"], true),
    ("mcpServers", &[".json", ".mcpb", ".dxt"], true),
    ("lspServers", &[".json"], true),
];

/// Each kind of remote source, with the fields that it needs.
const SOURCES: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];

/// The folder of a plugin that its marketplace keeps, if the source is a path.
pub fn local_source(catalog: &Node, entry: &Node, marketplace: &Path) -> Option<PathBuf> {
    let source = entry.member("source")?.string().filter(|source| !source.contains(':'))?;
    let base = plugin_root(catalog).filter(|_| !source.starts_with('.')).unwrap_or_default();
    Some(normalize(&marketplace.join(base).join(source)))
}

fn plugin_root(catalog: &Node) -> Option<&str> {
    catalog.member("metadata")?.member("pluginRoot")?.string()
}

/// The paths that a field lists, in any of its forms.
pub fn listed<'n>(manifest: &'n Node, field: &str) -> Vec<&'n Node> {
    let Some(value) = manifest.member(field) else { return Vec::new() };
    let commands = value.fields().iter().filter(|_| field == "commands");
    let mapped = commands.filter_map(|command| command.node.member("source"));
    value.one_or_many().iter().chain(mapped).filter(|node| node.string().is_some()).collect()
}

fn climbs(written: &str) -> bool {
    written.split('/').any(|part| part == "..")
}

impl Reader<'_> {
    /// Checks an entry's source. Gives the plugin's folder, if it is here.
    pub(super) fn source(&mut self, catalog: &Node, entry: &Node, marketplace: &Path) -> Option<PathBuf> {
        let (value, loss) = (qualified(entry, "source"), Loss::Installation);
        let Some(source) = entry.member("source") else {
            let fix = "Add `\"source\"` with its folder, starting with `./`";
            self.reject(entry.span, &value, "The entry has no `source`", loss, fix);
            return None;
        };
        let Some((written, path)) = source.string().zip(local_source(catalog, entry, marketplace)) else {
            self.remote_source(source, &value);
            return None;
        };
        let is_bare_name = plugin_root(catalog).is_some() && !written.contains('/');
        if climbs(written) || !(written.starts_with("./") || written == "." || is_bare_name) {
            let cause = if climbs(written) { "holds `..`" } else { "does not start with `./`" };
            let found = Some(path).filter(|path| !climbs(written) && self.files.is_folder(path));
            let meant = found.as_ref().map(|path| dotted(marketplace, path));
            let fix = meant.or_else(|| self.meant("source", written, marketplace)).map_or_else(
                || "Keep the plugin below the folder that holds `.claude-plugin`, and start its path with `./`".to_owned(),
                |meant| format!("Write {}", code(meant)),
            );
            self.reject(source.span, &value, &format!("The source {} {cause}", code(written)), loss, fix);
            return found;
        }
        let before = self.declared.components.len();
        if self.component("source", source, marketplace, path.clone()) {
            return Some(path);
        }
        if let Some(renamed) = self.namesake_beside(entry, &path)
            && let Some(component) = self.declared.components.get_mut(before)
        {
            component.state = ComponentState::Missing { instead: Some(dotted(marketplace, &renamed)) };
        }
        None
    }

    /// The folder beside a missing one whose manifest has the entry's name.
    fn namesake_beside(&self, entry: &Node, missing: &Path) -> Option<PathBuf> {
        const MOST_MISSING: usize = 20;
        let lost = self.declared.components.iter().filter(|other| other.state != ComponentState::Found);
        let name = name_of(entry).filter(|_| self.may_search() && lost.count() <= MOST_MISSING)?;
        self.files.children(missing.parent()?).into_iter().find(|folder| {
            let manifest = self.files.text(&folder.join(MANIFEST)).ok();
            manifest
                .and_then(|file| json::salvage(&file.text))
                .is_some_and(|root| name_of(&root) == Some(name))
        })
    }

    fn remote_source(&mut self, source: &Node, value: &str) {
        let text = |key| source.member(key).and_then(Node::string);
        let needed = SOURCES.iter().find(|(known, _)| text("source") == Some(known)).map(|(_, keys)| *keys);
        let is_commit =
            |sha: &str| sha.len() == 40 && sha.bytes().all(|byte| b"0123456789abcdef".contains(&byte));
        let (cause, fix) = match needed.map(|keys| keys.iter().find(|key| text(key).is_none())) {
            Some(Some(key)) => (format!("`source` has no {}", code(key)), format!("Add {}", code(key))),
            Some(None) if text("sha").is_none_or(is_commit) => return,
            Some(None) => ("`sha` is not a whole commit id".to_owned(), "Give all 40 characters".to_owned()),
            None => {
                let form = match (source.string().or(text("url")), text("repo"), text("path")) {
                    (Some(url), _, None) => format!(r#"{{"source": "url", "url": "{url}"}}"#),
                    (None, Some(repo), None) => format!(r#"{{"source": "github", "repo": "{repo}"}}"#),
                    (None, None, Some(path)) => format!("\"./{}\"", path.trim_start_matches("./")),
                    _ => r#"{"source": "git-subdir", "url": …, "path": …}"#.to_owned(),
                };
                (
                    "`source` is not in a form that Claude Code knows".to_owned(),
                    format!("Write it as {}", code(form)),
                )
            }
        };
        self.reject(source.span, value, &cause, Loss::Installation, fix);
    }

    pub(super) fn components(&mut self, manifest: &Node, folder: Option<&Path>, loss: Loss) {
        for (field, endings, takes_object) in PATH_FIELDS {
            let Some(value) = manifest.member(field) else { continue };
            let is_command =
                |command: &Node| command.member("source").or(command.member("content")).is_some();
            let is_language_server =
                |server: &Node| server.member("command").and(server.member("extensionToLanguage")).is_some();
            let fits = |item: &Node| match field {
                _ if item.string().is_some() => true,
                "commands" => {
                    value.is_object() && item.fields().iter().all(|command| is_command(&command.node))
                }
                _ => takes_object && item.is_object(),
            };
            let key = qualified(manifest, field);
            if let Some(item) = value.one_or_many().iter().find(|item| !fits(item)) {
                let fix = self.drop_field(field, folder).unwrap_or_else(|| {
                    "Give a list of paths, each starting with `./`, or remove the field".to_owned()
                });
                self.reject(
                    item.span,
                    &key,
                    &format!("{} holds something other than paths", code(field)),
                    loss,
                    fix,
                );
            }
            for server in value
                .fields()
                .iter()
                .filter(|server| field == "lspServers" && !is_language_server(&server.node))
            {
                let cause = format!(
                    "The language server {} lacks `command` or `extensionToLanguage`",
                    code(&server.key)
                );
                self.reject(server.key_span, &key, &cause, loss, "Give it both");
            }
            for node in listed(manifest, field) {
                self.listed_path(ListedPath { field, endings, key: &key, node }, folder, loss);
            }
        }
        let inline = |field| {
            manifest.member(field).into_iter().flat_map(Node::one_or_many).filter(|item| item.is_object())
        };
        inline("hooks").for_each(|events| self.events(events));
        let before = self.declared.defects.len();
        inline("mcpServers").for_each(|servers| self.servers(servers));
        self.declared.defects[before..].iter_mut().for_each(|defect| defect.stops_plugin = true);
    }

    /// The fix for a faulty field, if the plugin has what the host reads without it.
    fn drop_field(&self, field: &str, folder: Option<&Path>) -> Option<String> {
        let default = match field {
            "hooks" => PLUGIN_HOOKS,
            "mcpServers" => MCP_SERVERS,
            _ => field,
        };
        self.files
            .exists(&folder?.join(default))
            .then(|| format!("Remove the field: {} is read anyway", code(default)))
    }

    fn listed_path(&mut self, listed: ListedPath, folder: Option<&Path>, loss: Loss) {
        let ListedPath { field, endings, key, node } = listed;
        let written = node.string().unwrap_or_default();
        let name = code(written);
        let has_ending =
            |path: &str| endings.is_empty() || endings.iter().any(|ending| path.ends_with(ending));
        let is_dotted = written.starts_with("./") || (field == "skills" && written == ".");
        if field == "mcpServers" && written.contains("://") {
            return;
        }
        if is_dotted && has_ending(written) && !climbs(written) {
            let Some(folder) = folder else { return };
            let path = normalize(&folder.join(written));
            let is_file_for_folder = field == "skills" && self.files.is_file(&path);
            if self.component(field, node, folder, path) && is_file_for_folder {
                let message = format!("`skills` takes folders, and {name} is a file, so it fails to load");
                let fix = format!("Change it to {}", code(written.rsplit_once('/').unwrap_or_default().0));
                self.defect(Topic::Manifest, node.span, written, message, fix);
            }
            return;
        }
        let meant = folder.and_then(|folder| self.meant(field, written, folder));
        let fix = match meant {
            Some(meant) if has_ending(&meant) => {
                format!("Write each path from the plugin's own folder, as {}", code(meant))
            }
            Some(meant) if meant == format!("./{MANIFEST_FOLDER}/{field}") => {
                format!("Move {} up, into the plugin's own folder, and remove the field", code(meant))
            }
            Some(meant) if field == "agents" && meant != "./agents" => {
                format!("List each file in {}", code(meant))
            }
            Some(_) => self.drop_field(field, folder).unwrap_or_else(|| {
                format!("Give the path of a JSON file that sets up the {field}, or remove the field")
            }),
            None => "Keep each file inside the plugin, and give its path starting with `./`".to_owned(),
        };
        if !is_dotted {
            self.reject(node.span, key, &format!("{name} does not start with `./`"), loss, fix);
        } else if climbs(written) {
            let message = format!("{name} leads out of the plugin, so it is not loaded");
            self.defect(Topic::Manifest, node.span, key, message, fix);
        } else {
            let ending = code(endings.first().unwrap_or(&""));
            let cause = format!("{} takes only {ending} files, and {name} is not one", code(field));
            self.reject(node.span, key, &cause, loss, fix);
        }
    }
}

struct ListedPath<'a> {
    field: &'static str,
    endings: &'a [&'a str],
    /// One habit is behind a field's wrong paths, so they share a finding under this key.
    key: &'a str,
    node: &'a Node,
}
