//! Why something that looks like a skill or an agent is not judged as one.

use std::path::PathBuf;

use serde::Serialize;

use crate::text::words::Words;

/// Whether a folder of this name holds retired entries, which a host may load all the same.
pub fn is_archive(name: &str) -> bool {
    static NAMES: Words = Words::new(
        "archive archives archived backup backups curator_backups old deprecated retired disabled",
    );
    NAMES.contains_any_case(name.trim_start_matches(['.', '_']))
}

/// No host would load it, and no installer ship it, from where it lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inactive {
    /// The folder that shows it.
    pub folder: PathBuf,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Ignored,
    Worktree,
    Cache,
    Documentation,
    Translation,
    Tests,
    Templates,
    Samples,
    Archive,
    NameOnly,
}

impl Reason {
    pub fn label(self) -> &'static str {
        match self {
            Self::Ignored => "ignored by git",
            Self::Worktree => "a linked worktree",
            Self::Cache => "a host's cache",
            Self::Documentation => "a documentation site",
            Self::Translation => "translations",
            Self::Tests => "tests",
            Self::Templates => "templates",
            Self::Samples => "samples",
            Self::Archive => "an archive",
            Self::NameOnly => "no host reads it",
        }
    }
}
