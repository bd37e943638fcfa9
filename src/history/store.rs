//! Where snapshots are kept, and how they are read and written.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::OpenError;
use super::fingerprint::{hash, hexadecimal};
use super::snapshot::{FORMAT, Snapshot};
use crate::audit::Audit;
use crate::base::paths::slashed;
use crate::disk::{Files, write};
use crate::model::layout::Scope;
use crate::resolve::Project;

/// The file for runs that can be compared with this one. A change to the key would orphan every snapshot.
pub fn path(audit: &Audit) -> PathBuf {
    let Audit { files, project, config, .. } = audit;
    let options = &project.options;
    let environment = &options.environment;
    let folder = environment.xdg_folder("XDG_STATE_HOME", ".local/state").join("skills-audit");
    let real = |path: &Path| slashed(&files.real(path));
    let mut roots: Vec<String> = options.roots.iter().map(|root| real(root)).collect();
    roots.sort();
    roots.dedup();
    let forced_convention = options.convention.filter(|_| options.convention != config.convention);
    let file = |project: &str| {
        let series = if options.evidence.inventory { "inventory" } else { "audit" };
        let key = hash(&[&roots.join("\n"), project, &word(options.host), &word(forced_convention)]);
        folder.join(format!("{series}-{}.json", hexadecimal(key)))
    };
    if !options.is_installed() {
        return file("");
    }
    // Folders that add no skills of their own share one history, so it does not matter where a run starts.
    let of_project = file(&real(environment.repository_root().unwrap_or(&environment.working_folder)));
    if files.exists(&of_project) || has_project_entries(project) { of_project } else { file("") }
}

fn word(choice: Option<impl ValueEnum>) -> String {
    choice.and_then(|choice| Some(choice.to_possible_value()?.get_name().to_owned())).unwrap_or_default()
}

fn has_project_entries(project: &Project) -> bool {
    project.audited().any(|entry| {
        entry.placements.iter().all(|placement| project.layout.root(placement.root).scope == Scope::Project)
    })
}

/// `None` if nothing has been recorded.
pub fn read(files: &Files, path: &Path) -> Result<Option<Snapshot>, OpenError> {
    match super::open(files, path, FORMAT) {
        Err(OpenError::Read(error)) if error.is_absent() => Ok(None),
        opened => opened.map(Some),
    }
}

pub fn write(path: &Path, snapshot: &Snapshot) -> io::Result<()> {
    write::create_folder_for(path)?;
    write::replace(path, |out| {
        serde_json::to_writer_pretty(&mut *out, snapshot)?;
        writeln!(out)
    })
}
