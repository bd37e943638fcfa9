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
        let mut today = FxHashMap::default();
        for (finding, fingerprint) in findings.iter().zip(fingerprints(project, &findings)) {
            if let Some(old) = finding.entry.and_then(|id| old_names.get(&id)) {
                let earlier =
                    keys.of(finding).with_subject(old).fingerprints().find(|it| !today.contains_key(it));
                today.extend(earlier.map(|earlier| (earlier, fingerprint)));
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

/// The hashes of the body's lines, less the headings, which unrelated skills share.
fn lines(entry: &Entry) -> Vec<u64> {
    let lines = entry.parsed.body().lines().map(str::trim);
    let telling = lines.filter(|line| !line.starts_with('#') && line.contains(char::is_alphanumeric));
    telling.map(|line| FxBuildHasher.hash_one(line)).collect()
}
