//! The lock files of `npx skills`: one for the user, and one for each project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::base::paths::{file_name, normalize};
use crate::disk::records::{Lenient, parse_json};
use crate::hosts::records::reader::{Install, RecordReader, Wanted};
use crate::hosts::records::{InstallHash, Remote};
use crate::model::layout::{Root, Scope};
use crate::model::upkeep::{Origin, RecordKind};

const USER_LOCK: &str = ".agents/.skill-lock.json";

#[derive(Default, Deserialize)]
#[serde(default)]
struct LockFile {
    skills: BTreeMap<String, Locked>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Locked {
    source: Lenient<String>,
    source_type: Lenient<String>,
    source_url: Lenient<String>,
    #[serde(rename = "ref")]
    branch: Lenient<String>,
    skill_path: Lenient<String>,
    skill_folder_hash: Lenient<String>,
    computed_hash: Lenient<String>,
}

impl Locked {
    /// An author who installs their own skills to try them has a lock that lists the originals too.
    fn is_installed_from(&self, lock: &Path, folder: &Path) -> bool {
        let source = self.source.0.as_ref().filter(|_| self.source_type.0.as_deref() == Some("local"));
        let in_plain_folder = folder.ancestors().nth(2) == lock.parent();
        in_plain_folder
            && source.is_some_and(|source| folder.starts_with(normalize(&lock.with_file_name(source))))
    }

    fn install(&self) -> Install {
        let is_github = self.source_type.0.as_deref() == Some("github");
        let remote = (self.source_url.0.as_deref().and_then(Remote::parse))
            .or_else(|| Remote::on_github(self.source.0.as_ref().filter(|_| is_github)?))
            .and_then(|remote| remote.at(self.branch.0.as_deref()))
            .map(|remote| remote.holding(self.skill_path.0.as_deref()));
        let hash = self.computed_hash.0.as_ref().or(self.skill_folder_hash.0.as_ref());
        Install { hash: hash.and_then(|hash| InstallHash::locked(hash)), upstreams: Vec::new(), remote }
    }
}

pub fn read(reader: &mut RecordReader) {
    let collection = reader.collection;
    let paths: Vec<Vec<PathBuf>> =
        collection.layout.roots.iter().map(|root| lock_paths(reader, root)).collect();
    let mut locks = FxHashMap::<&Path, FxHashMap<String, Locked>>::default();
    for skill in collection.entries.iter().filter(|entry| entry.is_skill()) {
        for place in &skill.placements {
            for path in &paths[place.root.0] {
                let lock = locks.entry(path).or_insert_with(|| {
                    let wanted =
                        Wanted::optional(path, RecordKind::Origins, collection.layout.root(place.root).realm);
                    let file: LockFile = reader.read(wanted, parse_json).unwrap_or_default();
                    file.skills.into_iter().map(|(name, locked)| (folder_name(&name), locked)).collect()
                });
                let is_copy = |locked: &&Locked| !locked.is_installed_from(path, skill.folder());
                if let Some(locked) = lock.get(&place.relative).filter(is_copy) {
                    let source = Remote::without_credentials(locked.source.0.as_deref().unwrap_or_default());
                    reader.claim(skill.id, Origin::Locked { source }, locked.install());
                }
            }
        }
    }
}

/// The lock files that may list the skills of a root.
fn lock_paths(reader: &RecordReader, root: &Root) -> Vec<PathBuf> {
    let options = &reader.collection.options;
    let environment = &options.environment;
    if options.is_installed() && root.scope != Scope::Project {
        let in_state =
            environment.path_variable("XDG_STATE_HOME").map(|state| state.join("skills/.skill-lock.json"));
        let is_users = matches!(root.scope, Scope::User | Scope::External);
        return if is_users {
            vec![in_state.unwrap_or_else(|| environment.home.join(USER_LOCK))]
        } else {
            Vec::new()
        };
    }
    // The installer writes to folders such as `.agents/skills` and, for some agents, to a plain `skills`.
    let Some(parent) = root.path.parent() else { return Vec::new() };
    let base = match parent.parent() {
        Some(base) if file_name(parent).starts_with('.') => base,
        _ if root.path.ends_with("skills") => parent,
        _ => return Vec::new(),
    };
    let paths = [base.join("skills-lock.json"), base.join(USER_LOCK)];
    paths.into_iter().filter(|path| base != environment.home || reader.is_in_scope(path)).collect()
}

/// The folder that the installer makes for a name.
fn folder_name(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '_'));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    joined.trim_matches(['.', '-']).to_owned()
}
