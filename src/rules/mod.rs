//! The rule registry. A rule is one file and one line in its family's list.

pub mod agents;
pub mod engine;
pub mod hierarchy;
pub mod loading;
pub mod pai;
pub mod portability;
pub mod references;
pub mod safety;
pub mod upkeep;

use serde::Serialize;

use crate::finding::Fault;
use crate::hosts::Hosts;
use crate::model::hierarchy::Role;
use crate::model::{Collection, Entry, EntryId, Kind};
use crate::parse::words::suggestion;
use crate::scan::Text;

/// What a rule file needs.
mod prelude {
    pub use super::{ANY_ENTRY, SKILLS, SKILLS_AND_AGENTS};
    pub use super::{Case, Check, Example, Family, Rule, Sample, Subject};
    pub use crate::finding::Severity::{High, Low, Medium};
    pub use crate::finding::{Fault, Mend};
    pub use crate::model::{Collection, Entry, Kind};
    pub use crate::parse::source::{Location, Span};
    pub use crate::phrase::code;
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    let families = [
        loading::RULES,
        references::RULES,
        hierarchy::RULES,
        portability::RULES,
        safety::RULES,
        agents::RULES,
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
            Self::Upkeep => "Upkeep",
            Self::Pai => "PAI convention",
        }
    }

    /// The authority behind the family's rules.
    pub fn source(self) -> String {
        use crate::hosts::Host;
        let of = |hosts: &[Host]| hosts.iter().map(|host| host.facts().source).collect::<Vec<_>>().join("; ");
        match self {
            Self::Loading => of(clap::ValueEnum::value_variants()),
            Self::Agents => of(&[Host::Claude]),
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
    /// Runs on each text file of each entry, while the scan holds it.
    Text(fn(&Text) -> Vec<Fault>),
    Collection(fn(&Collection) -> Vec<(Subject, Fault)>),
}

/// One entry, as a rule sees it.
pub struct Case<'a> {
    pub collection: &'a Collection<'a>,
    pub entry: &'a Entry,
    pub hosts: Hosts,
    pub role: &'a Role,
    /// Whether to hold it to the hierarchy convention.
    pub is_conventional: bool,
}

impl<'a> Case<'a> {
    pub fn new(collection: &'a Collection<'a>, entry: &'a Entry) -> Self {
        let role = collection.hierarchy.role(entry.id);
        Self {
            collection,
            entry,
            hosts: collection.hosts_of(entry),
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
