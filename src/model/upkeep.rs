//! What the hosts record about skills: where each came from, what schedules it, when it was used.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::EntryId;
use super::layout::{RealmId, Unverified};
use super::names::Resolution;
use crate::base::date::Date;
use crate::model::Host;
use crate::text::source::Location;

/// Unless the user says otherwise, a skill is idle after this many days without activity, as it is for Hermes.
pub const IDLE_DAYS: u32 = 90;

#[derive(Debug, Default)]
pub struct Upkeep {
    pub origins: FxHashMap<EntryId, Origin>,
    pub jobs: Vec<Job>,
    /// A skill with no record is unknown, never unused.
    pub usage: FxHashMap<EntryId, Usage>,
    /// The days that each source of usage covers.
    pub periods: Vec<Period>,
    /// Only for the skills that there was something to compare with.
    pub drift: FxHashMap<EntryId, Drift>,
    /// The files that were read, and the expected ones that were absent.
    pub records: Vec<Record>,
    /// What only `inventory` set out to check.
    pub unverified: Vec<Unverified>,
    /// Filled on first use, since a rule and a report both need them.
    pub clusters: OnceLock<Vec<Cluster>>,
}

/// Skills that do the same job.
#[derive(Debug)]
pub struct Cluster<Member = EntryId> {
    pub members: Vec<Member>,
    /// Most of their text is the same.
    pub is_near_copy: bool,
    /// What they share, quoted; backticks mark code.
    pub evidence: String,
}

impl Upkeep {
    pub fn origin(&self, id: EntryId) -> &Origin {
        self.origins.get(&id).unwrap_or(&Origin::Local)
    }

    /// The last day in each realm's usage records.
    pub fn ends_of_records(&self) -> BTreeMap<RealmId, Date> {
        let mut ends = BTreeMap::new();
        for period in &self.periods {
            let end = ends.entry(period.realm).or_insert(period.last);
            *end = period.last.max(*end);
        }
        ends
    }

    /// The jobs that need each skill, in order.
    pub fn jobs_by_skill(&self) -> FxHashMap<EntryId, Vec<&Job>> {
        let mut by_skill = FxHashMap::<EntryId, Vec<&Job>>::default();
        for job in &self.jobs {
            for &id in job.skills.iter().flat_map(|skill| &skill.targets) {
                let jobs = by_skill.entry(id).or_default();
                if !jobs.last().is_some_and(|last| std::ptr::eq(*last, job)) {
                    jobs.push(job);
                }
            }
        }
        by_skill
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Local,
    /// It ships with the host.
    BuiltIn,
    /// From Hermes's hub or a tap.
    Hub {
        source: String,
    },
    /// A plugin that is not installed is the user's own, in its checkout.
    Plugin {
        name: String,
        is_installed: bool,
    },
    /// Listed in a lock file of `npx skills`.
    Locked {
        source: String,
    },
    /// It came with a Hermes profile that somebody distributes.
    Profile {
        name: String,
    },
    /// Kept in step with an account by the host.
    Synced,
}

impl Origin {
    /// Whether the user wrote it.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local | Self::Plugin { is_installed: false, .. })
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::BuiltIn => "built-in",
            Self::Hub { .. } => "hub",
            Self::Plugin { .. } => "plugin",
            Self::Locked { .. } => "npx skills",
            Self::Profile { .. } => "profile",
            Self::Synced => "synced",
        }
    }

    /// Which tap, plugin, repository or profile.
    pub fn source(&self) -> Option<&str> {
        match self {
            Self::Hub { source } | Self::Locked { source } => Some(source),
            Self::Plugin { name, .. } | Self::Profile { name } => Some(name),
            Self::Local | Self::BuiltIn | Self::Synced => None,
        }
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
    Bundle,
    Channel,
    Webhook,
    Board,
    Instructions,
    Settings,
    Manifest,
    Hook,
}

impl JobKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Scheduled => "scheduled job",
            Self::Bundle => "bundle",
            Self::Channel => "channel binding",
            Self::Webhook => "webhook",
            Self::Board => "task board",
            Self::Instructions => "instruction file",
            Self::Settings => "settings file",
            Self::Manifest => "manifest",
            Self::Hook => "hook or server",
        }
    }
}

#[derive(Debug)]
pub struct JobSkill {
    pub name: String,
    pub location: Location,
    pub resolution: Resolution,
    /// Every skill of the job's own profile that answers to the name.
    pub targets: Vec<EntryId>,
    pub obstacle: Option<Obstacle>,
}

/// Why a skill that a job lists will not load.
#[derive(Debug)]
pub enum Obstacle {
    Missing {
        nearest: Option<String>,
    },
    Archived {
        folder: PathBuf,
    },
    Disabled {
        by: PathBuf,
    },
    OtherProfile {
        skill: EntryId,
    },
    /// The paths, below their roots, of all that answers to the name. Skills come first.
    Ambiguous {
        paths: Vec<String>,
    },
    OtherPlatform,
}

#[derive(Debug, Default)]
pub struct Usage {
    pub last_used: Option<Date>,
    pub count: u64,
    /// The last activity of any kind, edits included; with none, the day the record began.
    pub quiet_since: Option<Date>,
    /// The days from then to the end of the records, if they are enough to call the skill idle.
    pub idle_days: Option<i64>,
    pub is_pinned: bool,
    /// The record is kept by a name that several skills have.
    pub is_shared: bool,
    /// A host that also loads the skill, and has no record of it.
    pub unrecorded_in: Option<Host>,
}

impl Usage {
    /// For an idle skill: how long, and since what.
    pub fn idle_evidence(&self) -> Option<String> {
        let (days, since) = (self.idle_days?, self.quiet_since?);
        Some(match self.last_used {
            Some(used) if used == since => format!("idle {days} days, last used {used}"),
            Some(used) => format!("idle {days} days, last used {used} and edited {since}"),
            None => format!("idle {days} days, with no use on record since {since}"),
        })
    }
}

#[derive(Debug)]
pub struct Period {
    pub source: PathBuf,
    pub realm: RealmId,
    pub first: Date,
    pub last: Date,
}

#[derive(Debug)]
pub struct Record {
    pub path: PathBuf,
    pub kind: RecordKind,
    pub realm: RealmId,
    pub state: RecordState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Origins,
    References,
    Usage,
    Upstream,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordState {
    Read,
    Absent,
    Unreadable,
}

#[derive(Debug)]
pub struct Drift {
    pub state: DriftState,
    /// The copy that it was compared with, as people are shown it. `None` if there was only a hash.
    pub upstream: Option<String>,
    /// That copy, if it stays on this machine.
    pub upstream_folder: Option<PathBuf>,
    /// What differs from that copy; backticks mark code.
    pub changes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DriftState {
    Unchanged,
    /// Not drift, although a host that hashes raw bytes takes it for an edit.
    LineEndsOnly,
    EditedHere,
    UpstreamMoved,
    BothChanged,
    /// It differs from upstream, and nothing tells which side changed.
    Differs,
    /// It fails a hash that an untouched install may fail too.
    Unconfirmed,
}

impl DriftState {
    pub fn is_drift(self) -> bool {
        matches!(self, Self::EditedHere | Self::UpstreamMoved | Self::BothChanged | Self::Differs)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::LineEndsOnly => "line ends differ",
            Self::EditedHere => "edited here",
            Self::UpstreamMoved => "upstream moved",
            Self::BothChanged => "edited here, and upstream moved",
            Self::Differs => "differs from upstream",
            Self::Unconfirmed => "hash differs",
        }
    }
}
