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
    let keys = Keys::new(project);
    let mut keyed: Vec<(Hash, usize)> =
        (findings.par_iter().enumerate()).map(|(index, finding)| (keys.of(finding).hash(), index)).collect();
    let place = |index: usize| {
        let finding = findings[index];
        (finding.entry, finding.fault.location.line, index)
    };
    keyed.par_sort_unstable_by_key(|&(key, index)| (key, place(index)));

    let mut identities = vec![String::new(); findings.len()];
    for equals in keyed.chunk_by(|a, b| a.0 == b.0) {
        for (ordinal, &(key, index)) in equals.iter().enumerate() {
            identities[index] = numbered(key, ordinal);
        }
    }
    identities
}

fn numbered(key: Hash, ordinal: usize) -> String {
    hexadecimal(if ordinal == 0 { key } else { hash(&[&hexadecimal(key), &ordinal.to_string()]) })
}

/// All that goes into a fingerprint.
pub(super) struct Key<'a> {
    rule: &'a str,
    owner: &'a str,
    subject: &'a str,
    /// The file's path within its skill, or else within its root.
    within: String,
    value: &'a str,
}

impl<'a> Key<'a> {
    fn hash(&self) -> Hash {
        hash(&[self.rule, self.owner, self.subject, &self.within, self.value])
    }

    pub fn with_owner(&self, owner: &'a str) -> Self {
        Self { owner, within: self.within.clone(), ..*self }
    }

    pub fn with_value(&self, value: &'a str) -> Self {
        Self { value, within: self.within.clone(), ..*self }
    }

    /// An agent's file is named after it.
    pub fn with_subject(&self, subject: &'a str) -> Self {
        let is_own_file = self.within.strip_suffix(".md") == Some(self.subject);
        let within = if is_own_file { format!("{subject}.md") } else { self.within.clone() };
        Self { subject, within, ..*self }
    }

    /// Those of the first finding with this key, the second, and so on.
    pub fn fingerprints(&self) -> impl Iterator<Item = String> + use<> {
        let key = self.hash();
        (0..).map(move |ordinal| numbered(key, ordinal))
    }
}

pub(super) struct Keys<'a> {
    project: &'a Project,
    roots: FxHashSet<&'a Path>,
}

impl<'a> Keys<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, roots: project.layout.roots.iter().map(|root| root.path.as_path()).collect() }
    }

    pub fn of(&self, finding: &'a Finding) -> Key<'a> {
        let (entry, fault) = (finding.entry.map(|id| self.project.entry(id)), &finding.fault);
        let value = fault.value.as_deref().unwrap_or_default();
        self.new_key(finding.rule.id, entry, &finding.subject, &fault.location.path, value)
    }

    pub fn new_key(
        &self,
        rule: &'a str,
        entry: Option<&Entry>,
        subject: &'a str,
        path: &Path,
        value: &'a str,
    ) -> Key<'a> {
        let within = (entry.and_then(|entry| path.strip_prefix(entry.folder()).ok()))
            .or_else(|| path.strip_prefix(path.ancestors().find(|folder| self.roots.contains(folder))?).ok())
            .map_or_else(|| file_name(path), slashed);
        Key { rule, owner: entry.map_or("", |entry| owner(self.project, entry)), subject, within, value }
    }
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
