//! What to audit. It knows no rule and no format.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Deserialize;

use super::Host;
use crate::base::date::Date;
use crate::base::environment::Environment;
use crate::base::pattern::Excludes;

#[derive(Clone, Debug)]
pub struct Options {
    pub environment: Environment,
    /// Absolute paths of the trees to audit. With none, the installed skills are audited.
    pub roots: Vec<PathBuf>,
    /// The folders and skills that the user pointed at, which are active wherever they lie.
    pub named: Vec<PathBuf>,
    /// The names of the only skills that the report will be about, if that is known.
    pub focus: Vec<String>,
    pub includes_inactive: bool,
    pub excludes: Excludes,
    pub host: Option<Host>,
    pub convention: Option<Convention>,
    pub today: Date,
    /// In tokens, where the user gave one.
    pub context_window: Option<usize>,
    pub evidence: Evidence,
    /// Names that count as existing although no scanned root holds them.
    pub known_skills: Vec<String>,
    /// Companies and people that no skill should name.
    pub hardcoded_names: Vec<String>,
}

/// Costly evidence, gathered only for the commands that show it.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Usage counters and transcripts.
    pub usage: bool,
    /// Drift, idleness, and overlap short of a near-copy.
    pub inventory: bool,
    /// How many days without use make a skill idle.
    pub idle_days: u32,
    pub upstream: Vec<PathBuf>,
    pub may_fetch: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// Orchestrators, executors and utilities, declared with `type` and `parent`
    Hierarchy,
    /// PAI's workflow routing
    Pai,
    /// No house style
    None,
}

impl Options {
    pub fn is_installed(&self) -> bool {
        self.roots.is_empty()
    }

    /// Whether the path is in an audited tree, if there are any, and is not excluded.
    pub fn reaches(&self, path: &Path) -> bool {
        let is_in_tree = self.is_installed() || self.roots.iter().any(|root| path.starts_with(root));
        is_in_tree && !self.excludes.cover(path)
    }
}
