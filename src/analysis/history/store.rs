//! Where snapshots are kept, and how they are read and written.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use tempfile::NamedTempFile;

use super::OpenError;
use super::fingerprint::{hash, hexadecimal};
use super::snapshot::{FORMAT, Snapshot};
use crate::environment::slashed;
use crate::model::Collection;
use crate::model::layout::Scope;
use crate::settings::Settings;

/// The file for runs that can be compared with this one. A change to the key would orphan every snapshot.
pub fn path(settings: &Settings, collection: &Collection) -> PathBuf {
    let environment = &settings.environment;
    let folder = environment.xdg_folder("XDG_STATE_HOME", ".local/state").join("skills-audit");
    let real = |path: &Path| slashed(&crate::environment::real(path));
    let mut roots: Vec<String> = settings.roots.iter().map(|root| real(root)).collect();
    roots.sort();
    roots.dedup();
    let forced_convention = settings.convention.filter(|_| settings.convention != settings.config.convention);
    let file = |project: &str| {
        let series = if settings.evidence.inventory { "inventory" } else { "audit" };
        let key = hash(&[&roots.join("\n"), project, &word(settings.host), &word(forced_convention)]);
        folder.join(format!("{series}-{}.json", hexadecimal(key)))
    };
    if !settings.is_installed() {
        return file("");
    }
    // Folders that add no skills of their own share one history, so it does not matter where a run starts.
    let of_project = file(&real(environment.repository_root().unwrap_or(&environment.working_folder)));
    if of_project.exists() || has_project_entries(collection) { of_project } else { file("") }
}

fn word(choice: Option<impl ValueEnum>) -> String {
    choice.and_then(|choice| Some(choice.to_possible_value()?.get_name().to_owned())).unwrap_or_default()
}

fn has_project_entries(collection: &Collection) -> bool {
    collection.audited().any(|entry| {
        entry
            .placements
            .iter()
            .all(|placement| collection.layout.root(placement.root).scope == Scope::Project)
    })
}

/// `None` if nothing has been recorded.
pub fn read(path: &Path) -> Result<Option<Snapshot>, OpenError> {
    match super::open(path, FORMAT) {
        Err(OpenError::Read(error)) if error.is_absent() => Ok(None),
        opened => opened.map(Some),
    }
}

/// Replaces the file in one step, so that an interrupted run leaves the old one whole.
pub fn write(path: &Path, snapshot: &Snapshot) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut out = BufWriter::new(NamedTempFile::new_in(folder)?);
    serde_json::to_writer_pretty(&mut out, snapshot)?;
    writeln!(out)?;
    let file = out.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
