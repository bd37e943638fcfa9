//! What the hosts record about skills: one file for each kind, and the order in which they are read.

mod bindings;
mod board;
mod bundled_manifest;
mod bundles;
mod claude_counters;
mod codex_sessions;
mod cron;
mod distribution;
mod hermes_usage;
mod hub_lock;
mod install_hash;
pub mod installers;
mod instructions;
mod job_skills;
mod logs;
mod plugins;
pub mod reader;
mod remote;
mod skills_lock;
mod transcripts;

use std::path::Path;

pub use install_hash::{Fit, InstallHash};
pub use job_skills::list_archive;
use reader::RecordReader;
pub use remote::Remote;

use crate::model::layout::{Realm, RealmId};
use crate::model::{Collection, Entry, Host, Placement};

/// A Hermes profile's own folder.
pub struct Home<'a> {
    pub realm: RealmId,
    pub folder: &'a Path,
    /// The default profile's folder, which holds the others and Hermes's own code.
    pub top: &'a Path,
    /// Those in external folders too.
    pub skills: Vec<(&'a Entry, &'a Placement)>,
}

fn realms_of(collection: &Collection, host: Host) -> impl Iterator<Item = (RealmId, &Realm)> {
    let realms = collection.layout.realms.iter().enumerate();
    realms.filter(move |(_, realm)| realm.host == Some(host)).map(|(index, realm)| (RealmId(index), realm))
}

/// A plain folder that `--host` has Hermes judge is no home.
fn hermes_homes<'a>(reader: &RecordReader<'a>) -> Vec<Home<'a>> {
    let collection = reader.collection;
    let home = |(id, realm): (RealmId, &'a Realm)| {
        let levels_down = if realm.profile.is_some() { 2 } else { 0 };
        let top = realm.home.ancestors().nth(levels_down).unwrap_or(&realm.home);
        Home { realm: id, folder: &realm.home, top, skills: Vec::new() }
    };
    let realms = realms_of(collection, Host::Hermes)
        .filter(|(_, realm)| realm.is_complete && reader.files.is_folder(&realm.home));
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
pub fn read_origins(reader: &mut RecordReader) {
    plugins::read(reader);
    for home in hermes_homes(reader).iter().filter(|home| !home.skills.is_empty()) {
        hub_lock::read(reader, home);
        bundled_manifest::read(reader, home);
        distribution::read(reader, home);
    }
    skills_lock::read(reader);
}

pub fn read_jobs(reader: &mut RecordReader) {
    for home in hermes_homes(reader) {
        let mut drafts = cron::read(reader, &home);
        drafts.extend(bundles::read(reader, &home));
        drafts.extend(bindings::read(reader, &home));
        if reader.collection.options.evidence.usage {
            drafts.extend(board::read(reader, &home));
        }
        job_skills::resolve(reader, &home, &drafts);
    }
    if reader.collection.options.evidence.usage {
        instructions::read(reader);
    }
}

pub fn read_usage(reader: &mut RecordReader) {
    let collection = reader.collection;
    for home in hermes_homes(reader).iter().filter(|home| !home.skills.is_empty()) {
        hermes_usage::read(reader, home);
    }
    let in_use: rustc_hash::FxHashSet<RealmId> = (collection.skills().flat_map(|skill| &skill.placements))
        .map(|place| collection.layout.root(place.root).realm)
        .collect();
    for (id, realm) in realms_of(collection, Host::Claude).filter(|(id, _)| in_use.contains(id)) {
        if realm.is_complete || realm.home.ends_with(".claude") {
            claude_counters::read(reader, id, &realm.home);
            transcripts::read(reader, id, &realm.home);
        }
    }
    for (id, realm) in realms_of(collection, Host::Codex).filter(|(id, _)| in_use.contains(id)) {
        codex_sessions::read(reader, id, &realm.home);
    }
    mark_partial_records(reader);
    count_idle_days(reader);
}

/// Records say nothing of the days after their end, so an old copy of a home does not look idle.
fn count_idle_days(reader: &mut RecordReader) {
    let options = &reader.collection.options;
    let ends = reader.upkeep.ends_of_records();
    for (id, usage) in &mut reader.upkeep.usage {
        let end = reader.recorded_in.get(id).into_iter().flatten().filter_map(|realm| ends.get(realm)).max();
        let quiet = usage.quiet_since.zip(end).map(|(since, &end)| end.min(options.today).days_since(since));
        usage.idle_days = quiet.filter(|&days| days >= options.evidence.idle_days.into());
    }
}

/// A skill that two hosts share may be idle in one and busy in the other.
fn mark_partial_records(reader: &mut RecordReader) {
    let collection = reader.collection;
    for (&id, usage) in &mut reader.upkeep.usage {
        let recorded_in = reader.recorded_in.get(&id).map_or(&[][..], Vec::as_slice);
        let realms =
            collection.entry(id).placements.iter().map(|place| collection.layout.root(place.root).realm);
        let mut unrecorded = realms.filter(|realm| !recorded_in.contains(realm));
        usage.unrecorded_in = unrecorded.find_map(|realm| collection.layout.realm(realm).host);
    }
}
