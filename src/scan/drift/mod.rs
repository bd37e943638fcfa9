//! Compares each skill with the hash recorded at install, and with its source.

mod changes;
mod fetch;
mod upstream_index;

use std::path::{Path, PathBuf};

use fetch::Clones;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use upstream_index::UpstreamIndex;

use crate::base::phrase::code;
use crate::disk::Files;
use crate::disk::contents::Contents;
use crate::hosts::records::reader::{Install, RecordReader, Wanted};
use crate::hosts::records::{Fit, InstallHash, Remote};
use crate::model::layout::Unverified;
use crate::model::upkeep::{Drift, DriftState, RecordKind, RecordState};
use crate::model::{Collection, Entry, EntryId};

/// A skill's source, on disk.
struct Upstream {
    folder: PathBuf,
    shown_as: String,
    is_fetched: bool,
}

struct Sources<'a> {
    files: &'a Files,
    collection: &'a Collection,
    installs: FxHashMap<EntryId, Install>,
    upstreams: FxHashMap<PathBuf, UpstreamIndex>,
    clones: Clones,
}

pub fn measure(reader: &mut RecordReader) {
    let collection = reader.collection;
    let skills: Vec<&Entry> = collection.skills().filter(|skill| skill.is_legible()).collect();
    let mut installs = std::mem::take(&mut reader.installs);
    for skill in &skills {
        if let Some(declared) = Remote::declared_by(skill) {
            let install = installs.entry(skill.id).or_default();
            // An installer's record outranks the skill's own word, which may name what it was adapted from.
            if install.hash.is_none() && install.upstreams.is_empty() {
                install.remote.get_or_insert(declared);
            }
        }
    }
    let upstreams = index_upstreams(reader, &skills, &installs);
    let remotes = skills.iter().filter_map(|skill| installs.get(&skill.id)?.remote.as_ref());
    let to_fetch: Vec<_> = remotes.filter(|_| collection.options.evidence.may_fetch).collect();
    let clones = Clones::fetch(reader.files, &to_fetch);
    let sources = Sources { files: reader.files, collection, installs, upstreams, clones };

    let results: Vec<_> = skills.par_iter().map(|skill| sources.compare(skill)).collect();
    for (skill, (drift, shortfall)) in skills.iter().zip(results) {
        reader.upkeep.drift.extend(drift.map(|drift| (skill.id, drift)));
        let item = |why| Unverified {
            entry: Some(skill.id),
            ..Unverified::check(code(collection.label(skill)), why)
        };
        reader
            .upkeep
            .unverified
            .extend(shortfall.map(|why| item(format!("not compared with upstream: {why}"))));
    }
}

fn index_upstreams(
    reader: &mut RecordReader,
    skills: &[&Entry],
    installs: &FxHashMap<EntryId, Install>,
) -> FxHashMap<PathBuf, UpstreamIndex> {
    let collection = reader.collection;
    let mut upstreams = FxHashMap::default();
    for skill in skills {
        let own = installs.get(&skill.id).into_iter().flat_map(|install| &install.upstreams);
        for folder in collection.options.evidence.upstream.iter().chain(own) {
            if upstreams.contains_key(folder) {
                continue;
            }
            let index = UpstreamIndex::of(reader.files, folder);
            if index.is_empty() {
                reader.upkeep.unverified.push(Unverified::file(folder, "holds no skills to compare with"));
            } else {
                let wanted = Wanted::optional(folder, RecordKind::Upstream, collection.root_of(skill).realm);
                reader.note(wanted, RecordState::Read);
            }
            upstreams.insert(folder.clone(), index);
        }
    }
    upstreams
}

impl Sources<'_> {
    /// What the evidence shows, and why it stops short of the skill's source.
    fn compare(&self, skill: &Entry) -> (Option<Drift>, Option<String>) {
        let install = self.installs.get(&skill.id);
        let hash = install.and_then(|install| install.hash.as_ref());
        let (upstream, shortfall) = match self.upstream_of(skill, install) {
            Ok(upstream) => (upstream, None),
            Err(why) => (None, Some(why)),
        };
        if hash.is_none() && upstream.is_none() {
            return (None, shortfall);
        }
        match judge(self.files, skill.folder(), hash, upstream) {
            Ok(drift) => (Some(drift), shortfall),
            Err(why) => (None, Some(why)),
        }
    }

    /// `None` for a skill that is its own source.
    fn upstream_of(&self, skill: &Entry, install: Option<&Install>) -> Result<Option<Upstream>, String> {
        let evidence = &self.collection.options.evidence;
        let in_upstreams = |folders: &[PathBuf]| {
            let mut upstreams = folders.iter().filter_map(|folder| self.upstreams.get_key_value(folder));
            let found = upstreams.find_map(|(top, index)| index.find(skill, top).transpose()).transpose()?;
            let upstream = |folder: &Path| Upstream {
                folder: folder.to_owned(),
                shown_as: self.collection.display(folder),
                is_fetched: false,
            };
            Ok::<_, String>(found.map(upstream))
        };
        if let Some(chosen) = in_upstreams(&evidence.upstream)? {
            return Ok(Some(chosen).filter(|chosen| chosen.folder != skill.folder()));
        }
        let Some(install) = install else {
            let refusal = "the declared source is not a plain https address";
            return if Remote::is_attempted_by(skill) { Err(refusal.to_owned()) } else { Ok(None) };
        };
        if let Some(remote) = install.remote.as_ref().filter(|_| evidence.may_fetch) {
            let folder = self.clones.find(self.files, remote, skill)?;
            return Ok(Some(Upstream { folder, shown_as: remote.url.clone(), is_fetched: true }));
        }
        match in_upstreams(&install.upstreams)? {
            Some(copy) => Ok(Some(copy).filter(|copy| copy.folder != skill.folder())),
            None if install.remote.is_some() => Err("`--fetch` gets the declared source".to_owned()),
            None if !install.upstreams.is_empty() => {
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

fn judge(
    files: &Files,
    folder: &Path,
    hash: Option<&InstallHash>,
    upstream: Option<Upstream>,
) -> Result<Drift, String> {
    let local = Contents::read(files, folder)?;
    let fit = hash.map(|hash| hash.fit(&local));
    let is_proof = hash.is_some_and(InstallHash::proves_edits);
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
        return Ok(Drift { state, upstream: None, upstream_folder: None, changes: Vec::new() });
    };
    let source = Contents::read_source(files, &upstream.folder, &local)?;
    let changes = changes::between(&source, &local);
    let state = match hash {
        _ if changes.is_empty() => untouched,
        None => DriftState::Differs,
        Some(_) if fit != Some(Fit::No) => DriftState::UpstreamMoved,
        Some(hash) if hash.fit(&source) != Fit::No => DriftState::EditedHere,
        Some(_) if is_proof => DriftState::BothChanged,
        Some(_) => DriftState::Differs,
    };
    let upstream_folder = (!upstream.is_fetched).then_some(upstream.folder);
    Ok(Drift { state, upstream: Some(upstream.shown_as), upstream_folder, changes })
}
