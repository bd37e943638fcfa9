//! One skill's line in a listing.

use crate::base::paths::slashed;
use crate::measure::loading::{Exposure, exposure};
use crate::model::{Entry, EntryId, Host, Kind, Placement};
use crate::resolve::Project;

#[derive(Debug)]
pub struct Share {
    pub entry: EntryId,
    /// As the host lists it.
    pub name: String,
    /// In the unit that the host counts in.
    pub size: usize,
    /// As listed, after the host's cut of each description. Empty if only the name is listed.
    pub description: String,
    /// The characters of the description before that cut.
    pub written_characters: usize,
    host: Host,
    path: String,
}

impl Share {
    /// `None` if the skill is kept out of the listing.
    pub fn of(project: &Project, entry: &Entry, placement: &Placement, host: Host) -> Option<Self> {
        let facts = host.facts();
        let written = match exposure(project, entry, placement, host) {
            Exposure::Full => (facts.listing.description)(entry),
            Exposure::NameOnly => String::new(),
            Exposure::Hidden(_) => return None,
        };
        let root = project.layout.root(placement.root);
        let most = project.layout.realm(root.realm).listing.description_characters;
        let description = cut(&written, most.unwrap_or(facts.description_limit), facts.listing.cut_mark);
        let name = match entry.kind {
            Kind::Command => placement.relative.replace('/', ":"),
            _ => entry.name.clone(),
        };
        let name =
            root.plugin.as_ref().map_or_else(|| name.clone(), |plugin| format!("{}:{name}", plugin.name));
        // A tree's figures must not depend on where it is checked out.
        let path = if project.options.is_installed() {
            slashed(entry.path())
        } else {
            format!("{}/SKILL.md", placement.relative)
        };
        let size = facts.listing.unit.measure(&(facts.listing.line)(&name, &description, &path));
        Some(Self {
            entry: entry.id,
            name,
            size,
            description,
            written_characters: written.chars().count(),
            host,
            path,
        })
    }

    /// The description, if no more than `most` characters of it were listed.
    pub fn description_within(&self, most: usize) -> String {
        cut(&self.description, most, self.host.facts().listing.cut_mark)
    }

    /// The line's size, if no more than `most` characters of the description were listed.
    pub fn size_within(&self, most: usize) -> usize {
        let listing = &self.host.facts().listing;
        listing.unit.measure(&(listing.line)(&self.name, &self.description_within(most), &self.path))
    }
}

/// At most `most` characters, ending in `mark` if any were cut.
fn cut(text: &str, most: usize, mark: &str) -> String {
    if text.len() <= most || text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    match most.saturating_sub(mark.chars().count()) {
        0 => String::new(),
        kept => text.chars().take(kept).chain(mark.chars()).collect(),
    }
}
