//! Flags, environment and config file, resolved into one value before any work starts.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::Deserialize;

use crate::config::Config;
use crate::date::Date;
use crate::environment::Environment;
use crate::hosts::Host;

#[derive(Debug)]
pub struct Settings {
    pub environment: Environment,
    /// Absolute paths of the trees to audit. With none, the installed skills are audited.
    pub roots: Vec<PathBuf>,
    pub host: Option<Host>,
    pub convention: Option<Convention>,
    pub lists_all: bool,
    pub today: Date,
    /// In tokens, where the user gave one.
    pub context_window: Option<usize>,
    pub evidence: Evidence,
    pub config: Config,
}

/// Costly evidence, gathered only for the commands that show it.
#[derive(Debug, Default)]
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
}
