//! Sorts findings by what brought them about, so that one cause can be told once.

use std::cmp::Reverse;
use std::hash::Hash;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{View, first_places, in_groups, place, place_within, places_among, subject};
use crate::base::phrase::{code, count, shorten, some_of};
use crate::model::{Entry, EntryId};
use crate::rules::finding::Finding;
use crate::text::printable;
use crate::text::source::Location;

/// Fewer findings than this are no pattern.
pub const PATTERN: usize = 4;
/// With more findings than this, a few of their lines would say little.
const MOST_LOCATED: usize = 5;
const LONGEST_NAME: usize = 64;

/// Findings of one rule that are told together. Never empty.
pub struct Group<'a> {
    pub findings: Vec<&'a Finding>,
}

/// What findings of one rule have in common, where their messages differ.
#[derive(PartialEq, Eq, Hash)]
enum Site<'a> {
    /// One file or skill needs the same fix again and again.
    File(&'a Path, &'a str),
    Entry(EntryId, &'a str),
    /// One folder holds things that are no entries, such as links that lead nowhere.
    Folder(&'a Path),
}

/// The causes of one rule's findings, in the order of each one's first.
///
/// Findings have one cause if they say the same and have the same fix, or if there are many at one site.
pub fn by_cause<'a>(findings: &[&'a Finding]) -> Vec<Group<'a>> {
    let site = |Finding { entry, fault, .. }: &'a Finding| match (entry, fault.location.line) {
        (Some(id), _) => Site::Entry(*id, &fault.fix),
        (None, Some(_)) => Site::File(&fault.location.path, &fault.fix),
        (None, None) => Site::Folder(parent(&fault.location.path)),
    };
    let words = |finding: &'a Finding| (&finding.fault.message, &finding.fault.fix);
    let (at_site, with_words) = (tally(findings, site), tally(findings, words));
    grouped(findings, |finding| {
        let neighbours = at_site[&site(finding)];
        if neighbours >= PATTERN && neighbours > with_words[&words(finding)] {
            (Some(site(finding)), None)
        } else {
            (None, Some(words(finding)))
        }
    })
}

/// The groups of findings that have the same key, in the order of each one's first.
pub fn grouped<'a, K: Eq + Hash>(findings: &[&'a Finding], key: impl Fn(&'a Finding) -> K) -> Vec<Group<'a>> {
    in_groups(findings.iter().copied(), key).into_iter().map(|findings| Group { findings }).collect()
}

fn tally<'a, K: Eq + Hash>(findings: &[&'a Finding], key: impl Fn(&'a Finding) -> K) -> FxHashMap<K, usize> {
    let mut tally = FxHashMap::default();
    findings.iter().for_each(|finding| *tally.entry(key(finding)).or_default() += 1);
    tally
}

/// The folder that an owner would say the finding is in.
pub fn folder<'a>(view: &'a View, finding: &'a Finding) -> &'a Path {
    finding.entry.map_or(parent(&finding.fault.location.path), |id| folder_of(view, view.entry(id)))
}

/// The entry's plugin, or else the folder that holds it.
pub fn folder_of<'a>(view: &'a View, entry: &'a Entry) -> &'a Path {
    let root = view.root_of(entry);
    match &root.plugin {
        Some(plugin) => &plugin.folder,
        None if entry.is_skill() && entry.folder() != root.path => parent(entry.folder()),
        None => entry.folder(),
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a Finding {
        self.findings[0]
    }

    pub fn len(&self) -> usize {
        self.findings.len()
    }

    /// The value that all its findings have, if they agree.
    pub fn shared<T: PartialEq>(&self, value: impl Fn(&'a Finding) -> T) -> Option<T> {
        let first = value(self.first());
        self.findings[1..].iter().all(|finding| value(finding) == first).then_some(first)
    }

    /// Whom it is about, those with the most findings first: at most `most` names, and how many more.
    pub fn subjects(&self, view: &View, most: usize, style: impl Fn(String) -> String) -> String {
        let mut subjects = grouped(&self.findings, |finding| (finding.entry, &finding.subject));
        subjects.sort_by_key(|same| Reverse(same.len()));
        // Masked before it is cut, since half a secret is not recognised as one.
        let name = |same: &Group| {
            style(shorten(&printable::line(&subject(view, same.first())), view.limit(LONGEST_NAME)))
        };
        // Only the names that show are worked out.
        let names =
            subjects.iter().enumerate().map(|(at, same)| if at < most { name(same) } else { String::new() });
        some_of(names, most)
    }

    /// Where its findings are: the first `most` lines if they are few and say the same, else their extent.
    pub fn places(&self, view: &View, most: usize) -> String {
        if let [only] = self.findings[..] {
            return first_places(view, only, view.limit(most));
        }
        if self.len() > MOST_LOCATED || self.shared(|finding| &finding.fault.message).is_none() {
            return self.extent(view);
        }
        self.shared(|finding| place(view, finding))
            .map_or_else(|| places_among(view, &self.findings, most), code)
    }

    /// `12 findings`, with the file or the folders that they are in.
    fn extent(&self, view: &View) -> String {
        let number = count(self.len(), "finding");
        if let Some(file) = self.shared(|finding| &finding.fault.location.path) {
            return format!("{number} in {}", code(place_within(view, self.first(), &Location::file(file))));
        }
        let folders: FxHashSet<_> = self.findings.iter().map(|finding| folder(view, finding)).collect();
        match Vec::from_iter(folders)[..] {
            [only] if view.options.roots.iter().any(|root| root == only) => number,
            [only] => format!("{number} in {}", code(view.display(only))),
            ref several => format!("{number} in {}", count(several.len(), "folder")),
        }
    }
}
