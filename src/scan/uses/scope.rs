//! The files in which a name is looked for.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::home;
use crate::disk::Files;
use crate::model::Collection;

/// Real paths, sorted.
pub struct Scope {
    pub files: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
}

impl Scope {
    /// The audited trees; or the user's own installed entries, the hosts' files and the project.
    pub fn audited(files: &Files, collection: &Collection) -> Self {
        let options = &collection.options;
        // What git ignores is still searched if a host loads it.
        let own = collection.audited().filter(|entry| !collection.is_third_party(entry));
        let mut tops: Vec<&Path> = own.map(home).collect();
        tops.extend(options.roots.iter().map(PathBuf::as_path));
        let host_files =
            collection.host_files.iter().filter(|file| file.is_audited && !file.owner.is_third_party);
        tops.extend(host_files.map(|file| &*file.path));
        let named = collection.upkeep.jobs.iter().flat_map(|job| &job.skills);
        tops.extend(named.map(|skill| &*skill.location.path).filter(|path| options.reaches(path)));
        if options.is_installed() {
            let environment = &options.environment;
            let roots = collection.layout.roots.iter().filter(|root| !root.is_third_party);
            let is_project = |folder: &&Path| {
                !environment.home.starts_with(folder)
                    && (files.is_repository(folder)
                        || roots.clone().any(|root| root.path.ancestors().nth(2) == Some(folder)))
            };
            tops.extend(
                environment.repository_root().or(Some(&environment.working_folder)).filter(is_project),
            );
            tops.extend(roots.map(|root| root.path.as_path()));
            let switches = collection.layout.realms.iter().flat_map(|realm| &realm.switches);
            tops.extend(switches.map(|switch| switch.source.as_path()));
        }
        let mut scope = Self::below(files, &tops);
        scope.files.retain(|path| !options.excludes.cover(path));
        scope
    }

    /// The repositories that hold the audited trees, and so may name what is in them.
    pub fn around(files: &Files, collection: &Collection) -> Self {
        let options = &collection.options;
        let tops = options.roots.iter().filter_map(|root| files.repository_of(root));
        let tops: Vec<&Path> = tops.filter(|top| !options.environment.home.starts_with(top)).collect();
        Self::below(files, &tops)
    }

    fn below(files: &Files, tops: &[&Path]) -> Self {
        let mut tops: Vec<PathBuf> = tops.par_iter().map(|top| files.real(top)).collect();
        tops.sort();
        tops.dedup();
        let (mut texts, mut links) = (Vec::<PathBuf>::new(), Vec::new());
        let mut reached = rustc_hash::FxHashSet::default();
        for top in tops {
            if reached.contains(&top) {
                continue;
            }
            for found in files.unignored(&top) {
                reached.extend(found.path.ancestors().take(2).map(Path::to_owned));
                if found.is_link { &mut links } else { &mut texts }.push(found.path);
            }
        }
        for paths in [&mut texts, &mut links] {
            paths.sort();
            paths.dedup();
        }
        Self { files: texts, links }
    }
}
