//! What a listing over its limit loses, and the fewest changes that make it fit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::Budget;
use crate::model::Collection;
use crate::model::graph::EdgeKind;

/// One edit that takes lines out of the listing.
#[derive(Debug, Serialize)]
pub struct Change {
    /// A skill, or a whole plugin.
    pub target: String,
    pub action: &'static str,
    pub skills: usize,
    /// In the unit that the host counts in.
    pub saves: usize,
    /// How many other skills, commands and agents name it, and so could no longer call it unasked.
    pub named_by: usize,
}

impl Budget {
    /// The total, if no description were listed beyond `most` characters.
    pub fn total_within(&self, most: usize) -> usize {
        self.shares.par_iter().map(|share| share.size_within(most)).sum()
    }

    /// The longest that descriptions can be for the listing to fit. `None` if bare names do not fit.
    pub fn even_share(&self) -> Option<usize> {
        let limit = self.limit?.amount;
        let longest = self.shares.iter().map(|share| share.description.chars().count()).max()?;
        let lengths: Vec<usize> = (0..=longest).collect();
        lengths.partition_point(|&most| self.total_within(most) <= limit).checked_sub(1)
    }

    /// About how many descriptions must go whole for the rest to fit, taking them to be of mean length.
    pub fn descriptions_to_drop(&self) -> usize {
        let described = self.shares.iter().filter(|share| !share.description.is_empty()).count();
        let their_size = self.total.saturating_sub(self.total_within(0)).max(1);
        (self.excess().unwrap_or(0) * described).div_ceil(their_size).min(described)
    }

    /// The shortest list of changes that makes the listing fit; empty if none does.
    pub fn fewest_changes(&self, collection: &Collection) -> Vec<Change> {
        let mut changes = self.possible_changes(collection);
        changes.sort_by_key(|change| (Reverse(change.saves), change.named_by));
        let mut excess = self.excess().unwrap_or(0);
        changes.retain(|change| {
            let is_needed = excess > 0;
            excess = excess.saturating_sub(change.saves);
            is_needed
        });
        if excess == 0 { changes } else { Vec::new() }
    }

    fn possible_changes(&self, collection: &Collection) -> Vec<Change> {
        let Some(cap) = &self.host.facts().listing.cap else { return Vec::new() };
        let mut changes = Vec::new();
        let mut plugins = BTreeMap::<&str, Change>::new();
        for share in &self.shares {
            let entry = collection.entry(share.entry);
            let incoming = collection.graph.to(entry.id);
            let is_third_party = collection.is_third_party(entry);
            // An edit to an installed plugin's file would be lost at its next update.
            if let Some(plugin) = collection.root_of(entry).plugin.as_ref().filter(|_| is_third_party) {
                let whole = plugins.entry(&plugin.name).or_insert_with(|| Change {
                    target: format!("{} (plugin)", plugin.name),
                    action: cap.switch_off,
                    skills: 0,
                    saves: 0,
                    named_by: 0,
                });
                let own =
                    incoming.iter().filter(|edge| !collection.is_third_party(collection.entry(edge.from)));
                whole.skills += 1;
                whole.saves += share.size;
                whole.named_by += distinct(own.map(|edge| edge.from));
            } else if !incoming.iter().any(|edge| edge.kind == EdgeKind::Preload) {
                // A hidden skill cannot be preloaded, so those that agents preload stay.
                changes.push(Change {
                    target: share.name.clone(),
                    action: if is_third_party { cap.switch_off } else { cap.hide },
                    skills: 1,
                    saves: share.size,
                    named_by: distinct(incoming.iter().map(|edge| edge.from)),
                });
            }
        }
        changes.extend(plugins.into_values());
        changes
    }
}

fn distinct<T: PartialEq>(sorted: impl Iterator<Item = T>) -> usize {
    let mut items: Vec<_> = sorted.collect();
    items.dedup();
    items.len()
}
