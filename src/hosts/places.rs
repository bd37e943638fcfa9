//! Roots that a table describes, for the hosts that need no more than that.

use std::path::{Path, PathBuf};

use crate::base::environment::Environment;
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::layout::{Layout, Realm, RealmId, Root, Scope};
use crate::model::{Host, Kind};

/// A root. A host lists those of one kind strongest first.
pub struct Place {
    base: Base,
    /// The folder that holds the root, such as `.gemini`.
    folder: &'static str,
    name: &'static str,
    kind: Kind,
    /// Another host's folder, which shows nothing about this one being in use.
    is_borrowed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    WorkingFolder,
    /// The working folder and its parents, up to the repository's root.
    Project,
    Home,
    /// `$XDG_CONFIG_HOME`, or `~/.config`.
    Config,
}

pub(super) const fn own(base: Base, folder: &'static str, name: &'static str, kind: Kind) -> Place {
    Place { base, folder, name, kind, is_borrowed: false }
}

pub(super) const fn borrowed(base: Base, folder: &'static str, name: &'static str, kind: Kind) -> Place {
    Place { base, folder, name, kind, is_borrowed: true }
}

impl Place {
    fn is_personal(&self) -> bool {
        matches!(self.base, Base::Home | Base::Config)
    }

    fn installed_folders(&self, environment: &Environment) -> Vec<PathBuf> {
        let mut bases = match self.base {
            Base::WorkingFolder => vec![environment.working_folder.clone()],
            Base::Project => environment.project_folders().into_iter().map(Path::to_owned).collect(),
            Base::Home => vec![environment.home.clone()],
            Base::Config => vec![environment.xdg_folder("XDG_CONFIG_HOME", ".config")],
        };
        bases.retain(|base| self.is_personal() || *base != environment.home);
        bases.into_iter().map(|base| base.join(self.folder)).collect()
    }

    fn root(&self, folder: &Path, scope: Scope, realm: RealmId) -> Root {
        Root { is_borrowed: self.is_borrowed, ..Root::new(folder.join(self.name), self.kind, scope, realm) }
    }
}

/// Whether the home holds the host's own folder, or the project one of its own roots.
pub(super) fn are_in_use(places: &[Place], files: &Files, environment: &Environment) -> bool {
    places.iter().filter(|place| !place.is_borrowed).any(|place| {
        let sign = |folder: PathBuf| if place.is_personal() { folder } else { folder.join(place.name) };
        place.installed_folders(environment).into_iter().any(|folder| files.is_folder(&sign(folder)))
    })
}

/// Adds the realm, with the roots that its host would read from here.
pub(super) fn add_installed(
    places: &[Place],
    realm: Realm,
    environment: &Environment,
    layout: &mut Layout,
) -> RealmId {
    let realm = layout.add_realm(Realm { is_complete: true, ..realm });
    for place in places {
        let scope = if place.is_personal() { Scope::User } else { Scope::Project };
        for folder in place.installed_folders(environment) {
            layout.add_root(place.root(&folder, scope, realm));
        }
    }
    realm
}

/// If a tree's folder is the host's own and holds a root, adds all that the host would read beside it.
pub(super) fn add_from_tree(
    host: Host,
    files: &Files,
    folder: &Folder,
    layout: &mut Layout,
) -> Option<RealmId> {
    let places = host.facts().places;
    let is_here = |place: &&Place| {
        !place.is_borrowed && place.folder == folder.name && folder.folder(place.name).is_some()
    };
    let found = places.iter().find(is_here)?;
    let base = folder.path.parent()?;
    let realm = layout.add_realm(Realm { host: Some(host), home: folder.path.clone(), ..Realm::default() });
    let is_beside =
        |place: &&Place| place.folder == found.folder || place.is_borrowed && place.base == found.base;
    for place in places.iter().filter(is_beside) {
        let root = place.root(&base.join(place.folder), Scope::Project, realm);
        if files.is_folder(&root.path) {
            layout.add_root(root);
        }
    }
    Some(realm)
}

/// Adds the roots of a host's own folder that is kept under another name, as a repository of one's configuration is.
pub(super) fn add_published_home(host: Host, folder: &Folder, layout: &mut Layout) {
    let realm = layout.add_realm(Realm { host: Some(host), home: folder.path.clone(), ..Realm::default() });
    let is_own =
        |place: &&Place| !place.is_borrowed && !place.is_personal() && folder.folder(place.name).is_some();
    for place in host.facts().places.iter().filter(is_own) {
        layout.add_root(place.root(&folder.path, Scope::Project, realm));
    }
}
