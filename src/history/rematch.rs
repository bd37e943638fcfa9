//! What a saved fingerprint tells when no finding of today has it. It is a hash, so each guess is hashed and compared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::SavedFinding;
use super::fingerprint::Keys;
use crate::audit::Audit;
use crate::base::paths::file_name;
use crate::rules::finding::Finding;

/// Findings that are equal in all else are numbered. This many numbers are tried.
const MOST_EQUALS: usize = 8;

/// Each saved fingerprint whose finding has only passed to another plugin, with its fingerprint now.
pub fn with_other_plugin<'a>(
    audit: &Audit,
    findings: &[&Finding],
    fingerprints: &'a [String],
    saved: &'a [SavedFinding],
) -> FxHashMap<&'a str, &'a str> {
    let Audit { files, project, .. } = audit;
    let now: FxHashSet<&str> = fingerprints.iter().map(String::as_str).collect();
    let before: FxHashSet<&str> = saved.iter().map(|finding| finding.fingerprint.as_str()).collect();
    let mut unmatched = FxHashMap::<_, Vec<&SavedFinding>>::default();
    for finding in saved.iter().filter(|finding| !now.contains(finding.fingerprint.as_str())) {
        unmatched.entry((finding.rule.as_str(), finding.subject.as_str())).or_default().push(finding);
    }
    let plugins = project.layout.roots.iter().filter_map(|root| root.plugin.as_ref());
    let plugins: BTreeSet<&str> = plugins
        .flat_map(|plugin| [plugin.name.as_str(), plugin.marketplace.as_deref().unwrap_or_default()])
        .collect();
    let keys = Keys::new(project);
    let mut matches = FxHashMap::default();
    for (finding, fingerprint) in findings.iter().zip(fingerprints) {
        let path = &*finding.fault.location.path;
        // While its file is still there, a saved finding is not one in a namesake's file.
        let could_be = |earlier: &&&SavedFinding| {
            let saved_path = saved_path(audit, earlier);
            !matches.contains_key(earlier.fingerprint.as_str())
                && (saved_path == path || !files.exists(&saved_path))
        };
        let alike = unmatched
            .get(&(finding.rule.id, &finding.subject))
            .filter(|_| !before.contains(fingerprint.as_str()));
        let candidates: Vec<_> = alike.into_iter().flatten().filter(could_be).take(MOST_EQUALS).collect();
        // A plugin with no manifest goes by its folder's name.
        let folders =
            candidates.iter().flat_map(|earlier| Path::new(&earlier.path).ancestors().map(file_name));
        let owners =
            folders.chain(plugins.iter().filter(|_| !candidates.is_empty()).map(|&name| name.to_owned()));
        let key = keys.of(finding);
        let mut guesses = owners.flat_map(|owner| key.with_owner(&owner).fingerprints().take(MOST_EQUALS));
        if let Some(earlier) =
            guesses.find_map(|guess| candidates.iter().find(|earlier| earlier.fingerprint == guess))
        {
            matches.insert(earlier.fingerprint.as_str(), fingerprint.as_str());
        }
    }
    matches
}

/// Whether it was about one of the config's `known-skills`, which are no longer looked for.
pub fn is_about_known_skill(audit: &Audit, keys: &Keys, saved: &SavedFinding) -> bool {
    let project = &audit.project;
    let entries = project.names.all(&saved.subject).iter().map(|&id| project.entry(id));
    let path = saved_path(audit, saved);
    let places =
        entries.flat_map(|entry| [(Some(entry), entry.path()), (Some(entry), &path)]).chain([(None, &*path)]);
    let mut guesses = places.flat_map(|(entry, path)| {
        project
            .options
            .known_skills
            .iter()
            .map(move |name| keys.new_key(&saved.rule, entry, &saved.subject, path, name))
    });
    guesses.any(|key| key.fingerprints().take(MOST_EQUALS).any(|guess| guess == saved.fingerprint))
}

fn saved_path(audit: &Audit, saved: &SavedFinding) -> PathBuf {
    audit.project.options.environment.absolute(Path::new(&saved.path))
}
