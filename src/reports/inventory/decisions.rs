//! The actions to approve or deny, and those that something still prevents.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blockers::{Idle, IdleSkills, Unread, unread_sources};
use super::skills::{breaks, is_conflict};
use super::{Survey, review};
use crate::base::phrase::{code, count};
use crate::measure::overlap::Cluster;
use crate::model::upkeep::DriftState;
use crate::model::{Entry, EntryId};
use crate::rules::finding::Finding;
use crate::rules::upkeep::{job_skill_missing, upstream_drift};

/// In the order of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    RestoreOrUnlist,
    Repair,
    Rename,
    Archive,
    Uninstall,
    Merge,
    Update,
    Reconcile,
}

impl Action {
    pub fn label(self) -> &'static str {
        match self {
            Self::RestoreOrUnlist => "restore or unlist",
            Self::Repair => "repair",
            Self::Rename => "rename",
            Self::Archive => "archive",
            Self::Uninstall => "uninstall its plugin",
            Self::Merge => "merge",
            Self::Update => "update",
            Self::Reconcile => "reconcile with upstream",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Low,
    Medium,
}

#[derive(Clone, Serialize)]
pub struct Decision {
    pub skills: Vec<String>,
    pub action: Action,
    pub evidence: String,
    pub risk: Risk,
    /// Why the risk is not low.
    pub caution: Option<&'static str>,
    pub affected_references: Vec<String>,
    /// Always null: it is the reader's to give.
    decision: (),
}

#[derive(Serialize)]
pub struct Blocked {
    pub skills: Vec<String>,
    pub action: Action,
    pub evidence: String,
    pub blockers: Vec<String>,
}

impl Decision {
    fn new(skills: Vec<String>, action: Action, evidence: String, affected_references: Vec<String>) -> Self {
        Self { skills, action, evidence, risk: Risk::Low, caution: None, affected_references, decision: () }
    }

    fn about(survey: &Survey, id: EntryId, action: Action, evidence: String) -> Self {
        Self::new(vec![survey.label(id)], action, evidence, survey.references(id))
    }

    fn with_caution(self, caution: Option<&'static str>) -> Self {
        Self { risk: if caution.is_some() { Risk::Medium } else { Risk::Low }, caution, ..self }
    }
}

pub fn propose(survey: &Survey, idle: &IdleSkills) -> (Vec<Decision>, Vec<Blocked>) {
    let mut decisions: Vec<_> =
        survey.findings.iter().filter_map(|finding| from_finding(survey, finding)).collect();
    decisions.extend(survey.view.skills().filter_map(|skill| repair(survey, skill)));
    let unread = unread_sources(survey);
    let mut by_weight: Vec<_> = idle.iter().collect();
    // If the list is cut short, what a job needs and what nothing names are the rows to keep.
    by_weight.sort_by_cached_key(|(id, _)| (!survey.jobs.contains_key(id), survey.referrers(**id).count()));
    let archivals = by_weight.into_iter().map(|(&id, idle)| archive(survey, id, idle));
    let stays = |id: &EntryId| idle.get(id).is_none_or(|idle| !idle.blockers.is_empty());
    let merges = survey
        .clusters
        .iter()
        .filter(|cluster| is_mergeable(survey, cluster) && cluster.members.iter().any(stays));
    let mut blocked = Vec::new();
    for proposal in archivals.chain(merges.map(|cluster| merge(survey, cluster, &unread))) {
        match proposal {
            (decision, blockers) if blockers.is_empty() => decisions.push(decision),
            (Decision { skills, action, evidence, .. }, blockers) => {
                blocked.push(Blocked { skills, action, evidence, blockers })
            }
        }
    }
    decisions.sort_by_key(|decision| decision.action);
    (decisions, blocked)
}

/// Joins the rows about drift that differ only in their skill and its references.
pub fn fold_drift(decisions: &[Decision]) -> Vec<Decision> {
    let mut folded: Vec<Decision> = Vec::new();
    let mut places = FxHashMap::<&str, usize>::default();
    for decision in decisions {
        let is_drift = matches!(decision.action, Action::Update | Action::Reconcile);
        let place =
            if is_drift { *places.entry(&decision.evidence).or_insert(folded.len()) } else { folded.len() };
        match folded.get_mut(place) {
            Some(row) => {
                row.skills.extend_from_slice(&decision.skills);
                row.affected_references.extend_from_slice(&decision.affected_references);
            }
            None => folded.push(decision.clone()),
        }
    }
    for row in folded.iter_mut().filter(|row| row.skills.len() > 1) {
        row.affected_references.sort();
        row.affected_references.dedup();
    }
    folded
}

fn from_finding(survey: &Survey, finding: &Finding) -> Option<Decision> {
    let evidence = finding.fault.message.clone();
    if finding.rule.is(&job_skill_missing::RULE) {
        let skill = finding.fault.value.clone()?;
        return Some(Decision::new(
            vec![skill],
            Action::RestoreOrUnlist,
            evidence,
            vec![code(&finding.subject)],
        ));
    }
    let id = finding.entry.filter(|&id| survey.view.entry(id).is_skill())?;
    if is_conflict(finding) {
        let namesakes = survey.view.names.all(finding.fault.value.as_ref()?).iter();
        let realm_of = |id| survey.view.root_of(survey.view.entry(id)).realm;
        let sides = namesakes.filter(|&&side| realm_of(side) == realm_of(id));
        let mut references: Vec<_> = sides.flat_map(|&side| survey.references(side)).collect();
        references.sort();
        references.dedup();
        let caution = (!references.is_empty()).then_some("its references must follow");
        return Some(
            Decision::new(vec![survey.label(id)], Action::Rename, evidence, references).with_caution(caution),
        );
    }
    let drift = survey.view.upkeep.drift.get(&id).filter(|_| finding.rule.is(&upstream_drift::RULE))?;
    Some(match drift.state {
        DriftState::UpstreamMoved => Decision::about(survey, id, Action::Update, evidence),
        _ => Decision::about(survey, id, Action::Reconcile, evidence)
            .with_caution(Some("edits here could be lost")),
    })
}

fn repair(survey: &Survey, skill: &Entry) -> Option<Decision> {
    let findings = survey.by_entry[skill.id.index()].iter();
    let mut faults = findings.filter(|finding| breaks(finding, skill) && finding.affects_exit_status());
    let first = &faults.next()?.fault.message;
    let evidence = match faults.count() {
        0 => first.clone(),
        more => format!("{first}; and {}", count(more, "more fault")),
    };
    Some(Decision::about(survey, skill.id, Action::Repair, evidence))
}

/// The proposal, and what blocks it.
fn archive(survey: &Survey, id: EntryId, idle: &Idle) -> (Decision, Vec<String>) {
    let (view, skill) = (survey.view, survey.view.entry(id));
    let is_in_plugin = view.root_of(skill).plugin.is_some() && view.is_third_party(skill);
    let action = if is_in_plugin { Action::Uninstall } else { Action::Archive };
    let decision = Decision::about(survey, id, action, idle.evidence.clone());
    let caution = if review::silent_since(view, view.root_of(skill).realm).is_some() {
        Some("no skill has a recent record")
    } else {
        (!decision.affected_references.is_empty()).then_some("idle skills name it")
    };
    (decision.with_caution(caution), idle.blockers.clone())
}

/// Skills that all came from elsewhere would only come back with the next update.
pub fn is_mergeable(survey: &Survey, cluster: &Cluster) -> bool {
    cluster.members.iter().any(|&id| !survey.view.is_imported(survey.view.entry(id)))
}

fn merge(survey: &Survey, cluster: &Cluster, unread: &Unread) -> (Decision, Vec<String>) {
    let mut members = cluster.members.clone();
    members.sort();
    let (mut blockers, mut references) = (Vec::new(), Vec::new());
    for &id in &members {
        blockers
            .extend(survey.jobs_naming(id).map(|job| format!("{job} (names {})", code(survey.label(id)))));
        let outsiders = survey.referrers(id).filter(|entry| members.binary_search(&entry.id).is_err());
        references.extend(outsiders.map(|entry| survey.name_entry(entry)));
    }
    blockers.extend(members.iter().find_map(|&id| unread.get_for(survey, survey.view.entry(id))));
    references.sort();
    references.dedup();
    let caution = match (cluster.is_near_copy, references.is_empty()) {
        (false, _) => Some("they are not copies"),
        (true, false) => Some("their references must follow"),
        (true, true) => None,
    };
    let skills = members.iter().map(|&id| survey.label(id)).collect();
    (
        Decision::new(skills, Action::Merge, cluster.evidence.clone(), references).with_caution(caution),
        blockers,
    )
}
