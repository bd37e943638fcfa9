//! `inventory`: what is broken, stale, overlapping or safe to remove.

mod blockers;
mod commands;
mod decisions;
mod folders;
mod namesakes;
mod review;
mod skills;
mod strays;
mod verdict;
mod verification;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Report, findings_by_entry};
use crate::base::date::Date;
use crate::base::phrase::code;
use crate::measure::overlap::clusters;
use crate::model::layout::RealmId;
use crate::model::upkeep::{Cluster, IDLE_DAYS, Job, Usage};
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::rules::Family;
use crate::rules::finding::Finding;

#[derive(Serialize)]
struct InventoryData {
    title: String,
    homes: Vec<String>,
    verdict: verdict::Verdict,
    summary: skills::Summary,
    skills: Vec<skills::SkillRow>,
    jobs: Vec<verification::JobRow>,
    verification: verification::Verification,
    blocked_actions: Vec<decisions::Blocked>,
    flagged: Vec<review::Flag>,
    decisions: Vec<decisions::Decision>,
    folders: Vec<folders::FolderRow>,
}

/// The audit, indexed for the questions that this report asks of each skill.
struct Survey<'a> {
    view: &'a View,
    /// All but the faults in installed plugins, which are their authors' to mend.
    findings: Vec<&'a Finding>,
    findings_left_out: usize,
    by_entry: Vec<Vec<&'a Finding>>,
    jobs: FxHashMap<EntryId, Vec<&'a Job>>,
    clusters: &'a [Cluster],
    /// The realms whose usage records stopped long ago, with their last day.
    stopped_records: BTreeMap<RealmId, Date>,
}

pub fn build<'a>(view: &'a View) -> Result<Report<'a>> {
    if let Some(folder) =
        view.options.evidence.upstream.iter().find(|folder| !view.audit.files.is_folder(folder))
    {
        bail!("--upstream {} is not a folder", view.display(folder));
    }
    let survey = Survey::new(view);
    let idle = blockers::idle_skills(&survey);
    let skills = skills::rows(&survey, &idle);
    let unverified = verification::unverified(&survey);
    let (decisions, blocked_actions) = decisions::propose(&survey, &idle);
    let data = InventoryData {
        title: title(view),
        homes: homes(view),
        verdict: verdict::decide(&survey, &skills, unverified.len() + view.layout.unverified.len()),
        summary: skills::summarise(&skills),
        jobs: verification::jobs(view),
        verification: verification::describe(&survey),
        flagged: review::flags(&survey),
        folders: folders::rows(view, &idle),
        skills,
        blocked_actions,
        decisions,
    };
    let mut report = Report::new(view, write::page(&survey, &data), &data);
    report.not_verified.extend(unverified);
    Ok(report)
}

fn title(view: &View) -> String {
    let mut hosts = view.skills().flat_map(|skill| &skill.placements).map(|place| view.host_of(place));
    match hosts.next().flatten().filter(|first| hosts.all(|host| host == Some(*first))) {
        Some(host) => format!("{} Skill Audit", host.title()),
        None => "Skill Audit".to_owned(),
    }
}

fn homes(view: &View) -> Vec<String> {
    let mut folders: Vec<_> = match view.options.is_installed() {
        true => view.skills().map(|skill| home_of(view, skill)).collect(),
        false => view.options.roots.iter().map(PathBuf::as_path).collect(),
    };
    folders.sort();
    folders.dedup();
    folders.into_iter().map(|folder| view.display(folder)).collect()
}

/// The host's own folder if the skill is in it, else the skill's root.
fn home_of<'a>(view: &'a View, skill: &Entry) -> &'a Path {
    let (home, root) = (&view.realm_of(skill).home, &view.root_of(skill).path);
    if root.starts_with(home) { home } else { root }
}

impl<'a> Survey<'a> {
    fn new(view: &'a View) -> Self {
        let is_shown =
            |finding: &&Finding| finding.affects_exit_status() || finding.rule.family == Family::Upkeep;
        let mut stopped_records = view.upkeep.ends_of_records();
        stopped_records.retain(|_, last| view.options.today.days_since(*last) >= IDLE_DAYS.into());
        Self {
            view,
            stopped_records,
            findings: view.audit.findings.iter().filter(is_shown).collect(),
            findings_left_out: view.audit.findings.iter().filter(|finding| !is_shown(finding)).count(),
            by_entry: findings_by_entry(view),
            jobs: view.upkeep.jobs_by_skill(),
            clusters: clusters(view),
        }
    }

    fn usage(&self, id: EntryId) -> Option<&'a Usage> {
        self.view.upkeep.usage.get(&id)
    }

    fn label(&self, id: EntryId) -> String {
        self.view.label(self.view.entry(id))
    }

    /// The jobs that name a skill, in words.
    fn jobs_naming(&self, id: EntryId) -> impl Iterator<Item = String> {
        self.jobs.get(&id).into_iter().flatten().map(|job| name_job(job))
    }

    /// The other skills, commands and agents that name a skill or read its data, unless switched off.
    fn referrers(&self, id: EntryId) -> impl Iterator<Item = &'a Entry> {
        let view = self.view;
        let by_source = view.graph.to(id).chunk_by(|one, next| one.from == next.from);
        by_source
            .map(|edges| view.entry(edges[0].from))
            .filter(move |entry| entry.id != id && !entry.is_disabled())
    }

    fn name_entry(&self, entry: &Entry) -> String {
        format!("{} {}", entry.kind.noun(), code(self.view.label(entry)))
    }

    /// Everything that names a skill, in words, jobs first.
    fn references(&self, id: EntryId) -> Vec<String> {
        self.jobs_naming(id).chain(self.referrers(id).map(|entry| self.name_entry(entry))).collect()
    }
}

fn name_job(job: &Job) -> String {
    format!("{}{} {}", if job.is_active { "" } else { "paused " }, job.kind.noun(), code(&job.name))
}
