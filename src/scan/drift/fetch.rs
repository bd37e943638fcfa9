//! `--fetch`: clones declared sources into temporary folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::upstream_index::UpstreamIndex;
use crate::base::phrase::code;
use crate::disk::Files;
use crate::disk::git::{self, Checkout};
use crate::hosts::records::Remote;
use crate::model::Entry;

/// A repository and a revision.
type Address = (String, Option<String>);

/// Each revision once, or why it could not be had. Dropping this deletes them.
#[derive(Default)]
pub struct Clones(BTreeMap<Address, Result<(Checkout, UpstreamIndex), String>>);

impl Clones {
    /// Fetches the first reading of each remote, then the next reading of those that failed.
    pub fn fetch(files: &Files, remotes: &[&Remote]) -> Self {
        let mut clones = Self::default();
        loop {
            let untried: BTreeSet<Address> =
                remotes.iter().filter_map(|remote| clones.next_to_try(remote)).collect();
            if untried.is_empty() {
                return clones;
            }
            clones
                .0
                .par_extend(untried.into_par_iter().map(|address| (address.clone(), clone(files, &address))));
        }
    }

    fn next_to_try(&self, remote: &Remote) -> Option<Address> {
        let (address, _) = self.reading_of(remote)?;
        (!self.0.contains_key(&address)).then_some(address)
    }

    /// The first reading that has not failed, or else the first, with its folder.
    fn reading_of<'r>(&self, remote: &'r Remote) -> Option<(Address, &'r str)> {
        let readings =
            remote.readings().into_iter().map(|(revision, folder)| ((remote.url.clone(), revision), folder));
        readings.min_by_key(|(address, _)| self.0.get(address).is_some_and(Result::is_err))
    }

    /// The skill's folder in its source.
    pub fn find(&self, files: &Files, remote: &Remote, skill: &Entry) -> Result<PathBuf, String> {
        let url = code(&remote.url);
        let fetched =
            self.reading_of(remote).and_then(|(address, folder)| Some((self.0.get(&address)?, folder)));
        let (clone, folder) = fetched.ok_or_else(|| format!("{url} was not fetched"))?;
        let (checkout, index) = clone.as_ref().map_err(|why| format!("{url} could not be fetched: {why}"))?;
        let declared = checkout.path().join(folder);
        if !folder.is_empty() && files.is_file(&declared.join("SKILL.md")) {
            return Ok(declared);
        }
        // If the declared folder is gone, the skill may have moved.
        let within = if files.is_folder(&declared) { declared } else { checkout.path() };
        index
            .find(skill, &within)?
            .map(Path::to_owned)
            .ok_or_else(|| format!("{url} has no skill of this name"))
    }
}

fn clone(files: &Files, (url, revision): &Address) -> Result<(Checkout, UpstreamIndex), String> {
    let checkout = git::fetch(url, revision.as_deref())?;
    let index = UpstreamIndex::of(files, &checkout.path());
    Ok((checkout, index))
}
