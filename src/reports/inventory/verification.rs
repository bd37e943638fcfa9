//! What was read and checked, and what could not be.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Survey;
use crate::base::date::Date;
use crate::base::phrase::code;
use crate::model::Entry;
use crate::model::layout::{RealmId, Unverified};
use crate::model::upkeep::{RecordKind, RecordState};
use crate::reports::View;

#[derive(Serialize)]
pub struct Verification {
    pub skills_read: usize,
    pub supporting_files: usize,
    pub records: Vec<RecordRow>,
    pub usage_periods: Vec<PeriodRow>,
    pub compared_with_upstream: usize,
    pub compared_with_hash_only: usize,
    pub overlap_clusters: usize,
    pub findings_in_installed_plugins: usize,
    pub may_fetch: bool,
}

#[derive(Serialize)]
pub struct RecordRow {
    pub kind: RecordKind,
    pub path: String,
    pub state: RecordState,
}

#[derive(Serialize)]
pub struct PeriodRow {
    pub source: String,
    pub first: Date,
    pub last: Date,
}

#[derive(Serialize)]
pub struct JobRow {
    name: String,
    kind: &'static str,
    profile: Option<String>,
    is_active: bool,
    skills: Vec<String>,
    /// Those that its own profile does not hold.
    skills_not_found: Vec<String>,
}

pub fn jobs(view: &View) -> Vec<JobRow> {
    (view.upkeep.jobs.iter())
        .map(|job| JobRow {
            name: job.name.clone(),
            kind: job.kind.noun(),
            profile: view.layout.realm(job.realm).profile.clone(),
            is_active: job.is_active,
            skills: job.skills.iter().map(|skill| skill.name.clone()).collect(),
            skills_not_found: (job.skills.iter())
                .filter(|skill| skill.resolution.target().is_none())
                .map(|skill| skill.name.clone())
                .collect(),
        })
        .collect()
}

pub fn describe(survey: &Survey) -> Verification {
    let (view, upkeep) = (survey.view, &survey.view.upkeep);
    let records: BTreeSet<_> =
        upkeep.records.iter().map(|record| (record.kind, &record.path, record.state)).collect();
    let compared_with_upstream = upkeep.drift.values().filter(|drift| drift.upstream.is_some()).count();
    Verification {
        skills_read: view.skills().filter(|skill| skill.is_legible()).count(),
        supporting_files: view.skills().map(|skill| skill.bundle.files.len()).sum(),
        records: (records.into_iter())
            .map(|(kind, path, state)| RecordRow { kind, path: view.display(path), state })
            .collect(),
        usage_periods: (upkeep.periods.iter())
            .map(|period| PeriodRow {
                source: view.display(&period.source),
                first: period.first,
                last: period.last,
            })
            .collect(),
        compared_with_upstream,
        compared_with_hash_only: upkeep.drift.len() - compared_with_upstream,
        overlap_clusters: survey.clusters.len(),
        findings_in_installed_plugins: survey.findings_left_out,
        may_fetch: view.options.evidence.may_fetch,
    }
}

/// What this report, unlike the others, set out to know and could not.
pub fn unverified(survey: &Survey) -> Vec<Unverified> {
    let (view, upkeep) = (survey.view, &survey.view.upkeep);
    let absent = upkeep.records.iter().filter(|record| record.state == RecordState::Absent);
    let mut unverified: Vec<_> =
        absent.map(|record| Unverified::file(&record.path, absence(record.kind))).collect();
    let usage_records = upkeep.records.iter().filter(|record| record.kind == RecordKind::Usage);
    let tracked: BTreeSet<RealmId> = usage_records.map(|record| record.realm).collect();
    for skill in view.skills() {
        if let Some(why) = why_usage_is_unknown(survey, skill, &tracked) {
            unverified.push(Unverified {
                entry: Some(skill.id),
                ..Unverified::check(code(view.label(skill)), why)
            });
        }
    }
    unverified.extend(upkeep.unverified.iter().cloned());
    unverified
}

fn absence(kind: RecordKind) -> &'static str {
    match kind {
        RecordKind::Origins | RecordKind::Upstream => {
            "absent or empty, so what it would list counts as local"
        }
        RecordKind::References => "absent, so no scheduled job is known",
        RecordKind::Usage => "absent or empty, so it gave no usage",
    }
}

fn why_usage_is_unknown(survey: &Survey, skill: &Entry, tracked: &BTreeSet<RealmId>) -> Option<String> {
    let view = survey.view;
    let is_tracked =
        skill.placements.iter().any(|place| tracked.contains(&view.layout.root(place.root).realm));
    let cause = match (survey.usage(skill.id), view.realm_of(skill).host) {
        (Some(usage), _) if usage.quiet_since.is_some() => return None,
        (Some(_), _) => "the record has no usable date".to_owned(),
        (None, _) if is_tracked => "there is no record".to_owned(),
        (None, Some(host)) if view.options.is_installed() => {
            format!("no record of {}'s is read", host.title())
        }
        (None, _) => "the audited folder holds no usage records".to_owned(),
    };
    Some(format!("usage is unknown, as {cause}"))
}
