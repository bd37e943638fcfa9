//! Ignores that match nothing. One whose rule or skill this run did not look at is not among them.

use std::cell::LazyCell;
use std::path::PathBuf;

use super::{Applied, Ignore, Means};
use crate::config::Origin;
use crate::model::{Collection, Entry, EntryId};
use crate::pipeline::Audit;
use crate::rules::{self, Rule};
use crate::scan::walk::{Folder, Walker};

/// `is_chosen` tells the entries that the report is about, if it is not about all.
pub fn ignores<'a>(audit: &'a Audit, is_chosen: Option<&dyn Fn(EntryId) -> bool>) -> Vec<&'a Ignore> {
    let collection = &audit.collection;
    let is_in_report =
        |entry: &Entry| entry.is_audited && is_chosen.is_none_or(|is_chosen| is_chosen(entry.id));
    let is_whole = LazyCell::new(|| is_chosen.is_none() && has_seen_all(collection));
    let is_idle = |applied: &&Applied| {
        let ignore = &applied.ignore;
        let is_in_reach = || match (ignore.means, applied.entry.map(|id| collection.entry(id))) {
            (Means::Inline, Some(entry)) => is_in_report(entry) && !collection.is_third_party(entry),
            (Means::Config, _) => {
                let mut targets = collection.entries.iter().filter(|entry| ignore.targets(collection, entry));
                targets
                    .next()
                    .map_or_else(|| *is_whole, |first| is_in_report(first) && targets.all(is_in_report))
            }
            _ => false,
        };
        !applied.has_matched && could_have_matched(collection, ignore) && is_in_reach()
    };
    audit.suppression.ignores.iter().filter(is_idle).map(|applied| &applied.ignore).collect()
}

fn could_have_matched(collection: &Collection, ignore: &Ignore) -> bool {
    let settings = collection.settings;
    if ignore.rules.is_empty() {
        return settings.rule_flags.iter().all(|flag| flag.means != Means::SelectFlag);
    }
    ignore.rules.iter().all(|rule| {
        settings.shows(rule) && settings.has_evidence_for(rule) && !needs_other_convention(collection, rule)
    })
}

/// `validate` and `--convention` decide for one run which house style's rules can fire.
fn needs_other_convention(collection: &Collection, rule: &Rule) -> bool {
    let settings = collection.settings;
    let is_forced = settings.convention != settings.config.convention;
    match rule.family {
        rules::Family::Pai => !collection.skills().any(|skill| crate::model::pai::applies(collection, skill)),
        rules::Family::Hierarchy => is_forced,
        _ => false,
    }
}

/// Whether this run read every skill that the config could be speaking of.
fn has_seen_all(collection: &Collection) -> bool {
    let settings = collection.settings;
    let config = &settings.config;
    if !config.roots.is_empty() {
        return config.roots.iter().all(|root| !settings.is_installed() && settings.reaches(root));
    }
    let sees_all_hosts = !settings.is_installed() || settings.host.is_none();
    let Some(file) = config.file.as_ref().filter(|_| sees_all_hosts) else { return false };
    let is_beside_trees = settings.roots.iter().any(|root| root.starts_with(file.folder()));
    match file.origin {
        Origin::User => settings.is_installed(),
        Origin::Flag if !is_beside_trees => collection.entries.iter().all(|entry| entry.is_audited),
        Origin::Flag | Origin::Project => {
            let installed = collection.layout.roots.iter().map(|root| &root.path);
            let seen: Vec<&PathBuf> =
                if settings.is_installed() { installed.collect() } else { settings.roots.iter().collect() };
            let project = Walker { excludes: &config.excludes }.walk(file.folder());
            project.is_some_and(|project| !has_skills_outside(&project, &seen))
        }
    }
}

fn has_skills_outside(folder: &Folder, seen: &[&PathBuf]) -> bool {
    !seen.iter().any(|root| folder.path.starts_with(root))
        && (folder.skill_file().is_some()
            || folder.folders.iter().any(|child| has_skills_outside(child, seen)))
}
