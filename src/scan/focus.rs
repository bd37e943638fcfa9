//! For a report on a few skills: which other entries can bear on it, and so must be read in full.

use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};

use super::discover::Candidate;
use super::load::has_binary_name;
use crate::disk::Files;
use crate::disk::walk::{File, FileKind, Folder};
use crate::model::Entry;
use crate::text::words::slug;

pub struct Focus {
    /// Every name of the skills that were asked for.
    names: Regex,
}

impl Focus {
    /// `None` if one of the names is no entry's, since the report may then be about anything.
    pub fn new<'a>(asked: &[String], entries: impl Iterator<Item = &'a Entry>) -> Option<Self> {
        let asked: BTreeSet<String> = asked.iter().map(|name| last_part(name)).collect();
        let chosen = entries.map(names_of).filter(|names| names.iter().any(|name| asked.contains(name)));
        let names: BTreeSet<String> = chosen.flatten().collect();
        let spellings = |name: &String| name.split('-').map(regex::escape).collect::<Vec<_>>().join("[-_ ]");
        let pattern = names.iter().map(spellings).collect::<Vec<_>>().join("|");
        let regex =
            RegexBuilder::new(&pattern).case_insensitive(true).unicode(!pattern.is_ascii()).build().ok()?;
        asked.is_subset(&names).then_some(Self { names: regex })
    }

    /// Whether the entry may be one of them, hide a finding that it shares with one, or name one in a supporting file.
    pub fn needs(&self, files: &Files, candidate: &Candidate, entry: &Entry) -> bool {
        names_of(entry).iter().any(|name| self.names.is_match(name))
            || !entry.parsed.outline.comments.is_empty()
            || (candidate.has_own_folder() && self.is_named_in(files, candidate.folder, candidate.file))
    }

    fn is_named_in(&self, files: &Files, folder: &Folder, own: &File) -> bool {
        let may_name = |file: &File| {
            let path = file.path_in(&folder.path);
            let is_named =
                || files.listed_text(&path, &file.kind).is_ok_and(|read| self.names.is_match(&read.text));
            !has_binary_name(&path) && (file.kind != FileKind::Regular || is_named())
        };
        folder.files.iter().filter(|file| !std::ptr::eq(*file, own)).any(may_name)
            || folder.folders.iter().any(|child| self.is_named_in(files, child, own))
    }
}

fn names_of(entry: &Entry) -> Vec<String> {
    let places = entry.placements.iter().map(|placement| &placement.relative);
    places.chain([&entry.name, &entry.folder_name]).map(|name| last_part(name)).collect()
}

/// A name without its plugin or category, and without the mark that calls it.
fn last_part(name: &str) -> String {
    let name = slug(name.trim_start_matches('$').trim_end_matches('/'));
    name.rsplit([':', '/']).next().unwrap_or_default().to_owned()
}
