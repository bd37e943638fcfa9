//! `--since`: the same audit, of the files as they were at a git revision.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::references::Resolved;
use super::renames::Bodies;
use super::{SavedFinding, fingerprints};
use crate::audit::{self, Audit};
use crate::base::paths::slashed;
use crate::base::pattern::{Excludes, PathPattern};
use crate::config::Config;
use crate::disk::{Files, revision};
use crate::model::options::Options;

/// What is kept of the earlier audit. Its paths are those of the work tree.
#[derive(Default)]
pub struct Revision {
    /// As the user wrote it.
    pub name: String,
    pub commit: String,
    findings: Vec<SavedFinding>,
    resolved: Resolved,
    bodies: Bodies,
}

/// Turns paths below one folder into the same paths below another.
pub(super) struct Relocation<'a> {
    from: &'a Path,
    to: &'a Path,
}

impl Relocation<'_> {
    pub fn of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.from)
            .map_or_else(|_| path.to_owned(), |inside| self.to.iter().chain(inside).collect())
    }
}

impl Revision {
    /// Today's config judges both sides, so that a change to it is neither a fault nor a fix.
    pub fn audit(files: &Files, options: &Options, config: &Config, name: &str) -> Result<Self> {
        let top = repository(files, options)?;
        let export = revision::export(top, name)?;
        let (options, config) = relocate(files, options, config, &Relocation { from: top, to: &export.top })?;
        let mut revision = Self { name: name.to_owned(), commit: export.commit.clone(), ..Self::default() };
        // The audit fails only for want of anything to audit, and then all of today's is new.
        if let Some(Ok(earlier)) = (!options.roots.is_empty()).then(|| audit::run(files, &options, &config)) {
            let back = Relocation { from: &export.top, to: top };
            revision.findings = saved(&earlier, &back);
            revision.resolved = Resolved::of(&earlier, &back);
            revision.bodies = Bodies::of(&earlier.project);
        }
        Ok(revision)
    }

    /// Its findings, ready to be compared with those of `today`.
    pub fn findings(&self, today: &Audit) -> Vec<SavedFinding> {
        let mut findings = self.findings.clone();
        self.bodies.follow(today, &mut findings);
        findings
    }

    /// Makes High each of today's references that resolved then and does not now.
    pub fn raise_broken(&self, audit: &mut Audit) {
        self.resolved.raise(audit, &self.name);
    }
}

fn repository<'a>(files: &Files, options: &'a Options) -> Result<&'a Path> {
    let environment = &options.environment;
    let first = options.roots.first().unwrap_or(&environment.working_folder);
    let top = (files.repository_of(first)).with_context(|| {
        format!("--since needs a git repository, and {} is in none", environment.display(first))
    })?;
    if let Some(other) = options.roots.iter().find(|root| !root.starts_with(top)) {
        bail!("--since reads one repository, and {} is in another", environment.display(other));
    }
    Ok(top)
}

fn relocate(
    files: &Files,
    options: &Options,
    config: &Config,
    there: &Relocation,
) -> Result<(Options, Config)> {
    let environment = options.environment.relocated(|path| there.of(path));
    let moved = |patterns: &[PathPattern]| -> Result<Vec<PathPattern>> {
        let of = |pattern: &PathPattern| {
            PathPattern::new(&environment, &there.of(&pattern.base), &pattern.written)
        };
        Ok(patterns.iter().map(of).collect::<Result<_, _>>()?)
    };
    let mut config = config.clone();
    config.excludes = moved(&config.excludes)?;
    config.roots = config.roots.iter().map(|root| there.of(root)).collect();
    config.file.iter_mut().for_each(|file| file.path = there.of(&file.path));
    for ignore in &mut config.ignores {
        ignore.paths = moved(&ignore.paths)?;
    }
    let options = Options {
        roots: options.roots.iter().map(|root| there.of(root)).filter(|root| files.exists(root)).collect(),
        excludes: Excludes::new(moved(&options.excludes.patterns)?)?,
        environment,
        ..options.clone()
    };
    Ok((options, config))
}

fn saved(earlier: &Audit, back: &Relocation) -> Vec<SavedFinding> {
    let findings: Vec<_> = earlier.findings.iter().collect();
    let identified = findings.iter().zip(fingerprints(&earlier.project, &findings));
    let save = |(finding, fingerprint): (&&_, _)| {
        let saved = SavedFinding::of(finding, fingerprint);
        SavedFinding {
            path: slashed(&back.of(Path::new(&saved.path))),
            message: saved.message.replace(&slashed(back.from), &slashed(back.to)),
            ..saved
        }
    };
    identified.map(save).collect()
}
