//! What a tree's read-me says that its layout cannot: the hosts that it is for, and the skills that it takes from others.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use crate::disk::Files;
use crate::disk::records::parse_json;
use crate::disk::walk::Folder;
use crate::hosts::audience::{UNKNOWN_HOSTS, names_default_host, unmeant_hosts};
use crate::model::{Collection, ReadMe};
use crate::text::words::{Needles, Pattern};

const DEPENDENCY_LISTS: [&str; 3] = ["DEPENDENCIES.md", "EXTERNAL.md", "THIRD_PARTY.md"];
/// Each names a source outside the tree.
static SOURCES: Needles = Needles::new(&["https://", "skills add "]);
/// A word after `@` or `--skill`, or one with hyphens.
static NAME: Pattern = Pattern::new(r"(?:@|--skill[ =])([a-z0-9-]+)|([a-z0-9]+(?:-[a-z0-9]+)+)");

pub fn read(files: &Files, folders: &[Folder], collection: &Collection) -> ReadMe {
    let text_of = |name: &str| {
        let paths = folders.iter().filter_map(|top| Some(top.file(name)?.path_in(&top.path)));
        let texts: Vec<_> = paths.filter_map(|path| files.text(&path).ok()).map(|file| file.text).collect();
        texts.join("\n\n").replace('\r', "").to_lowercase()
    };
    let (text, lists) = (text_of("README.md"), DEPENDENCY_LISTS.map(text_of));
    let listed = lists.iter().flat_map(|list| names_in(list));
    let blocks = text.split("\n\n").filter(|block| SOURCES.find_in(block).next().is_some());
    let package: BTreeMap<String, IgnoredAny> = parse_json(&text_of("package.json")).unwrap_or_default();
    ReadMe {
        unmeant_hosts: unmeant_hosts(&text),
        is_for_unknown_host: package.keys().any(|key| UNKNOWN_HOSTS.contains(key))
            && !names_default_host(&text),
        borrowed: blocks
            .flat_map(|block| borrowed(block, collection))
            .chain(listed)
            .map(str::to_owned)
            .collect(),
    }
}

/// The names in a paragraph, list or table. One that names a skill of the tree is about the tree itself.
fn borrowed<'a>(block: &'a str, collection: &Collection) -> Vec<&'a str> {
    let names: Vec<_> = names_in(block).collect();
    if names.iter().all(|name| collection.names.all(name).is_empty()) { names } else { Vec::new() }
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    NAME.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2))).map(|name| name.as_str())
}
