//! Looks for what the hosts will not find, so that nothing is called missing that is only somewhere else.

mod names;
mod paths;
mod read_me;
mod untracked;

use untracked::Untracked;

use crate::base::paths::{file_name, normalize};
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::Collection;
use crate::model::bundle::Target;
use crate::model::layout::{Stray, StrayKind};
use crate::model::names::Unloaded;
use crate::text::words::slug;

/// `folders` is all that was walked.
pub fn search(files: &Files, folders: &[Folder], collection: &mut Collection) {
    collection.names.unloaded = names::unloaded(files, folders, collection);
    collection.names.other_things = names::other_things(folders);
    collection.read_me = read_me::read(files, folders, collection);
    collection.names.borrowed_plugins = names::borrowed_plugins(collection);
    let untracked = Untracked::new(files, folders);
    if !collection.options.is_installed() {
        excuse_links(&untracked, collection);
        collection.names.untracked_kinds = untracked.kinds(&collection.layout);
    }
    for (at, whereabouts) in paths::locate(files, folders, &untracked, collection) {
        let bundle = &mut collection.entries[at.entry.index()].bundle;
        let links = at.file.map_or(&mut bundle.links, |file| &mut bundle.files[file].links);
        links[at.link].target = Target::Missing;
        links[at.link].whereabouts = Some(Box::new(whereabouts));
    }
}

/// A link into what git leaves out dangles only until that is installed.
fn excuse_links(untracked: &Untracked, collection: &mut Collection) {
    let is_supplied = |stray: &mut Stray| match (&stray.kind, stray.path.parent()) {
        (StrayKind::BrokenLink { target, loops: false }, Some(folder)) => {
            untracked.covers(folder, &normalize(&folder.join(target)))
        }
        _ => false,
    };
    for link in collection.strays.extract_if(.., is_supplied) {
        collection.names.unloaded.insert(slug(&file_name(&link.path)), Unloaded::Supplied);
    }
}
