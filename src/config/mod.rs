//! `skills-audit.toml`: where it is found, what it says, and how far it is trusted.

mod ignore;
mod ignore_index;
mod locate;
mod parse;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use globset::GlobSet;
pub use ignore::{Ignore, Means, names_of};
pub use ignore_index::IgnoreIndex;
pub use locate::{ConfigFile, Origin};

use crate::base::environment::Environment;
use crate::base::pattern::PathPattern;
use crate::base::severity::Severity;
use crate::disk::Files;
use crate::model::options::Convention;
use crate::rules::Rule;
use crate::text::source::{Location, Source};

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub file: Option<ConfigFile>,
    /// Whether it may have come with what is audited. If so, it has no say over safety findings.
    pub is_untrusted: bool,
    /// Absolute. Audited when the command line names no folder.
    pub roots: Vec<PathBuf>,
    /// Whether this run audits those roots.
    pub chose_roots: bool,
    pub excludes: Vec<PathPattern>,
    pub convention: Option<Convention>,
    pub should_record: bool,
    pub regrades: Vec<Regrade>,
    /// From `[[ignore]]`, `select`, and rules set to `off`.
    pub ignores: Vec<Ignore>,
    /// What `--select` and `--ignore` hide.
    pub flags: Vec<Ignore>,
    pub hardcoded_names: Vec<String>,
    /// Names that count as existing although no scanned root holds them.
    pub known_skills: Vec<String>,
    /// The skills of each group in `hierarchy`.
    pub groups: BTreeMap<String, GlobSet>,
}

/// The severity that all of a rule's findings are given.
#[derive(Clone, Debug)]
pub struct Regrade {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Location,
}

impl Config {
    pub fn load(files: &Files, environment: &Environment, file: ConfigFile) -> Result<Self> {
        let shown = environment.display(&file.path);
        let read = match files.text(&file.path) {
            Ok(read) => read,
            Err(error) if error.is_absent() => bail!("the config {shown} does not exist"),
            Err(error) => bail!("{shown}: {error}"),
        };
        let source = Source::new(file.path.as_path().into(), read.text);
        let config = parse::parse(environment, &source, file.folder())?;
        Ok(Self { file: Some(file), ..config })
    }

    /// Whether `--select` and `--ignore` let the rule's findings through.
    pub fn shows(&self, rule: &Rule) -> bool {
        !self.flags.iter().any(|flag| flag.covers_rule(rule))
    }
}
