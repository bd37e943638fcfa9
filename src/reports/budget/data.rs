//! All that the budget report shows of one listing.

use serde::Serialize;

use crate::hosts::listing::{Overflow, Unit};
use crate::measure::budget::remedy::Change;
use crate::measure::budget::{Budget, Limit, Share};
use crate::measure::context_size::{documents, own_bytes};
use crate::measure::loading::obstacle;
use crate::model::{Entry, Host};
use crate::reports::View;
use crate::text::secrets::mask;

#[derive(Serialize)]
pub struct ListingData {
    pub host: Host,
    pub title: String,
    pub is_host_assumed: bool,
    /// Whether it adds up several of a tree's plugins or folders.
    pub is_pooled: bool,
    pub unit: Unit,
    pub total: usize,
    /// The part of the total that the host's own skills take, as observed.
    pub bundled: usize,
    pub limit: Option<Limit>,
    /// Largest first.
    pub skills: Vec<Listed>,
    /// They load, but are not in the listing at start.
    pub unlisted: Vec<String>,
    pub agent_descriptions: Load,
    pub on_use: Load,
    pub on_demand: Load,
    pub cuts: Vec<Cut>,
    pub overrun: Option<Overrun>,
}

#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub path: String,
    pub size: usize,
}

#[derive(Serialize)]
pub struct Load {
    pub files: usize,
    pub bytes: u64,
    pub largest_bytes: u64,
}

#[derive(Serialize)]
pub struct Cut {
    pub skill: String,
    pub written_characters: usize,
    pub kept_characters: usize,
    pub kept: String,
}

#[derive(Serialize)]
pub struct Overrun {
    pub excess: usize,
    pub overflow: Overflow,
    /// An estimate, where the host drops whole descriptions.
    pub descriptions_dropped: Option<usize>,
    /// The skills that lose them.
    pub name_only: Vec<String>,
    /// `None` if the names alone are over the limit.
    pub even_share: Option<EvenShare>,
    pub raise_limit: Option<String>,
    pub fewest_changes: Vec<Change>,
}

/// The length at which all descriptions fit.
#[derive(Clone, Copy, Serialize)]
pub struct EvenShare {
    pub characters: usize,
    pub longer_descriptions: usize,
}

impl ListingData {
    pub fn of(view: &View, budget: &Budget) -> Self {
        let ids = budget.shares.iter().map(|share| share.entry).chain(budget.unlisted.iter().copied());
        let loaded: Vec<&Entry> = ids.map(|id| view.entry(id)).collect();
        let overrun = Overrun::of(view, budget);
        let shortened_to = (overrun.as_ref().filter(|overrun| overrun.overflow == Overflow::ShortensEvenly))
            .map(|overrun| overrun.even_share.map_or(0, |share| share.characters));
        Self {
            host: budget.host,
            title: budget.title.clone(),
            is_host_assumed: budget.is_host_assumed,
            is_pooled: budget.realms.len() > 1,
            unit: budget.unit,
            total: budget.total,
            bundled: budget.bundled,
            limit: budget.limit,
            skills: budget
                .shares
                .iter()
                .map(|share| Listed {
                    name: share.name.clone(),
                    path: view.options.environment.portable(view.entry(share.entry).path()),
                    size: share.size,
                })
                .collect(),
            unlisted: budget.unlisted.iter().map(|&id| view.entry(id).name.clone()).collect(),
            agent_descriptions: agent_descriptions(view, budget),
            on_use: loaded.iter().map(|entry| own_bytes(entry)).collect(),
            on_demand: loaded.iter().flat_map(|entry| documents(entry)).collect(),
            cuts: cuts(&budget.shares, shortened_to.unwrap_or(usize::MAX)),
            overrun,
        }
    }
}

impl FromIterator<u64> for Load {
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        sizes.into_iter().fold(Self { files: 0, bytes: 0, largest_bytes: 0 }, |load, bytes| Self {
            files: load.files + 1,
            bytes: load.bytes + bytes,
            largest_bytes: load.largest_bytes.max(bytes),
        })
    }
}

fn agent_descriptions(view: &View, budget: &Budget) -> Load {
    let is_offered = |agent: &&Entry| {
        budget.realms.binary_search(&view.root_of(agent).realm).is_ok()
            && obstacle(view, agent, agent.placement(), budget.host).is_none()
    };
    let size = |agent: &Entry| (agent.name.len() + agent.description().map_or(0, str::len)) as u64;
    view.agents().filter(is_offered).map(size).collect()
}

/// The descriptions that lose text, the greatest loss first.
fn cuts(shares: &[Share], most: usize) -> Vec<Cut> {
    let cut = |share: &Share| {
        let kept = share.description_within(most);
        let kept_characters = kept.chars().count();
        (kept_characters < share.written_characters).then(|| Cut {
            skill: share.name.clone(),
            written_characters: share.written_characters,
            kept_characters,
            kept: mask(&kept).into_owned(),
        })
    };
    let mut cuts: Vec<_> = shares.iter().filter_map(cut).collect();
    cuts.sort_by_key(|cut| std::cmp::Reverse(cut.written_characters - cut.kept_characters));
    cuts
}

impl Overrun {
    fn of(view: &View, budget: &Budget) -> Option<Self> {
        let (excess, cap) = (budget.excess()?, budget.host.facts().listing.cap.as_ref()?);
        let even_share = budget.even_share().map(|characters| {
            let is_longer = |share: &&Share| share.description.chars().nth(characters).is_some();
            EvenShare { characters, longer_descriptions: budget.shares.iter().filter(is_longer).count() }
        });
        let dropped = budget.dropped_descriptions(view);
        Some(Self {
            excess,
            overflow: cap.overflow,
            descriptions_dropped: (cap.overflow != Overflow::ShortensEvenly).then_some(dropped.len()),
            name_only: dropped.into_iter().map(|id| view.entry(id).name.clone()).collect(),
            even_share,
            raise_limit: (cap.raise_to)(budget.total),
            fewest_changes: budget.fewest_changes(view),
        })
    }
}
