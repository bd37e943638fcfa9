//! One skill's line in a listing.

use crate::base::paths::slashed;
use crate::hosts::listing::{Line, plain_line};
use crate::measure::loading::{Exposure, exposure_of};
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
    /// The line of its category, where the host writes one.
    pub(super) heading: Option<String>,
    host: Host,
    folder: Option<String>,
    path: String,
    relative: String,
}

impl Share {
    /// `None` if the skill is kept out of the listing.
    pub fn of(project: &Project, entry: &Entry, placement: &Placement, host: Host) -> Option<Self> {
        let (listing, reading) = (&host.facts().listing, project.reading(entry, placement, host));
        let is_agent = entry.kind == Kind::Agent;
        let written = match exposure_of(project, &reading, placement) {
            Exposure::Full if is_agent => reading.text("description").unwrap_or_default().to_owned(),
            Exposure::Full => (listing.description)(&reading),
            Exposure::NameOnly => String::new(),
            Exposure::Hidden(_) | Exposure::Waiting(_) => return None,
        };
        let most = if is_agent { usize::MAX } else { reading.description_limit() };
        let root = project.layout.root(placement.root);
        let name = match entry.kind {
            Kind::Command => placement.relative.replace('/', ":"),
            _ if reading.field("name").is_none() => entry.folder_name.clone(),
            _ => entry.name.clone(),
        };
        let plugin = root.plugin.as_ref().map(|plugin| plugin.name.as_str());
        let prefix = plugin.or(placement.namespace.as_deref()).or(root.namespace.as_deref());
        let mut share = Self {
            entry: entry.id,
            folder: (entry.is_skill() && prefix.is_none() && name != entry.folder_name)
                .then(|| entry.folder_name.clone()),
            name: prefix.map(|prefix| format!("{prefix}:{name}")).unwrap_or(name),
            size: 0,
            description: cut(&written, most, listing.cut_mark),
            written_characters: written.chars().count(),
            heading: (listing.heading)(&placement.relative, project.layout.realm(root.realm)),
            host,
            // A tree's figures must not depend on where it is checked out.
            path: if project.options.is_installed() {
                slashed(entry.path())
            } else {
                format!("{}/SKILL.md", placement.relative)
            },
            relative: placement.relative.clone(),
        };
        share.size = match is_agent {
            true => listing.unit.measure(&plain_line(&share.name, &share.description)),
            false => share.size_with(&share.description),
        };
        Some(share)
    }

    /// The description, if the host had room for only `most` characters of it.
    pub fn description_within(&self, most: usize) -> String {
        cut(&self.description, most, "")
    }

    /// The line's size, if no more than `most` characters of the description were listed.
    pub fn size_within(&self, most: usize) -> usize {
        self.size_with(&self.description_within(most))
    }

    fn size_with(&self, description: &str) -> usize {
        let listing = &self.host.facts().listing;
        let Self { name, folder, path, relative, .. } = self;
        listing.unit.measure(&(listing.line)(&Line {
            name,
            folder: folder.as_deref(),
            description,
            path,
            relative,
        }))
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
