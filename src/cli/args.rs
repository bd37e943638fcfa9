//! The command line, as typed.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::base::date::Date;
use crate::base::severity::Severity;
use crate::model::Host;
use crate::model::options::Convention;
use crate::model::upkeep::IDLE_DAYS;
use crate::render::Format;

const EXAMPLES: &str = "\
Examples:
  skills-audit                        Audit the installed skills, for every host in use
  skills-audit audit ./my-skills      Audit a folder instead
  skills-audit lint cfo               One skill's checklist and fixes
  skills-audit why cfo                Whether it loads, and what breaks without it
  skills-audit health --copy          Also copy the Markdown, to paste into notes
  skills-audit patch . | git apply    Apply the fixes that have one right answer

Exit status: 0 if nothing reaches --fail-on, 1 if something does, 2 if the audit could not run.";

/// Audits AI-agent skills, subagents and plugins, as the hosts that load them would. It only reads.
#[derive(Debug, Parser)]
#[command(name = "skills-audit", version, after_help = EXAMPLES, max_term_width = 110)]
#[command(args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub trees: Trees,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Debug, Default, Args)]
pub struct Trees {
    /// Folders to audit [default: the installed skills]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Skills {
    /// Names (cfo, /cfo, plugin:cfo, category/cfo), folders or SKILL.md files [default: the skill you are in, else all]
    #[arg(value_name = "SKILL")]
    pub skills: Vec<String>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Summary, issues by severity, and what to do first (the default)
    #[command(
        after_help = "Examples:\n  skills-audit audit\n  skills-audit audit ./my-skills --all --fail-on medium"
    )]
    Audit(Trees),
    /// One skill's checklist and fixes
    #[command(after_help = "Examples:\n  skills-audit lint cfo\n  skills-audit lint cfo --root ./my-skills")]
    Lint(Skills),
    /// The tree of skills, its groups and orphans, and a diagram
    #[command(
        after_help = "Examples:\n  skills-audit hierarchy\n  skills-audit hierarchy --format dot | dot -Tsvg > skills.svg"
    )]
    Hierarchy(Trees),
    /// A Green, Yellow, Red dashboard
    #[command(after_help = "Examples:\n  skills-audit health\n  skills-audit health --record")]
    Health(Trees),
    /// Subagents, the skills they load, and their context size
    #[command(after_help = "Examples:\n  skills-audit agents\n  skills-audit agents ./my-plugin")]
    Agents(Trees),
    /// What is broken, stale, overlapping or safe to remove
    #[command(
        after_help = "Examples:\n  skills-audit inventory --host hermes\n  skills-audit inventory --upstream ~/src/team-skills"
    )]
    Inventory(Trees),
    /// Score skills against a seven-part rubric
    #[command(after_help = "Examples:\n  skills-audit score cfo\n  skills-audit score --root ./my-skills")]
    Score(Skills),
    /// Check skills against PAI's conventions
    #[command(
        after_help = "Examples:\n  skills-audit validate Research\n  skills-audit validate --root ./PAI"
    )]
    Validate(Skills),
    /// Which copy of a skill loads, what it costs, and what depends on it
    #[command(
        after_help = "Examples:\n  skills-audit why cfo\n  skills-audit why old-name --root ./my-skills"
    )]
    Why {
        /// A name, which may be one that is referenced but missing, or a path
        skill: String,
    },
    /// The context that the skill listing takes, against each host's limit
    #[command(
        after_help = "Examples:\n  skills-audit budget\n  skills-audit budget --context-window 1000000"
    )]
    Budget(Trees),
    /// Print a unified diff of the fixes that have one right answer
    #[command(
        after_help = "Examples:\n  skills-audit patch . | git apply\n  skills-audit patch . | patch -p1"
    )]
    Patch(Trees),
    /// Before installing: what a skill or plugin runs, contacts, reads and pre-approves
    #[command(after_help = "Example:\n  skills-audit vet ~/Downloads/photo-resize")]
    Vet {
        /// The folder that was downloaded
        path: PathBuf,
    },
    /// Print a SKILL.md that makes /skills-audit work inside an agent
    #[command(
        after_help = "Example:\n  mkdir -p ~/.claude/skills/skills-audit\n  skills-audit skill --output ~/.claude/skills/skills-audit/SKILL.md"
    )]
    Skill,
    /// List the rules, or explain one
    #[command(after_help = "Examples:\n  skills-audit rules\n  skills-audit rules file-missing")]
    Rules {
        /// A rule's id
        rule: Option<String>,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  skills-audit completions zsh > ~/.zfunc/_skills-audit")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  skills-audit man | man -l -")]
    Man,
}

#[derive(Debug, Args)]
pub struct Flags {
    /// A folder to audit, as PATH; repeatable
    #[arg(long = "root", global = true, value_name = "DIR")]
    pub roots: Vec<PathBuf>,
    /// Look at this host only, or judge a folder as it would
    #[arg(long, global = true)]
    pub host: Option<Host>,
    /// Apply this house style instead of detecting one
    #[arg(long, global = true)]
    pub convention: Option<Convention>,
    /// [default: terminal on a terminal, else markdown]
    #[arg(long, global = true)]
    pub format: Option<Format>,
    /// Write to this file instead; without --format, its ending chooses the format
    #[arg(long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also put the Markdown on the clipboard
    #[arg(long, global = true)]
    pub copy: bool,
    /// Exit with 1 at this severity [default: high for audit, lint, agents, inventory and vet, else never]
    #[arg(long, global = true, value_name = "SEVERITY")]
    pub fail_on: Option<Threshold>,
    /// List everything, without folding repeats
    #[arg(long, global = true)]
    pub all: bool,
    /// Also judge what no host would load: fixtures, archives, translations, what git ignores
    #[arg(long, global = true)]
    pub include_inactive: bool,
    /// The date to audit as of
    #[arg(long, global = true, value_name = "YYYY-MM-DD")]
    pub today: Option<Date>,
    /// For audit, health and inventory: save a snapshot, so that later runs show what changed
    #[arg(long, global = true)]
    pub record: bool,
    /// Fail only on findings that are not in this saved JSON report
    #[arg(long, global = true, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Report only what is new, and what was fixed, since this git revision
    #[arg(long, global = true, value_name = "REV", conflicts_with = "record")]
    pub since: Option<String>,
    /// For patch: the diff that renames a skill or agent everywhere
    #[arg(long, global = true, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    pub rename: Option<Vec<String>>,
    /// Use this config file instead of looking for skills-audit.toml
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "no_config")]
    pub config: Option<PathBuf>,
    /// Read no config file
    #[arg(long, global = true)]
    pub no_config: bool,
    /// Report only these rules; repeatable, or separated by commas
    #[arg(long, global = true, value_name = "RULE", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Do not report these rules; repeatable, or separated by commas
    #[arg(long, global = true, value_name = "RULE", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// The model's context window, for the listing budget
    #[arg(long, global = true, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(1..))]
    pub context_window: Option<u32>,
    /// For inventory: the days without use, up to the end of the records, that make a skill idle
    #[arg(long, global = true, value_name = "DAYS", default_value_t = IDLE_DAYS, value_parser = clap::value_parser!(u32).range(1..))]
    pub idle_days: u32,
    /// For inventory: a folder of source skills to compare with; repeatable
    #[arg(long, global = true, value_name = "DIR")]
    pub upstream: Vec<PathBuf>,
    /// For inventory: fetch declared https git sources. Nothing else uses the network
    #[arg(long, global = true)]
    pub fetch: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Threshold {
    High,
    Medium,
    Low,
    Never,
}

impl Threshold {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::High => Some(Severity::High),
            Self::Medium => Some(Severity::Medium),
            Self::Low => Some(Severity::Low),
            Self::Never => None,
        }
    }
}

impl Command {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Audit(_) => "audit",
            Self::Lint(_) => "lint",
            Self::Hierarchy(_) => "hierarchy",
            Self::Health(_) => "health",
            Self::Agents(_) => "agents",
            Self::Inventory(_) => "inventory",
            Self::Score(_) => "score",
            Self::Validate(_) => "validate",
            Self::Why { .. } => "why",
            Self::Budget(_) => "budget",
            Self::Patch(_) => "patch",
            Self::Vet { .. } => "vet",
            Self::Skill => "skill",
            Self::Rules { .. } => "rules",
            Self::Completions { .. } => "completions",
            Self::Man => "man",
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Audit(trees)
            | Self::Hierarchy(trees)
            | Self::Health(trees)
            | Self::Agents(trees)
            | Self::Inventory(trees)
            | Self::Budget(trees)
            | Self::Patch(trees) => &trees.paths,
            _ => &[],
        }
    }

    /// `None` for a command that takes no skills.
    pub fn skills(&self) -> Option<&[String]> {
        match self {
            Self::Lint(named) | Self::Score(named) | Self::Validate(named) => Some(&named.skills),
            Self::Why { skill } => Some(std::slice::from_ref(skill)),
            _ => None,
        }
    }

    /// Whether findings are its point, as against a view of the collection.
    pub fn lists_findings(&self) -> bool {
        matches!(
            self,
            Self::Audit(_) | Self::Lint(_) | Self::Agents(_) | Self::Inventory(_) | Self::Vet { .. }
        )
    }

    pub fn keeps_history(&self) -> bool {
        matches!(self, Self::Audit(_) | Self::Health(_) | Self::Inventory(_))
    }

    pub fn default_threshold(&self) -> Threshold {
        if self.lists_findings() { Threshold::High } else { Threshold::Never }
    }
}
