//! Compares each skill with the hash recorded at install, and with its source.

mod baseline;
mod changes;
mod fetch;
mod remote;
mod shelf;
mod snapshot;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ledger::{Install, Ledger, Wanted};
use crate::model::layout::Gap;
use crate::model::upkeep::{Drift, DriftState, RecordKind, RecordState};
use crate::model::{Collection, Entry, EntryId};
use crate::phrase::code;
pub use baseline::Baseline;
use baseline::Fit;
use fetch::Clones;
pub use remote::Remote;
use shelf::Shelf;
use snapshot::Snapshot;

/// A skill's source, on disk.
struct Upstream {
    folder: PathBuf,
    shown_as: String,
}

struct Sources<'a> {
    collection: &'a Collection<'a>,
    installs: FxHashMap<EntryId, Install>,
    shelves: FxHashMap<PathBuf, Shelf>,
    clones: Clones,
}

pub fn measure(ledger: &mut Ledger) {
    let collection = ledger.collection;
    let skills: Vec<&Entry> = collection.skills().filter(|skill| skill.is_legible()).collect();
    let mut installs = std::mem::take(&mut ledger.installs);
    for skill in &skills {
        if let Some(declared) = Remote::declared_by(skill) {
            let install = installs.entry(skill.id).or_default();
            // An installer's record outranks the skill's own word, which may name what it was adapted from.
            if install.baseline.is_none() && install.shelves.is_empty() {
                install.remote.get_or_insert(declared);
            }
        }
    }
    let shelves = index_shelves(ledger, &skills, &installs);
    let to_fetch = skills.iter().filter_map(|skill| installs.get(&skill.id)?.remote.as_ref());
    let clones = Clones::fetch(to_fetch.filter(|_| collection.settings.evidence.may_fetch));
    let sources = Sources { collection, installs, shelves, clones };

    let results: Vec<_> = skills.par_iter().map(|skill| sources.compare(skill)).collect();
    for (skill, (drift, shortfall)) in skills.iter().zip(results) {
        ledger.upkeep.drift.extend(drift.map(|drift| (skill.id, drift)));
        let gap = |why| Gap { entry: Some(skill.id), ..Gap::check(code(collection.label(skill)), why) };
        ledger.upkeep.gaps.extend(shortfall.map(|why| gap(format!("not compared with upstream: {why}"))));
    }
}

fn index_shelves(
    ledger: &mut Ledger,
    skills: &[&Entry],
    installs: &FxHashMap<EntryId, Install>,
) -> FxHashMap<PathBuf, Shelf> {
    let collection = ledger.collection;
    let mut shelves = FxHashMap::default();
    for skill in skills {
        let own = installs.get(&skill.id).into_iter().flat_map(|install| &install.shelves);
        for folder in collection.settings.evidence.upstream.iter().chain(own) {
            if shelves.contains_key(folder) {
                continue;
            }
            let shelf = Shelf::index(folder);
            if shelf.is_empty() {
                ledger.upkeep.gaps.push(Gap::file(folder, "holds no skills to compare with"));
            } else {
                let wanted = Wanted::optional(folder, RecordKind::Upstream, collection.root_of(skill).realm);
                ledger.note(wanted, RecordState::Read);
            }
            shelves.insert(folder.clone(), shelf);
        }
    }
    shelves
}

impl Sources<'_> {
    /// What the evidence shows, and why it stops short of the skill's source.
    fn compare(&self, skill: &Entry) -> (Option<Drift>, Option<String>) {
        let install = self.installs.get(&skill.id);
        let baseline = install.and_then(|install| install.baseline.as_ref());
        let (upstream, shortfall) = match self.upstream_of(skill, install) {
            Ok(upstream) => (upstream, None),
            Err(why) => (None, Some(why)),
        };
        if baseline.is_none() && upstream.is_none() {
            return (None, shortfall);
        }
        match judge(skill.folder(), baseline, upstream) {
            Ok(drift) => (Some(drift), shortfall),
            Err(why) => (None, Some(why)),
        }
    }

    /// `None` for a skill that is its own source.
    fn upstream_of(&self, skill: &Entry, install: Option<&Install>) -> Result<Option<Upstream>, String> {
        let evidence = &self.collection.settings.evidence;
        let on_shelves = |folders: &[PathBuf]| {
            let mut shelves = folders.iter().filter_map(|folder| self.shelves.get(folder));
            let found = shelves.find_map(|shelf| shelf.find(skill).transpose()).transpose()?;
            let upstream = |folder: &Path| Upstream {
                folder: folder.to_owned(),
                shown_as: self.collection.display(folder),
            };
            Ok::<_, String>(found.map(upstream))
        };
        if let Some(chosen) = on_shelves(&evidence.upstream)? {
            return Ok(Some(chosen).filter(|chosen| chosen.folder != skill.folder()));
        }
        let Some(install) = install else {
            let refusal = "the declared source is not a plain https address";
            return if Remote::is_attempted_by(skill) { Err(refusal.to_owned()) } else { Ok(None) };
        };
        if let Some(remote) = install.remote.as_ref().filter(|_| evidence.may_fetch) {
            let folder = self.clones.find(remote, skill)?;
            return Ok(Some(Upstream { folder, shown_as: remote.url.clone() }));
        }
        match on_shelves(&install.shelves)? {
            Some(copy) => Ok(Some(copy).filter(|copy| copy.folder != skill.folder())),
            None if install.remote.is_some() => Err("`--fetch` gets the declared source".to_owned()),
            None if !install.shelves.is_empty() => {
                Err("the source no longer has a skill of this name".to_owned())
            }
            None if self.is_own_plugin(skill) => Ok(None),
            None => Err("no copy of the source is at hand; `--upstream DIR` gives one".to_owned()),
        }
    }

    fn is_own_plugin(&self, skill: &Entry) -> bool {
        self.collection.root_of(skill).plugin.is_some() && !self.collection.is_third_party(skill)
    }
}

fn judge(folder: &Path, baseline: Option<&Baseline>, upstream: Option<Upstream>) -> Result<Drift, String> {
    let local = Snapshot::read(folder)?;
    let fit = baseline.map(|baseline| baseline.fit(&local));
    let is_proof = baseline.is_some_and(Baseline::proves_edits);
    let untouched = if is_proof && fit == Some(Fit::ButForLineEnds) {
        DriftState::LineEndsOnly
    } else {
        DriftState::Unchanged
    };
    let Some(upstream) = upstream else {
        let state = match fit {
            Some(Fit::No) if is_proof => DriftState::EditedHere,
            Some(Fit::No) => DriftState::Unconfirmed,
            _ => untouched,
        };
        return Ok(Drift { state, upstream: None, changes: Vec::new() });
    };
    let source = Snapshot::read(&upstream.folder)?;
    let changes = changes::between(&source, &local);
    let state = match baseline {
        _ if changes.is_empty() => untouched,
        None => DriftState::Differs,
        Some(_) if fit != Some(Fit::No) => DriftState::UpstreamMoved,
        Some(baseline) if baseline.fit(&source) != Fit::No => DriftState::EditedHere,
        Some(_) if is_proof => DriftState::BothChanged,
        Some(_) => DriftState::Differs,
    };
    Ok(Drift { state, upstream: Some(upstream.shown_as), changes })
}
