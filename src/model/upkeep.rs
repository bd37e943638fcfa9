//! What the hosts record about skills: where each came from, what schedules it, when it was used.

use rustc_hash::FxHashMap;

use super::EntryId;
use super::layout::RealmId;
use super::names::Resolution;
use crate::date::Date;
use crate::parse::source::Location;

#[derive(Debug, Default)]
pub struct Upkeep {
    pub origins: FxHashMap<EntryId, Origin>,
    pub jobs: Vec<Job>,
    /// A skill with no record is unknown, never unused.
    pub usage: FxHashMap<EntryId, Usage>,
}

impl Upkeep {
    pub fn origin(&self, id: EntryId) -> &Origin {
        self.origins.get(&id).unwrap_or(&Origin::Local)
    }
}

#[derive(Debug)]
pub enum Origin {
    Local,
}

impl Origin {
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local)
    }
}

/// A scheduled job, bundle or channel binding: something outside the skills that names them.
#[derive(Debug)]
pub struct Job {
    pub name: String,
    pub kind: JobKind,
    pub is_active: bool,
    pub realm: RealmId,
    pub skills: Vec<JobSkill>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Scheduled,
}

impl JobKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Scheduled => "scheduled job",
        }
    }
}

#[derive(Debug)]
pub struct JobSkill {
    pub name: String,
    pub location: Location,
    pub resolution: Resolution,
}

#[derive(Debug)]
pub struct Usage {
    pub last_used: Option<Date>,
    pub count: u64,
}
