//! The actions to approve or deny, and those that something still prevents.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blockers::{Idle, IdleSkills, Unread, unread_sources};
use super::commands::{self, Command};
use super::skills::{breaks, is_conflict};
use super::{Survey, namesakes, strays};
use crate::base::phrase::{code, count};
use crate::model::upkeep::{Cluster, DriftState, Obstacle};
use crate::model::{Entry, EntryId};
use crate::rules::finding::Finding;
use crate::rules::upkeep::{job_skill_missing, upstream_drift};

/// In the order of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    RestoreOrUnlist,
    MoveOut,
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
            Self::MoveOut => "move out",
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
    /// What carries it out, or opens what a person must change.
    pub command: Command,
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

/// A decision, and what blocks it.
pub type Proposal = (Decision, Vec<String>);

impl Decision {
    pub fn new(
        skills: Vec<String>,
        action: Action,
        evidence: String,
        affected_references: Vec<String>,
    ) -> Self {
        Self {
            skills,
            action,
            evidence,
            risk: Risk::Low,
            caution: None,
            affected_references,
            command: None,
            decision: (),
        }
    }

    fn about(survey: &Survey, id: EntryId, action: Action, evidence: String) -> Self {
        Self::new(vec![survey.label(id)], action, evidence, survey.references(id))
    }

    pub fn by(self, command: Command) -> Self {
        Self { command, ..self }
    }

    pub fn with_caution(self, caution: Option<&'static str>) -> Self {
        Self { risk: if caution.is_some() { Risk::Medium } else { Risk::Low }, caution, ..self }
    }
}

pub fn propose(survey: &Survey, idle: &IdleSkills) -> (Vec<Decision>, Vec<Blocked>) {
    let unread = unread_sources(survey);
    let strays = strays::find(survey, &unread);
    let is_leaving = |id: &EntryId| strays.leaving.contains(id);
    let of_finding = |finding: &&Finding| match is_conflict(finding) {
        true => namesakes::propose(survey, finding, &strays),
        false if finding.entry.as_ref().is_some_and(is_leaving) => None,
        false => Some((restore(survey, finding).or_else(|| follow_upstream(survey, finding))?, Vec::new())),
    };
    let remaining = survey.view.skills().filter(|skill| !is_leaving(&skill.id));
    let mut decisions: Vec<_> = remaining.filter_map(|skill| repair(survey, skill)).collect();
    let mut by_weight: Vec<_> = idle.iter().filter(|(id, _)| !is_leaving(id)).collect();
    // If the list is cut short, what a job needs and what nothing names are the rows to keep.
    by_weight.sort_by_cached_key(|(id, _)| (!survey.jobs.contains_key(id), survey.referrers(**id).count()));
    let archivals = by_weight.into_iter().map(|(&id, idle)| archive(survey, id, idle));
    let stays = |id: &EntryId| idle.get(id).is_none_or(|idle| !idle.blockers.is_empty());
    let merges = survey
        .clusters
        .iter()
        .filter(|cluster| cluster.members.iter().filter(|id| !is_leaving(id)).count() > 1)
        .filter(|cluster| is_mergeable(survey, cluster) && cluster.members.iter().any(stays));
    let mut blocked = Vec::new();
    let proposals =
        survey.findings.iter().filter_map(of_finding).chain(archivals).chain(strays.proposals.clone());
    for proposal in proposals.chain(merges.map(|cluster| merge(survey, cluster, &unread))) {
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
                row.command = None;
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

fn restore(survey: &Survey, finding: &Finding) -> Option<Decision> {
    let (view, fault) = (survey.view, &finding.fault);
    let name = fault.value.clone().filter(|_| finding.rule.is(&job_skill_missing::RULE))?;
    let jobs = view.upkeep.jobs.iter().filter(|job| job.name == finding.subject);
    let mut listed = jobs.flat_map(|job| job.skills.iter().map(move |skill| (job, skill)));
    let (job, skill) = listed.find(|(_, skill)| skill.name == name && skill.location == fault.location)?;
    let command = match &skill.obstacle {
        Some(Obstacle::Archived { folder }) => {
            commands::move_into(view, folder, &view.layout.realm(job.realm).home.join("skills"))
        }
        Some(Obstacle::Disabled { by }) => commands::edit(view, [by.as_path()]),
        _ => commands::edit(view, [&*fault.location.path]),
    };
    let (evidence, references) = (fault.message.clone(), vec![code(&finding.subject)]);
    Some(Decision::new(vec![name], Action::RestoreOrUnlist, evidence, references).by(command))
}

fn follow_upstream(survey: &Survey, finding: &Finding) -> Option<Decision> {
    let view = survey.view;
    let skill = view.entry(finding.entry.filter(|_| finding.rule.is(&upstream_drift::RULE))?);
    let about = |action| Decision::about(survey, skill.id, action, finding.fault.message.clone());
    Some(match view.upkeep.drift.get(&skill.id)?.state {
        DriftState::UpstreamMoved => about(Action::Update).by(commands::update(view, skill)),
        _ => about(Action::Reconcile)
            .with_caution(Some("edits here could be lost"))
            .by(commands::reconcile(view, skill)),
    })
}

fn repair(survey: &Survey, skill: &Entry) -> Option<Decision> {
    let findings = survey.by_entry[skill.id.index()].iter();
    let mut faults = findings.filter(|finding| breaks(finding, skill) && finding.affects_exit_status());
    let first = &faults.next()?.fault;
    let evidence = match faults.count() {
        0 => first.message.clone(),
        more => format!("{}; and {}", first.message, count(more, "more fault")),
    };
    Some(
        Decision::about(survey, skill.id, Action::Repair, evidence)
            .by(commands::edit(survey.view, [&*first.location.path])),
    )
}

fn archive(survey: &Survey, id: EntryId, idle: &Idle) -> Proposal {
    let (view, skill) = (survey.view, survey.view.entry(id));
    let is_in_plugin = view.root_of(skill).plugin.is_some() && view.is_third_party(skill);
    let action = if is_in_plugin { Action::Uninstall } else { Action::Archive };
    let decision = Decision::about(survey, id, action, idle.evidence.clone());
    let caution = if survey.stopped_records.contains_key(&view.root_of(skill).realm) {
        Some("the records stop long ago")
    } else {
        (!decision.affected_references.is_empty()).then_some("idle skills name it")
    };
    (decision.with_caution(caution).by(commands::archive(view, skill)), idle.blockers.clone())
}

/// Skills that all came from elsewhere would only come back with the next update.
pub fn is_mergeable(survey: &Survey, cluster: &Cluster) -> bool {
    cluster.members.iter().any(|&id| !survey.view.is_imported(survey.view.entry(id)))
}

fn merge(survey: &Survey, cluster: &Cluster, unread: &Unread) -> Proposal {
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
    let command = commands::edit(survey.view, members.iter().map(|&id| survey.view.entry(id).path()));
    let decision = Decision::new(skills, Action::Merge, cluster.evidence.clone(), references);
    (decision.with_caution(caution).by(command), blockers)
}
