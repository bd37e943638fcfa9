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

type Address = (String, Option<String>);

/// Each repository once, or why it could not be had. Dropping this deletes them.
pub struct Clones(BTreeMap<Address, Result<(Checkout, UpstreamIndex), String>>);

fn address(remote: &Remote) -> Address {
    (remote.url.clone(), remote.branch.clone())
}

impl Clones {
    pub fn fetch<'a>(files: &Files, remotes: impl Iterator<Item = &'a Remote>) -> Self {
        let addresses: BTreeSet<Address> = remotes.map(address).collect();
        Self(addresses.into_par_iter().map(|address| (address.clone(), clone(files, &address))).collect())
    }

    /// The skill's folder in its source.
    pub fn find(&self, files: &Files, remote: &Remote, skill: &Entry) -> Result<PathBuf, String> {
        let url = code(&remote.url);
        let (checkout, index) = match self.0.get(&address(remote)) {
            Some(Ok(clone)) => clone,
            Some(Err(why)) => return Err(format!("{url} could not be fetched: {why}")),
            None => return Err(format!("{url} was not fetched")),
        };
        let declared = remote.folder.as_ref().map(|folder| checkout.path().join(folder));
        match declared.filter(|folder| files.is_file(&folder.join("SKILL.md"))) {
            Some(folder) => Ok(folder),
            None => index
                .find(skill)?
                .map(Path::to_owned)
                .ok_or_else(|| format!("{url} has no skill of this name")),
        }
    }
}

fn clone(files: &Files, (url, branch): &Address) -> Result<(Checkout, UpstreamIndex), String> {
    let checkout = git::clone(url, branch.as_deref())?;
    let index = UpstreamIndex::of(files, &checkout.path());
    Ok((checkout, index))
}
