//! What each host does. One file a host; the rest of the program asks through [`Facts`].

pub mod agents;
pub mod audience;
mod claude;
mod codex;
mod copilot;
mod cursor;
pub mod fields;
pub mod files;
pub mod format;
mod gemini;
mod hermes;
pub mod layout;
pub mod listing;
mod opencode;
pub mod packages;
mod places;
pub mod precedence;
pub mod reading;
pub mod records;
mod settings;
pub mod spec;
pub mod unasked;
pub mod verdict;

use std::sync::LazyLock;

use agents::Agents;
use clap::ValueEnum;
pub use codex::default_prompt;
use fields::Shape;
pub use format::{Flaw, Format};
use listing::Listing;
use reading::Site;

use crate::base::environment::Environment;
use crate::base::severity::Severity;
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::layout::Layout;
use crate::model::{Entry, Host, Hosts, Kind};
use crate::text::frontmatter::Frontmatter;
use crate::text::paths::Anchors;
use crate::text::words::Words;
use crate::text::yaml::Field;

impl Host {
    /// The hosts that judge a folder of no one host. Any other is judged only where it is in use.
    pub const MAJOR: [Self; 3] = [Self::Claude, Self::Codex, Self::Hermes];
    /// The host that is assumed where one is needed and none shows.
    pub const DEFAULT: Self = Self::Claude;

    pub fn facts(self) -> &'static Facts {
        match self {
            Self::Claude => &claude::FACTS,
            Self::Codex => &codex::FACTS,
            Self::Hermes => &hermes::FACTS,
            Self::Gemini => &gemini::FACTS,
            Self::Copilot => &copilot::FACTS,
            Self::Opencode => &opencode::FACTS,
            Self::Cursor => &cursor::FACTS,
            Self::Spec => &spec::FACTS,
        }
    }
}

/// What paths may start with, on any host.
pub static ANCHORS: LazyLock<Anchors> = LazyLock::new(|| {
    let all = |names: fn(&Facts) -> &'static [&'static str]| {
        Host::running().flat_map(|host| names(host.facts())).copied().collect()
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
    /// It only judges files, and has no roots.
    pub is_validator: bool,
    /// Its roots, where a table can give them. They also show whether it is in use.
    places: &'static [places::Place],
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
    /// Whether it keeps retired skills in `skills/.archive`.
    pub has_archive: bool,
    pub search: SearchRules,
    pub identity: Identity,
    pub clash: Clash,
    pub skills: Format,
    pub agents: Option<&'static Agents>,
    pub commands: Option<(&'static Format, &'static SearchRules)>,
    /// Whether a command file shares the skills' names and listing.
    pub commands_are_skills: bool,
    pub listing: Listing,
    /// The characters of a description that it keeps.
    pub description_limit: usize,
    /// The characters that count towards that limit.
    pub description_length: fn(&Frontmatter) -> usize,
    pub built_in_commands: &'static Words,
    /// Whether `$name` calls a skill.
    pub has_dollar_calls: bool,
    /// The skills that it copies into its home, which a published collection leaves out.
    pub bundled_skills: &'static Words,
    /// Its groups of tools, which authors list among related skills.
    pub toolsets: &'static Words,
    /// The worst that a fault outside loading and safety can be.
    pub ceiling: Severity,
}

impl Facts {
    /// What holds of a host unless its file says otherwise.
    const PLAIN: Self = Self {
        source: "",
        is_validator: false,
        places: &[],
        discover: |_, _, _| {},
        recognise: |_, _, _, _| Claim::Roots,
        folder_names: &[],
        skill_variables: &[],
        plugin_variables: &[],
        sidecar: None,
        instruction_files: &[],
        has_archive: false,
        search: SearchRules::ANYWHERE,
        identity: Identity::Name,
        clash: Clash::BothLoad,
        skills: Format::PLAIN,
        agents: None,
        commands: None,
        commands_are_skills: false,
        listing: Listing::PLAIN,
        description_limit: usize::MAX,
        description_length: |frontmatter| {
            frontmatter.text("description").map_or(0, |text| text.chars().count())
        },
        built_in_commands: &NO_WORDS,
        has_dollar_calls: false,
        bundled_skills: &NO_WORDS,
        toolsets: &NO_WORDS,
        ceiling: Severity::High,
    };

    pub fn format(&'static self, kind: Kind, site: Site) -> &'static Format {
        let format = match kind {
            Kind::Skill => Some(&self.skills),
            Kind::Agent => self.agents.map(|agents| (agents.format)(site)),
            Kind::Command => self.commands.map(|(format, _)| format),
        };
        format.unwrap_or(&Format::PLAIN)
    }

    /// `None` if it has no entries of this kind.
    pub fn search_for(&'static self, kind: Kind) -> Option<&'static SearchRules> {
        match kind {
            Kind::Skill => Some(&self.search),
            Kind::Agent => self.agents.map(|agents| &agents.search),
            Kind::Command => self.commands.map(|(_, search)| search),
        }
    }

    fn reads_markdown(&'static self, kind: Kind) -> bool {
        self.search_for(kind).is_some_and(|search| search.suffixes.contains(&".md"))
    }

    pub fn clash_for(&self, kind: Kind) -> Clash {
        if kind == Kind::Agent { Clash::FirstWins } else { self.clash }
    }

    /// The skill's field that decides where this host loads it.
    pub fn gate<'a>(&self, skill: &'a Entry) -> Option<&'a Field> {
        let mut gates = self.skills.fields.iter().filter(|field| matches!(field.shape, Shape::Gate(_)));
        gates.find_map(|gate| skill.frontmatter().get(gate.key))
    }
}

static NO_WORDS: Words = Words::new("");

/// How much of a folder belongs to the host that recognised it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// Only the roots that it added, if any.
    Roots,
    /// All of it: skills outside the roots are copies, not installed skills.
    Whole,
}

/// Where in a root the host looks for entries.
#[derive(Debug)]
pub struct SearchRules {
    pub depth: usize,
    pub enters_skills: bool,
    pub enters_hidden_folders: bool,
    pub enters_dependencies: bool,
    pub follows_linked_files: bool,
    /// Whether a `SKILL.md` directly in the root is a skill.
    pub loads_file_in_root: bool,
    /// How the file of an agent or a command ends, the most telling first.
    pub suffixes: &'static [&'static str],
    /// The folders whose `plugin.json` gives a prefix to the names of the skills below.
    pub manifest_folders: &'static [&'static str],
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
        enters_dependencies: false,
        follows_linked_files: true,
        loads_file_in_root: false,
        suffixes: &[".md"],
        manifest_folders: &[],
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
    /// One loads, and which cannot be told.
    EitherWins,
    BothLoad,
}

impl Hosts {
    /// The hosts; where there is no one host, all that run skills.
    pub fn or_major(self) -> impl Iterator<Item = Host> + Clone {
        let hosts = if self.is_empty() { Host::MAJOR.into_iter().collect() } else { self };
        Host::value_variants().iter().copied().filter(move |&host| hosts.contains(host))
    }

    pub fn have_built_in_agent(self, name: &str) -> bool {
        let mut built_in =
            self.or_major().filter_map(|host| host.facts().agents).flat_map(|agents| agents.built_in);
        built_in.any(|agent| agent.name.eq_ignore_ascii_case(name))
    }
}

/// Whether the specification, or one of these hosts, defines a key of a skill.
pub fn is_defined_key(hosts: Hosts, key: &str) -> bool {
    is_specified_key(key) || hosts.or_major().any(|host| host.facts().skills.field(key).is_some())
}

pub fn is_specified_key(key: &str) -> bool {
    Host::Spec.facts().skills.field(key).is_some()
}
