//! Each skill's origin, use, references and class, and the totals.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Survey;
use super::blockers::IdleSkills;
use crate::base::date::Date;
use crate::base::phrase::count;
use crate::base::severity::Severity;
use crate::model::upkeep::DriftState;
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::rules::finding::Finding;
use crate::rules::loading::name_conflict;

/// A skill is in the first class that fits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Broken,
    Ambiguous,
    Unneeded,
    Overlapping,
    /// It differs from its source. Idleness is another matter.
    Stale,
    Healthy,
}

impl Class {
    pub const ALL: [Self; 6] =
        [Self::Broken, Self::Ambiguous, Self::Unneeded, Self::Overlapping, Self::Stale, Self::Healthy];

    pub fn label(self) -> &'static str {
        match self {
            Self::Broken => "broken",
            Self::Ambiguous => "ambiguous",
            Self::Unneeded => "unneeded",
            Self::Overlapping => "overlapping",
            Self::Stale => "stale",
            Self::Healthy => "healthy",
        }
    }
}

#[derive(Serialize)]
pub struct SkillRow {
    pub name: String,
    /// The name, told apart from others like it.
    pub label: String,
    pub path: String,
    pub profile: String,
    pub origin: &'static str,
    pub source: Option<String>,
    pub class: Class,
    pub notes: Vec<String>,
    pub is_disabled: bool,
    /// `None` is unknown, never unused.
    pub usage: Option<UsageRow>,
    pub drift: Option<DriftRow>,
    pub referenced_by: Vec<String>,
}

#[derive(Serialize)]
pub struct UsageRow {
    pub last_used: Option<Date>,
    pub count: u64,
    pub quiet_since: Option<Date>,
    pub is_shared: bool,
}

#[derive(Serialize)]
pub struct DriftRow {
    state: DriftState,
    upstream: Option<String>,
    changes: Vec<String>,
}

#[derive(Serialize)]
pub struct Summary {
    pub total: usize,
    pub disabled: usize,
    pub by_profile: BTreeMap<String, usize>,
    pub by_origin: BTreeMap<&'static str, usize>,
    pub by_class: BTreeMap<Class, usize>,
}

/// By class, then by name.
pub fn rows(survey: &Survey, idle: &IdleSkills) -> Vec<SkillRow> {
    let overlapping: FxHashSet<EntryId> =
        survey.clusters.iter().flat_map(|cluster| &cluster.members).copied().collect();
    let skills: Vec<&Entry> = survey.view.skills().collect();
    let mut rows: Vec<_> =
        skills.par_iter().map(|skill| row(survey, skill, idle, overlapping.contains(&skill.id))).collect();
    rows.sort_by(|a, b| (a.class, &a.label).cmp(&(b.class, &b.label)));
    rows
}

fn row(survey: &Survey, skill: &Entry, idle: &IdleSkills, overlaps: bool) -> SkillRow {
    let view = survey.view;
    let (origin, drift) = (view.upkeep.origin(skill.id), view.upkeep.drift.get(&skill.id));
    let findings = &survey.by_entry[skill.id.index()];
    let is_blocked = idle.get(&skill.id).map(|idle| !idle.blockers.is_empty());
    let fitting = [
        (Class::Broken, findings.iter().any(|finding| breaks(finding, skill))),
        (Class::Ambiguous, findings.iter().any(|finding| is_conflict(finding))),
        (Class::Unneeded, is_blocked == Some(false)),
        (Class::Overlapping, overlaps),
        (Class::Stale, drift.is_some_and(|drift| drift.state.is_drift())),
    ];
    let mut classes = fitting.into_iter().filter_map(|(class, fits)| fits.then_some(class));
    let class = classes.next().unwrap_or(Class::Healthy);

    let mut notes: Vec<&str> = classes.filter(|class| *class != Class::Stale).map(Class::label).collect();
    notes.extend(drift.filter(|drift| drift.state != DriftState::Unchanged).map(|drift| drift.state.label()));
    notes.extend(skill.is_disabled().then_some("disabled"));
    notes.extend((is_blocked == Some(true)).then_some("idle but kept"));
    let is_warning = |finding: &&&Finding| finding.severity() == Severity::Medium && !is_conflict(finding);
    let warnings = Some(findings.iter().filter(is_warning).count()).filter(|&number| number > 0);
    SkillRow {
        name: skill.name.clone(),
        label: view.label(skill),
        path: view.options.environment.portable(skill.path()),
        profile: profile(view, skill),
        origin: origin.label(),
        source: origin.source().map(str::to_owned),
        class,
        notes: notes
            .into_iter()
            .map(str::to_owned)
            .chain(warnings.map(|number| count(number, "warning")))
            .collect(),
        is_disabled: skill.is_disabled(),
        usage: survey.usage(skill.id).map(|usage| UsageRow {
            last_used: usage.last_used,
            count: usage.count,
            quiet_since: usage.quiet_since,
            is_shared: usage.is_shared,
        }),
        drift: drift.map(|drift| DriftRow {
            state: drift.state,
            upstream: drift.upstream.clone(),
            changes: drift.changes.clone(),
        }),
        referenced_by: survey.references(skill.id),
    }
}

pub fn is_conflict(finding: &Finding) -> bool {
    finding.rule.is(&name_conflict::RULE)
}

pub fn breaks(finding: &Finding, skill: &Entry) -> bool {
    finding.severity() == Severity::High && finding.entry == Some(skill.id) && !is_conflict(finding)
}

/// The Hermes profile, or else the host and scope.
fn profile(view: &View, skill: &Entry) -> String {
    let (realm, scope) = (view.realm_of(skill), view.root_of(skill).scope);
    let has_profiles = |host| {
        realm.is_complete
            && view.layout.realms.iter().any(|other| other.host == Some(host) && other.profile.is_some())
    };
    match (realm.host, &realm.profile) {
        (Some(host), Some(profile)) => format!("{} profile {profile}", host.title()),
        (Some(host), None) if has_profiles(host) => format!("{} default profile", host.title()),
        (Some(host), None) => format!("{} {}", host.title(), scope.label().to_lowercase()),
        (None, _) => "no one host".to_owned(),
    }
}

pub fn summarise(rows: &[SkillRow]) -> Summary {
    let mut summary = Summary {
        total: rows.len(),
        disabled: rows.iter().filter(|row| row.is_disabled).count(),
        by_profile: BTreeMap::new(),
        by_origin: BTreeMap::new(),
        by_class: Class::ALL.map(|class| (class, 0)).into(),
    };
    for row in rows {
        *summary.by_profile.entry(row.profile.clone()).or_default() += 1;
        *summary.by_origin.entry(row.origin).or_default() += 1;
        *summary.by_class.entry(row.class).or_default() += 1;
    }
    summary
}
