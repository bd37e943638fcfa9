//! A saved JSON report, whose findings no longer fail the run.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::SavedFinding;
use crate::date::Date;
use crate::environment::Environment;

const NEWEST_SCHEMA: u32 = 1;

#[derive(Debug, Deserialize)]
pub struct Baseline {
    #[serde(skip)]
    pub path: PathBuf,
    /// The command that made it.
    pub command: String,
    pub date: Date,
    pub findings: Vec<SavedFinding>,
}

impl Baseline {
    pub fn open(environment: &Environment, path: &Path) -> Result<Self> {
        let path = environment.absolute(path);
        let saved: Self = super::open(&path, NEWEST_SCHEMA).map_err(|error| {
            anyhow!(
                "cannot use the baseline {}: {error}.\nTo make one: skills-audit --format json > FILE",
                environment.display(&path)
            )
        })?;
        Ok(Self { path, ..saved })
    }
}
