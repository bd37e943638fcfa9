//! The few actions that would mend the most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::subject;
use crate::base::phrase::{code, count, some_of};
use crate::base::severity::Severity;
use crate::reports::View;
use crate::rules::Family;
use crate::rules::finding::Finding;

const MOST_ACTIONS: usize = 3;

/// What mending a finding is worth. No number of Low findings outweighs a High one.
fn worth(findings: &[&Finding]) -> usize {
    let number = |severity| findings.iter().filter(|finding| finding.severity() == severity).count();
    1000 * number(Severity::High) + 250 * number(Severity::Medium) + number(Severity::Low).min(249)
}

pub fn choose(view: &View, findings: &[&Finding]) -> Vec<String> {
    let mut by_rule = BTreeMap::<&str, Vec<&Finding>>::new();
    findings
        .iter()
        .filter(|finding| finding.affects_exit_status())
        .for_each(|finding| by_rule.entry(finding.rule.id).or_default().push(finding));
    let mut groups: Vec<_> = by_rule.into_values().collect();
    // What does not work comes first, and of that a leaked key before any number of broken links.
    groups.sort_by_key(|group| {
        Reverse((group[0].severity() == Severity::High, group[0].rule.family == Family::Safety, worth(group)))
    });
    groups.iter().take(MOST_ACTIONS).map(|group| action(view, group)).collect()
}

fn action(view: &View, findings: &[&Finding]) -> String {
    let first = findings[0];
    if let [only] = findings {
        return format!("In {}: {}. {}.", code(subject(view, only)), only.fault.message, only.fault.fix);
    }
    let mut by_subject: Vec<_> =
        findings.chunk_by(|a, b| a.entry == b.entry && a.subject == b.subject).collect();
    by_subject.sort_by_key(|same| Reverse(worth(same)));
    let mut subjects: Vec<_> = by_subject.iter().take(12).map(|same| code(subject(view, same[0]))).collect();
    subjects.dedup();
    subjects.truncate(3);
    format!(
        "{}. {}: that mends {}, starting with {}.",
        first.rule.summary,
        first.rule.advice,
        count(findings.len(), "finding"),
        some_of(subjects, 3)
    )
}
