//! What each folder of skills costs.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::blockers::IdleSkills;
use crate::measure::budget;
use crate::model::Entry;
use crate::reports::View;

#[derive(Default, Serialize)]
pub struct FolderRow {
    pub path: String,
    pub skills: usize,
    pub idle: usize,
    /// An estimate of what its skills add to every conversation, on the host where that is most.
    pub listing_tokens: usize,
    pub bytes: u64,
}

/// The costliest first.
pub fn rows(view: &View, idle: &IdleSkills) -> Vec<FolderRow> {
    let mut tokens = vec![0; view.entries.len()];
    for listing in budget::listings(view) {
        for share in &listing.shares {
            let most = &mut tokens[share.entry.index()];
            *most = share.size.div_ceil(listing.unit.per_token()).max(*most);
        }
    }
    let mut folders = BTreeMap::<PathBuf, FolderRow>::new();
    for skill in view.skills() {
        let row = folders.entry(folder_of(view, skill)).or_default();
        row.skills += 1;
        row.idle += usize::from(idle.contains_key(&skill.id));
        row.listing_tokens += tokens[skill.id.index()];
        row.bytes += skill.bytes + skill.bundle.files.iter().map(|file| file.bytes).sum::<u64>();
    }
    let named = folders.into_iter().map(|(folder, row)| FolderRow { path: view.display(&folder), ..row });
    let mut rows: Vec<_> = named.collect();
    rows.sort_by_key(|row| Reverse(row.listing_tokens));
    rows
}

/// Its first category, or else its root.
fn folder_of(view: &View, skill: &Entry) -> PathBuf {
    let root = &view.root_of(skill).path;
    skill
        .placement()
        .relative
        .split_once('/')
        .map_or_else(|| root.clone(), |(category, _)| root.join(category))
}
