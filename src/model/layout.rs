//! Where skills are kept, and which of them can see each other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::deny_rule::DenyRule;
use super::host_file::{HostFile, Package};
use super::{EntryId, Kind};
use crate::base::paths::file_name;
use crate::disk::records::Unreadable;
use crate::model::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RootId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RealmId(pub usize);

#[derive(Debug, Default)]
pub struct Layout {
    pub realms: Vec<Realm>,
    /// Within a realm and a kind, in order of precedence.
    pub roots: Vec<Root>,
    pub packages: Vec<Package>,
    /// The folder of each of them.
    pub package_folders: FxHashSet<PathBuf>,
    /// Those that were read to find the roots. The scan moves them to the collection.
    pub host_files: BTreeMap<PathBuf, HostFile>,
    pub unverified: Vec<Unverified>,
    /// Roots, and folders in them, that could not be listed.
    pub unlisted: Vec<PathBuf>,
}

/// What one host sees at once: names resolve and clash within it.
#[derive(Debug, Default)]
pub struct Realm {
    /// `None` for a folder of skills that belongs to no one host.
    pub host: Option<Host>,
    /// The host's own folder, such as `~/.claude` or a Hermes profile.
    pub home: PathBuf,
    /// A Hermes profile other than the default one.
    pub profile: Option<String>,
    /// Whether all that the host sees is known. If not, the rest of the tree may supply a name.
    pub is_complete: bool,
    /// In order: a later switch overrides an earlier one.
    pub switches: Vec<Switch>,
    pub deny_rules: Vec<DenyRule>,
    pub listing: ListingSettings,
    /// Agents' files that the settings name, with a name and a description of their own.
    pub declared_agents: Vec<PathBuf>,
    /// What the listing says of each category of skills, by its path in the root.
    pub categories: BTreeMap<String, String>,
}

/// A host setting that turns a skill down or off.
#[derive(Debug)]
pub struct Switch {
    pub target: SwitchTarget,
    pub visibility: Visibility,
    pub source: PathBuf,
}

#[derive(Debug)]
pub enum SwitchTarget {
    Name(String),
    NameInAnyCase(String),
    Folder(String),
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    NameOnly,
    UserInvocableOnly,
    Off,
    On,
}

/// The user's overrides of the host's limits on its skill listing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListingSettings {
    pub description_characters: Option<usize>,
    pub share_of_window: Option<f64>,
    /// In the unit that the host counts in.
    pub fixed_total: Option<usize>,
    pub has_descriptions: Option<bool>,
    pub omits_bundled: bool,
    pub is_off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Managed,
    Project,
    User,
    External,
    Plugin,
    BuiltIn,
    /// A folder of no one host.
    Folder,
}

impl Scope {
    pub fn label(self) -> &'static str {
        match self {
            Self::Managed => "Managed",
            Self::Project => "Project",
            Self::User => "User",
            Self::External => "External",
            Self::Plugin => "Plugin",
            Self::BuiltIn => "Built-in",
            Self::Folder => "Folder",
        }
    }
}

/// A folder of skills, agents or commands. A plugin's manifest may also name a single one.
#[derive(Clone, Debug)]
pub struct Root {
    pub path: PathBuf,
    pub kind: Kind,
    pub scope: Scope,
    pub realm: RealmId,
    pub plugin: Option<Plugin>,
    /// What its skills' names may be prefixed with, if it is not a plugin's.
    pub namespace: Option<String>,
    pub is_third_party: bool,
    /// Another host's folder, which this one also reads.
    pub is_borrowed: bool,
    /// The settings file that turns the whole root off.
    pub disabled_by: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Plugin {
    pub name: String,
    pub folder: PathBuf,
    pub marketplace: Option<String>,
    /// In a tree, the folder of the marketplace that lists it.
    pub listed_in: Option<PathBuf>,
}

impl Root {
    pub fn new(path: PathBuf, kind: Kind, scope: Scope, realm: RealmId) -> Self {
        Self {
            path,
            kind,
            scope,
            realm,
            plugin: None,
            namespace: None,
            is_third_party: false,
            is_borrowed: false,
            disabled_by: None,
        }
    }

    /// The root itself, or the folder of skills beside a root of agents or commands.
    pub fn skills_folder(&self) -> PathBuf {
        if self.kind == Kind::Skill { self.path.clone() } else { self.path.with_file_name("skills") }
    }

    /// The plugin, or the nearest folder whose name says more than `skills`.
    pub fn short_name(&self) -> String {
        if let Some(plugin) = &self.plugin {
            return plugin.name.clone();
        }
        if self.scope != Scope::Folder {
            return self.scope.label().to_lowercase();
        }
        let is_telling =
            |name: &String| !["skills", "agents", "commands"].contains(&name.trim_start_matches('.'));
        self.path.ancestors().map(file_name).find(is_telling).unwrap_or_default()
    }
}

/// Something that could not be read or checked: a line under Not Verified.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unverified {
    pub what: UnverifiedSubject,
    pub why: String,
    /// The entry that it concerns, if only one.
    pub entry: Option<EntryId>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UnverifiedSubject {
    Path(PathBuf),
    Check(String),
}

impl Unverified {
    /// What was not verified, with a path written by `show`.
    pub fn subject(&self, show: impl Fn(&Path) -> String) -> String {
        match &self.what {
            UnverifiedSubject::Path(path) => show(path),
            UnverifiedSubject::Check(check) => check.clone(),
        }
    }

    pub fn file(path: &Path, why: impl ToString) -> Self {
        Self { what: UnverifiedSubject::Path(path.to_owned()), why: why.to_string(), entry: None }
    }

    pub fn check(what: impl Into<String>, why: impl Into<String>) -> Self {
        Self { what: UnverifiedSubject::Check(what.into()), why: why.into(), entry: None }
    }
}

impl From<Unreadable> for Unverified {
    fn from(Unreadable { path, why }: Unreadable) -> Self {
        Self::file(&path, why)
    }
}

/// Something in a root that should be a skill and is not.
#[derive(Debug)]
pub struct Stray {
    pub root: RootId,
    pub path: PathBuf,
    pub kind: StrayKind,
}

#[derive(Debug)]
pub enum StrayKind {
    BrokenLink {
        target: PathBuf,
        loops: bool,
    },
    /// A link that Git wrote as a file holding its target.
    LinkAsText {
        target: String,
    },
    NoSkillFile {
        instructions: String,
        /// Nothing marks that file as the main one, so the folder may be a category of loose skills.
        is_one_of_many: bool,
    },
    SkillFileIsFolder,
    TooDeep,
}

impl Layout {
    pub fn root(&self, id: RootId) -> &Root {
        &self.roots[id.0]
    }

    pub fn realm(&self, id: RealmId) -> &Realm {
        &self.realms[id.0]
    }

    pub fn host_of(&self, root: &Root) -> Option<Host> {
        self.realm(root.realm).host
    }

    /// Whether a skill of this name may lie in a folder that could not be listed.
    pub fn may_hide(&self, name: &str) -> bool {
        let is_root = |folder: &PathBuf| self.roots.iter().any(|root| root.path == *folder);
        self.unlisted.iter().any(|folder| folder.ends_with(name) || is_root(folder))
    }

    pub fn add_realm(&mut self, realm: Realm) -> RealmId {
        self.realms.push(realm);
        RealmId(self.realms.len() - 1)
    }

    /// Adds a root unless its realm already has it.
    pub fn add_root(&mut self, root: Root) {
        let mut same_realm = self.roots.iter().rev().take_while(|other| other.realm == root.realm);
        if !same_realm.any(|other| other.path == root.path && other.kind == root.kind) {
            self.roots.push(root);
        }
    }
}
