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
use crate::hosts::listing::Unit;
use crate::model::layout::{RealmId, Scope};
use crate::model::{Entry, EntryId, Host, Kind, Placement};
use crate::resolve::Project;

/// The host that a folder of no one host is measured for.
pub const ASSUMED_HOST: Host = Host::Claude;

/// One listing.
#[derive(Debug)]
pub struct Budget {
    pub host: Host,
    /// The host, with as much of its place as tells this listing from its others.
    pub title: String,
    /// Whether some of the skills belong to no one host, and are measured as for [`ASSUMED_HOST`].
    pub is_host_assumed: bool,
    /// Several, in order, where a tree's plugins and plain folders are measured as if installed together.
    pub realms: Vec<RealmId>,
    pub unit: Unit,
    /// The sum of the shares, before the host cuts anything to meet the limit.
    pub total: usize,
    /// `None` where the host sets none.
    pub limit: Option<Limit>,
    /// Largest first.
    pub shares: Vec<Share>,
    /// Skills that load, and that only the user can call.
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
            let host = project.host_of(placement).unwrap_or(ASSUMED_HOST);
            let realm = if is_loose { *pools.entry(host).or_insert(root.realm) } else { root.realm };
            members.entry(realm).or_default().push((entry, placement));
        }
    }
    members.into_iter().map(|(realm, members)| measure(project, realm, &members)).collect()
}

fn measure(project: &Project, realm: RealmId, members: &[(&Entry, &Placement)]) -> Budget {
    let host = project.layout.realm(realm).host.unwrap_or(ASSUMED_HOST);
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
    if realms.len() > 1 {
        // Of a tree's translations and copies of one skill, only one would be installed.
        let mut names = FxHashSet::default();
        shares.retain(|share| names.insert(share.name.clone()));
    }
    shares.sort_by(|a, b| (Reverse(a.size), &a.name).cmp(&(Reverse(b.size), &b.name)));

    Budget {
        host,
        title: title(project, host, &realms),
        is_host_assumed: members.iter().any(|(_, placement)| project.host_of(placement).is_none()),
        realms,
        unit: host.facts().listing.unit,
        total: shares.iter().map(|share| share.size).sum(),
        limit: Limit::of(host, &project.layout.realm(realm).listing, project.options.context_window),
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
        None if project.options.is_installed() && Host::MAJOR.contains(&host) => host.title().to_owned(),
        None => format!("{} ({})", host.title(), project.display(&realm.home)),
    }
}
