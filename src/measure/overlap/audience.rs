//! Which skills are seen together, and so can compete.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::model::layout::{RealmId, Root, Scope};
use crate::model::{Entry, LoadState};
use crate::resolve::Project;
use crate::text::words::Words;

static LANGUAGES: Words =
    Words::new("ar cn cs da de es fa fi fr he hi id it ja jp ko kr nl pt ru sv th tr tw uk vi zh");
static AGENT_TOOLS: Words = Words::new(
    "claude claude-code codex hermes cursor gemini gemini-cli copilot github-copilot opencode openclaw windsurf \
     kiro cline qwen trae antigravity",
);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Audience {
    Realm(RealmId),
    /// A tree's plugins and plain folders, which may be installed side by side, unless they are
    /// editions for different languages or tools.
    Tree {
        edition: Vec<String>,
    },
}

/// Each set of two or more skills that one host may load at once.
pub fn all(project: &Project) -> Vec<Vec<&Entry>> {
    let audiences: Vec<Audience> = project.layout.roots.iter().map(|root| of(project, root)).collect();
    let mut members: BTreeMap<&Audience, Vec<&Entry>> = BTreeMap::new();
    let mut claimed = FxHashSet::default();
    for skill in project.skills().filter(|skill| skill.is_legible()) {
        for placement in skill.placements.iter().filter(|placement| placement.state == LoadState::Found) {
            let root = project.layout.root(placement.root);
            let audience = &audiences[placement.root.0];
            // Two claims to one name are a conflict, which has its own rule.
            let can_clash = matches!(audience, Audience::Realm(_)) && root.plugin.is_none();
            if can_clash && !claimed.insert((root.realm, skill.name.as_str())) {
                continue;
            }
            let members = members.entry(audience).or_default();
            if members.last().is_none_or(|last| last.id != skill.id) {
                members.push(skill);
            }
        }
    }
    members.into_values().filter(|skills| skills.len() > 1).collect()
}

fn of(project: &Project, root: &Root) -> Audience {
    let options = &project.options;
    if options.is_installed() || (root.plugin.is_none() && root.scope != Scope::Folder) {
        return Audience::Realm(root.realm);
    }
    let below = options.roots.iter().find_map(|tree| root.path.strip_prefix(tree.parent()?).ok());
    let folders = below.into_iter().flat_map(Path::iter).skip(usize::from(options.roots.len() == 1));
    let names = folders.map(|folder| folder.to_string_lossy().to_lowercase());
    Audience::Tree { edition: names.filter(|name| marks_edition(name)).collect() }
}

fn marks_edition(folder: &str) -> bool {
    let (language, region) = folder.split_once(['-', '_']).unwrap_or((folder, ""));
    let is_locale = LANGUAGES.contains(language) && (region.len() <= 2 || region.starts_with("han"));
    is_locale || folder.starts_with('.') || AGENT_TOOLS.contains(folder)
}
