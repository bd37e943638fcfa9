//! The rule registry. A rule is one file and one line in its family's list.

pub mod agents;
pub mod engine;
pub mod finding;
pub mod hierarchy;
pub mod loading;
pub mod pai;
pub mod plugins;
pub mod portability;
pub mod references;
pub mod safety;
pub mod upkeep;

use serde::Serialize;

use crate::hosts::verdict::Readings;
use crate::model::host_file::HostFile;
use crate::model::options::Options;
use crate::model::{Entry, EntryId, Hosts, Kind};
use crate::resolve::Project;
use crate::resolve::hierarchy::Role;
use crate::rules::finding::Fault;
use crate::text::FileText;
use crate::text::words::suggestion;

/// What a rule file needs.
mod prelude {
    pub use super::{
        ANY_ENTRY, Case, Check, Example, Family, Rule, SKILLS, SKILLS_AND_AGENTS, Sample, Subject,
    };
    pub use crate::base::phrase::code;
    pub use crate::base::severity::Severity::{High, Low, Medium};
    pub use crate::base::span::Span;
    pub use crate::model::{Entry, Kind};
    pub use crate::resolve::Project;
    pub use crate::rules::finding::{Edit, Fault};
    pub use crate::text::source::Location;
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    let families = [
        loading::RULES,
        references::RULES,
        hierarchy::RULES,
        portability::RULES,
        safety::RULES,
        agents::RULES,
        plugins::RULES,
        upkeep::RULES,
        pai::RULES,
    ];
    families.into_iter().flatten().copied()
}

/// The rule with this id, or an error that suggests the nearest.
pub fn named(id: &str) -> anyhow::Result<&'static Rule> {
    all().find(|rule| rule.id == id).ok_or_else(|| {
        let hint = suggestion(id, all().map(|rule| rule.id)).map_or_else(
            || "`skills-audit rules` lists them".to_owned(),
            |nearest| format!("Did you mean `{nearest}`?"),
        );
        anyhow::anyhow!("there is no rule `{id}`. {hint}")
    })
}

#[derive(Debug)]
pub struct Rule {
    /// Public and permanent.
    pub id: &'static str,
    pub family: Family,
    /// For the reference. Each fault carries its own.
    pub severity: &'static str,
    /// What is wrong, in a few words that fit any instance.
    pub summary: &'static str,
    /// What to do, in a few words that fit any instance.
    pub advice: &'static str,
    /// Why it matters, and what stays silent.
    pub explanation: &'static str,
    pub example: Example,
    pub check: Check,
}

impl Rule {
    /// Whether a run gathers all that the rule can fire on, so that its silence means something.
    pub fn has_evidence(&self, options: &Options) -> bool {
        if upkeep::INVENTORY_RULES.iter().any(|other| self.is(other)) {
            return options.evidence.inventory;
        }
        options.is_installed() || !self.is(&agents::listing_over_budget::RULE)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Loading,
    References,
    Hierarchy,
    Portability,
    Safety,
    Agents,
    Plugins,
    Upkeep,
    Pai,
}

impl Family {
    pub fn title(self) -> &'static str {
        match self {
            Self::Loading => "Loading",
            Self::References => "References",
            Self::Hierarchy => "Hierarchy convention",
            Self::Portability => "Portability",
            Self::Safety => "Safety",
            Self::Agents => "Agents",
            Self::Plugins => "Plugins and hooks",
            Self::Upkeep => "Upkeep",
            Self::Pai => "PAI convention",
        }
    }

    /// The authority behind the family's rules.
    pub fn source(self) -> String {
        use crate::model::Host;
        let of = |hosts: &[Host]| hosts.iter().map(|host| host.facts().source).collect::<Vec<_>>().join("; ");
        match self {
            Self::Loading => of(clap::ValueEnum::value_variants()),
            Self::Agents => {
                of(&Host::running().filter(|host| host.facts().agents.is_some()).collect::<Vec<_>>())
            }
            Self::Plugins => of(&[Host::DEFAULT]),
            Self::Upkeep => of(&Host::MAJOR),
            Self::References | Self::Portability | Self::Safety => "the audited files themselves".to_owned(),
            Self::Hierarchy => "the hierarchy convention, where a collection has adopted it".to_owned(),
            Self::Pai => {
                "github.com/danielmiessler/Personal_AI_Infrastructure, November 2025 and v4.0.3".to_owned()
            }
        }
    }
}

pub const SKILLS: &[Kind] = &[Kind::Skill];
pub const SKILLS_AND_AGENTS: &[Kind] = &[Kind::Skill, Kind::Agent];
pub const ANY_ENTRY: &[Kind] = &[Kind::Skill, Kind::Agent, Kind::Command];

#[derive(Debug)]
pub enum Check {
    /// Runs on each entry of these kinds.
    Once(&'static [Kind], fn(&Case) -> Option<Fault>),
    Each(&'static [Kind], fn(&Case) -> Vec<Fault>),
    /// Runs on each text file of each entry and, for a safety rule, on each host file, while the scan holds it.
    Text(fn(&FileText) -> Vec<Fault>),
    Collection(fn(&Project) -> Vec<(Subject, Fault)>),
    /// Runs on each manifest, hooks, settings, MCP or instruction file, and each script that they run.
    HostFile(fn(&Project, &HostFile) -> Vec<Fault>),
    Both(&'static Check, &'static Check),
}

impl Check {
    fn parts(&self) -> impl Iterator<Item = &Self> {
        let parts = if let Self::Both(first, second) = self {
            [Some(*first), Some(*second)]
        } else {
            [Some(self), None]
        };
        parts.into_iter().flatten()
    }
}

/// One entry, as a rule sees it.
pub struct Case<'a> {
    pub project: &'a Project,
    pub entry: &'a Entry,
    pub hosts: Hosts,
    pub readings: Readings<'a>,
    pub role: &'a Role,
    /// Whether to hold it to the hierarchy convention.
    pub is_conventional: bool,
}

impl<'a> Case<'a> {
    pub fn new(project: &'a Project, entry: &'a Entry) -> Self {
        let role = project.hierarchy.role(entry.id);
        Self {
            project,
            entry,
            hosts: project.hosts_of(entry),
            readings: Readings::of(project, entry),
            role,
            is_conventional: role.follows_convention,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Subject {
    Entry(EntryId),
    /// A job, a host, or something that failed to be an entry.
    Named(String),
}

/// Shown by `rules`, and run by a test: the rule must fire on `bad` and not on `good`.
#[derive(Debug)]
pub struct Example {
    pub bad: Sample,
    pub good: Sample,
    /// The command line that audits them.
    pub arguments: &'static [&'static str],
}

impl Example {
    pub const fn new(bad: Sample, good: Sample) -> Self {
        Self { bad, good, arguments: &["audit"] }
    }

    pub const fn run_with(self, arguments: &'static [&'static str]) -> Self {
        Self { arguments, ..self }
    }
}

#[derive(Debug)]
pub enum Sample {
    /// The body of an otherwise sound Claude Code skill named `demo`.
    Body(&'static str),
    /// More frontmatter lines for that skill.
    Fields(&'static str),
    /// That skill's whole file.
    Skill(&'static str),
    /// Paths in the home folder, and their text.
    Files(&'static [(&'static str, &'static str)]),
    /// A description of what text cannot show, such as a link or an encoding. It is not run.
    Prose(&'static str),
}

impl Sample {
    /// The files, by their paths in the home folder.
    pub fn files(&self) -> Vec<(&'static str, String)> {
        const PATH: &str = ".claude/skills/demo/SKILL.md";
        let skill = |fields: &str, body: &str| {
            vec![(PATH, format!("---\nname: demo\ndescription: Sorts seeds.\n{fields}---\n\n{body}\n"))]
        };
        match self {
            Self::Body(body) => skill("", body),
            Self::Fields(fields) => skill(&format!("{fields}\n"), "Sort the seeds."),
            Self::Skill(text) => vec![(PATH, format!("{text}\n"))],
            Self::Files(files) => files.iter().map(|(path, text)| (*path, format!("{text}\n"))).collect(),
            Self::Prose(_) => Vec::new(),
        }
    }
}
