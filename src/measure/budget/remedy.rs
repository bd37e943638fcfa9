//! What a listing over its limit loses, and the fewest changes that make it fit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::{Budget, Share};
use crate::hosts::listing::Overflow;
use crate::model::{Entry, EntryId};
use crate::resolve::Project;
use crate::resolve::graph::EdgeKind;

/// The lengths to propose for a description that must stay listed, the mildest first.
const SHORTER_LENGTHS: [usize; 3] = [200, 120, 60];

/// One edit that makes the listing smaller.
#[derive(Debug, Serialize)]
pub struct Change {
    /// A skill, or a whole plugin.
    pub target: String,
    pub action: String,
    /// How many skills it takes out of the listing: none, if it shortens a description.
    pub skills: usize,
    /// In the unit that the host counts in.
    pub saves: usize,
}

impl Budget {
    /// The total, if no description were listed beyond `most` characters.
    pub fn total_within(&self, most: usize) -> usize {
        self.total - self.shares.par_iter().map(|share| share.size - share.size_within(most)).sum::<usize>()
    }

    /// The longest that descriptions can be for the listing to fit. `None` if bare names do not fit.
    pub fn even_share(&self) -> Option<usize> {
        let limit = self.limit?.amount;
        let longest = self.shares.iter().map(|share| share.description.chars().count()).max()?;
        let lengths: Vec<usize> = (0..=longest).collect();
        lengths.partition_point(|&most| self.total_within(most) <= limit).checked_sub(1)
    }

    /// The skills that the host lists by name alone, to meet its limit.
    pub fn dropped_descriptions(&self, project: &Project) -> Vec<EntryId> {
        let (Some(limit), Some(cap), Some(_)) = (self.limit, &self.host.facts().listing.cap, self.excess())
        else {
            return Vec::new();
        };
        let mut shares: Vec<_> = self.shares.iter().filter(|share| !share.description.is_empty()).collect();
        let uses = |share: &Share| project.upkeep.usage.get(&share.entry).map_or(0, |usage| usage.count);
        let (mut room, is_by_use) = match cap.overflow {
            Overflow::DropsLeastUsed => (limit.amount.saturating_sub(self.total_within(0)), true),
            // Its bundled skills come last.
            Overflow::DropsLast => (limit.amount, false),
            Overflow::ShortensEvenly => return Vec::new(),
        };
        shares.sort_by_key(|share| (Reverse(if is_by_use { uses(share) } else { 0 }), &share.name));
        // Where every name stays within the limit, a line costs only its description.
        let cost = |share: &Share| share.size - if is_by_use { share.size_within(0) } else { 0 };
        shares.retain(|share| {
            let left = room.checked_sub(cost(share));
            // In name order, the first that does not fit ends the list.
            room = left.unwrap_or(if is_by_use { room } else { 0 });
            left.is_none()
        });
        shares.into_iter().map(|share| share.entry).collect()
    }

    /// The shortest list of changes that makes the listing fit; empty if none does.
    pub fn fewest_changes(&self, project: &Project) -> Vec<Change> {
        let fitting = |length| self.enough_of(self.possible_changes(project, length));
        SHORTER_LENGTHS.into_iter().find_map(fitting).unwrap_or_default()
    }

    fn enough_of(&self, mut changes: Vec<Change>) -> Option<Vec<Change>> {
        changes.sort_by_key(|change| Reverse(change.saves));
        let mut excess = self.excess().unwrap_or(0);
        changes.retain(|change| {
            let is_needed = excess > 0;
            excess = excess.saturating_sub(change.saves);
            is_needed
        });
        (excess == 0).then_some(changes)
    }

    fn possible_changes(&self, project: &Project, shorter_length: usize) -> Vec<Change> {
        let Some(cap) = &self.host.facts().listing.cap else { return Vec::new() };
        let unlist = |target: String, action: &str, shares: &[&Share]| Change {
            target,
            action: action.to_owned(),
            skills: shares.len(),
            saves: shares.iter().map(|share| share.size).sum(),
        };
        let mut changes = Vec::new();
        let mut plugins = BTreeMap::<&str, Vec<&Share>>::new();
        for share in &self.shares {
            let entry = project.entry(share.entry);
            let is_called = callers(project, entry).next().is_some();
            if project.is_third_party(entry) {
                // An edit to its file would be lost at the next update, so it can only be turned off.
                match &project.root_of(entry).plugin {
                    Some(plugin) => plugins.entry(&plugin.name).or_default().push(share),
                    None if is_called => {}
                    None => changes.push(unlist(share.name.clone(), cap.switch_off, &[share])),
                }
            } else if is_called || entry.frontmatter().flag("user-invocable") == Some(false) {
                // Only the user can call a hidden skill.
                changes.extend(shortening(share, shorter_length));
            } else {
                changes.push(unlist(share.name.clone(), cap.hide, &[share]));
            }
        }
        for (plugin, shares) in plugins {
            let is_outside =
                |caller: &Entry| project.root_of(caller).plugin.as_ref().is_none_or(|own| own.name != plugin);
            if !shares.iter().any(|share| callers(project, project.entry(share.entry)).any(is_outside)) {
                changes.push(unlist(format!("{plugin} (plugin)"), cap.switch_off, &shares));
            }
        }
        changes
    }
}

/// The skills, commands and agents that name or preload a skill, unless they are switched off.
fn callers<'a>(project: &'a Project, skill: &Entry) -> impl Iterator<Item = &'a Entry> {
    let edges = project.graph.to(skill.id).iter();
    let calls = edges.filter(|edge| matches!(edge.kind, EdgeKind::Mention | EdgeKind::Preload));
    calls.map(|edge| project.entry(edge.from)).filter(|caller| !caller.is_disabled())
}

fn shortening(share: &Share, length: usize) -> Option<Change> {
    let saves = share.size.saturating_sub(share.size_within(length));
    (saves > 0).then(|| Change {
        target: share.name.clone(),
        action: format!("Shorten its description to {length} characters"),
        skills: 0,
        saves,
    })
}
