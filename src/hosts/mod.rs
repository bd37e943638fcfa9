//! What each host does. One file a host; the rest of the program asks through [`Facts`].

pub mod claude;
pub mod codex;
pub mod files;
pub mod hermes;
pub mod listing;
pub mod precedence;
pub mod records;
pub mod spec;
pub mod unasked;

use std::sync::LazyLock;

use clap::ValueEnum;
use listing::Listing;

use crate::base::environment::Environment;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::layout::Layout;
use crate::model::{Entry, Host, Hosts};
use crate::text::paths::Anchors;
use crate::text::words::Words;
use crate::text::yaml::Field;

impl Host {
    /// The hosts that run skills.
    pub const MAJOR: [Self; 3] = [Self::Claude, Self::Codex, Self::Hermes];

    pub fn facts(self) -> &'static Facts {
        match self {
            Self::Claude => &claude::FACTS,
            Self::Codex => &codex::FACTS,
            Self::Hermes => &hermes::FACTS,
            Self::Spec => &spec::FACTS,
        }
    }
}

/// What paths may start with, on any host.
pub static ANCHORS: LazyLock<Anchors> = LazyLock::new(|| {
    let all = |names: fn(&Facts) -> &'static [&'static str]| {
        Host::MAJOR.into_iter().flat_map(|host| names(host.facts())).copied().collect()
    };
    Anchors {
        skill: all(|facts| facts.skill_variables),
        plugin: all(|facts| facts.plugin_variables),
        homes: all(|facts| facts.folder_names),
    }
});

/// Whether a path in a skill's folder is some host's [`Facts::sidecar`].
pub fn is_sidecar(path: &str) -> bool {
    Host::MAJOR.into_iter().any(|host| host.facts().sidecar == Some(path))
}

pub struct Facts {
    /// What the facts were read from, with its version or date.
    pub source: &'static str,
    /// Adds the roots that the host reads from this folder and this home.
    pub discover: fn(&Files, &Environment, &mut Layout),
    /// Adds the roots of a folder in a tree, if it is laid out for this host.
    pub recognise: fn(&Files, &Folder, &Environment, &mut Layout) -> Claim,
    /// The folder in a home or project that holds its `skills`, as skills write it in paths.
    pub folder_names: &'static [&'static str],
    /// The variables that it fills in with the skill's folder, and with the plugin's.
    pub skill_variables: &'static [&'static str],
    pub plugin_variables: &'static [&'static str],
    /// A file of its own that it reads in a skill's folder.
    pub sidecar: Option<&'static str>,
    /// The files beside its roots, besides skills and agents, that may call a skill.
    pub instruction_files: &'static [&'static str],
    pub search: SearchRules,
    pub identity: Identity,
    pub clash: Clash,
    pub reaction: fn(Flaw) -> Option<Reaction>,
    /// Why it refuses frontmatter that is valid YAML.
    pub refusal: fn(&Entry) -> Option<Refusal>,
    /// Why it refuses a name.
    pub refuses_name: fn(&str) -> Option<&'static str>,
    /// Why it does not load a file that its scan reaches, as a clause.
    pub skips: fn(&Entry, Site) -> Option<String>,
    pub listing: Listing,
    pub skill_fields: &'static [FieldRule],
    /// The characters of a description that it keeps.
    pub description_limit: usize,
    /// The fields that count towards that limit.
    pub description_fields: &'static [&'static str],
    pub built_in_commands: &'static Words,
    /// The worst that a fault outside loading and safety can be.
    pub ceiling: Severity,
}

impl Facts {
    /// The skill's field that decides where this host loads it.
    pub fn gate<'a>(&self, skill: &'a Entry) -> Option<&'a Field> {
        let mut gates = self.skill_fields.iter().filter(|field| matches!(field.shape, Shape::Gate(_)));
        gates.find_map(|gate| skill.frontmatter().get(gate.key))
    }
}

/// What bears on whether an entry loads, besides its own files.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub is_in_plugin: bool,
    /// Whether the host would run on this machine. A tree may be meant for any system.
    pub is_installed: bool,
}

/// Whether a skill's file is `SKILL.md` only if letter case is ignored.
fn is_misnamed(skill: &Entry) -> bool {
    skill.path().file_name().is_some_and(|name| name != "SKILL.md" && name.eq_ignore_ascii_case("SKILL.md"))
}

/// How much of a folder belongs to the host that recognised it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// Only the roots that it added, if any.
    Roots,
    /// All of it: skills outside the roots are copies, not installed skills.
    Whole,
}

/// Where in a root the host looks for skills.
#[derive(Debug)]
pub struct SearchRules {
    pub depth: usize,
    pub enters_skills: bool,
    pub enters_hidden_folders: bool,
    pub follows_linked_files: bool,
    /// Whether any `x.md` outside the sample folders also answers to the name `x`.
    pub takes_any_markdown: bool,
    /// Folders that hold the host's own records or caches.
    pub ignored_folders: &'static [&'static str],
    /// Folders of a skill in which a `SKILL.md` is a sample.
    pub sample_folders: &'static [&'static str],
}

pub const SAMPLE_FOLDERS: &[&str] =
    &["references", "templates", "assets", "scripts", "examples", "tests", "test", "fixtures", "evals"];

impl SearchRules {
    /// For a folder of no one host, in which depth is no fault.
    pub const ANYWHERE: Self = Self {
        depth: usize::MAX,
        enters_skills: true,
        enters_hidden_folders: true,
        follows_linked_files: true,
        takes_any_markdown: false,
        ignored_folders: &[],
        sample_folders: SAMPLE_FOLDERS,
    };
}

/// What two skills must share to clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    Folder,
    Name,
    /// The name, though the folder also calls it.
    NameOrFolder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    FirstWins,
    BothLoad,
}

/// A fault whose weight depends on the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    FileCase,
    ByteOrderMark,
    NoFrontmatter,
    BrokenYaml,
    /// A plain value that holds `: ` or starts with a bracket, `@` or a backtick.
    UnquotedValue,
    /// A plain value that starts with `*`, `%` or another YAML symbol.
    UnquotedSymbol,
    RepeatedKey,
    UnknownField,
    NameMissing,
    NameMismatch,
    NameConflict,
    DescriptionMissing,
    DescriptionTooLong,
    /// `$1` or `` !`command` `` in the body.
    Substitution,
}

#[derive(Clone, Copy, Debug)]
pub struct Reaction {
    pub severity: Severity,
    /// Completes a sentence whose subject is the host.
    pub effect: &'static str,
}

const fn reacts(severity: Severity, effect: &'static str) -> Option<Reaction> {
    Some(Reaction { severity, effect })
}

#[derive(Debug)]
pub struct Refusal {
    pub span: Span,
    pub cause: String,
    pub fix: String,
}

#[derive(Debug)]
pub struct FieldRule {
    pub key: &'static str,
    pub shape: Shape,
}

const fn field(key: &'static str, shape: Shape) -> FieldRule {
    FieldRule { key, shape }
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    /// Text of at most this many characters.
    ShortText(usize),
    /// Text, or a list of texts.
    Names,
    Flag,
    Number,
    OneOf(&'static [&'static str]),
    /// One of these, though another only changes how it looks.
    Colour(&'static [&'static str]),
    /// One of these, or a full model id.
    Model(&'static [&'static str]),
    /// A list that hides the skill unless it holds one of these.
    Gate(&'static [&'static str]),
    Any,
}

/// How the hosts together take a fault.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub severity: Severity,
    /// The host that takes it worst.
    pub host: Host,
    pub effect: &'static str,
    /// Nothing shows that this host is in use, and another would take it better.
    pub is_supposed: bool,
}

impl Verdict {
    /// `Codex skips the skill`.
    pub fn consequence(&self) -> String {
        let proviso = if self.is_supposed { " (if used)" } else { "" };
        format!("{}{proviso} {}", self.host.title(), self.effect)
    }
}

impl Hosts {
    /// The hosts; where there is no one host, all that run skills.
    pub fn or_major(self) -> impl Iterator<Item = Host> + Clone {
        let hosts = if self.is_empty() { Host::MAJOR.into_iter().collect() } else { self };
        Host::value_variants().iter().copied().filter(move |&host| hosts.contains(host))
    }

    pub fn judge(self, flaw: Flaw) -> Option<Verdict> {
        self.judge_with(|host| (host.facts().reaction)(flaw))
    }

    /// The worst reaction. With no one host, it is High only if no major host would work.
    pub fn judge_with(self, reaction: impl Fn(Host) -> Option<Reaction>) -> Option<Verdict> {
        let reactions = self.or_major().filter_map(|host| Some((host, reaction(host)?)));
        let (host, Reaction { severity, effect }) =
            reactions.min_by_key(|(_, reaction)| std::cmp::Reverse(reaction.severity))?;
        let is_shared = |host| reaction(host).is_some_and(|reaction| reaction.severity == severity);
        let is_supposed = self.is_empty() && !self.or_major().all(is_shared);
        let severity = if is_supposed { severity.min(Severity::Medium) } else { severity };
        Some(Verdict { severity, host, effect, is_supposed })
    }
}
