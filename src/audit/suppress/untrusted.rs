//! Keeps the `exclude` and `roots` of an untrusted config from putting a safety finding out of reach.
//!
//! Matching paths against the patterns would not do: excluding a `SKILL.md` or a manifest hides files
//! that no pattern names. So the safety findings of a scan without those keys are compared with ours.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::{Attempt, is_safety};
use crate::audit::Audit;
use crate::base::pattern::Excludes;
use crate::base::progress::Progress;
use crate::config::Config;
use crate::disk::Files;
use crate::model::layout::{Scope, UnverifiedSubject};
use crate::model::options::Options;
use crate::model::{Collection, Entry};
use crate::rules::engine::Raised;
use crate::rules::finding::Fault;
use crate::rules::{Family, Rule, engine};
use crate::text::FileText;
use crate::text::source::Location;
use crate::{rules, scan};

/// The options without the limits that an untrusted config puts on what is read, if it puts any.
pub fn unrestricted(files: &Files, options: &Options, config: &Config) -> Option<Options> {
    let file = config.file.as_ref().filter(|_| config.is_untrusted)?;
    let mut wide = Options { excludes: Excludes::default(), focus: Vec::new(), ..options.clone() };
    if config.chose_roots {
        let installed = scan::installed_layout(files, &options.environment, options.host).roots.into_iter();
        let of_project = installed.filter(|root| root.scope == Scope::Project).map(|root| root.path);
        for path in [file.folder().to_owned()].into_iter().chain(of_project) {
            if files.is_folder(&path) && !wide.roots.iter().any(|root| path.starts_with(root)) {
                wide.roots.push(path);
            }
        }
    }
    (wide.roots != options.roots || !options.excludes.is_empty()).then_some(wide)
}

/// Safety faults, each by its rule, real file and line.
#[derive(Default)]
pub struct Hazards(FxHashSet<(&'static str, PathBuf, Option<u32>)>);

impl Hazards {
    /// Scans with the safety rules alone.
    pub fn find(files: &Files, options: &Options, progress: &Progress) -> Self {
        let inspect = |text: &FileText| engine::inspect(text, rules::safety::RULES.iter().copied());
        // Where this scan finds nothing to read, so does the narrower one, which then says why.
        let inspected = scan::scan(files, options, &inspect, progress).map(|scan| scan.inspected);
        let raised = inspected.iter().flatten().flatten();
        Self(raised.map(|(rule, fault)| key(files, rule, fault)).collect())
    }

    /// Strikes off those that the narrower scan has seen too.
    pub fn strike<'a>(&mut self, files: &Files, seen: impl Iterator<Item = &'a Raised>) {
        for (rule, fault) in seen.filter(|(rule, _)| rule.family == Family::Safety) {
            self.0.remove(&key(files, rule, fault));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn key(files: &Files, rule: &'static Rule, fault: &Fault) -> (&'static str, PathBuf, Option<u32>) {
    (rule.id, files.real(&fault.location.path), fault.location.line)
}

/// Cuts the wider collection back to what `narrow` asks for, and the entries with a safety fault.
pub fn confine_collection(collection: &mut Collection, narrow: &Options, inspected: &mut [Vec<Raised>]) {
    for (index, raised) in inspected.iter_mut().enumerate().take(collection.entries.len()) {
        if !is_wanted(collection, narrow, &collection.entries[index]) {
            raised.retain(|(rule, _)| rule.family == Family::Safety);
            collection.entries[index].is_audited &= !raised.is_empty();
        }
    }
    collection.host_files.iter_mut().for_each(|file| file.is_active &= narrow.reaches(&file.path));
    collection.strays.retain(|stray| narrow.reaches(&stray.path));
    let entries = &collection.entries;
    collection.layout.unverified.retain(|item| match (item.entry, &item.what) {
        (Some(id), _) => entries[id.index()].is_audited,
        (None, UnverifiedSubject::Path(path)) => !narrow.excludes.cover(path),
        (None, UnverifiedSubject::Check(_)) => true,
    });
}

/// Of what `narrow` leaves out, keeps only the safety findings, and notes why they are there.
pub fn confine_findings(audit: &mut Audit, narrow: &Options, missed: &Hazards) {
    let Audit { files, config, project, findings, suppression } = audit;
    findings.retain(|finding| {
        let is_in_wanted = finding.entry.is_none_or(|id| is_wanted(project, narrow, project.entry(id)));
        is_safety(finding) || (is_in_wanted && !narrow.excludes.cover(&finding.fault.location.path))
    });
    let Some(file) = &config.file else { return };
    for finding in findings.iter().filter(|finding| is_safety(finding)) {
        if missed.0.contains(&key(files, finding.rule, &finding.fault)) {
            suppression.refuse(Attempt::LeaveOut, &Location::file(&file.path), finding);
        }
    }
}

fn is_wanted(collection: &Collection, narrow: &Options, entry: &Entry) -> bool {
    let mut places = (entry.placements.iter())
        .map(|placement| collection.layout.root(placement.root).path.join(&placement.relative));
    !narrow.excludes.cover(entry.path())
        && (narrow.reaches(entry.path()) || places.any(|place| narrow.reaches(&place)))
}
