//! Whether a plugin delivers an entry.

use crate::base::phrase::code;
use crate::model::host_file::{Omission, Package};
use crate::model::{Entry, Kind, Placement};
use crate::resolve::Project;
use crate::text::source::Location;

/// Why the entry's plugin does not bring it to the host, as a sentence without its full stop.
pub fn obstacle(project: &Project, entry: &Entry, placement: &Placement) -> Option<String> {
    let root = project.layout.root(placement.root);
    let place = |location: &Location| {
        code(format!("{}:{}", project.display(&location.path), location.line.unwrap_or(1)))
    };
    let Some(plugin) = &root.plugin else {
        let (package, omission) = omission(project, entry)?;
        let cause = omission.list.as_ref().map_or_else(
            || format!("nothing is read from {}", code(project.display(&omission.folder))),
            |list| format!("the list at {} leaves it out", place(list)),
        );
        return Some(format!("The plugin {} does not ship it: {cause}", code(&package.plugin.name)));
    };
    let name = code(&plugin.name);
    let packages = project.layout.packages.iter();
    packages.filter(|package| package.realm == root.realm && package.plugin.folder == plugin.folder).find_map(
        |package| {
            let is_listed_as_file = root.path == entry.folder()
                && package.listed_as_files.iter().any(|file| file == entry.path());
            match &package.refusal {
                Some(refusal) => {
                    Some(format!("Its plugin {name} does not load, because of {}", place(refusal)))
                }
                None => {
                    is_listed_as_file.then(|| format!("Its plugin {name} lists its file, and not its folder"))
                }
            }
        },
    )
}

/// The plugin in whose folder the entry lies, if no plugin or host takes it from there.
pub fn omission<'a>(project: &'a Project, entry: &Entry) -> Option<(&'a Package, &'a Omission)> {
    let is_hostless =
        |place: &Placement| project.layout.root(place.root).scope == crate::model::layout::Scope::Folder;
    let holds = |omission: &&Omission| match entry.kind {
        kind if kind != omission.kind => false,
        Kind::Skill => {
            entry.folder().starts_with(&omission.folder) && !entry.placement().relative.contains('/')
        }
        Kind::Agent | Kind::Command => entry.path().starts_with(&omission.folder),
    };
    let mut packages =
        project.layout.packages.iter().take_while(|_| entry.placements.iter().all(is_hostless));
    packages.find_map(|package| Some((package, package.omissions.iter().find(holds)?)))
}
