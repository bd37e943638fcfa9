//! Audits the collection as it would be after the patch, in memory, and says which fixes went wrong.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::edit;
use super::fix::{Fix, Obstacle};
use crate::analysis;
use crate::finding::{Finding, Severity};
use crate::model::files::{FileLink, Target};
use crate::model::{Collection, Entry, EntryId, Kind};
use crate::parse::decode::Encoding;
use crate::parse::source::Source;
use crate::parse::{Document, data_paths, mentions, outline, paths};
use crate::progress::Progress;
use crate::rules::engine;
use crate::scan::{self, Scan};
use crate::settings::Settings;

pub type Drafts = BTreeMap<Arc<Path>, Draft>;

/// Its findings are all those that a fix could change: none is ignored, and none comes from a scan of the text.
pub struct Rehearsal<'a> {
    pub collection: Collection<'a>,
    pub findings: Vec<Finding>,
}

pub fn run<'a>(settings: &'a Settings, drafts: &Drafts) -> Result<Rehearsal<'a>> {
    let Scan { collection, inspected } = scan::scan(settings, &|_| Vec::new(), &Progress::start())?;
    let Collection { layout, mut entries, strays, .. } = collection;
    entries.iter_mut().for_each(|entry| revise(entry, drafts));
    let mut collection = Collection::new(settings, layout, entries, strays);
    analysis::upkeep::gather(&mut collection);
    collection.link();
    let findings = engine::run(&collection, inspected);
    Ok(Rehearsal { collection, findings })
}

/// Gives the entry the drafts of its files, and all that the scan derives from their text.
fn revise(entry: &mut Entry, drafts: &Drafts) {
    for file in &mut entry.bundle.files {
        if let Some(document) = &mut file.document
            && let Some(draft) = drafts.get(&document.source.path)
        {
            revise_document(document, &mut file.links, draft);
        }
    }
    let Some(draft) = drafts.get(entry.path()) else { return };
    let old_name = entry.frontmatter().text("name").map(str::to_owned);
    revise_document(&mut entry.document, &mut entry.bundle.links, draft);
    let document = &entry.document;
    let code_spans = outline::code_spans(document.text(), &document.outline);
    let named_paths = paths::find(document, &code_spans);
    entry.mentions = mentions::find(document, &code_spans, &named_paths, true);
    entry.data_paths = data_paths::find(document, &named_paths);
    entry.encoding = if draft.has_mark { Encoding::Utf8WithMark } else { Encoding::Utf8 };
    let new_name = document.frontmatter.text("name").filter(|name| Some(*name) != old_name.as_deref());
    if let Some(name) = new_name.filter(|_| entry.kind != Kind::Command) {
        entry.name = name.to_owned();
    }
}

fn revise_document(document: &mut Document, links: &mut [FileLink], draft: &Draft) {
    *document = Document::parse(Source::new(document.source.path.clone(), draft.text.clone()));
    for link in links {
        link.span = draft.steps.iter().fold(link.span, |span, edits| edit::moved(span, edits));
        if let Target::WrongCase { correct, file } = &link.target
            && link.span.of(&draft.text).contains(correct)
        {
            (link.path, link.target) = (correct.as_str().into(), Target::File(*file));
        }
    }
}

/// For each fix, what stands against it, given the findings before and after all of them.
pub fn judge(fixes: &[Fix], before: &Rehearsal, after: &Rehearsal) -> Vec<Option<Obstacle>> {
    let (earlier, later) = (tally(before, identity), tally(after, identity));
    let stays = |fix: &Fix| later.get(&identity(fix.finding)) >= earlier.get(&identity(fix.finding));
    let mut obstacles: Vec<_> = fixes.iter().map(|fix| stays(fix).then_some(Obstacle::Ineffective)).collect();
    let mut by_entry = FxHashMap::<EntryId, Vec<usize>>::default();
    fixes.iter().enumerate().for_each(|(index, fix)| by_entry.entry(fix.entry.id).or_default().push(index));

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
    rehearsal: &'a Rehearsal,
    key: fn(&'a Finding) -> Key,
) -> FxHashMap<Key, usize> {
    let mut numbers = FxHashMap::default();
    rehearsal.findings.iter().for_each(|finding| *numbers.entry(key(finding)).or_default() += 1);
    numbers
}

/// The later findings that no earlier one, of the same rule and entry and at least as bad, accounts for.
/// The file does not count: a path that is wrong in several is reported in the first that still has it.
fn new_findings<'a>(before: &Rehearsal, after: &'a Rehearsal) -> Vec<&'a Finding> {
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
    by_entry: &FxHashMap<EntryId, Vec<usize>>,
    rehearsals: [&Rehearsal; 2],
) -> Vec<usize> {
    let Some(id) = finding.entry else { return Vec::new() };
    if let Some(own) = by_entry.get(&id) {
        let is_on_line =
            |&index: &usize| fixes[index].finding.fault.location.line == finding.fault.location.line;
        let on_line: Vec<usize> = own.iter().copied().filter(is_on_line).collect();
        return if on_line.is_empty() { own.clone() } else { on_line };
    }
    let graphs = rehearsals.iter().map(|rehearsal| &rehearsal.collection.graph);
    let edges = graphs.flat_map(|graph| graph.from(id).iter().chain(graph.to(id)));
    let neighbours: FxHashSet<EntryId> = edges.flat_map(|edge| [edge.from, edge.to]).collect();
    neighbours.iter().filter_map(|neighbour| by_entry.get(neighbour)).flatten().copied().collect()
}
