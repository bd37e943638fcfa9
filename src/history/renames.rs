//! Entries that were renamed since a revision. Their old findings are not the change's doing.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::fingerprint::Keys;
use super::{SavedFinding, fingerprints};
use crate::audit::Audit;
use crate::model::Entry;
use crate::resolve::Project;

/// Enough to know the entries of a revision again under other names.
#[derive(Default)]
pub struct Bodies {
    names: FxHashSet<String>,
    by_hash: FxHashMap<u64, String>,
}

impl Bodies {
    pub fn of(project: &Project) -> Self {
        Self {
            names: project.audited().map(|entry| entry.name.clone()).collect(),
            by_hash: project.audited().map(|entry| (hash(entry), entry.name.clone())).collect(),
        }
    }

    /// Gives the findings of each renamed entry the fingerprints that they have today.
    pub fn follow(&self, audit: &Audit, saved: &mut [SavedFinding]) {
        let project = &audit.project;
        let old_name = |entry: &Entry| {
            let old = self.by_hash.get(&hash(entry)).filter(|old| project.names.all(old).is_empty());
            Some((entry.id, old?.as_str()))
        };
        let added = project.audited().filter(|entry| !self.names.contains(&entry.name));
        let old_names: FxHashMap<_, _> = added.filter_map(old_name).collect();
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
}

/// Of the body, less its title and whatever else holds the entry's own name.
fn hash(entry: &Entry) -> u64 {
    let is_kept = |line: &&str| !line.starts_with("# ");
    let lines = entry.parsed.body().lines().filter(is_kept);
    let words = lines.flat_map(str::split_whitespace).filter(|word| !word.contains(&entry.name));
    FxBuildHasher.hash_one(words.collect::<Vec<_>>())
}
