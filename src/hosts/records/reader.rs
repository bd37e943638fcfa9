//! What has been gathered so far, with a note of every file that it came from.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{InstallHash, Remote};
use crate::base::date::Date;
use crate::disk::{Files, records};
use crate::model::layout::{RealmId, Unverified};
use crate::model::names::INVOCABLE;
use crate::model::upkeep::{Origin, Period, Record, RecordKind, RecordState, Upkeep, Usage};
use crate::model::{Collection, EntryId};
use crate::text::source::Source;

pub struct RecordReader<'a> {
    pub files: &'a Files,
    pub collection: &'a Collection,
    pub upkeep: Upkeep,
    pub installs: FxHashMap<EntryId, Install>,
    /// Shown by every command.
    pub unverified: Vec<Unverified>,
    /// The realms that have a record of each skill's use.
    pub recorded_in: FxHashMap<EntryId, Vec<RealmId>>,
}

/// What an installer left to compare a skill with.
#[derive(Default)]
pub struct Install {
    pub hash: Option<InstallHash>,
    /// Folders on this machine, somewhere below which its source may be.
    pub upstreams: Vec<PathBuf>,
    pub remote: Option<Remote>,
}

/// A host's file that may be read.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub path: &'a Path,
    pub kind: RecordKind,
    pub realm: RealmId,
    /// Whether its absence is worth a line under Not Verified.
    pub is_expected: bool,
}

impl<'a> Wanted<'a> {
    pub fn optional(path: &'a Path, kind: RecordKind, realm: RealmId) -> Self {
        Self { path, kind, realm, is_expected: false }
    }

    pub fn expected(path: &'a Path, kind: RecordKind, realm: RealmId) -> Self {
        Self { path, kind, realm, is_expected: true }
    }
}

impl<'a> RecordReader<'a> {
    pub fn new(files: &'a Files, collection: &'a Collection) -> Self {
        Self {
            files,
            collection,
            upkeep: Upkeep::default(),
            installs: FxHashMap::default(),
            unverified: Vec::new(),
            recorded_in: FxHashMap::default(),
        }
    }

    pub fn read<T>(&mut self, wanted: Wanted, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let known_unverified = self.unverified.len();
        let parsed = self.files.load(wanted.path, records::MAX_JSON_BYTES, &mut self.unverified, parse);
        match parsed {
            Some(_) => self.note(wanted, RecordState::Read),
            None if self.unverified.len() > known_unverified => self.note(wanted, RecordState::Unreadable),
            // A job list that a failed write left blank says nothing about the jobs that it held.
            None if wanted.is_expected
                && wanted.kind == RecordKind::References
                && self.files.is_file(wanted.path) =>
            {
                self.note_unreadable(wanted, "is empty");
            }
            None => self.note(wanted, RecordState::Absent),
        }
        parsed
    }

    /// A file of free text that may name skills, if there is one.
    pub fn read_source(&mut self, path: &Path, realm: RealmId) -> Option<Source> {
        let wanted = Wanted::optional(path, RecordKind::References, realm);
        self.read(wanted, |text| Ok(Source::new(path.into(), text.to_owned())))
    }

    pub fn note(&mut self, wanted: Wanted, state: RecordState) {
        let Wanted { path, kind, realm, is_expected } = wanted;
        if is_expected || state != RecordState::Absent {
            self.upkeep.records.push(Record { path: path.to_owned(), kind, realm, state });
        }
    }

    /// Notes a file that was read only in part, or not at all.
    pub fn note_unreadable(&mut self, wanted: Wanted, why: impl ToString) {
        self.unverified.push(Unverified::file(wanted.path, why));
        self.note(wanted, RecordState::Unreadable);
    }

    /// On a tree, the user's own records stay unread unless the tree holds them.
    pub fn is_in_scope(&self, path: &Path) -> bool {
        let options = &self.collection.options;
        options.is_installed() || options.roots.iter().any(|root| path.starts_with(root))
    }

    /// The first source to claim a skill keeps it.
    pub fn claim(&mut self, id: EntryId, origin: Origin, install: Install) {
        if let std::collections::hash_map::Entry::Vacant(slot) = self.upkeep.origins.entry(id) {
            slot.insert(origin);
            self.installs.insert(id, install);
        }
    }

    /// Sources overlap, so their counts are not added up: the highest stands.
    pub fn add_usage(&mut self, id: EntryId, realm: RealmId, more: &Usage) {
        let usage = self.upkeep.usage.entry(id).or_default();
        usage.last_used = usage.last_used.max(more.last_used);
        usage.quiet_since = usage.quiet_since.max(more.quiet_since);
        usage.count = usage.count.max(more.count);
        usage.is_pinned |= more.is_pinned;
        usage.is_shared |= more.is_shared;
        self.recorded_in.entry(id).or_default().push(realm);
    }

    /// Credits uses to the skill that the realm's host would run for the name.
    pub fn add_uses(&mut self, realm: RealmId, name: &str, last_used: Option<Date>, count: u64) {
        if let Some(id) = self.collection.resolve_in(realm, name, INVOCABLE).target() {
            self.add_usage(
                id,
                realm,
                &Usage { last_used, count, quiet_since: last_used, ..Usage::default() },
            );
        }
    }

    pub fn add_period(&mut self, wanted: Wanted, dates: impl Iterator<Item = Date> + Clone) {
        if let (Some(first), Some(last)) = (dates.clone().min(), dates.max()) {
            self.upkeep.periods.push(Period {
                source: wanted.path.to_owned(),
                realm: wanted.realm,
                first,
                last,
            });
        }
    }
}
