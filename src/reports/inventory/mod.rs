//! `inventory`: what is broken, stale, overlapping or safe to remove.

mod blockers;
mod decisions;
mod review;
mod skills;
mod verdict;
mod verification;
mod write;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Report, findings_by_entry};
use crate::analysis::overlap::{Cluster, clusters};
use crate::finding::Finding;
use crate::model::upkeep::{Job, Usage};
use crate::model::{Collection, Entry, EntryId};
use crate::phrase::code;
use crate::pipeline::Audit;
use crate::rules::Family;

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
}

/// The audit, indexed for the questions that this report asks of each skill.
struct Survey<'a> {
    collection: &'a Collection<'a>,
    /// All but the faults in installed plugins, which are their authors' to mend.
    findings: Vec<&'a Finding>,
    findings_left_out: usize,
    by_entry: Vec<Vec<&'a Finding>>,
    jobs: FxHashMap<EntryId, Vec<&'a Job>>,
    clusters: &'a [Cluster],
}

pub fn build<'a>(audit: &'a Audit) -> Result<Report<'a>> {
    let collection = &audit.collection;
    if let Some(folder) = collection.settings.evidence.upstream.iter().find(|folder| !folder.is_dir()) {
        bail!("--upstream {} is not a folder", collection.display(folder));
    }
    let survey = Survey::new(audit);
    let idle = blockers::idle_skills(&survey);
    let skills = skills::rows(&survey, &idle);
    let gaps = verification::gaps(&survey);
    let (decisions, blocked_actions) = decisions::propose(&survey, &idle);
    let data = InventoryData {
        title: title(collection),
        homes: homes(collection),
        verdict: verdict::reach(&survey, &skills, gaps.len() + collection.layout.gaps.len()),
        summary: skills::summarise(&skills),
        jobs: verification::jobs(collection),
        verification: verification::describe(&survey),
        flagged: review::flags(&survey),
        skills,
        blocked_actions,
        decisions,
    };
    let mut report = Report::new(audit, write::document(&survey, &data), &data);
    report.not_verified.extend(gaps);
    Ok(report)
}

fn title(collection: &Collection) -> String {
    let mut hosts =
        collection.skills().flat_map(|skill| &skill.placements).map(|place| collection.host_of(place));
    match hosts.next().flatten().filter(|first| hosts.all(|host| host == Some(*first))) {
        Some(host) => format!("{} Skill Audit", host.title()),
        None => "Skill Audit".to_owned(),
    }
}

fn homes(collection: &Collection) -> Vec<String> {
    let mut folders: Vec<_> = match collection.settings.is_installed() {
        true => collection.skills().map(|skill| home_of(collection, skill)).collect(),
        false => collection.settings.roots.iter().map(PathBuf::as_path).collect(),
    };
    folders.sort();
    folders.dedup();
    folders.into_iter().map(|folder| collection.display(folder)).collect()
}

/// The host's own folder if the skill is in it, else the skill's root.
fn home_of<'a>(collection: &'a Collection, skill: &Entry) -> &'a Path {
    let (home, root) = (&collection.realm_of(skill).home, &collection.root_of(skill).path);
    if root.starts_with(home) { home } else { root }
}

impl<'a> Survey<'a> {
    fn new(audit: &'a Audit) -> Self {
        let is_shown =
            |finding: &&Finding| finding.affects_exit_status() || finding.rule.family == Family::Upkeep;
        Self {
            collection: &audit.collection,
            findings: audit.findings.iter().filter(is_shown).collect(),
            findings_left_out: audit.findings.iter().filter(|finding| !is_shown(finding)).count(),
            by_entry: findings_by_entry(audit),
            jobs: audit.collection.upkeep.jobs_by_skill(),
            clusters: clusters(&audit.collection),
        }
    }

    fn usage(&self, id: EntryId) -> Option<&'a Usage> {
        self.collection.upkeep.usage.get(&id)
    }

    fn label(&self, id: EntryId) -> String {
        self.collection.label(self.collection.entry(id))
    }

    /// The jobs that name a skill, in words.
    fn jobs_naming(&self, id: EntryId) -> impl Iterator<Item = String> {
        self.jobs.get(&id).into_iter().flatten().map(|job| name_job(job))
    }

    /// The other skills, commands and agents that name a skill or read its data, unless switched off.
    fn referrers(&self, id: EntryId) -> impl Iterator<Item = &'a Entry> {
        let collection = self.collection;
        let by_source = collection.graph.to(id).chunk_by(|one, next| one.from == next.from);
        by_source
            .map(|edges| collection.entry(edges[0].from))
            .filter(move |entry| entry.id != id && !entry.is_disabled())
    }

    fn name_entry(&self, entry: &Entry) -> String {
        format!("{} {}", entry.kind.noun(), code(self.collection.label(entry)))
    }

    /// Everything that names a skill, in words, jobs first.
    fn references(&self, id: EntryId) -> Vec<String> {
        self.jobs_naming(id).chain(self.referrers(id).map(|entry| self.name_entry(entry))).collect()
    }
}

fn name_job(job: &Job) -> String {
    format!("{}{} {}", if job.is_active { "" } else { "paused " }, job.kind.noun(), code(&job.name))
}
