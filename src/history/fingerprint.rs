//! The identity of a finding. Saved reports hold it, so what goes into it must never change.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use crate::base::paths::{file_name, slashed};
use crate::model::Entry;
use crate::resolve::Project;
use crate::rules::finding::Finding;

type Hash = [u8; 16];

/// One identity for each finding, in the same order: 32 hexadecimal digits, no two alike.
///
/// It leaves out the line, the severity, the message and every absolute path, so it survives edits
/// elsewhere in the file, a moved checkout and another working folder.
pub fn fingerprints(project: &Project, findings: &[&Finding]) -> Vec<String> {
    let roots: FxHashSet<&Path> = project.layout.roots.iter().map(|root| root.path.as_path()).collect();
    let mut keyed: Vec<(Hash, usize)> = (findings.par_iter().enumerate())
        .map(|(index, finding)| (key(project, &roots, finding), index))
        .collect();
    let place = |index: usize| {
        let finding = findings[index];
        (finding.entry, finding.fault.location.line, index)
    };
    keyed.par_sort_unstable_by_key(|&(key, index)| (key, place(index)));

    let mut identities = vec![String::new(); findings.len()];
    for equals in keyed.chunk_by(|a, b| a.0 == b.0) {
        for (ordinal, &(key, index)) in equals.iter().enumerate() {
            identities[index] = hexadecimal(if ordinal == 0 {
                key
            } else {
                hash(&[&hexadecimal(key), &ordinal.to_string()])
            });
        }
    }
    identities
}

fn key(project: &Project, roots: &FxHashSet<&Path>, finding: &Finding) -> Hash {
    let entry = finding.entry.map(|id| project.entry(id));
    let path = &*finding.fault.location.path;
    let within = (entry.and_then(|entry| path.strip_prefix(entry.folder()).ok()))
        .or_else(|| path.strip_prefix(path.ancestors().find(|folder| roots.contains(folder))?).ok())
        .map_or_else(|| file_name(path), slashed);
    hash(&[
        finding.rule.id,
        entry.map_or("", |entry| owner(project, entry)),
        &finding.subject,
        &within,
        finding.fault.value.as_deref().unwrap_or_default(),
    ])
}

/// The plugin or profile, which tells an entry from others of its name.
fn owner<'a>(project: &'a Project, entry: &Entry) -> &'a str {
    let plugin = project.root_of(entry).plugin.as_ref().map(|plugin| plugin.name.as_str());
    plugin.or(project.realm_of(entry).profile.as_deref()).unwrap_or_default()
}

pub(super) fn hash(parts: &[&str]) -> Hash {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    let digest = hasher.finalize();
    std::array::from_fn(|index| digest[index])
}

pub(super) fn hexadecimal(hash: Hash) -> String {
    format!("{:032x}", u128::from_be_bytes(hash))
}
