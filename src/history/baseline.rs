//! A saved JSON report, whose findings no longer fail the run.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::SavedFinding;
use crate::base::date::Date;
use crate::base::environment::Environment;
use crate::disk::Files;

const NEWEST_SCHEMA: u32 = 1;

#[derive(Debug, Deserialize)]
pub struct Baseline {
    #[serde(skip)]
    pub path: PathBuf,
    /// The command that made it.
    pub command: String,
    pub date: Date,
    pub findings: Vec<SavedFinding>,
    #[serde(default)]
    report: SavedReport,
}

#[derive(Debug, Default, Deserialize)]
struct SavedReport {
    /// Only `score` and `validate` have one.
    #[serde(default)]
    ranking: Vec<SavedRank>,
}

#[derive(Debug, Deserialize)]
struct SavedRank {
    skill: String,
    #[serde(alias = "status")]
    verdict: SavedVerdict,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
enum SavedVerdict {
    #[serde(rename = "not_qualified", alias = "non_compliant")]
    Failing,
    #[serde(other)]
    Passing,
}

impl Baseline {
    pub fn open(files: &Files, environment: &Environment, path: &Path) -> Result<Self> {
        let path = environment.absolute(path);
        let saved: Self = super::open(files, &path, NEWEST_SCHEMA).map_err(|error| {
            anyhow!(
                "cannot use the baseline {}: {error}.\nTo make one: skills-audit --format json > FILE",
                environment.display(&path)
            )
        })?;
        Ok(Self { path, ..saved })
    }

    /// Whether a skill's failing verdict is old news. Another command's report cannot say that it is not.
    pub fn may_have_failed(&self, skill: &str, command: &str) -> bool {
        let has_failed = |rank: &SavedRank| rank.skill == skill && rank.verdict == SavedVerdict::Failing;
        self.command != command || self.report.ranking.iter().any(has_failed)
    }
}
