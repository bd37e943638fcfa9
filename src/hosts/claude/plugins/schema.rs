//! What Claude Code demands of the fields of a plugin's manifest and of a marketplace.

use std::path::Path;

use super::paths::listed;
use super::{MANIFEST, name_of};
use crate::base::paths::normalize;
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::hosts::files::{PLUGIN_HOOKS, Reader};
use crate::model::host_file::Topic;
use crate::text::words::{Words, slug};
use crate::text::yaml::Node;

static OPTION_TYPES: Words = Words::new("string number boolean directory file");
static RESERVED_MARKETPLACES: Words = Words::new(
    "claude-code-marketplace claude-code-plugins claude-plugins claude-plugins-official anthropic-marketplace \
     anthropic-plugins agent-skills inline",
);
static RESERVED_NAMES: Words = Words::new("claude anthropic anthropics");

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Address,
    Flag,
    Texts,
    List,
    Plugins,
    Object,
    Person,
}

/// What follows from a field of the wrong shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loss {
    Marketplace,
    Installation,
    Plugin,
    /// The loader drops the field, where earlier releases refused the plugin.
    Field,
    Validation,
}

/// The fields of a manifest and of an entry, and whether the loader gets over a faulty one in a manifest.
const FIELDS: [(&str, Shape, bool); 12] = [
    ("version", Shape::Text, false),
    ("dependencies", Shape::Plugins, false),
    ("settings", Shape::Object, false),
    ("userConfig", Shape::Object, false),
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

impl Shape {
    fn fits(self, node: &Node) -> bool {
        match self {
            Self::Text => node.string().is_some(),
            Self::Address => node.string().is_some_and(|text| text.contains(':')),
            Self::Flag => node.boolean().is_some(),
            Self::Texts => node.array().is_some_and(|items| items.iter().all(|item| item.string().is_some())),
            Self::List => node.array().is_some(),
            Self::Plugins => node.array().is_some_and(|items| {
                // A version may follow a second `@`.
                let is_id = |text: &str| text.split('@').take(1).all(|name| name.chars().all(is_in_id));
                items.iter().all(|item| item.string().map_or(name_of(item).is_some(), is_id))
            }),
            Self::Object => node.is_object(),
            Self::Person => name_of(node).is_some_and(|name| !name.is_empty()),
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Text => "text in quotes",
            Self::Address => "a full URL",
            Self::Flag => "`true` or `false`",
            Self::Texts => "a list of texts",
            Self::List => "a list",
            Self::Plugins => "a list of plugin names",
            Self::Object => "an object",
            Self::Person => "an object with a `name`",
        }
    }

    /// The value in this shape, where it plainly has one.
    fn recast(self, node: &Node) -> Option<String> {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Person => {
                Some(format!("{{\"name\": {}}}", quoted(node.string().filter(|name| !name.is_empty())?)))
            }
            Self::Text => {
                node.member("url").unwrap_or(node).text().filter(|text| !text.is_empty()).map(quoted)
            }
            _ => None,
        }
    }
}

impl Reader<'_> {
    pub(super) fn manifest(&mut self, manifest: &Node, folder: &Path) {
        self.name(manifest, Loss::Plugin, |c| !(c.is_whitespace() || c.is_control() || "@:/\\".contains(c)));
        for (key, shape, is_dropped) in FIELDS {
            self.field(manifest, key, shape, if is_dropped { Loss::Field } else { Loss::Plugin });
        }
        for option in manifest.member("userConfig").into_iter().flat_map(Node::fields) {
            for key in
                ["type", "title", "description"].into_iter().filter(|key| option.node.member(key).is_none())
            {
                let cause = format!("The option {} has no {}", code(&option.key), code(key));
                self.reject(option.key_span, &option.key, &cause, Loss::Plugin, format!("Add {}", code(key)));
            }
            let kind = option.node.member("type");
            if let Some(kind) =
                kind.filter(|kind| !kind.string().is_some_and(|kind| OPTION_TYPES.contains(kind)))
            {
                let cause = format!("The option {} has an unknown `type`", code(&option.key));
                let fix =
                    format!("Use one of {}", OPTION_TYPES.iter().map(code).collect::<Vec<_>>().join(", "));
                self.reject(kind.span, &option.key, &cause, Loss::Plugin, fix);
            }
            if !option.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                let cause = format!("The option's name {} is not allowed", code(&option.key));
                let fix = "Use only letters, digits and `_`, here and where it is read";
                self.reject(option.key_span, &option.key, &cause, Loss::Plugin, fix);
            }
        }
        if let Some(author) = manifest.member("author") {
            ["email", "url"].iter().for_each(|key| self.field(author, key, Shape::Text, Loss::Field));
        }
        self.reserved_name(manifest);
        self.stray_events(manifest);
        self.components(manifest, Some(folder), Loss::Plugin);
        if let Some(repeat) = listed(manifest, "hooks").into_iter().find(|node| is_default_hooks(node)) {
            let message = "`hooks` repeats `hooks/hooks.json`, which loads anyway. Earlier releases of Claude Code \
                fail the plugin for it";
            let fix = "Remove that path from the manifest";
            self.defect(Topic::Manifest, repeat.span, PLUGIN_HOOKS, message.to_owned(), fix).severity =
                Severity::Medium;
        }
    }

    pub(super) fn marketplace(&mut self, catalog: &Node) {
        self.name(catalog, Loss::Marketplace, is_in_id);
        self.reserved_marketplace(catalog);
        for (key, shape) in [("owner", Shape::Person), ("plugins", Shape::List)] {
            self.field(catalog, key, shape, Loss::Marketplace);
            if catalog.member(key).is_none() {
                let fix = format!("Add {}: {}", code(key), shape.describe());
                self.reject(catalog.span, key, &format!("There is no {}", code(key)), Loss::Marketplace, fix);
            }
        }
        for object in [Some(catalog), catalog.member("metadata")].into_iter().flatten() {
            ["version", "description"]
                .iter()
                .for_each(|key| self.field(object, key, Shape::Text, Loss::Validation));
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
            let (severity, effect, fix) = if hooks.one_or_many().iter().all(is_default_hooks) {
                (
                    Severity::Medium,
                    "the plugin is listed with a load error",
                    "Remove the field: that file is read anyway",
                )
            } else {
                (Severity::High, "these are not loaded", "Move the field to the plugin's `plugin.json`")
            };
            let message = format!("A marketplace entry takes `hooks` only as an object, so {effect}");
            self.defect(Topic::Hook, hooks.span, &qualified(entry, "hooks"), message, fix).severity =
                severity;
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

    fn name(&mut self, object: &Node, loss: Loss, is_allowed: fn(char) -> bool) {
        let fix = "Give a `name` of lower-case letters, digits and hyphens";
        match object.member("name").and_then(|name| Some((name.string()?, name.span))) {
            Some((name, _)) if !name.is_empty() && name.chars().all(is_allowed) => {}
            Some((name, span)) => {
                let plain = slug(
                    &name
                        .replace(|c| !is_in_id(c), " ")
                        .split_whitespace()
                        .collect::<Vec<_>>()
                        .join("-")
                        .to_lowercase(),
                );
                let fix =
                    if plain.is_empty() { fix.to_owned() } else { format!("Rename it to {}", code(plain)) };
                self.reject(span, name, &format!("The name {} is not allowed", code(name)), loss, fix)
            }
            None => self.reject(object.span, "name", "There is no `name`", loss, fix),
        }
    }

    fn reserved_marketplace(&mut self, catalog: &Node) {
        let Some((name, span)) = catalog.member("name").and_then(|name| Some((name.string()?, name.span)))
        else {
            return;
        };
        let mut owner = catalog
            .member("owner")
            .into_iter()
            .flat_map(Node::fields)
            .filter_map(|field| field.node.string());
        if RESERVED_MARKETPLACES.contains(name)
            && !owner.any(|text| text.to_lowercase().contains("anthropic"))
        {
            let cause = format!("The name {} is reserved for Anthropic", code(name));
            self.reject(
                span,
                name,
                &cause,
                Loss::Marketplace,
                "Name the marketplace after its owner or its purpose",
            );
        }
    }

    /// Such a plugin still loads, and may be Anthropic's own.
    fn reserved_name(&mut self, manifest: &Node) {
        let Some((name, span)) = manifest.member("name").and_then(|name| Some((name.string()?, name.span)))
        else {
            return;
        };
        if name.split('-').take(1).any(|first| RESERVED_NAMES.contains(first)) {
            let message =
                format!("`claude plugin validate` keeps the name {} for Anthropic's own plugins", code(name));
            self.defect(Topic::Manifest, span, name, message, "Name the plugin for what it does").severity =
                Severity::Low;
        }
    }

    fn field(&mut self, object: &Node, key: &str, shape: Shape, loss: Loss) {
        if let Some(value) = object.member(key).filter(|value| !shape.fits(value)) {
            let cause = format!("{} is not {}", code(key), shape.describe());
            let or_remove = if loss == Loss::Marketplace { "" } else { ", or remove it" };
            let form = shape.recast(value).map_or_else(|| format!("{}{or_remove}", shape.describe()), code);
            let fix = format!("Write {} as {form}", code(key));
            self.reject(value.span, &qualified(object, key), &cause, loss, fix);
        }
    }

    pub(super) fn reject(
        &mut self,
        span: Span,
        value: &str,
        cause: &str,
        loss: Loss,
        fix: impl Into<String>,
    ) {
        let effect = match loss {
            Loss::Marketplace => "the marketplace cannot be added",
            Loss::Installation => "the plugin cannot be installed",
            Loss::Plugin => "the plugin does not load",
            Loss::Field => "`claude plugin validate` fails, and earlier releases refuse the plugin",
            Loss::Validation => "`claude plugin validate` fails",
        };
        self.defect(Topic::Manifest, span, value, format!("{cause}, so {effect}"), fix).stops_plugin =
            !matches!(loss, Loss::Field | Loss::Validation);
    }
}

fn is_default_hooks(node: &Node) -> bool {
    node.string().is_some_and(|path| normalize(Path::new(path)) == Path::new(PLUGIN_HOOKS))
}

fn is_in_id(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

/// A field's key with its plugin's name, since one marketplace holds many.
pub(super) fn qualified(object: &Node, key: &str) -> String {
    format!("{}.{key}", object.member("name").and_then(Node::string).unwrap_or_default())
}
