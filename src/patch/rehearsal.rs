//! Audits the collection as it would be after the patch, in memory, and says which fixes went wrong.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::fix::{Fix, Obstacle};
use crate::audit::{self, Audit};
use crate::base::severity::Severity;
use crate::config::Config;
use crate::model::EntryId;
use crate::rules::finding::Finding;

pub type Drafts = BTreeMap<Arc<Path>, Draft>;

/// The ordinary audit over the drafts. Without the config, it also shows what a fix would raise unseen.
pub fn run(audit: &Audit, drafts: &Drafts) -> Result<Audit> {
    let files =
        audit.files.with_overlay(drafts.iter().map(|(path, draft)| (path.to_path_buf(), draft.content())));
    let mut rehearsal = audit::run(&files, &audit.project.options, &Config::default())?;
    rehearsal.findings.extend(rehearsal.suppression.hidden.drain(..).map(|(finding, _)| finding));
    Ok(rehearsal)
}

/// For each fix, what stands against it, given the findings before and after all of them.
pub fn judge(fixes: &[Fix], before: &Audit, after: &Audit) -> Vec<Option<Obstacle>> {
    let (earlier, later) = (tally(before, identity), tally(after, identity));
    let stays = |fix: &Fix| later.get(&identity(fix.finding)) >= earlier.get(&identity(fix.finding));
    let mut obstacles: Vec<_> = fixes.iter().map(|fix| stays(fix).then_some(Obstacle::Ineffective)).collect();
    let mut by_entry = FxHashMap::<Option<EntryId>, Vec<usize>>::default();
    fixes
        .iter()
        .enumerate()
        .for_each(|(index, fix)| by_entry.entry(fix.finding.entry).or_default().push(index));

    let mut unexplained = None;
    for finding in new_findings(before, after) {
        let suspects = suspects(finding, fixes, &by_entry, [before, after]);
        if suspects.is_empty() {
            unexplained = Some(Obstacle::Raises(finding.rule.id));
        }
        suspects.into_iter().for_each(|index| obstacles[index] = Some(Obstacle::Raises(finding.rule.id)));
    }
    if obstacles.iter().all(Option::is_none) { vec![unexplained; fixes.len()] } else { obstacles }
}

fn identity(finding: &Finding) -> (&'static str, Option<EntryId>, &Path, Option<&str>) {
    (finding.rule.id, finding.entry, &finding.fault.location.path, finding.fault.value.as_deref())
}

fn tally<'a, Key: Eq + std::hash::Hash>(
    rehearsal: &'a Audit,
    key: fn(&'a Finding) -> Key,
) -> FxHashMap<Key, usize> {
    let mut numbers = FxHashMap::default();
    rehearsal.findings.iter().for_each(|finding| *numbers.entry(key(finding)).or_default() += 1);
    numbers
}

/// The later findings that no earlier one, of the same rule and entry and at least as bad, accounts for.
/// The file does not count: a path that is wrong in several is reported in the first that still has it.
fn new_findings<'a>(before: &Audit, after: &'a Audit) -> Vec<&'a Finding> {
    let key = |finding: &Finding, severity| (finding.rule.id, finding.entry, severity);
    let mut unclaimed = FxHashMap::<_, usize>::default();
    before
        .findings
        .iter()
        .for_each(|finding| *unclaimed.entry(key(finding, finding.severity())).or_default() += 1);
    let is_new = |finding: &&'a Finding| {
        let mut severities =
            Severity::DESCENDING.into_iter().rev().filter(|&level| level >= finding.severity());
        !severities.any(|severity| {
            unclaimed
                .get_mut(&key(finding, severity))
                .filter(|left| **left > 0)
                .map(|left| *left -= 1)
                .is_some()
        })
    };
    after.findings.iter().filter(is_new).collect()
}

/// The fixes nearest to a new finding: on its line, else in its entry, else in the entries linked with that.
fn suspects(
    finding: &Finding,
    fixes: &[Fix],
    by_entry: &FxHashMap<Option<EntryId>, Vec<usize>>,
    rehearsals: [&Audit; 2],
) -> Vec<usize> {
    if let Some(own) = by_entry.get(&finding.entry) {
        let is_on_line =
            |&index: &usize| fixes[index].finding.fault.location.line == finding.fault.location.line;
        let on_line: Vec<usize> = own.iter().copied().filter(is_on_line).collect();
        return if on_line.is_empty() { own.clone() } else { on_line };
    }
    let Some(id) = finding.entry else { return Vec::new() };
    let graphs = rehearsals.iter().map(|rehearsal| &rehearsal.project.graph);
    let edges = graphs.flat_map(|graph| graph.from(id).iter().chain(graph.to(id)));
    let neighbours: FxHashSet<EntryId> = edges.flat_map(|edge| [edge.from, edge.to]).collect();
    neighbours.iter().filter_map(|&neighbour| by_entry.get(&Some(neighbour))).flatten().copied().collect()
}
