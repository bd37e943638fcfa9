//! One run's dealings with its snapshot.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::remark;
use crate::base::environment::Environment;
use crate::history::snapshot::Snapshot;
use crate::history::store;
use crate::reports::changes::Gauge;
use crate::reports::{Report, View, changes};

pub struct History {
    path: PathBuf,
    previous: Option<Snapshot>,
    gauges: Vec<Gauge>,
    /// What is to be recorded.
    next: Option<Snapshot>,
}

impl History {
    /// `None` if the snapshot is unusable.
    pub fn open(view: &View, should_record: bool) -> Option<Self> {
        let audit = &view.audit;
        let path = store::path(audit);
        let previous = store::read(&audit.files, &path)
            .inspect_err(|error| {
                remark(&format!(
                    "skills-audit: warning: cannot use the snapshot {}: {error}.\n\
                     It is left as it is, and nothing is compared or recorded. Delete it to start again.",
                    view.display(&path)
                ))
            })
            .ok()?;
        if previous.is_none() && !should_record {
            return Some(Self { path, previous, gauges: Vec::new(), next: None });
        }
        let gauges = changes::gauges(view);
        let metrics = gauges.iter().map(|gauge| gauge.measure.clone()).collect();
        let next = should_record.then(|| Snapshot::take(audit, metrics, previous.as_ref()));
        Some(Self { path, previous, gauges, next })
    }

    pub fn add_changes(&self, report: &mut Report, view: &View) {
        if let Some(previous) = &self.previous {
            changes::add_since_snapshot(report, view, previous, &self.gauges);
        }
    }

    /// Saves the snapshot if that was asked for. Someone at a terminal who has none yet is told how.
    pub fn record(&self, environment: &Environment) -> Result<()> {
        let Some(snapshot) = &self.next else {
            if self.previous.is_none() && io::stdout().is_terminal() {
                remark("Add --record to save a snapshot; later runs then show what changed.");
            }
            return Ok(());
        };
        let shown = environment.display(&self.path);
        store::write(&self.path, snapshot).with_context(|| format!("cannot record the snapshot {shown}"))?;
        if self.previous.is_none() {
            remark(&format!("Recorded a first snapshot in {shown}. Later runs will show what has changed."));
        }
        Ok(())
    }
}
