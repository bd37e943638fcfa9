//! How a host tells its model which skills there are.

use serde::Serialize;

use crate::model::Entry;

/// Tokens are estimated, and hosts turn a share of the window into characters, at this rate.
pub const BYTES_PER_TOKEN: usize = 4;

pub struct Listing {
    pub unit: Unit,
    /// One skill's line, from its name, its description and the path of its file.
    pub line: fn(&str, &str, &str) -> String,
    /// The text that the host describes an entry by, before any cut.
    pub description: fn(&Entry) -> String,
    /// What ends a cut description. It counts towards the limit.
    pub cut_mark: &'static str,
    /// What in an entry's own files keeps it out of the listing.
    pub opt_out: fn(&Entry) -> Option<&'static str>,
    /// `None` if the listing may be of any length.
    pub cap: Option<Cap>,
}

pub struct Cap {
    pub share_of_window: f64,
    pub overflow: Overflow,
    /// The setting that fixes the limit, whatever the window.
    pub fixed_by: &'static str,
    /// How to raise the limit to a total, if it can go that high.
    pub raise_to: fn(usize) -> Option<String>,
    /// How to take a skill of one's own out of the listing, and still call it by name.
    pub hide: &'static str,
    /// How to turn off a skill or plugin that somebody else maintains.
    pub switch_off: &'static str,
    /// What also takes room in the listing, and is not on disk.
    pub unseen: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Characters,
    Tokens,
}

impl Unit {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Characters => "character",
            Self::Tokens => "token",
        }
    }

    /// The size of a line, with its line end.
    pub fn measure(self, line: &str) -> usize {
        match self {
            Self::Characters => line.chars().count() + 1,
            Self::Tokens => (line.len() + 1).div_ceil(BYTES_PER_TOKEN),
        }
    }

    pub fn per_token(self) -> usize {
        match self {
            Self::Characters => BYTES_PER_TOKEN,
            Self::Tokens => 1,
        }
    }
}

/// What a host does with a listing that is over its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Overflow {
    DropsLeastUsed,
    ShortensEvenly,
}

impl Overflow {
    /// Completes a sentence whose subject is the host.
    pub fn effect(self) -> &'static str {
        match self {
            Self::DropsLeastUsed => "drops the descriptions of the least-used skills",
            Self::ShortensEvenly => "shortens the descriptions, then leaves skills out",
        }
    }
}

/// `- name: description`.
pub(super) fn plain_line(name: &str, description: &str, _path: &str) -> String {
    if description.is_empty() { format!("- {name}") } else { format!("- {name}: {description}") }
}

/// The `description` field on one line.
pub(super) fn plain_description(entry: &Entry) -> String {
    entry.description().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}
