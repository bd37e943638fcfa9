//! Which skills are idle, and what stands in the way of archiving each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use crate::base::phrase::code;
use crate::model::layout::RealmId;
use crate::model::upkeep::{RecordKind, RecordState};
use crate::model::{Entry, EntryId};

pub struct Idle {
    pub evidence: String,
    /// With none, the skill is unneeded.
    pub blockers: Vec<String>,
}

pub type IdleSkills = BTreeMap<EntryId, Idle>;

pub fn idle_skills(survey: &Survey) -> IdleSkills {
    let view = survey.view;
    let unread = unread_sources(survey);
    let assess = |skill: &Entry| {
        let usage = survey.usage(skill.id)?;
        let evidence = usage.idle_evidence()?;
        let mut blockers: Vec<_> = survey.jobs_naming(skill.id).collect();
        blockers.extend(usage.is_pinned.then(|| "its pin".to_owned()));
        blockers.extend(
            usage
                .unrecorded_in
                .map(|host| format!("{} (also loads it, with no record of its use)", host.title())),
        );
        blockers.extend(unread.get_for(survey, skill));
        Some((skill.id, Idle { evidence, blockers }))
    };
    let mut idle: IdleSkills = view.skills().filter_map(assess).collect();
    block_parts_of_plugins(survey, &mut idle);
    block_what_is_needed(survey, &mut idle);
    idle
}

/// The files in each realm that may name skills and could not be read.
pub struct Unread(FxHashMap<RealmId, BTreeSet<String>>);

pub fn unread_sources(survey: &Survey) -> Unread {
    let view = survey.view;
    let records = (view.upkeep.records.iter())
        .filter(|record| record.kind == RecordKind::References && record.state == RecordState::Unreadable)
        .map(|record| (record.realm, record.path.as_path()));
    let entries = (view.audited().filter(|entry| !entry.is_legible()))
        .map(|entry| (view.root_of(entry).realm, entry.path()));
    let mut unread = FxHashMap::<RealmId, BTreeSet<String>>::default();
    for (realm, path) in records.chain(entries) {
        unread.entry(realm).or_default().insert(code(view.display(path)));
    }
    Unread(unread)
}

impl Unread {
    /// The blocker that they make for a skill, if its host would read any of them.
    pub fn get_for(&self, survey: &Survey, skill: &Entry) -> Option<String> {
        let mut realms = skill.placements.iter().map(|place| survey.view.layout.root(place.root).realm);
        let files = realms.find_map(|realm| self.0.get(&realm))?;
        let (first, others) = (files.first()?, files.len() - 1);
        let others = if others == 0 { String::new() } else { format!(" and {others} more") };
        Some(format!("{first}{others} (unreadable, and may name it)"))
    }
}

/// An installed plugin goes whole or not at all.
fn block_parts_of_plugins(survey: &Survey, idle: &mut IdleSkills) {
    let view = survey.view;
    let plugin_of = |entry| view.root_of(entry).plugin.as_ref().filter(|_| view.is_third_party(entry));
    let is_unneeded = |skill: &Entry| idle.get(&skill.id).is_some_and(|idle| idle.blockers.is_empty());
    let kept: FxHashSet<&Path> = (view.audited().filter(|entry| !is_unneeded(entry)))
        .filter_map(|entry| Some(plugin_of(entry)?.folder.as_path()))
        .collect();
    for (&id, idle) in idle {
        if let Some(plugin) = plugin_of(view.entry(id)).filter(|plugin| kept.contains(&*plugin.folder)) {
            idle.blockers.push(format!("the rest of the plugin {}", code(&plugin.name)));
        }
    }
}

/// What stays keeps all that it names, and any skill whose folder it lies in.
/// Idle skills that only name each other can go together.
fn block_what_is_needed(survey: &Survey, idle: &mut IdleSkills) {
    let view = survey.view;
    let is_unneeded =
        |idle: &IdleSkills, id| idle.get(&id).is_some_and(|idle: &Idle| idle.blockers.is_empty());
    let mut staying: Vec<&Entry> = view.entries.iter().filter(|entry| !is_unneeded(idle, entry.id)).collect();
    staying.reverse();
    let by_folder: FxHashMap<&Path, EntryId> = idle.keys().map(|&id| (view.entry(id).folder(), id)).collect();
    while let Some(entry) = staying.pop() {
        let targets = view.graph.from(entry.id).chunk_by(|one, next| one.to == next.to);
        let named = targets.map(|edges| (edges[0].to, "")).filter(|_| !entry.is_disabled());
        let around = entry
            .folder()
            .ancestors()
            .filter_map(|folder| Some((*by_folder.get(folder)?, " (inside its folder)")));
        for (id, how) in named.chain(around).filter(|(id, _)| *id != entry.id) {
            let Some(needed) = idle.get_mut(&id) else { continue };
            if needed.blockers.is_empty() {
                staying.push(view.entry(id));
            }
            needed.blockers.push(format!("{}{how}", survey.name_entry(entry)));
        }
    }
}
