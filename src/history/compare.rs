//! What is new and what was fixed, against the findings of an earlier run.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::Keys;
use super::{SavedFinding, fingerprints, rematch};
use crate::audit::Audit;
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::model::layout::UnverifiedSubject;
use crate::rules;
use crate::rules::finding::Finding;

pub struct Comparison<'a> {
    /// For each of today's findings, in order. One that has become more severe is new.
    pub is_new: Vec<bool>,
    pub fixed: Vec<&'a SavedFinding>,
    /// How many are no longer reported only because an ignore hides them.
    pub suppressed: usize,
}

/// `findings` are those of this run's report, which is about the `chosen` entries or else about all.
pub fn compare<'a>(
    audit: &Audit,
    findings: &[&Finding],
    chosen: Option<&[&Entry]>,
    saved: &'a [SavedFinding],
) -> Comparison<'a> {
    let project = &audit.project;
    let mut existing: Vec<&Finding> = audit.findings.iter().collect();
    let reported: FxHashSet<String> = fingerprints(project, &existing).into_iter().collect();
    existing.extend(audit.suppression.hidden.iter().map(|(finding, _)| finding));
    let identities = fingerprints(project, &existing);
    let rematched = rematch::with_other_plugin(audit, &existing, &identities, saved);
    let identity = |finding: &'a SavedFinding| {
        rematched.get(finding.fingerprint.as_str()).copied().unwrap_or(&finding.fingerprint)
    };

    let before: FxHashMap<&str, Severity> =
        saved.iter().map(|finding| (identity(finding), finding.severity)).collect();
    let is_new = |(finding, fingerprint): (&&Finding, String)| {
        before.get(fingerprint.as_str()).is_none_or(|&severity| finding.severity() > severity)
    };
    let is_new = findings.iter().zip(fingerprints(project, findings)).map(is_new).collect();

    let existing: FxHashSet<&str> = identities.iter().map(String::as_str).collect();
    let (coverage, keys) = (Coverage::new(audit, chosen), Keys::new(project));
    let is_gone = |finding: &&'a SavedFinding| {
        !finding.third_party && !reported.contains(identity(finding)) && coverage.would_show(finding)
    };
    let is_suppressed = |finding: &&'a SavedFinding| {
        existing.contains(identity(finding)) || rematch::is_about_known_skill(audit, &keys, finding)
    };
    let (suppressed, fixed): (Vec<_>, Vec<_>) = saved.iter().filter(is_gone).partition(is_suppressed);
    Comparison { is_new, fixed, suppressed: suppressed.len() }
}

/// What this run looked at. Of anything else, it cannot say that it was fixed.
struct Coverage<'a> {
    audit: &'a Audit,
    names: FxHashSet<&'a str>,
    unread: FxHashSet<&'a Path>,
    is_whole: bool,
}

impl<'a> Coverage<'a> {
    fn new(audit: &'a Audit, chosen: Option<&[&'a Entry]>) -> Self {
        let project = &audit.project;
        let entries: Vec<&Entry> = chosen.map_or_else(|| project.audited().collect(), <[_]>::to_vec);
        let names = entries.into_iter().map(|entry| entry.name.as_str()).collect();
        let unread = project.layout.unverified.iter().filter_map(|item| match &item.what {
            UnverifiedSubject::Path(path) => Some(path.as_path()),
            UnverifiedSubject::Check(_) => None,
        });
        Self { audit, names, unread: unread.collect(), is_whole: chosen.is_none() }
    }

    fn would_show(&self, finding: &SavedFinding) -> bool {
        let Audit { files, project, config, .. } = self.audit;
        let options = &project.options;
        let rule = rules::all().find(|rule| rule.id == finding.rule);
        let path = options.environment.absolute(Path::new(&finding.path));
        let is_unread = self.unread.contains(path.as_path());
        if !rule.is_some_and(|rule| config.shows(rule)) || options.excludes.cover(&path) || is_unread {
            return false;
        }
        if self.names.contains(finding.subject.as_str()) {
            return true;
        }
        // The subject is a job or a host, or has been renamed or removed, or lies outside this run.
        let is_neighbour = !project.names.all(&finding.subject).is_empty();
        self.is_whole && !is_neighbour && (options.reaches(&path) || !files.exists(&path))
    }
}
