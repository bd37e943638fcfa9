//! What takes a person's judgement: suspected attacks, and evidence that can be read in two ways.

use serde::Serialize;

use super::Survey;
use super::decisions::is_mergeable;
use crate::base::phrase::code;
use crate::model::Entry;
use crate::model::upkeep::DriftState;
use crate::reports::{place, subject};
use crate::rules::Family;

#[derive(Serialize)]
pub struct Flag {
    pub kind: FlagKind,
    pub subjects: Vec<String>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    Security,
    Usage,
    Drift,
    Overlap,
}

impl FlagKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Security => "Security",
            Self::Usage => "Usage",
            Self::Drift => "Drift",
            Self::Overlap => "Overlap",
        }
    }
}

pub fn flags(survey: &Survey) -> Vec<Flag> {
    let mut flags = security(survey);
    flags.extend(stopped_records(survey));
    flags.extend(doubtful_evidence(survey));
    for cluster in survey.clusters.iter().filter(|cluster| !is_mergeable(survey, cluster)) {
        let subjects = cluster.members.iter().map(|&id| survey.label(id)).collect();
        let reason = format!(
            "all are installed from elsewhere, so disable one rather than merge. {}",
            cluster.evidence
        );
        flags.push(Flag { kind: FlagKind::Overlap, subjects, reason });
    }
    flags
}

fn security(survey: &Survey) -> Vec<Flag> {
    let view = survey.view;
    let findings = survey.findings.iter().filter(|finding| finding.rule.family == Family::Safety);
    findings
        .map(|finding| Flag {
            kind: FlagKind::Security,
            subjects: vec![subject(view, finding)],
            reason: format!(
                "{} ({}, {})",
                finding.fault.message,
                code(place(view, finding)),
                finding.rule.id
            ),
        })
        .collect()
}

fn stopped_records<'a>(survey: &'a Survey) -> impl Iterator<Item = Flag> + 'a {
    survey.stopped_records.iter().map(|(&realm, last)| Flag {
        kind: FlagKind::Usage,
        subjects: vec![survey.view.display(&survey.view.layout.realm(realm).home)],
        reason: format!("the usage records end on {last}, so any later use is unknown"),
    })
}

fn doubtful_evidence(survey: &Survey) -> Vec<Flag> {
    let view = survey.view;
    let flag = |kind, reason: &str, applies: &dyn Fn(&Entry) -> bool| {
        let subjects: Vec<_> =
            view.skills().filter(|skill| applies(skill)).map(|skill| view.label(skill)).collect();
        (!subjects.is_empty()).then(|| Flag { kind, subjects, reason: reason.to_owned() })
    };
    let is_in =
        |skill: &Entry, state| view.upkeep.drift.get(&skill.id).is_some_and(|drift| drift.state == state);
    let flags = [
        flag(
            FlagKind::Usage,
            "use is recorded by name, so the record fits any skill with that name",
            &|skill| survey.usage(skill.id).is_some_and(|usage| usage.is_shared),
        ),
        flag(
            FlagKind::Drift,
            "only the line ends changed. That is not drift, but the host takes it for an edit and may skip updates",
            &|skill| is_in(skill, DriftState::LineEndsOnly),
        ),
        flag(
            FlagKind::Drift,
            "the files do not match the lock's hash. That may be an edit, or a file that `npx skills` left out",
            &|skill| is_in(skill, DriftState::Unconfirmed),
        ),
    ];
    flags.into_iter().flatten().collect()
}
