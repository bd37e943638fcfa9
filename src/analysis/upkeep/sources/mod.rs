//! One file for each kind of record, and the order in which they are read.

mod bindings;
mod board;
mod bundled_manifest;
mod bundles;
mod claude_counters;
mod cron;
mod distribution;
mod hermes_usage;
mod hub_lock;
mod instructions;
mod plugins;
mod skills_lock;
mod transcripts;

use std::path::Path;

use super::job_skills;
use super::ledger::Ledger;
use crate::hosts::Host;
use crate::model::layout::{Realm, RealmId};
use crate::model::{Collection, Entry, Placement};

/// A Hermes profile's own folder.
pub struct Home<'a> {
    pub realm: RealmId,
    pub folder: &'a Path,
    /// The default profile's folder, which holds the others and Hermes's own code.
    pub top: &'a Path,
    /// Those in external folders too.
    pub skills: Vec<(&'a Entry, &'a Placement)>,
}

fn realms_of<'a>(collection: &'a Collection, host: Host) -> impl Iterator<Item = (RealmId, &'a Realm)> {
    let realms = collection.layout.realms.iter().enumerate();
    realms.filter(move |(_, realm)| realm.host == Some(host)).map(|(index, realm)| (RealmId(index), realm))
}

/// A plain folder that `--host` has Hermes judge is no home.
fn hermes_homes<'a>(collection: &'a Collection) -> Vec<Home<'a>> {
    let home = |(id, realm): (RealmId, &'a Realm)| {
        let levels_down = if realm.profile.is_some() { 2 } else { 0 };
        let top = realm.home.ancestors().nth(levels_down).unwrap_or(&realm.home);
        Home { realm: id, folder: &realm.home, top, skills: Vec::new() }
    };
    let realms =
        realms_of(collection, Host::Hermes).filter(|(_, realm)| realm.is_complete && realm.home.is_dir());
    let mut homes: Vec<Home> = realms.map(home).collect();
    for skill in collection.entries.iter().filter(|entry| entry.is_skill()) {
        for place in &skill.placements {
            let realm = collection.layout.root(place.root).realm;
            if let Ok(index) = homes.binary_search_by_key(&realm, |home| home.realm) {
                homes[index].skills.push((skill, place));
            }
        }
    }
    homes
}

/// The most exact record comes first, since the first to claim a skill keeps it.
pub fn read_origins(ledger: &mut Ledger) {
    plugins::read(ledger);
    for home in hermes_homes(ledger.collection).iter().filter(|home| !home.skills.is_empty()) {
        hub_lock::read(ledger, home);
        bundled_manifest::read(ledger, home);
        distribution::read(ledger, home);
    }
    skills_lock::read(ledger);
}

pub fn read_jobs(ledger: &mut Ledger) {
    for home in hermes_homes(ledger.collection) {
        let mut drafts = cron::read(ledger, &home);
        drafts.extend(bundles::read(ledger, &home));
        drafts.extend(bindings::read(ledger, &home));
        if ledger.collection.settings.evidence.usage {
            drafts.extend(board::read(ledger, &home));
        }
        job_skills::resolve(ledger, &home, &drafts);
    }
    if ledger.collection.settings.evidence.usage {
        instructions::read(ledger);
    }
}

pub fn read_usage(ledger: &mut Ledger) {
    let collection = ledger.collection;
    for home in hermes_homes(collection).iter().filter(|home| !home.skills.is_empty()) {
        hermes_usage::read(ledger, home);
    }
    let in_use: rustc_hash::FxHashSet<RealmId> = (collection.skills().flat_map(|skill| &skill.placements))
        .map(|place| collection.layout.root(place.root).realm)
        .collect();
    for (id, realm) in realms_of(collection, Host::Claude).filter(|(id, _)| in_use.contains(id)) {
        if realm.is_complete || realm.home.ends_with(".claude") {
            claude_counters::read(ledger, id, &realm.home);
            transcripts::read(ledger, id, &realm.home);
        }
    }
    mark_partial_records(ledger);
}

/// A skill that two hosts share may be idle in one and busy in the other.
fn mark_partial_records(ledger: &mut Ledger) {
    let collection = ledger.collection;
    for (&id, usage) in &mut ledger.upkeep.usage {
        let recorded_in = ledger.recorded_in.get(&id).map_or(&[][..], Vec::as_slice);
        let realms =
            collection.entry(id).placements.iter().map(|place| collection.layout.root(place.root).realm);
        let mut unrecorded = realms.filter(|realm| !recorded_in.contains(realm));
        usage.unrecorded_in = unrecorded.find_map(|realm| collection.layout.realm(realm).host);
    }
}
