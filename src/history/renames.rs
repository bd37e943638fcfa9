//! Entries that were renamed since a revision. Their old findings are not the change's doing.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::fingerprint::Keys;
use super::{SavedFinding, fingerprints};
use crate::audit::Audit;
use crate::model::{Entry, EntryId};
use crate::resolve::Project;

/// Enough to know the entries of a revision again under other names.
#[derive(Default)]
pub struct Bodies(Vec<Body>);

struct Body {
    name: String,
    lines: Vec<u64>,
}

impl Bodies {
    pub fn of(project: &Project) -> Self {
        Self(project.audited().map(|entry| Body { name: entry.name.clone(), lines: lines(entry) }).collect())
    }

    /// Gives the findings of each renamed entry the fingerprints that they have today.
    pub fn follow(&self, audit: &Audit, saved: &mut [SavedFinding]) {
        let project = &audit.project;
        let old_names = self.old_names(project);
        if old_names.is_empty() {
            return;
        }
        let (keys, findings) = (Keys::new(project), Vec::from_iter(&audit.findings));
        let by_new_name: FxHashMap<&str, &str> =
            old_names.iter().map(|(&id, &old)| (project.entry(id).name.as_str(), old)).collect();
        let mut today = FxHashMap::default();
        for (finding, fingerprint) in findings.iter().zip(fingerprints(project, &findings)) {
            let subject = finding.entry.and_then(|id| old_names.get(&id)).copied();
            let key = keys.of(finding).with_subject(subject.unwrap_or(&finding.subject));
            let value = finding.fault.value.as_deref().unwrap_or_default();
            let old_value = with_old_names(value, &by_new_name);
            // A rename may or may not have reached a path that was already broken.
            let guesses = [subject.map(|_| value), (old_value != value).then_some(old_value.as_str())];
            for value in guesses.into_iter().flatten() {
                let earlier = key.with_value(value).fingerprints().find(|it| !today.contains_key(it));
                today.extend(earlier.map(|earlier| (earlier, fingerprint.clone())));
            }
        }
        for finding in saved {
            if let Some(fingerprint) = today.remove(&finding.fingerprint) {
                finding.fingerprint = fingerprint;
            }
        }
    }

    /// Much as git has it: an added entry is a removed one if half of its lines were that one's.
    fn old_names(&self, project: &Project) -> FxHashMap<EntryId, &str> {
        let then: FxHashSet<&str> = self.0.iter().map(|body| body.name.as_str()).collect();
        let now: FxHashSet<&str> = project.audited().map(|entry| entry.name.as_str()).collect();
        let removed = self.0.iter().filter(|body| !now.contains(body.name.as_str()));
        let holders: FxHashMap<u64, &str> =
            removed.flat_map(|body| body.lines.iter().map(|&line| (line, body.name.as_str()))).collect();
        let old_name = |entry: &Entry| {
            let lines = lines(entry);
            let mut names: Vec<&str> = lines.iter().filter_map(|line| holders.get(line).copied()).collect();
            names.sort_unstable();
            let shared = names.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
            (shared.len() * 2 >= lines.len()).then_some((entry.id, shared[0]))
        };
        project.audited().filter(|entry| !then.contains(entry.name.as_str())).filter_map(old_name).collect()
    }
}

fn with_old_names(path: &str, by_new_name: &FxHashMap<&str, &str>) -> String {
    let steps: Vec<&str> =
        path.split('/').map(|step| by_new_name.get(step).copied().unwrap_or(step)).collect();
    steps.join("/")
}

/// The hashes of the body's lines, less the headings, which unrelated skills share.
fn lines(entry: &Entry) -> Vec<u64> {
    let lines = entry.parsed.body().lines().map(str::trim);
    let telling = lines.filter(|line| !line.starts_with('#') && line.contains(char::is_alphanumeric));
    telling.map(|line| FxBuildHasher.hash_one(line)).collect()
}
