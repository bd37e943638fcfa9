//! What a host reads besides entries: manifests, hooks, settings, MCP servers and instruction files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::{Layout, Plugin, RealmId};
use super::{Collection, EntryId, Host, Hosts, Kind};
use crate::base::paths::file_name;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::text::Parsed;
use crate::text::source::{Location, Source};

#[derive(Debug)]
pub struct HostFile {
    pub kind: HostFileKind,
    pub path: Arc<Path>,
    /// What its findings are about: its plugin or marketplace, or else the file's name.
    pub subject: String,
    pub content: Content,
    pub owner: Owner,
    pub declared: Declared,
    /// Its size in bytes, if it is too large to read.
    pub oversize: Option<u64>,
    /// False for a neighbour of what the user asked about, and in a plugin that is switched off.
    pub is_audited: bool,
    /// False among fixtures, templates and the like, where only the safety rules judge it.
    pub is_active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostFileKind {
    Manifest,
    Marketplace,
    Hooks,
    Settings,
    McpServers,
    Instructions,
    /// Run by a hook, an MCP server or a plugin's skill, and no supporting file of a skill.
    Script,
    /// The hooks and servers in an entry's frontmatter.
    Frontmatter(EntryId),
}

#[derive(Debug)]
pub enum Content {
    Text(Source),
    Markdown(Box<Parsed>),
    /// It could not be read, or its entry holds the text.
    None,
}

#[derive(Clone, Debug, Default)]
pub struct Owner {
    /// The host by whose rules it is checked. `None` where they are not known, or several hosts read it.
    pub host: Option<Host>,
    /// The hosts that look for an instruction file of this name.
    pub readers: Hosts,
    pub realm: Option<RealmId>,
    pub plugin: Option<Plugin>,
    pub is_third_party: bool,
    /// One person's settings, which are a proper place for their credentials and paths.
    pub is_private: bool,
}

/// What a file sets up, and what the host makes of it.
#[derive(Debug, Default)]
pub struct Declared {
    pub hooks: Vec<Hook>,
    pub servers: Vec<McpServer>,
    pub components: Vec<Component>,
    /// The plugins that it switches on, without their marketplaces.
    pub plugins: Vec<String>,
    pub defects: Vec<Defect>,
}

#[derive(Debug)]
pub struct Hook {
    pub event: String,
    /// Its event is nothing like one of the host's, so the file is some other program's to run.
    pub is_foreign: bool,
    pub matcher: Option<String>,
    pub action: Action,
    /// Of the command, prompt or address.
    pub location: Location,
}

#[derive(Debug)]
pub struct McpServer {
    pub name: String,
    /// Its author marked it `disabled`, whatever the host makes of that.
    pub is_marked_off: bool,
    pub action: Action,
    pub location: Location,
}

#[derive(Debug)]
pub enum Action {
    Command(CommandLine),
    Url(String),
    /// A prompt for a model, or a call of an MCP tool.
    Model,
}

#[derive(Debug, Default)]
pub struct CommandLine {
    /// With its arguments, if they are given apart.
    pub text: String,
    /// The files that it runs or reads, as far as their places can be told.
    pub scripts: Vec<Script>,
    pub flaws: Vec<PathFlaw>,
}

#[derive(Debug)]
pub struct Script {
    pub written: String,
    pub path: PathBuf,
    pub state: ScriptState,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ScriptState {
    Sound,
    Missing {
        /// The file that was probably meant, as it would be written.
        instead: Option<String>,
    },
    /// It is run by its path, and lacks the execute bit.
    NotExecutable {
        has_crlf: bool,
    },
    /// Its `#!` line ends in CRLF, and it is run by its path or by a shell.
    WindowsLineEnds {
        is_run_by_path: bool,
    },
}

/// A word of a command that works for its author, and not for everyone.
#[derive(Debug)]
pub struct PathFlaw {
    pub written: String,
    pub cause: PathCause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathCause {
    UnquotedPluginRoot,
    UnquotedProjectRoot,
    /// Relative to the plugin or entry, although commands start in the user's project.
    Unanchored {
        instead: String,
    },
    /// It starts from the skill's folder, by a variable that hooks do not get.
    NoSkillRoot {
        instead: String,
    },
    /// Its variable is not expanded.
    SingleQuoted,
    /// It starts from a plugin's root, in a file of no plugin.
    NoPlugin,
    OutsidePlugin,
    AuthorsHome,
}

/// A path that a manifest or marketplace lists.
#[derive(Debug)]
pub struct Component {
    pub field: &'static str,
    pub written: String,
    pub path: PathBuf,
    pub location: Location,
    pub state: ComponentState,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ComponentState {
    Found,
    Missing {
        /// What was probably meant, as it would be written.
        instead: Option<String>,
    },
}

/// Something that the host refuses or passes over, in the words of that host's module.
#[derive(Debug)]
pub struct Defect {
    pub topic: Topic,
    pub severity: Severity,
    pub location: Location,
    /// The field or event at fault.
    pub value: String,
    pub message: String,
    pub fix: String,
    pub stops_plugin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Manifest,
    Hook,
}

/// A plugin, as one marketplace entry or manifest ships it.
#[derive(Debug)]
pub struct Package {
    pub plugin: Plugin,
    pub realm: RealmId,
    /// The defect for which the host loads none of it.
    pub refusal: Option<Location>,
    pub omissions: Vec<Omission>,
    /// The skills that it lists by their files, where the host takes only folders.
    pub listed_as_files: Vec<PathBuf>,
    /// The commands that a manifest names itself, each with its file unless its text is in the manifest.
    pub named_commands: Vec<(String, Option<PathBuf>)>,
}

/// A folder of a plugin from which the host takes only what is listed.
#[derive(Debug)]
pub struct Omission {
    pub kind: Kind,
    pub folder: PathBuf,
    /// The list that stands in for the folder; `None` if the folder is where no host looks.
    pub list: Option<Location>,
}

/// A path in an entry that holds in the checkout, and not once the entry is installed.
#[derive(Debug)]
pub struct StrandedPath {
    pub entry: EntryId,
    pub span: Span,
    pub cause: Stranding,
}

#[derive(Debug)]
pub enum Stranding {
    /// Another plugin ships the entry too, and has no such file below its root.
    Umbrella { plugin: String },
    OutsidePlugin {
        /// It only points to further reading in the repository, and no step depends on it.
        is_aside: bool,
    },
    /// It leaves the folder of skills, so it dies when the skill is copied alone.
    OutsideSkills,
    /// It starts from the home folder, where no plugin puts a file. This path would reach the plugin's copy.
    Home { instead: Option<String> },
}

impl HostFile {
    pub fn new(kind: HostFileKind, path: &Path, owner: Owner) -> Self {
        let (content, declared) = (Content::None, Declared::default());
        let subject = owner.plugin.as_ref().map_or_else(|| file_name(path), |plugin| plugin.name.clone());
        Self {
            kind,
            path: path.into(),
            subject,
            content,
            owner,
            declared,
            oversize: None,
            is_audited: true,
            is_active: true,
        }
    }

    pub fn source(&self) -> Option<&Source> {
        match &self.content {
            Content::Text(source) => Some(source),
            Content::Markdown(parsed) => Some(&parsed.source),
            Content::None => None,
        }
    }

    /// Whether it makes a folder with no entries worth auditing.
    pub fn sets_something_up(&self) -> bool {
        let Declared { hooks, servers, defects, .. } = &self.declared;
        let is_manifest = matches!(self.kind, HostFileKind::Manifest | HostFileKind::Marketplace);
        self.is_audited && (is_manifest || !hooks.is_empty() || !servers.is_empty() || !defects.is_empty())
    }

    pub fn hooks_that_run(&self) -> impl Iterator<Item = &Hook> {
        self.declared.hooks.iter().filter(|hook| !hook.is_foreign)
    }

    /// The commands that the host runs for its hooks and servers, each with its place.
    pub fn commands(&self) -> impl Iterator<Item = (&CommandLine, &Location)> {
        let hooks = self.hooks_that_run().map(|hook| (&hook.action, &hook.location));
        let servers = self.declared.servers.iter().map(|server| (&server.action, &server.location));
        hooks.chain(servers).filter_map(|(action, location)| Some((action.command()?, location)))
    }

    /// The scripts of all its hooks and servers, whoever runs them.
    pub fn scripts(&self) -> impl Iterator<Item = &PathBuf> {
        let hooks = self.declared.hooks.iter().map(|hook| &hook.action);
        let actions = hooks.chain(self.declared.servers.iter().map(|server| &server.action));
        actions.filter_map(Action::command).flat_map(|command| &command.scripts).map(|script| &script.path)
    }
}

impl Layout {
    /// The names that manifests give to command files, and to commands with no file.
    pub fn named_commands(&self) -> impl Iterator<Item = ([String; 2], Option<&Path>)> {
        self.packages.iter().flat_map(|package| {
            let names = |name: &String| [name.clone(), format!("{}:{name}", package.plugin.name)];
            package.named_commands.iter().map(move |(name, file)| (names(name), file.as_deref()))
        })
    }
}

impl Collection {
    /// The realms in which the names in a file resolve: its own, or else the nearest of each host that reads it.
    pub fn realms_reading(&self, file: &HostFile) -> Vec<RealmId> {
        if let Some(realm) = file.owner.realm {
            return vec![realm];
        }
        let shared =
            |home: &Path| home.components().zip(file.path.components()).take_while(|(a, b)| a == b).count();
        let mut nearest = BTreeMap::new();
        for (index, realm) in
            self.layout.realms.iter().enumerate().filter(|(_, realm)| realm.profile.is_none())
        {
            let is_read =
                !realm.is_complete || realm.host.is_some_and(|host| file.owner.readers.contains(host));
            let rank = (Reverse(shared(&realm.home)), RealmId(index));
            if is_read {
                nearest.entry(realm.host).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
            }
        }
        let mut realms: Vec<_> = nearest.into_values().collect();
        realms.sort();
        realms.into_iter().map(|(_, realm)| realm).collect()
    }
}

impl Declared {
    /// The place of the first defect from this index on that stops the plugin.
    pub fn refusal_from(&self, index: usize) -> Option<Location> {
        self.defects
            .iter()
            .skip(index)
            .find(|defect| defect.stops_plugin)
            .map(|defect| defect.location.clone())
    }
}

impl Action {
    pub fn command(&self) -> Option<&CommandLine> {
        match self {
            Self::Command(command) => Some(command),
            Self::Url(_) | Self::Model => None,
        }
    }
}
