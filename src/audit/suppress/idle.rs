//! Ignores that match nothing. One whose rule or skill this run did not look at is not among them.

use std::cell::LazyCell;
use std::path::PathBuf;

use super::Applied;
use crate::audit::Audit;
use crate::config::{Ignore, IgnoreIndex, Means, Origin, names_of};
use crate::disk::walk::{Folder, Walker};
use crate::model::{Entry, EntryId};
use crate::rules;
use crate::rules::Rule;

/// `is_chosen` tells the entries that the report is about, if it is not about all.
pub fn ignores<'a>(audit: &'a Audit, is_chosen: Option<&dyn Fn(EntryId) -> bool>) -> Vec<&'a Ignore> {
    let project = &audit.project;
    let is_in_report =
        |entry: &Entry| entry.is_audited && is_chosen.is_none_or(|is_chosen| is_chosen(entry.id));
    let is_whole = LazyCell::new(|| is_chosen.is_none() && has_seen_all(audit));
    let targets = LazyCell::new(|| targets(audit));
    let is_idle = |(position, applied): &(usize, &Applied)| {
        let ignore = &applied.ignore;
        let is_in_reach = || match (ignore.means, applied.entry.map(|id| project.entry(id))) {
            (Means::Inline, Some(entry)) => is_in_report(entry) && !project.is_third_party(entry),
            (Means::Config, _) => match &targets[*position][..] {
                [] => *is_whole,
                entries => entries.iter().copied().all(is_in_report),
            },
            _ => false,
        };
        !applied.has_matched && could_have_matched(audit, ignore) && is_in_reach()
    };
    audit.suppression.ignores.iter().enumerate().filter(is_idle).map(|(_, applied)| &applied.ignore).collect()
}

/// For each of the config's ignores, the entries that it names or that own a file it names.
fn targets(audit: &Audit) -> Vec<Vec<&Entry>> {
    let ignores = &audit.config.ignores;
    let (index, mut targets) = (IgnoreIndex::new(ignores), vec![Vec::new(); ignores.len()]);
    for entry in &audit.project.entries {
        let names = names_of(&audit.project, entry);
        let supporting = entry.bundle.files.iter().map(|file| entry.folder().join(&file.path));
        let files: Vec<_> = supporting.chain([entry.path().to_owned()]).collect();
        for position in index.candidates(&names, &files) {
            let ignore = &ignores[position];
            if ignore.has_target() && files.iter().any(|file| ignore.covers(&names, file)) {
                targets[position].push(entry);
            }
        }
    }
    targets
}

fn could_have_matched(audit: &Audit, ignore: &Ignore) -> bool {
    let Audit { config, project, .. } = audit;
    if ignore.rules.is_empty() {
        return config.flags.iter().all(|flag| flag.means != Means::SelectFlag);
    }
    ignore.rules.iter().all(|rule| {
        config.shows(rule) && rule.has_evidence(&project.options) && !needs_other_convention(audit, rule)
    })
}

/// `validate` and `--convention` decide for one run which house style's rules can fire.
fn needs_other_convention(audit: &Audit, rule: &Rule) -> bool {
    let Audit { config, project, .. } = audit;
    let is_forced = project.options.convention != config.convention;
    match rule.family {
        rules::Family::Pai => !project.skills().any(|skill| crate::resolve::pai::applies(project, skill)),
        rules::Family::Hierarchy => is_forced,
        _ => false,
    }
}

/// Whether this run read every skill that the config could be speaking of.
fn has_seen_all(audit: &Audit) -> bool {
    let Audit { config, project, .. } = audit;
    let options = &project.options;
    if !config.roots.is_empty() {
        return config.roots.iter().all(|root| !options.is_installed() && options.reaches(root));
    }
    let sees_all_hosts = !options.is_installed() || options.host.is_none();
    let Some(file) = config.file.as_ref().filter(|_| sees_all_hosts) else { return false };
    let is_beside_trees = options.roots.iter().any(|root| root.starts_with(file.folder()));
    match file.origin {
        Origin::User => options.is_installed(),
        Origin::Flag if !is_beside_trees => {
            project.entries.iter().all(|entry| entry.is_audited || entry.inactive.is_some())
        }
        Origin::Flag | Origin::Project => {
            let installed = project.layout.roots.iter().map(|root| &root.path);
            let seen: Vec<&PathBuf> =
                if options.is_installed() { installed.collect() } else { options.roots.iter().collect() };
            let project = Walker { excludes: &options.excludes }.walk(file.folder());
            project.is_some_and(|project| !has_skills_outside(&project, &seen))
        }
    }
}

fn has_skills_outside(folder: &Folder, seen: &[&PathBuf]) -> bool {
    !seen.iter().any(|root| folder.path.starts_with(root))
        && (folder.skill_file().is_some()
            || folder.folders.iter().any(|child| has_skills_outside(child, seen)))
}
