//! For `vet`: what the files of a download do, and what is installed beside it.
//!
//! An audit reads what a host would load. A stranger can keep a script anywhere, so every file is read again here.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use file::FileFacts;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Audit;
use crate::base::environment::Environment;
use crate::base::paths::file_name;
use crate::base::progress::Progress;
use crate::disk::Files;
use crate::disk::walk::{Found, MAX_DEPTH};
use crate::hosts::unasked::Setting;
use crate::model::bundle::is_markdown;
use crate::model::layout::Unverified;
use crate::model::options::Options;
use crate::resolve::Project;
use crate::rules::finding::Finding;
use crate::text::source::Location;
use crate::{rules, scan};

const GIT_FOLDER: &str = ".git";

#[derive(Default)]
pub struct Download {
    pub top: PathBuf,
    pub files_read: usize,
    /// Each with its number of lines.
    pub scripts: Vec<(Location, usize)>,
    pub commands_on_load: Vec<(String, Location)>,
    /// Those of hooks and MCP servers too, wherever their files lie.
    pub configured_commands: Vec<(Setting, Location)>,
    pub approvals: Vec<(Setting, Location)>,
    /// The lines of scripts that run a download, whatever starts them.
    pub downloads_run: Vec<Location>,
    pub hosts: Uses,
    pub private_paths: Uses,
    pub variables: Uses,
    pub unverified: Vec<Unverified>,
    /// `None` if nothing is installed.
    pub installed: Option<Project>,
}

pub type Uses = BTreeMap<String, Vec<Use>>;

pub struct Use {
    pub location: Location,
    pub context: Context,
}

/// What kind of text names something, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Context {
    /// A script, a setting, or a command that the host runs.
    Program,
    /// A code block or span, which the model may choose to run.
    Snippet,
    /// Prose, data or a comment.
    Text,
}

/// The folder that a path on the command line means.
pub fn folder(files: &Files, environment: &Environment, given: &Path) -> Result<PathBuf> {
    let path = environment.absolute(given);
    ensure!(
        files.exists(&path),
        "{} does not exist. `vet` takes a folder, and downloads nothing",
        given.display()
    );
    match path.parent().filter(|_| path.ends_with("SKILL.md")) {
        Some(folder) => Ok(folder.to_owned()),
        None if files.is_folder(&path) || is_markdown(&file_name(&path)) => Ok(path),
        None => bail!("{} is not a folder. If it is an archive, unpack it first", given.display()),
    }
}

/// Also adds to the audit the safety findings of the files that it did not read.
pub fn examine(audit: &mut Audit) -> Download {
    let (files, options) = (&audit.files, &audit.project.options);
    let top = options.roots.first().cloned().unwrap_or_default();
    let mut download =
        Download { installed: installed(files, options), top: top.clone(), ..Download::default() };
    let (paths, unverified) = list(files, &top);
    download.unverified = unverified;
    let entries: FxHashSet<&Path> = audit.project.entries.iter().map(|entry| entry.path()).collect();
    let read = |path: &PathBuf| FileFacts::read(files, path, entries.contains(path.as_path()));
    let mut raised = Vec::new();
    for facts in paths.par_iter().map(read).collect::<Vec<_>>() {
        match facts {
            Ok(facts) => raised.extend(facts.add_to(&mut download)),
            Err(gap) => download.unverified.push(gap),
        }
    }
    add_findings(audit, raised, &file_name(&top));
    download
}

fn installed(files: &Files, options: &Options) -> Option<Project> {
    let options = Options { roots: Vec::new(), ..options.clone() };
    let scan = scan::scan::<()>(files, &options, &|_| Vec::new(), &Progress::start());
    Some(Project::new(scan.ok()?.collection))
}

/// The files to read, and what is left unread.
fn list(files: &Files, top: &Path) -> (Vec<PathBuf>, Vec<Unverified>) {
    let (mut paths, mut unverified) = (Vec::new(), Vec::new());
    let real_top = files.real(top);
    for found in files.below(top, MAX_DEPTH, &[GIT_FOLDER]) {
        let Ok(Found { path, is_link, .. }) = found else {
            unverified.push(Unverified::file(top, "one of its folders cannot be listed"));
            continue;
        };
        if is_link && path != top {
            let is_inside = files.exists(&path) && files.real(&path).starts_with(&real_top);
            unverified.extend(
                (!is_inside)
                    .then(|| Unverified::file(&path, "a link that leaves the folder is not followed")),
            );
        } else if !files.is_folder(&path) {
            paths.push(path);
        } else if path.components().count() - top.components().count() == MAX_DEPTH {
            unverified.push(Unverified::file(&path, "too many folders deep to be listed"));
        } else if files.exists(&path.join(GIT_FOLDER)) {
            unverified.push(Unverified::file(&path.join(GIT_FOLDER), "Git's own files are not read"));
        }
    }
    (paths, unverified)
}

fn add_findings(audit: &mut Audit, raised: Vec<rules::engine::Raised>, subject: &str) {
    let mut known = FxHashSet::default();
    for Finding { rule, fault, .. } in &audit.findings {
        known.extend(
            fault.repeats.iter().chain([&fault.location]).map(|at| (rule.id, at.path.clone(), at.line)),
        );
    }
    for (rule, fault) in raised {
        if known.insert((rule.id, fault.location.path.clone(), fault.location.line)) {
            audit.findings.push(Finding {
                rule,
                subject: subject.to_owned(),
                entry: None,
                is_third_party: false,
                fault,
            });
        }
    }
    audit.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
}
