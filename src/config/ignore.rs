//! A wish not to see some findings, however it was expressed.

use std::path::Path;

use serde::Serialize;

use crate::base::pattern::{NamePatterns, PathPattern};
use crate::model::Entry;
use crate::resolve::Project;
use crate::rules;
use crate::rules::Rule;
use crate::text::source::Location;

/// It matches a finding that meets all of its conditions. An empty list is no condition.
#[derive(Clone, Debug)]
pub struct Ignore {
    pub means: Means,
    /// Where it is written. `None` for a flag.
    pub place: Option<Location>,
    pub rules: Vec<&'static Rule>,
    pub skills: NamePatterns,
    pub paths: Vec<PathPattern>,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Means {
    /// `[[ignore]]` in the config.
    Config,
    /// A rule set to `off` in the config.
    Off,
    /// `select` in the config.
    Select,
    /// A comment in an audited file.
    Inline,
    IgnoreFlag,
    SelectFlag,
}

impl Ignore {
    pub fn of(rules: Vec<&'static Rule>, means: Means, place: Option<Location>) -> Self {
        Self { means, place, rules, skills: NamePatterns::default(), paths: Vec::new(), reason: None }
    }

    /// What choosing some rules amounts to. Choosing none, or all, leaves nothing out.
    pub fn all_but(chosen: &[&Rule], means: Means, place: Option<Location>) -> Option<Self> {
        let others: Vec<_> = rules::all().filter(|rule| !chosen.iter().any(|one| one.is(rule))).collect();
        (!chosen.is_empty() && !others.is_empty()).then(|| Self::of(others, means, place))
    }

    /// Whether it is confined to some skills or paths.
    pub fn has_target(&self) -> bool {
        !self.skills.written.is_empty() || !self.paths.is_empty()
    }

    pub fn covers_rule(&self, rule: &Rule) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|one| one.is(rule))
    }

    /// Whether it covers a file, and a subject that goes by these names.
    pub fn covers(&self, names: &[String], path: &Path) -> bool {
        names.iter().any(|name| self.covers_name(name)) && self.covers_path(path)
    }

    fn covers_name(&self, name: &str) -> bool {
        self.skills.written.is_empty() || self.skills.set.is_match(name)
    }

    fn covers_path(&self, path: &Path) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|pattern| pattern.covers(path))
    }
}

/// What an ignore may call an entry.
pub fn names_of(project: &Project, entry: &Entry) -> Vec<String> {
    let qualified =
        project.root_of(entry).plugin.iter().map(|plugin| format!("{}:{}", plugin.name, entry.name));
    [&entry.name, &entry.folder_name, &entry.placement().relative]
        .into_iter()
        .cloned()
        .chain(qualified)
        .collect()
}
