//! Looks for what the hosts will not find, so that nothing is called missing that is only somewhere else.

mod borrowed;
mod names;
mod paths;
mod untracked;

use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::Collection;
use crate::model::bundle::Target;

/// `folders` is all that was walked.
pub fn search(files: &Files, folders: &[Folder], collection: &mut Collection) {
    collection.names.unloaded = names::unloaded(files, folders, collection);
    collection.names.documents = names::documents(folders);
    collection.names.borrowed = borrowed::names(files, folders, collection);
    collection.names.borrowed_plugins = borrowed::plugins(collection);
    for (at, whereabouts) in paths::locate(files, folders, collection) {
        let bundle = &mut collection.entries[at.entry.index()].bundle;
        let links = at.file.map_or(&mut bundle.links, |file| &mut bundle.files[file].links);
        links[at.link].target = Target::Missing;
        links[at.link].whereabouts = Some(Box::new(whereabouts));
    }
}
