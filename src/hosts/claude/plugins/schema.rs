//! What Claude Code demands of a plugin's manifest and of a marketplace, and the paths that they list.

use std::path::{Path, PathBuf};

use super::{MANIFEST, MANIFEST_FOLDER};
use crate::base::paths::{file_name, normalize, relative_between};
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::hosts::files::{PLUGIN_HOOKS, Reader};
use crate::model::host_file::{Component, ComponentState, Topic};
use crate::text::words::nearest;
use crate::text::yaml::Node;

/// Past this many paths in a file, no folder is searched for what a missing one meant.
const MOST_SEARCHES: usize = 500;

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Address,
    Flag,
    Texts,
    List,
    Person,
}

/// What follows from a field of the wrong shape.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loss {
    Marketplace,
    Installation,
    Plugin,
    /// The loader drops the field.
    Validation,
}

/// The fields of a manifest and of an entry, and whether the loader gets over a faulty one in a manifest.
const FIELDS: [(&str, Shape, bool); 10] = [
    ("version", Shape::Text, false),
    ("dependencies", Shape::List, false),
    ("defaultEnabled", Shape::Flag, true),
    ("displayName", Shape::Text, true),
    ("description", Shape::Text, true),
    ("author", Shape::Person, true),
    ("homepage", Shape::Address, true),
    ("repository", Shape::Text, true),
    ("license", Shape::Text, true),
    ("keywords", Shape::Texts, true),
];
const ENTRY_FIELDS: [(&str, Shape); 3] =
    [("category", Shape::Text), ("tags", Shape::Texts), ("strict", Shape::Flag)];

/// The fields that list paths: each with the ending that a path needs, and whether an object may stand for one.
const PATH_FIELDS: [(&str, &str, bool); 7] = [
    ("skills", "", false),
    ("agents", ".md", false),
    ("commands", "", true),
    ("outputStyles", "", false),
    ("hooks", ".json", true),
    ("mcpServers", "", true),
    ("lspServers", ".json", true),
];

/// Each kind of remote source, with the field that it needs.
const SOURCES: [(&str, &str); 6] = [
    ("github", "repo"),
    ("url", "url"),
    ("git-subdir", "path"),
    ("npm", "package"),
    ("archive", "url"),
    ("command", "command"),
];

impl Shape {
    fn fits(self, node: &Node) -> bool {
        match self {
            Self::Text => node.string().is_some(),
            Self::Address => node.string().is_some_and(|text| text.contains(':')),
            Self::Flag => node.boolean().is_some(),
            Self::Texts => node.array().is_some_and(|items| items.iter().all(|item| item.string().is_some())),
            Self::List => node.array().is_some(),
            Self::Person => node.member("name").and_then(Node::string).is_some_and(|name| !name.is_empty()),
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Text => "text in quotes",
            Self::Address => "a full URL",
            Self::Flag => "`true` or `false`",
            Self::Texts => "a list of texts",
            Self::List => "a list",
            Self::Person => "an object with a `name`",
        }
    }
}

/// The folder of a plugin that its marketplace keeps, if the source is a path.
pub fn local_source(catalog: &Node, entry: &Node, marketplace: &Path) -> Option<PathBuf> {
    let source = entry.member("source")?.string().filter(|source| !source.contains(':'))?;
    let shelf = plugin_root(catalog).filter(|_| !source.starts_with('.')).unwrap_or_default();
    Some(normalize(&marketplace.join(shelf).join(source)))
}

fn plugin_root(catalog: &Node) -> Option<&str> {
    catalog.member("metadata")?.member("pluginRoot")?.string()
}

/// The paths that a field lists, in any of its forms.
pub fn listed<'n>(manifest: &'n Node, field: &str) -> Vec<&'n Node> {
    let Some(value) = manifest.member(field) else { return Vec::new() };
    let mapped = value
        .fields()
        .iter()
        .filter(|_| field == "commands")
        .filter_map(|command| command.node.member("source"));
    value.one_or_many().iter().chain(mapped).filter(|node| node.string().is_some()).collect()
}

impl Reader<'_> {
    pub(super) fn manifest(&mut self, manifest: &Node, folder: &Path) {
        self.name(manifest, Loss::Plugin, |c| !(c.is_whitespace() || c.is_control() || "@:/\\".contains(c)));
        for (key, shape, is_dropped) in FIELDS {
            self.field(manifest, key, shape, if is_dropped { Loss::Validation } else { Loss::Plugin });
        }
        for option in manifest.member("userConfig").into_iter().flat_map(Node::fields) {
            for key in
                ["type", "title", "description"].into_iter().filter(|key| option.node.member(key).is_none())
            {
                let cause = format!("The option {} has no {}", code(&option.key), code(key));
                self.reject(option.key_span, &option.key, &cause, Loss::Plugin, format!("Add {}", code(key)));
            }
        }
        self.components(manifest, Some(folder), Loss::Plugin);
        let is_default = |node: &&Node| {
            node.string().is_some_and(|path| normalize(Path::new(path)) == Path::new(PLUGIN_HOOKS))
        };
        if let Some(repeat) = listed(manifest, "hooks").into_iter().find(is_default) {
            let message = "`hooks` repeats `hooks/hooks.json`, which loads anyway. Earlier releases of Claude Code \
                fail the plugin for it";
            let fix = "Remove that path from the manifest";
            self.defect(Topic::Manifest, repeat.span, PLUGIN_HOOKS, message.to_owned(), fix).severity =
                Severity::Medium;
        }
    }

    pub(super) fn marketplace(&mut self, catalog: &Node) {
        self.name(catalog, Loss::Marketplace, is_in_id);
        for (key, shape) in [("owner", Shape::Person), ("plugins", Shape::List)] {
            self.field(catalog, key, shape, Loss::Marketplace);
            if catalog.member(key).is_none() {
                let fix = format!("Add {}: {}", code(key), shape.describe());
                self.reject(catalog.span, key, &format!("There is no {}", code(key)), Loss::Marketplace, fix);
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for name in super::entries(catalog).iter().filter_map(|entry| entry.member("name")) {
            if let Some(text) = name.string().filter(|text| !seen.insert(*text)) {
                let cause = format!("Two plugins are named {}", code(text));
                self.reject(name.span, text, &cause, Loss::Validation, "Rename or remove one");
            }
        }
    }

    /// One plugin of the marketplace in `marketplace`.
    pub(super) fn entry(&mut self, catalog: &Node, entry: &Node, marketplace: &Path) {
        self.name(entry, Loss::Installation, is_in_id);
        for (key, shape) in FIELDS.map(|(key, shape, _)| (key, shape)).into_iter().chain(ENTRY_FIELDS) {
            self.field(entry, key, shape, Loss::Installation);
        }
        let folder = self.source(catalog, entry, marketplace);
        self.components(entry, folder.as_deref(), Loss::Installation);
        if let Some(hooks) = entry.member("hooks").filter(|hooks| !hooks.is_object()) {
            let message =
                "A marketplace entry takes `hooks` only as an object, so these are not loaded".to_owned();
            let fix = "Remove the field, and keep the hooks in the plugin's `hooks/hooks.json` or manifest";
            self.defect(Topic::Hook, hooks.span, &qualified(entry, "hooks"), message, fix);
        }
        let has_manifest = folder.is_some_and(|folder| self.files.is_file(&folder.join(MANIFEST)));
        let lists_more = ["skills", "agents", "commands", "hooks", "outputStyles"]
            .iter()
            .any(|key| entry.member(key).is_some());
        let strict = entry.member("strict").filter(|strict| strict.boolean() == Some(false));
        if let Some(strict) = strict.filter(|_| has_manifest && lists_more) {
            let cause =
                "`strict` is false, and the entry lists components although the plugin has a `plugin.json`";
            let fix = "Remove `\"strict\": false`, or the entry's lists";
            self.reject(strict.span, &qualified(entry, "strict"), cause, Loss::Plugin, fix);
        }
    }

    /// Checks an entry's source. Gives the plugin's folder, if it is here.
    fn source(&mut self, catalog: &Node, entry: &Node, marketplace: &Path) -> Option<PathBuf> {
        let value = qualified(entry, "source");
        let Some(source) = entry.member("source") else {
            self.reject(
                entry.span,
                &value,
                "The entry has no `source`",
                Loss::Installation,
                "Add its folder, starting with `./`",
            );
            return None;
        };
        let Some((written, path)) = source.string().zip(local_source(catalog, entry, marketplace)) else {
            let kind = source.member("source").and_then(Node::string);
            if !SOURCES.iter().any(|(known, needed)| kind == Some(known) && source.member(needed).is_some()) {
                let fix = "Give a path that starts with `./`, or an object such as `{\"source\": \"github\", \"repo\": …}`";
                self.reject(
                    source.span,
                    &value,
                    "`source` is not in a form that Claude Code knows",
                    Loss::Installation,
                    fix,
                );
            }
            return None;
        };
        let is_bare_name = plugin_root(catalog).is_some() && !written.contains('/');
        if written.split('/').any(|part| part == "..") {
            let cause = format!("The source {} holds `..`", code(written));
            let fix =
                format!("Write it from the folder that holds {}, starting with `./`", code(MANIFEST_FOLDER));
            self.reject(source.span, &value, &cause, Loss::Installation, fix);
            return None;
        } else if !written.starts_with("./") && written != "." && !is_bare_name {
            self.undotted(source, written, &value, Loss::Installation);
        }
        self.component("source", source, marketplace, path.clone()).then_some(path)
    }

    fn components(&mut self, manifest: &Node, folder: Option<&Path>, loss: Loss) {
        for (field, ending, takes_object) in PATH_FIELDS {
            let Some(value) = manifest.member(field) else { continue };
            let is_command =
                |command: &Node| command.member("source").or(command.member("content")).is_some();
            let fits = |item: &Node| match field {
                _ if item.string().is_some() => true,
                "commands" => {
                    value.is_object() && item.fields().iter().all(|command| is_command(&command.node))
                }
                _ => takes_object && item.is_object(),
            };
            if let Some(item) = value.one_or_many().iter().find(|item| !fits(item)) {
                let cause = format!("{} holds something other than paths", code(field));
                let fix = "Give a list of paths, each starting with `./`";
                self.reject(item.span, &qualified(manifest, field), &cause, loss, fix);
            }
            for node in listed(manifest, field) {
                self.listed_path(field, ending, node, folder, loss);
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

    fn listed_path(
        &mut self,
        field: &'static str,
        ending: &str,
        node: &Node,
        folder: Option<&Path>,
        loss: Loss,
    ) {
        let written = node.string().unwrap_or_default();
        let (name, path) = (code(written), folder.map(|folder| normalize(&folder.join(written))));
        if field == "mcpServers" && written.contains("://") {
        } else if written.split('/').any(|part| part == "..") {
            let message = format!("{name} leads out of the plugin, so it is not loaded");
            let fix =
                format!("Write it from the folder that holds {}, and keep it inside", code(MANIFEST_FOLDER));
            self.defect(Topic::Manifest, node.span, written, message, fix);
        } else if !written.ends_with(ending) {
            let cause = format!("{} takes only {} files, and {name} is not one", code(field), code(ending));
            let is_default = path.zip(folder).is_some_and(|(path, folder)| path == folder.join(field));
            let fix =
                if is_default { "Remove the field: that folder is read anyway" } else { "List each file" };
            self.reject(node.span, written, &cause, loss, fix);
        } else if !(written.starts_with("./") || (field == "skills" && written == ".")) {
            self.undotted(node, written, field, loss);
        } else if let Some((folder, path)) = folder.zip(path) {
            let is_file_for_folder = field == "skills" && self.files.is_file(&path);
            if self.component(field, node, folder, path) && is_file_for_folder {
                let message = format!("`skills` takes folders, and {name} is a file, so it fails to load");
                let fix = format!("Change it to {}", code(written.rsplit_once('/').unwrap_or_default().0));
                self.defect(Topic::Manifest, node.span, written, message, fix);
            }
        }
    }

    /// Notes a listed path. Gives whether it exists.
    fn component(&mut self, field: &'static str, node: &Node, base: &Path, path: PathBuf) -> bool {
        let exists = self.files.exists(&path);
        let state = if exists {
            ComponentState::Found
        } else {
            ComponentState::Missing { instead: self.instead(base, &path) }
        };
        let (written, location) = (node.string().unwrap_or_default().to_owned(), self.locate(node.span));
        self.declared.components.push(Component { field, written, path, location, state });
        exists
    }

    /// What a missing path was probably meant to be: the same in the manifest's folder, or a like name.
    fn instead(&self, base: &Path, path: &Path) -> Option<String> {
        let parent = path.parent().filter(|_| self.declared.components.len() < MOST_SEARCHES)?;
        let misplaced = base.join(MANIFEST_FOLDER).join(path.strip_prefix(base).ok()?);
        let beside: Vec<String> = self.files.children(parent).iter().map(|other| file_name(other)).collect();
        let alike = || Some(parent.join(nearest(&file_name(path), beside.iter().map(String::as_str))?));
        let meant = Some(misplaced).filter(|path| self.files.exists(path)).or_else(alike)?;
        Some(format!("./{}", relative_between(base, &meant)))
    }

    fn undotted(&mut self, node: &Node, written: &str, value: &str, loss: Loss) {
        let fix = format!("Write {}", code(format!("./{}", written.trim_start_matches('/'))));
        self.reject(node.span, value, &format!("{} does not start with `./`", code(written)), loss, fix);
    }

    fn name(&mut self, object: &Node, loss: Loss, is_allowed: fn(char) -> bool) {
        let fix = "Give a `name` of lower-case letters, digits and hyphens";
        match object.member("name").and_then(|name| Some((name.string()?, name.span))) {
            Some((name, _)) if !name.is_empty() && name.chars().all(is_allowed) => {}
            Some((name, span)) => {
                self.reject(span, name, &format!("The name {} is not allowed", code(name)), loss, fix)
            }
            None => self.reject(object.span, "name", "There is no `name`", loss, fix),
        }
    }

    fn field(&mut self, object: &Node, key: &str, shape: Shape, loss: Loss) {
        if let Some(value) = object.member(key).filter(|value| !shape.fits(value)) {
            let cause = format!("{} is not {}", code(key), shape.describe());
            let fix = format!("Write {} as {}", code(key), shape.describe());
            self.reject(value.span, &qualified(object, key), &cause, loss, fix);
        }
    }

    fn reject(&mut self, span: Span, value: &str, cause: &str, loss: Loss, fix: impl Into<String>) {
        let effect = match loss {
            Loss::Marketplace => "the marketplace cannot be added",
            Loss::Installation => "the plugin cannot be installed",
            Loss::Plugin => "the plugin does not load",
            Loss::Validation => "`claude plugin validate` fails",
        };
        self.defect(Topic::Manifest, span, value, format!("{cause}, so {effect}"), fix).stops_plugin =
            loss != Loss::Validation;
    }
}

fn is_in_id(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

/// A field's key with its plugin's name, since one marketplace holds many.
fn qualified(object: &Node, key: &str) -> String {
    format!("{}.{key}", object.member("name").and_then(Node::string).unwrap_or_default())
}
