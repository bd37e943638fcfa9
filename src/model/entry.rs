//! One skill, agent or command file.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::bundle::{Bundle, is_markdown, link_as_text};
use super::inactive::Inactive;
use super::layout::RootId;
use crate::base::date::Date;
use crate::base::span::Span;
use crate::text::Parsed;
use crate::text::data_paths::DataPath;
use crate::text::decode::Encoding;
use crate::text::frontmatter::{Frontmatter, State};
use crate::text::mentions::Mention;
use crate::text::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(u32);

impl EntryId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// In the order in which they claim a shared name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Skill,
    Command,
    Agent,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Agent => "agent",
        }
    }
}

#[derive(Debug)]
pub struct Entry {
    pub id: EntryId,
    pub kind: Kind,
    /// The `name` field, else [`Self::folder_name`].
    pub name: String,
    /// The name of a skill's folder, or another entry's file without `.md`.
    pub folder_name: String,
    /// Every root that reaches this one real file. Never empty.
    pub placements: Vec<Placement>,
    /// False for a neighbour of what the user asked about, in a plugin that is switched off, and if inactive.
    pub is_audited: bool,
    /// It cannot bear on the skills in focus, so no rule judges it and its supporting files are only listed.
    pub is_skimmed: bool,
    pub inactive: Option<Box<Inactive>>,
    /// Empty when the file was not read.
    pub parsed: Parsed,
    pub is_read: bool,
    pub encoding: Encoding,
    /// The file's size on disk.
    pub bytes: u64,
    pub modified: Option<Date>,
    pub mentions: Vec<Mention>,
    pub data_paths: Vec<DataPath>,
    pub bundle: Bundle,
}

/// An entry as one root holds it.
#[derive(Clone, Debug)]
pub struct Placement {
    pub root: RootId,
    /// The path in the root of a skill's folder, or of another entry's file without `.md`.
    pub relative: String,
    /// The plugin in the root that holds it, where the host prefixes its name with that.
    pub namespace: Option<Box<str>>,
    pub state: LoadState,
}

/// What its place and the host's settings make of an entry, whatever its file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadState {
    Found,
    TooDeep,
    /// Below another skill, where the host does not look.
    Nested,
    /// Under a folder that the host skips.
    Skipped {
        folder: String,
    },
    /// A Markdown file with no folder of its own.
    Loose,
    /// The file is a link, and the host does not follow those.
    LinkIgnored,
    Disabled {
        by: PathBuf,
    },
    Shadowed {
        by: EntryId,
    },
}

impl LoadState {
    /// Whether the host's scan reaches it, even if it then sets it aside.
    pub fn is_reached(&self) -> bool {
        matches!(self, Self::Found | Self::Disabled { .. } | Self::Shadowed { .. })
    }
}

impl Entry {
    pub fn path(&self) -> &Path {
        &self.parsed.source.path
    }

    /// From now on it is neither judged nor does it depend on anything.
    pub fn set_aside(&mut self, inactive: Inactive) {
        (self.is_audited, self.inactive) = (false, Some(Box::new(inactive)));
        (self.mentions, self.data_paths, self.bundle) = Default::default();
    }

    pub fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(self.path())
    }

    pub fn placement(&self) -> &Placement {
        &self.placements[0]
    }

    pub fn text(&self) -> &str {
        self.parsed.text()
    }

    pub fn frontmatter(&self) -> &Frontmatter {
        &self.parsed.frontmatter
    }

    pub fn description(&self) -> Option<&str> {
        self.frontmatter().text("description")
    }

    pub fn is_skill(&self) -> bool {
        self.kind == Kind::Skill
    }

    /// A scaffold to copy, such as `_TEMPLATE`, whose blanks are meant.
    pub fn is_template(&self) -> bool {
        let name = self.folder_name.to_lowercase();
        let is_named_so = name.contains("template")
            && name.split(['-', '_']).all(|word| ["template", "skill", ""].contains(&word));
        is_named_so || name.starts_with("skill-template-")
    }

    /// A file with no frontmatter in a subfolder of agents, where people keep reports and what agents read.
    pub fn is_note_among_agents(&self) -> bool {
        self.kind == Kind::Agent
            && self.frontmatter().state == State::Missing
            && self.placement().relative.contains('/')
    }

    /// The target, if its own file is a link that was checked out as text.
    pub fn link_as_text(&self) -> Option<&str> {
        link_as_text(self.text()).filter(|target| is_markdown(target) && !target.contains(' '))
    }

    /// Whether there was text to audit.
    pub fn is_legible(&self) -> bool {
        self.is_read && !self.parsed.is_binary()
    }

    pub fn is_disabled(&self) -> bool {
        self.placements.iter().all(|placement| matches!(placement.state, LoadState::Disabled { .. }))
    }

    /// Whether the frontmatter parses and has a name and a description.
    pub fn has_proper_frontmatter(&self) -> bool {
        let frontmatter = self.frontmatter();
        frontmatter.is_readable() && frontmatter.text("name").is_some() && self.description().is_some()
    }

    pub fn locate(&self, span: Span) -> Location {
        self.parsed.source.locate(span)
    }

    /// The first line, for a fault that lies in what the file lacks.
    pub fn top(&self) -> Location {
        Location::line(&self.parsed.source.path, 1)
    }
}
