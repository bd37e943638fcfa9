//! What each host's skill listing takes in every conversation, against that host's limit.

mod limit;
pub mod remedy;
mod share;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use limit::{Limit, LimitSource};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
pub use share::Share;

use super::loading;
use crate::hosts::Clash;
use crate::hosts::listing::Unit;
use crate::model::layout::{RealmId, Scope};
use crate::model::{Entry, EntryId, Host, Kind, Placement};
use crate::resolve::Project;

/// One listing.
#[derive(Debug)]
pub struct Budget {
    pub host: Host,
    /// The host, with as much of its place as tells this listing from its others.
    pub title: String,
    /// Whether some of the skills belong to no one host, and are measured as for [`Host::DEFAULT`].
    pub is_host_assumed: bool,
    /// Several, in order, where a tree's plugins and plain folders are measured as if installed together.
    pub realms: Vec<RealmId>,
    pub unit: Unit,
    /// All of the listing, before the host cuts anything to meet the limit.
    pub total: usize,
    /// The part of the total that the host's own skills were seen to take, where they are not on disk.
    pub bundled: usize,
    /// `None` where the host sets none.
    pub limit: Option<Limit>,
    /// Largest first.
    pub shares: Vec<Share>,
    /// Skills that load, and are not in the listing at start.
    pub unlisted: Vec<EntryId>,
}

impl Budget {
    /// How far the listing is over its limit, if it is.
    pub fn excess(&self) -> Option<usize> {
        self.total.checked_sub(self.limit?.amount).filter(|excess| *excess > 0)
    }
}

/// The listing of every host and profile that has a skill, in the order of the realms.
pub fn listings(project: &Project) -> Vec<Budget> {
    let mut members = BTreeMap::<RealmId, Vec<(&Entry, &Placement)>>::new();
    let mut pools = BTreeMap::<Host, RealmId>::new();
    for entry in project.audited().filter(|entry| entry.kind != Kind::Agent) {
        for placement in &entry.placements {
            let root = project.layout.root(placement.root);
            let is_loose = matches!(root.scope, Scope::Plugin | Scope::Folder)
                && !project.layout.realm(root.realm).is_complete;
            let host = project.host_of(placement).unwrap_or(Host::DEFAULT);
            if entry.kind == Kind::Command && !host.facts().commands_are_skills {
                continue;
            }
            let realm = if is_loose { *pools.entry(host).or_insert(root.realm) } else { root.realm };
            members.entry(realm).or_default().push((entry, placement));
        }
    }
    members.into_iter().map(|(realm, members)| measure(project, realm, &members)).collect()
}

fn measure(project: &Project, realm: RealmId, members: &[(&Entry, &Placement)]) -> Budget {
    let host = project.layout.realm(realm).host.unwrap_or(Host::DEFAULT);
    let realm_of = |placement: &Placement| project.layout.root(placement.root).realm;
    let mut realms: Vec<_> = members.iter().map(|(_, placement)| realm_of(placement)).collect();
    realms.sort_unstable();
    realms.dedup();

    let mut loaded: Vec<_> = members
        .par_iter()
        .filter(|(entry, placement)| loading::obstacle(project, entry, placement, host).is_none())
        .map(|(entry, placement)| (entry.id, Share::of(project, entry, placement, host)))
        .collect();
    loaded.dedup_by_key(|(id, _)| *id);
    let unlisted = loaded.iter().filter(|(_, share)| share.is_none()).map(|(id, _)| *id).collect();
    let mut shares: Vec<_> = loaded.into_iter().filter_map(|(_, share)| share).collect();
    let listing = &host.facts().listing;
    if realms.len() > 1 || host.facts().clash == Clash::EitherWins {
        // Of a tree's translations and copies of one skill, only one would be installed.
        let mut names = FxHashSet::default();
        shares.retain(|share| names.insert(share.name.clone()));
    }
    shares.sort_by(|a, b| (Reverse(a.size), &a.name).cmp(&(Reverse(b.size), &b.name)));
    let settings = &project.layout.realm(realm).listing;
    let is_on_disk =
        members.iter().any(|(_, placement)| project.layout.root(placement.root).scope == Scope::BuiltIn);
    let bundled = if is_on_disk || settings.omits_bundled || settings.is_off { 0 } else { listing.bundled };
    let headings: FxHashSet<_> = shares.iter().filter_map(|share| share.heading.as_deref()).collect();
    let frame = bundled + headings.into_iter().map(|heading| listing.unit.measure(heading)).sum::<usize>();

    Budget {
        host,
        title: title(project, host, &realms),
        is_host_assumed: members.iter().any(|(_, placement)| project.host_of(placement).is_none()),
        realms,
        unit: listing.unit,
        total: frame + shares.iter().map(|share| share.size).sum::<usize>(),
        bundled,
        limit: Limit::of(host, settings, project.options.context_window),
        shares,
        unlisted,
    }
}

/// A host's name, with the profile, or in a tree the folder, that it is given for.
pub fn title(project: &Project, host: Host, realms: &[RealmId]) -> String {
    let [realm] = realms else { return host.title().to_owned() };
    let realm = project.layout.realm(*realm);
    match &realm.profile {
        Some(profile) => format!("{} (profile {profile})", host.title()),
        None if project.options.is_installed() && !host.facts().is_validator => host.title().to_owned(),
        None => format!("{} ({})", host.title(), project.display(&realm.home)),
    }
}
