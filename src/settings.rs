//! Flags, environment and config file, resolved into one value before any work starts.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Deserialize;

use crate::config::Config;
use crate::date::Date;
use crate::environment::Environment;
use crate::hosts::Host;
use crate::rules::agents::listing_over_budget;
use crate::rules::{Rule, upkeep};
use crate::suppress::Ignore;

#[derive(Clone, Debug)]
pub struct Settings {
    pub environment: Environment,
    /// Absolute paths of the trees to audit. With none, the installed skills are audited.
    pub roots: Vec<PathBuf>,
    pub host: Option<Host>,
    pub convention: Option<Convention>,
    pub lists_all: bool,
    /// Whether the format shows the report as data, which takes more memory than the rest of a run.
    pub shows_data: bool,
    pub today: Date,
    /// In tokens, where the user gave one.
    pub context_window: Option<usize>,
    pub evidence: Evidence,
    pub config: Config,
    /// What `--select` and `--ignore` hide.
    pub rule_flags: Vec<Ignore>,
    /// These settings without an untrusted config's `exclude` and `roots`, where it has any.
    pub unrestricted: Option<Box<Settings>>,
}

/// Costly evidence, gathered only for the commands that show it.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Usage counters and transcripts.
    pub usage: bool,
    /// Drift, idleness, and overlap short of a near-copy.
    pub inventory: bool,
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

impl Settings {
    pub fn is_installed(&self) -> bool {
        self.roots.is_empty()
    }

    /// Whether the path is in an audited tree, if there are any, and is not excluded.
    pub fn reaches(&self, path: &Path) -> bool {
        let is_in_tree = self.is_installed() || self.roots.iter().any(|root| path.starts_with(root));
        is_in_tree && !self.config.is_excluded(path)
    }

    /// Whether `--select` and `--ignore` let the rule's findings through.
    pub fn shows(&self, rule: &Rule) -> bool {
        !self.rule_flags.iter().any(|flag| flag.covers_rule(rule))
    }

    /// Whether this run gathers all that the rule can fire on, so that its silence means something.
    pub fn has_evidence_for(&self, rule: &Rule) -> bool {
        if upkeep::INVENTORY_RULES.iter().any(|other| rule.is(other)) {
            return self.evidence.inventory;
        }
        self.is_installed() || !rule.is(&listing_over_budget::RULE)
    }

    /// Where a list stops: at `most`, unless `--all` was given.
    pub fn limit(&self, most: usize) -> usize {
        if self.lists_all { usize::MAX } else { most }
    }
}
