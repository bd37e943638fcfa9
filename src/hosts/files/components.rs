//! The paths that a manifest or marketplace lists, and what a wrong one was meant to be.

use std::path::{Path, PathBuf};

use super::Reader;
use super::command::{after_plugin_root, is_literal};
use crate::base::paths::{file_name, normalize, relative_between};
use crate::model::host_file::{Component, ComponentState, Declared};
use crate::text::words::nearest;
use crate::text::yaml::Node;

/// Past this many paths and defects in a file, no folder is searched for what a wrong path meant.
const MOST_SEARCHES: usize = 500;
/// The fields that list paths in the manifests of Codex and Cursor.
const SHARED_FIELDS: [&str; 6] = ["skills", "agents", "commands", "rules", "hooks", "mcpServers"];

impl Reader<'_> {
    /// For a manifest of which nothing more is known than that its paths must exist.
    pub(super) fn plain_components(&mut self, manifest: &Node, folder: &Path) {
        for field in SHARED_FIELDS {
            for node in manifest.member(field).into_iter().flat_map(Node::one_or_many) {
                if let Some(written) =
                    node.string().filter(|written| is_literal(written) && !written.starts_with('~'))
                {
                    self.component(field, node, folder, normalize(&folder.join(written)));
                }
            }
        }
    }

    /// Notes a listed path. Gives whether it exists.
    pub fn component(&mut self, field: &'static str, node: &Node, base: &Path, path: PathBuf) -> bool {
        let written = node.string().unwrap_or_default().to_owned();
        let correction = self.spellings.correction(self.files, base, &path);
        let exists = correction.is_none() && self.files.exists(&path);
        let state = if exists {
            ComponentState::Found
        } else if let Some(correct) = correction {
            ComponentState::Missing { instead: Some(dotted(base, &correct)) }
        } else if self.files.is_in_absent_submodule(&path) {
            return false;
        } else {
            ComponentState::Missing {
                instead: self.meant(field, &written, base).or_else(|| self.alike(base, &path)),
            }
        };
        let location = self.locate(node.span);
        self.declared.components.push(Component { field, written, path, location, state });
        exists
    }

    pub fn may_search(&self) -> bool {
        self.declared.components.len() + self.declared.defects.len() < MOST_SEARCHES
    }

    /// The path from `base` to what exists, for one written from another folder or as a bare name.
    pub fn meant(&self, field: &str, written: &str, base: &Path) -> Option<String> {
        let parts = after_plugin_root(written).unwrap_or(written).split(['/', '\\']);
        let bare: PathBuf = parts.filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if bare.as_os_str().is_empty() {
            return (written.len() > 1).then(|| "./".to_owned());
        }
        let default = base.join(if field == "source" { "plugins" } else { field });
        let beside_manifest = self.source.path.parent()?;
        let places = [
            base.join(&bare),
            default.join(&bare),
            default.join(file_name(&bare)),
            beside_manifest.join(&bare),
        ];
        let mut candidates = places.into_iter().flat_map(|path| [path.with_added_extension("md"), path]);
        let takes_markdown = matches!(field, "agents" | "commands");
        let fits = |path: &PathBuf| {
            (takes_markdown || path.extension() != Some("md".as_ref())) && self.files.exists(path)
        };
        candidates.find(fits).map(|path| dotted(base, &path))
    }

    fn alike(&self, base: &Path, path: &Path) -> Option<String> {
        let parent = path.parent().filter(|_| self.may_search())?;
        let beside: Vec<String> = self.files.children(parent).iter().map(|other| file_name(other)).collect();
        Some(dotted(base, &parent.join(nearest(&file_name(path), beside.iter().map(String::as_str))?)))
    }
}

pub fn dotted(base: &Path, path: &Path) -> String {
    format!("./{}", relative_between(base, path))
}

/// What is listed already is not what another path meant.
pub(super) fn drop_listed_suggestions(declared: &mut Declared) {
    let found = declared.components.iter().filter(|component| component.state == ComponentState::Found);
    let listed: rustc_hash::FxHashSet<_> =
        found.map(|component| normalize(Path::new(&component.written))).collect();
    for component in &mut declared.components {
        if let ComponentState::Missing { instead } = &mut component.state {
            instead.take_if(|meant| listed.contains(&normalize(Path::new(meant))));
        }
    }
}
