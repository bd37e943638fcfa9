//! `skills-audit.toml`: where it is found, what it says, and how far it is trusted.

mod locate;
mod parse;
pub mod pattern;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use globset::GlobSet;

use crate::environment::Environment;
use crate::finding::Severity;
use crate::parse::decode::Encoding;
use crate::parse::source::{Location, Source};
use crate::rules::Rule;
use crate::scan::read;
use crate::settings::Convention;
use crate::suppress::Ignore;
pub use locate::{ConfigFile, Origin};
use pattern::PathPattern;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub file: Option<ConfigFile>,
    /// Whether it may have come with what is audited. If so, it has no say over safety findings.
    pub is_untrusted: bool,
    /// Absolute. Audited when the command line names no folder.
    pub roots: Vec<PathBuf>,
    pub exclude_patterns: Vec<PathPattern>,
    /// Matched against absolute paths while walking.
    pub excludes: GlobSet,
    pub convention: Option<Convention>,
    pub should_record: bool,
    pub regrades: Vec<Regrade>,
    /// From `[[ignore]]`, `select`, and rules set to `off`.
    pub ignores: Vec<Ignore>,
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
    pub fn load(environment: &Environment, file: ConfigFile) -> Result<Self> {
        let shown = environment.display(&file.path);
        let read = match read::text(&file.path) {
            Ok(read) => read,
            Err(error) if error.is_absent() => bail!("the config {shown} does not exist"),
            Err(error) => bail!("{shown}: {error}"),
        };
        if read.encoding == Encoding::Binary {
            bail!("{shown}: not a text file");
        }
        let source = Source::new(file.path.as_path().into(), read.text);
        let config = parse::parse(environment, &source, file.folder())?;
        Ok(Self { file: Some(file), ..config })
    }

    /// Readies the excludes for the walk. One that would remove a path which the user named is dropped.
    pub fn compile_excludes(&mut self, named: &[PathBuf]) -> Result<()> {
        self.exclude_patterns.retain(|pattern| !named.iter().any(|path| pattern.covers(path)));
        self.excludes = pattern::union(&self.exclude_patterns)?;
        Ok(())
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        self.exclude_patterns.iter().any(|pattern| pattern.covers(path))
    }
}
