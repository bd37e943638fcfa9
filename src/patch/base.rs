//! The folder from which a patch names its files. Neither `git apply` nor `patch` accepts a path that climbs.

use std::path::{Path, PathBuf};

use crate::audit::Audit;

/// The working folder if it holds every path; else the nearest folder that does, and is not inside a root.
/// So the folder stays the same whether one skill changes or many.
pub fn of<'a>(audit: &Audit, paths: impl Iterator<Item = &'a Path> + Clone) -> PathBuf {
    let Audit { files, project, .. } = audit;
    let working_folder = &project.options.environment.working_folder;
    let holds_all = |folder: &&Path| paths.clone().all(|path| path.starts_with(folder));
    let Some(first) = paths.clone().next().filter(|_| !holds_all(&working_folder.as_path())) else {
        return working_folder.clone();
    };
    let nearest = first.ancestors().skip(1).find(holds_all).unwrap_or(first);
    let roots = project.layout.roots.iter().map(|root| files.real(&root.path));
    roots.filter(|root| nearest.starts_with(root)).max().unwrap_or_else(|| nearest.to_owned())
}

/// Git reads a diff that moves files from the top of the repository, and silently skips what does not fit.
pub fn for_git<'a>(audit: &Audit, paths: impl Iterator<Item = &'a Path> + Clone) -> PathBuf {
    let base = of(audit, paths);
    audit.files.repository_of(&base).unwrap_or(&base).to_owned()
}
