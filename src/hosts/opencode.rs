//! OpenCode.

use std::path::Path;

use serde::Deserialize;

use super::agents::{Agents, built_in};
use super::fields::{Shape, field, strict};
use super::format::{Flaw, Format, Outcome, Reaction};
use super::listing::{Listing, OptOut, Unit, tagged_line};
use super::places::Base::{Config, Home, Project};
use super::places::{self, Place, borrowed, own};
use super::reading::{Problem, Reading};
use super::settings::{Setting, SettingsReader};
use super::{Claim, Clash, Facts, SearchRules};
use crate::base::environment::Environment;
use crate::base::paths::normalize;
use crate::base::severity::Severity::{High, Medium};
use crate::disk::Files;
use crate::model::Host;
use crate::model::Kind::{Agent, Command, Skill};
use crate::model::layout::{Layout, Realm, Root, Scope};
use crate::text::frontmatter::{Assignment, Repair};
use crate::text::words::Words;

pub static FACTS: Facts =
    Facts {
        source: "OpenCode 1.19.5, as run and read (December 2026)",
        places: PLACES,
        discover,
        recognise: |files, folder, _, layout| {
            let holds_settings =
                ["opencode.json", "opencode.jsonc"].iter().any(|name| folder.file(name).is_some());
            // Other hosts use the plural names too, so those count only where nothing is Claude Code's.
            let holds = |names: &[&str]| names.iter().any(|name| folder.folder(name).is_some());
            let is_shared =
                holds(&[".claude", ".claude-plugin", ".opencode"]) || folder.file("CLAUDE.md").is_some();
            let is_config = holds_settings
                && (holds(&["skill", "agent", "command"]) || (holds(&["agents", "commands"]) && !is_shared));
            if places::add_from_tree(Host::Opencode, files, folder, layout).is_none() && is_config {
                places::add_published_home(Host::Opencode, folder, layout);
            }
            Claim::Roots
        },
        folder_names: &[".opencode"],
        instruction_files: &["AGENTS.md"],
        search: SearchRules {
            enters_hidden_folders: false,
            enters_dependencies: true,
            loads_file_in_root: true,
            sample_folders: &[],
            ..SearchRules::ANYWHERE
        },
        clash: Clash::EitherWins,
        skills: Format {
            reaction: skill_reaction,
            repair: REPAIR,
            fields: &[strict("name", Shape::TypedText), strict("description", Shape::TypedText)],
            check: |reading| {
                Vec::from_iter(reading.ignored_manual_flag(
                    "Set the skill to `ask` under `permission.skill` in `opencode.json`",
                ))
            },
            ..Format::PLAIN
        },
        agents: Some(&AGENTS),
        commands: Some((&COMMANDS, &SearchRules::ANYWHERE)),
        listing: Listing {
            unit: Unit::Characters,
            line: |line| tagged_line(line, "  ", line.path),
            opt_out: |skill| {
                skill.field("description").is_none().then_some(OptOut::Manual("its missing `description`"))
            },
            bundled: 520,
            ..Listing::PLAIN
        },
        built_in_commands: &BUILT_IN_COMMANDS,
        ..Facts::PLAIN
    };

const PLACES: &[Place] = &[
    own(Project, ".opencode", "skills", Skill),
    own(Project, ".opencode", "skill", Skill),
    borrowed(Project, ".agents", "skills", Skill),
    borrowed(Project, ".claude", "skills", Skill),
    own(Config, "opencode", "skills", Skill),
    own(Config, "opencode", "skill", Skill),
    own(Home, ".opencode", "skills", Skill),
    borrowed(Home, ".agents", "skills", Skill),
    borrowed(Home, ".claude", "skills", Skill),
    own(Project, ".opencode", "agents", Agent),
    own(Project, ".opencode", "agent", Agent),
    own(Config, "opencode", "agents", Agent),
    own(Config, "opencode", "agent", Agent),
    own(Home, ".opencode", "agents", Agent),
    own(Project, ".opencode", "commands", Command),
    own(Project, ".opencode", "command", Command),
    own(Config, "opencode", "commands", Command),
    own(Config, "opencode", "command", Command),
];

static BUILT_IN_COMMANDS: Words = Words::new(
    "agents clear compact connect continue details editor exit export help init mcps models new q quit redo resume \
     review sessions share skills status summarize themes thinking undo unshare customize-opencode",
);

/// A top-level value with a colon becomes a block, which takes the lines below it along.
const REPAIR: Repair = Repair { quotes, takes_continuation: true, takes_tabs: true, ..Repair::NONE };

fn quotes(line: &Assignment) -> bool {
    line.is_top_level
        && !line.key.contains('-')
        && line.value.contains(':')
        && !line.value.starts_with(['"', '\''])
}

fn skill_reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase | Utf16 | CarriageReturns | NoFrontmatter | IndentedFence | BrokenYaml | UnquotedValue
        | RepeatedKey | WrongType | NameMissing | NameEmpty => Reaction::SKIPS_SKILL,
        RepairedYaml => Reaction::REPAIRS,
        ByteOrderMark | LongFence => Reaction::ACCEPTS,
        InvalidBytes => Reaction::GARBLES,
        NameMismatch => Reaction::KNOWS_ONLY_NAME,
        NameConflict => Reaction::loads(Medium, "keeps one, and not always the same"),
        DescriptionMissing => Reaction::loads(High, "does not tell the model of it"),
        DescriptionEmpty => Reaction::LISTS_BARE,
        _ => return None,
    })
}

static AGENTS: Agents = Agents {
    format: |_| &AGENT_FORMAT,
    built_in: &[
        built_in("build", "All tools", "The default primary agent"),
        built_in("plan", "Asks before changes", "A primary agent that plans"),
        built_in("general", "All tools", "Carries out multi-step tasks"),
        built_in("explore", "Read-only", "Searches a codebase"),
    ],
    is_own: |agent| agent.frontmatter().text("mode").is_some_and(|mode| MODES.contains(&mode)),
    ..Agents::PLAIN
};

const MODES: &[&str] = &["subagent", "primary", "all"];

static AGENT_FORMAT: Format = Format {
    reaction: agent_reaction,
    repair: REPAIR,
    fields: &[
        strict("name", Shape::TypedText),
        strict("description", Shape::TypedText),
        strict("mode", Shape::OneOf(MODES)),
        strict("model", Shape::TypedText),
        strict("temperature", Shape::Decimal),
        strict("top_p", Shape::Decimal),
        strict("tools", Shape::Map),
        strict(
            "color",
            Shape::HexColour(&["primary", "secondary", "accent", "success", "warning", "error", "info"]),
        ),
        strict("steps", Shape::Number),
        strict("maxSteps", Shape::Number),
        strict("hidden", Shape::TypedFlag),
        strict("disable", Shape::TypedFlag),
        field("permission", Shape::Any),
        field("options", Shape::Any),
    ],
    check: |reading| Vec::from_iter(disabled(reading)),
    ..Format::PLAIN
};

fn agent_reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    const MANUAL: &str = "offers it only for the user to call";
    Some(match flaw {
        FileCase => Reaction::SKIPS_AGENT,
        WrongType => Reaction::skips("refuses to start at all"),
        Utf16 | CarriageReturns | IndentedFence | BrokenYaml | UnquotedValue | RepeatedKey => {
            Reaction::loses_fields("loses every field, and offers it only for the user to call")
        }
        NoFrontmatter => Reaction { severity: Medium, effect: MANUAL, outcome: Outcome::LosesFields },
        DescriptionMissing | DescriptionEmpty => Reaction::loads(Medium, MANUAL),
        RepairedYaml => Reaction::REPAIRS,
        ByteOrderMark | LongFence => Reaction::ACCEPTS,
        InvalidBytes => Reaction::GARBLES,
        NameConflict => Reaction::LOADS_ONE,
        _ => return None,
    })
}

fn disabled(agent: &Reading) -> Option<Problem> {
    let field = agent.field("disable").filter(|_| agent.flag("disable") == Some(true))?;
    Some(Problem::in_field(
        Flaw::SwitchedOff,
        Reaction::SKIPS_AGENT,
        field,
        "it has `disable: true`",
        "Remove the field",
    ))
}

static COMMANDS: Format = Format {
    reaction: |flaw| match flaw {
        Flaw::BrokenYaml | Flaw::UnquotedValue => {
            Some(Reaction { severity: Medium, ..Reaction::loses_fields("loses every field") })
        }
        Flaw::RepairedYaml => Some(Reaction::REPAIRS),
        _ => None,
    },
    repair: REPAIR,
    ..Format::PLAIN
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigFile {
    skills: SkillSettings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkillSettings {
    paths: Setting<Vec<String>>,
}

/// The roots that the config files in a folder add.
fn configured_paths(files: &Files, folder: &Path, layout: &mut Layout) -> Vec<String> {
    let read = |name| {
        let path = folder.join(name);
        let config: ConfigFile = files.json_with_comments(&path, &mut layout.unverified)?;
        SettingsReader { path: &path, unverified: &mut layout.unverified }.take(
            config.skills.paths,
            "skills.paths",
            "a list of folders",
        )
    };
    ["opencode.json", "opencode.jsonc"].into_iter().filter_map(read).flatten().collect()
}

fn discover(files: &Files, environment: &Environment, layout: &mut Layout) {
    let home = environment.xdg_folder("XDG_CONFIG_HOME", ".config").join("opencode");
    let realm = Realm { host: Some(Host::Opencode), home: home.clone(), ..Realm::default() };
    let realm = places::add_installed(PLACES, realm, environment, layout);
    if environment.variable("OPENCODE_DISABLE_EXTERNAL_SKILLS").is_some() {
        layout.roots.retain(|root| root.realm != realm || !root.is_borrowed);
    }
    for folder in environment.project_folders().into_iter().chain([home.as_path()]) {
        for written in configured_paths(files, folder, layout) {
            let path = normalize(&environment.working_folder.join(environment.expand(&written)));
            layout.add_root(Root::new(path, Skill, Scope::External, realm));
        }
    }
}
