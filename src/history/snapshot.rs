//! What `--record` keeps of a run. Fields are added, never changed.

use serde::{Deserialize, Serialize};

use super::{SavedFinding, fingerprints};
use crate::audit::Audit;
use crate::base::date::Date;
use crate::base::paths::slashed;
use crate::rules::finding::Finding;

pub const FORMAT: u32 = 1;
/// A year of weekly runs.
const MOST_EARLIER: usize = 52;

#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    format: u32,
    /// The audited trees, for whoever opens the file. Empty for the installed skills.
    roots: Vec<String>,
    #[serde(flatten)]
    pub latest: Point,
    /// Oldest first, at most one a day.
    pub earlier: Vec<Point>,
    pub findings: Vec<SavedFinding>,
}

/// The metrics on one day.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    pub date: Date,
    pub metrics: Vec<Measure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    pub value: usize,
    /// What a share is out of.
    pub of: Option<usize>,
}

impl Snapshot {
    /// `previous` passes on its metrics, so that a trend can span many runs.
    pub fn take(audit: &Audit, metrics: Vec<Measure>, previous: Option<&Self>) -> Self {
        let options = &audit.project.options;
        let mut earlier: Vec<Point> = previous.into_iter().flat_map(Self::points).cloned().collect();
        earlier.retain(|point| point.date != options.today);
        earlier.drain(..earlier.len().saturating_sub(MOST_EARLIER));
        let findings: Vec<&Finding> = audit.findings.iter().collect();
        let identified = findings.iter().zip(fingerprints(&audit.project, &findings));
        let own = identified.filter(|(finding, _)| finding.affects_exit_status());
        Self {
            format: FORMAT,
            roots: options.roots.iter().map(|root| slashed(root)).collect(),
            latest: Point { date: options.today, metrics },
            earlier,
            findings: own.map(|(finding, fingerprint)| SavedFinding::of(finding, fingerprint)).collect(),
        }
    }

    /// Oldest first.
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.earlier.iter().chain([&self.latest])
    }
}
