//! A wish not to see some findings, however it was expressed.

use std::path::Path;

use serde::Serialize;

use crate::base::pattern::{NamePatterns, PathPattern};
use crate::model::Entry;
use crate::resolve::Project;
use crate::rules;
use crate::rules::Rule;
use crate::rules::finding::Finding;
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

    pub fn matches(&self, project: &Project, finding: &Finding) -> bool {
        let covers_subject = || match finding.entry {
            Some(id) => self.covers_name_of(project, project.entry(id)),
            None => self.covers_name(&finding.subject),
        };
        self.covers_rule(finding.rule) && covers_subject() && self.covers_path(&finding.fault.location.path)
    }

    /// Whether it names this entry or one of its files.
    pub fn targets(&self, project: &Project, entry: &Entry) -> bool {
        let mut supporting = entry.bundle.files.iter().map(|file| entry.folder().join(&file.path));
        self.has_target()
            && self.covers_name_of(project, entry)
            && (self.covers_path(entry.path()) || supporting.any(|path| self.covers_path(&path)))
    }

    fn covers_name_of(&self, project: &Project, entry: &Entry) -> bool {
        let plugin = project.root_of(entry).plugin.as_ref();
        [&entry.name, &entry.folder_name, &entry.placement().relative]
            .iter()
            .any(|name| self.covers_name(name))
            || plugin.is_some_and(|plugin| self.covers_name(&format!("{}:{}", plugin.name, entry.name)))
    }

    fn covers_name(&self, name: &str) -> bool {
        self.skills.written.is_empty() || self.skills.set.is_match(name)
    }

    fn covers_path(&self, path: &Path) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|pattern| pattern.covers(path))
    }
}
