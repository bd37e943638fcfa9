//! Gemini CLI.

use std::path::Path;

use serde::Deserialize;

use super::agents::{Agents, built_in};
use super::fields::{Shape, field, strict};
use super::format::{Flaw, Format, Reaction};
use super::listing::{Listing, Unit, tagged_line};
use super::packages::Packaging;
use super::places::Base::{Home, WorkingFolder};
use super::places::{self, Place, borrowed, own};
use super::settings::{Setting, SettingsReader};
use super::{Claim, Clash, Facts, SearchRules};
use crate::base::environment::Environment;
use crate::base::severity::Severity::{High, Low};
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::Host;
use crate::model::Kind::{Agent, Command, Skill};
use crate::model::layout::{Layout, Realm, Switch, SwitchTarget};
use crate::text::words::Words;

pub static FACTS: Facts = Facts {
    source: "Gemini CLI 0.72.0, as run and read (December 2026)",
    places: PLACES,
    discover,
    recognise,
    folder_names: &[".gemini"],
    instruction_files: &["GEMINI.md"],
    search: SearchRules {
        depth: 1,
        enters_skills: false,
        enters_hidden_folders: false,
        loads_file_in_root: true,
        ..SearchRules::ANYWHERE
    },
    clash: Clash::FirstWins,
    skills: Format {
        reaction: skill_reaction,
        fields: &[field("name", Shape::Text), field("description", Shape::Text)],
        check: |reading| {
            Vec::from_iter(
                reading.ignored_manual_flag("Say in the description that it is only for when the user asks"),
            )
        },
        ..Format::PLAIN
    },
    agents: Some(&AGENTS),
    commands: Some((&COMMANDS, &SearchRules { suffixes: &[".toml"], ..SearchRules::ANYWHERE })),
    listing: Listing {
        unit: Unit::Characters,
        line: |line| tagged_line(line, "  ", line.path),
        bundled: 920,
        ..Listing::PLAIN
    },
    built_in_commands: &BUILT_IN_COMMANDS,
    ..Facts::PLAIN
};

const PLACES: &[Place] = &[
    borrowed(WorkingFolder, ".agents", "skills", Skill),
    own(WorkingFolder, ".gemini", "skills", Skill),
    borrowed(Home, ".agents", "skills", Skill),
    own(Home, ".gemini", "skills", Skill),
    // A project's agents wait for the user's approval, so until then they hide none of the user's.
    own(Home, ".gemini", "agents", Agent),
    own(WorkingFolder, ".gemini", "agents", Agent),
    own(WorkingFolder, ".gemini", "commands", Command),
    own(Home, ".gemini", "commands", Command),
];

const EXTENSIONS: Packaging = Packaging {
    host: Host::Gemini,
    manifest: "gemini-extension.json",
    kinds: &[Skill, Agent, Command],
    prefixes_names: false,
};

static BUILT_IN_COMMANDS: Words = Words::new(
    "about agents auth bug chat clear commands compress copy corgi directory docs editor extensions help hooks ide \
     init mcp memory model permissions plan policies privacy quit exit restore resume rewind settings setup-github \
     shells skills stats terminal-setup theme tools vim skill-creator antigravity-support",
);

fn skill_reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase | CarriageReturns | NoFrontmatter | IndentedFence | LongFence | NameMissing
        | DescriptionMissing => Reaction::SKIPS_SKILL,
        BrokenYaml | UnquotedValue | RepeatedKey => {
            Reaction::loads(Low, "falls back on reading it line by line")
        }
        ByteOrderMark | Utf16 => Reaction::ACCEPTS,
        InvalidBytes => Reaction::GARBLES,
        NameEmpty => Reaction::loads(High, "lists it with no name"),
        NameMismatch => Reaction::KNOWS_ONLY_NAME,
        NameConflict => Reaction::LOADS_ONE,
        DescriptionEmpty => Reaction::LISTS_BARE,
        _ => return None,
    })
}

static AGENTS: Agents = Agents {
    format: |_| &AGENT_FORMAT,
    search: SearchRules {
        depth: 1,
        enters_hidden_folders: false,
        follows_linked_files: false,
        ..SearchRules::ANYWHERE
    },
    built_in: &[
        built_in("codebase_investigator", "Read-only", "Analyses a codebase"),
        built_in("cli_help", "Its own documents", "Answers questions about Gemini CLI"),
        built_in("generalist", "All tools", "Carries out multi-step tasks"),
    ],
    is_own: |agent| ["max_turns", "timeout_mins"].iter().any(|key| agent.frontmatter().get(key).is_some()),
    ..Agents::PLAIN
};

static AGENT_FORMAT: Format = Format {
    reaction: |flaw| match flaw {
        Flaw::ByteOrderMark => Some(Reaction::ACCEPTS),
        Flaw::InvalidBytes => Some(Reaction::GARBLES),
        Flaw::NameConflict => Some(Reaction::LOADS_ONE),
        Flaw::NoLineEnd | Flaw::DashesInBlock | Flaw::Substitution => None,
        _ => Some(Reaction::SKIPS_AGENT),
    },
    fields: &[
        strict("name", Shape::TypedText),
        strict("description", Shape::TypedText),
        strict("kind", Shape::OneOf(&["local", "remote"])),
        strict("display_name", Shape::TypedText),
        strict("tools", Shape::Tools(is_tool)),
        strict("mcp_servers", Shape::Map),
        strict("model", Shape::TypedText),
        strict("temperature", Shape::Decimal),
        strict("max_turns", Shape::Number),
        strict("timeout_mins", Shape::Number),
    ],
    other_keys: Some(&REMOTE_AGENT_KEYS),
    refuses_name: |name| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        (!name.chars().all(is_allowed))
            .then_some("has characters other than lower-case letters, digits, `-` and `_`")
    },
    ..Format::PLAIN
};

static REMOTE_AGENT_KEYS: Words = Words::new("agent_card_url agent_card_json auth");

static COMMANDS: Format = Format {
    reaction: |flaw| (flaw == Flaw::BrokenToml).then_some(Reaction::skips("skips the command")),
    ..Format::PLAIN
};

fn is_tool(name: &str) -> bool {
    static TOOLS: Words = Words::new(
        "* glob grep_search search_file_content list_directory read_file read_many_files run_shell_command write_file \
         replace google_web_search web_fetch write_todos get_internal_docs activate_skill ask_user enter_plan_mode \
         exit_plan_mode update_topic complete_task invoke_agent read_mcp_resource list_mcp_resources \
         tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency \
         tracker_visualize",
    );
    TOOLS.contains(name)
        || name.starts_with("discovered_tool_")
        || (name.starts_with("mcp_") && !name.starts_with("mcp__"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SettingsFile {
    skills: SkillSettings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkillSettings {
    disabled: Setting<Vec<String>>,
}

fn switches(files: &Files, folder: &Path, layout: &mut Layout) -> Vec<Switch> {
    let path = folder.join("settings.json");
    let settings: SettingsFile = files.json_with_comments(&path, &mut layout.unverified).unwrap_or_default();
    SettingsReader { path: &path, unverified: &mut layout.unverified }.disabled(
        settings.skills.disabled,
        "skills.disabled",
        SwitchTarget::NameInAnyCase,
    )
}

fn discover(files: &Files, environment: &Environment, layout: &mut Layout) {
    let home = environment.home.join(".gemini");
    let folders = [home.clone(), environment.working_folder.join(".gemini")];
    let switches = folders.iter().flat_map(|folder| switches(files, folder, layout)).collect();
    let realm = Realm { host: Some(Host::Gemini), home: home.clone(), switches, ..Realm::default() };
    let realm = places::add_installed(PLACES, realm, environment, layout);
    for extension in files.children(&home.join("extensions")).iter().filter(|folder| files.is_folder(folder))
    {
        EXTENSIONS
            .installed_roots(files, extension, None, realm, layout)
            .into_iter()
            .for_each(|root| layout.add_root(root));
    }
}

fn recognise(files: &Files, folder: &Folder, _: &Environment, layout: &mut Layout) -> Claim {
    if let Some(realm) = places::add_from_tree(Host::Gemini, files, folder, layout) {
        layout.realms[realm.0].switches = switches(files, &folder.path, layout);
    } else if folder.files.iter().any(|file| file.name == EXTENSIONS.manifest) {
        EXTENSIONS.add_from_tree(files, &folder.path, layout);
    }
    Claim::Roots
}
