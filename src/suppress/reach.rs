//! Keeps the `exclude` and `roots` of an untrusted config from putting a safety finding out of reach.
//!
//! Matching paths against the patterns would not do: excluding a `SKILL.md` or a manifest hides files
//! that no pattern names. So the safety findings of a scan without those keys are compared with ours.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::{Attempt, is_safety};
use crate::environment::real;
use crate::finding::Fault;
use crate::model::layout::GapSubject;
use crate::model::{Collection, Entry};
use crate::parse::source::Location;
use crate::pipeline::Audit;
use crate::progress::Progress;
use crate::rules::engine::{self, Raised};
use crate::rules::{self, Family, Rule};
use crate::scan::{self, Text};
use crate::settings::Settings;

/// Safety faults, each by its rule, real file and line.
#[derive(Default)]
pub struct Hazards(FxHashSet<(&'static str, PathBuf, Option<u32>)>);

impl Hazards {
    /// Scans with the safety rules alone.
    pub fn find(settings: &Settings, progress: &Progress) -> Self {
        let inspect = |text: &Text| engine::inspect(text, rules::safety::RULES.iter().copied());
        // Where this scan finds nothing to read, so does the narrower one, which then says why.
        let inspected = scan::scan(settings, &inspect, progress).map(|scan| scan.inspected);
        let raised = inspected.iter().flatten().flatten();
        Self(raised.map(|(rule, fault)| key(rule, fault)).collect())
    }

    /// Strikes off those that the narrower scan has seen too.
    pub fn strike<'a>(&mut self, seen: impl Iterator<Item = &'a Raised>) {
        for (rule, fault) in seen.filter(|(rule, _)| rule.family == Family::Safety) {
            self.0.remove(&key(rule, fault));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn key(rule: &'static Rule, fault: &Fault) -> (&'static str, PathBuf, Option<u32>) {
    (rule.id, real(&fault.location.path), fault.location.line)
}

/// Cuts the wider collection back to what `narrow` asks for, and the entries with a safety fault.
pub fn confine_collection(collection: &mut Collection, narrow: &Settings, inspected: &mut [Vec<Raised>]) {
    for (index, raised) in inspected.iter_mut().enumerate() {
        if !is_wanted(collection, narrow, &collection.entries[index]) {
            raised.retain(|(rule, _)| rule.family == Family::Safety);
            collection.entries[index].is_audited = !raised.is_empty();
        }
    }
    collection.strays.retain(|stray| narrow.reaches(&stray.path));
    let entries = &collection.entries;
    collection.layout.gaps.retain(|gap| match (gap.entry, &gap.what) {
        (Some(id), _) => entries[id.index()].is_audited,
        (None, GapSubject::Path(path)) => !narrow.config.is_excluded(path),
        (None, GapSubject::Check(_)) => true,
    });
}

/// Of what `narrow` leaves out, keeps only the safety findings, and notes why they are there.
pub fn confine_findings(audit: &mut Audit, narrow: &Settings, missed: &Hazards) {
    let Audit { collection, findings, suppression } = audit;
    findings.retain(|finding| {
        let is_in_wanted = finding.entry.is_none_or(|id| is_wanted(collection, narrow, collection.entry(id)));
        is_safety(finding) || (is_in_wanted && !narrow.config.is_excluded(&finding.fault.location.path))
    });
    let Some(file) = &narrow.config.file else { return };
    for finding in findings.iter().filter(|finding| is_safety(finding)) {
        if missed.0.contains(&key(finding.rule, &finding.fault)) {
            suppression.refuse(Attempt::LeaveOut, &Location::file(&file.path), finding);
        }
    }
}

fn is_wanted(collection: &Collection, narrow: &Settings, entry: &Entry) -> bool {
    let mut places = (entry.placements.iter())
        .map(|placement| collection.layout.root(placement.root).path.join(&placement.relative));
    !narrow.config.is_excluded(entry.path())
        && (narrow.reaches(entry.path()) || places.any(|place| narrow.reaches(&place)))
}
