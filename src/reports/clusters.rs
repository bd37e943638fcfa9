//! Where the findings that matter gather: in a few skills, or in a few folders.

use std::cmp::Reverse;

use serde::Serialize;

use super::causes::{self, Group, PATTERN};
use super::{View, subject};
use crate::base::phrase::{code, list, thousands};
use crate::base::severity::Severity;
use crate::rules::finding::Finding;

/// Fewer findings are taken in at a glance.
const LEAST_FINDINGS: usize = 8;
const MOST_CLUSTERS: usize = 3;
/// A cluster has at least one in this many of the findings.
const LEAST_SHARE: usize = 6;

#[derive(Serialize)]
pub struct Cluster {
    /// A skill, an agent or a folder.
    place: String,
    /// High and Medium.
    findings: usize,
}

pub fn find(view: &View, findings: &[&Finding]) -> Vec<Cluster> {
    let serious: Vec<_> =
        findings.iter().copied().filter(|finding| finding.severity() > Severity::Low).collect();
    if serious.len() < LEAST_FINDINGS {
        return Vec::new();
    }
    let entries = || view.audited().filter(|entry| !view.is_third_party(entry));
    let all_entries = entries().count();
    // A place that holds most of the skills is bound to hold most of the findings.
    let stands_out = |group: &Group, entries: usize| group.len() * all_entries >= 2 * entries * serious.len();
    let is_large = |group: &Group| group.len() >= PATTERN && group.len() * LEAST_SHARE >= serious.len();

    let mut subjects = causes::grouped(&serious, |finding| finding.entry);
    subjects.retain(|group| group.first().entry.is_some() && is_large(group) && stands_out(group, 1));
    let mut folders = causes::grouped(&serious, |finding| causes::folder(view, finding));
    folders.retain(|group| {
        let folder = causes::folder(view, group.first());
        is_large(group)
            && stands_out(group, entries().filter(|entry| causes::folder_of(view, entry) == folder).count())
    });
    let by_subject = largest(subjects, |finding| subject(view, finding));
    let by_folder = largest(folders, |finding| view.display(causes::folder(view, finding)));
    if covered(&by_folder) > covered(&by_subject) { by_folder } else { by_subject }
}

fn largest(mut groups: Vec<Group>, place: impl Fn(&Finding) -> String) -> Vec<Cluster> {
    groups.sort_by_key(|group| Reverse(group.len()));
    let cluster = |group: &Group| Cluster { place: place(group.first()), findings: group.len() };
    groups.iter().take(MOST_CLUSTERS).map(cluster).collect()
}

fn covered(clusters: &[Cluster]) -> usize {
    clusters.iter().map(|cluster| cluster.findings).sum()
}

/// `serious` is the number of High and Medium findings.
pub fn sentence(clusters: &[Cluster], serious: usize) -> Option<String> {
    let places = match clusters {
        [] => return None,
        [only] => code(&only.place),
        _ => {
            list(clusters.iter().map(|each| format!("{} ({})", code(&each.place), thousands(each.findings))))
        }
    };
    let share = match covered(clusters) {
        all if all == serious => "All".to_owned(),
        some => format!("{} of the", thousands(some)),
    };
    Some(format!("{share} {} High and Medium findings are in {places}.", thousands(serious)))
}
