//! One run's dealings with its snapshot.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::remark;
use crate::analysis::history::snapshot::Snapshot;
use crate::analysis::history::store;
use crate::pipeline::Audit;
use crate::reports::Report;
use crate::reports::changes::{self, Gauge};
use crate::settings::Settings;

pub struct History {
    path: PathBuf,
    previous: Option<Snapshot>,
    gauges: Vec<Gauge>,
    /// What is to be recorded.
    next: Option<Snapshot>,
}

impl History {
    /// `None` if there is nothing to compare with and nothing to record, or if the snapshot is unusable.
    pub fn open(settings: &Settings, audit: &Audit, should_record: bool) -> Option<Self> {
        let path = store::path(settings, &audit.collection);
        let previous = store::read(&path)
            .inspect_err(|error| {
                remark(&format!(
                    "skills-audit: warning: cannot use the snapshot {}: {error}.\n\
                     It is left as it is, and nothing is compared or recorded. Delete it to start again.",
                    settings.environment.display(&path)
                ))
            })
            .ok()?;
        if previous.is_none() && !should_record {
            return None;
        }
        let gauges = changes::gauges(audit);
        let metrics = gauges.iter().map(|gauge| gauge.measure.clone()).collect();
        let next = should_record.then(|| Snapshot::take(audit, metrics, previous.as_ref()));
        Some(Self { path, previous, gauges, next })
    }

    pub fn add_changes(&self, report: &mut Report, audit: &Audit) {
        if let Some(previous) = &self.previous {
            changes::add_since_snapshot(report, audit, previous, &self.gauges);
        }
    }

    pub fn record(&self, settings: &Settings) -> Result<()> {
        let Some(snapshot) = &self.next else { return Ok(()) };
        let shown = settings.environment.display(&self.path);
        store::write(&self.path, snapshot).with_context(|| format!("cannot record the snapshot {shown}"))?;
        if self.previous.is_none() {
            remark(&format!("Recorded a first snapshot in {shown}. Later runs will show what has changed."));
        }
        Ok(())
    }
}
