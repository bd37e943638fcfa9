//! Cursor. It was not run: these facts come from its documents, so no fault is said to lose a file
//! unless they say so.

use super::agents::{Agents, built_in};
use super::fields::{Shape, field};
use super::format::{Flaw, Format, Reaction};
use super::listing::{Listing, OptOut, manual_flag};
use super::packages::Packaging;
use super::places::Base::{Home, Project};
use super::places::{self, Place, borrowed, own};
use super::{Claim, Facts, Identity, SearchRules};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::model::Host;
use crate::model::Kind::{Agent, Command, Skill};
use crate::model::layout::Realm;
use crate::text::words::Words;

pub static FACTS: Facts = Facts {
    source: "Cursor's documents, not run (December 2026)",
    places: PLACES,
    discover: |_, environment, layout| {
        let realm =
            Realm { host: Some(Host::Cursor), home: environment.home.join(".cursor"), ..Realm::default() };
        places::add_installed(PLACES, realm, environment, layout);
    },
    recognise: |files, folder, _, layout| {
        places::add_from_tree(Host::Cursor, files, folder, layout);
        if folder.folder(".cursor-plugin").is_some() {
            PLUGINS.add_from_tree(files, &folder.path, layout);
        }
        Claim::Roots
    },
    folder_names: &[".cursor"],
    plugin_variables: &["CURSOR_PLUGIN_ROOT"],
    search: SearchRules::ANYWHERE,
    identity: Identity::Folder,
    skills: Format {
        reaction: skill_reaction,
        fields: &[
            field("name", Shape::Text),
            field("description", Shape::Text),
            field("paths", Shape::Any),
            field("globs", Shape::Any),
            field("disable-model-invocation", Shape::Flag),
            field("metadata", Shape::Any),
        ],
        ..Format::PLAIN
    },
    agents: Some(&AGENTS),
    commands: Some((&Format::PLAIN, &SearchRules::ANYWHERE)),
    listing: Listing {
        opt_out: |skill| manual_flag(skill).or(skill.field("paths").map(|_| OptOut::UNTIL_PATHS_MATCH)),
        ..Listing::PLAIN
    },
    built_in_commands: &BUILT_IN_COMMANDS,
    ..Facts::PLAIN
};

const PLACES: &[Place] = &[
    own(Project, ".cursor", "skills", Skill),
    borrowed(Project, ".agents", "skills", Skill),
    borrowed(Project, ".claude", "skills", Skill),
    borrowed(Project, ".codex", "skills", Skill),
    own(Home, ".cursor", "skills", Skill),
    borrowed(Home, ".agents", "skills", Skill),
    borrowed(Home, ".claude", "skills", Skill),
    borrowed(Home, ".codex", "skills", Skill),
    own(Project, ".cursor", "agents", Agent),
    borrowed(Project, ".claude", "agents", Agent),
    own(Home, ".cursor", "agents", Agent),
    borrowed(Home, ".claude", "agents", Agent),
    own(Project, ".cursor", "commands", Command),
    own(Home, ".cursor", "commands", Command),
];

const PLUGINS: Packaging = Packaging {
    host: Host::Cursor,
    manifest: ".cursor-plugin/plugin.json",
    kinds: &[Skill, Agent, Command],
    prefixes_names: false,
};

static BUILT_IN_COMMANDS: Words = Words::new(
    "add-plugin ask auto-run automate babysit best-of-n canvas clear commands compress create-hook create-rule \
     create-skill create-subagent help logout loop mcp migrate-to-skills model new-chat plan quit resume review rules \
     sandbox shell summarize update-cursor-settings usage vim worktree",
);

const NO_REPAIR: Reaction = Reaction::loads(Medium, "is not known to repair it");

fn skill_reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase => Reaction::skips("looks for `SKILL.md`"),
        NoFrontmatter | DescriptionMissing | DescriptionEmpty => {
            Reaction::loads(High, "requires a description")
        }
        Utf16 | CarriageReturns | InvalidBytes | IndentedFence | LongFence | BrokenYaml | UnquotedValue => {
            NO_REPAIR
        }
        NameMissing | NameEmpty | NameMismatch => Reaction::loads(Low, "goes by the folder's name"),
        NameConflict => Reaction::loads(Medium, "does not say which it takes"),
        _ => return None,
    })
}

static AGENTS: Agents = Agents {
    format: |_| &AGENT_FORMAT,
    built_in: &[
        built_in("explore", "Read-only", "Searches a codebase"),
        built_in("shell", "The terminal", "Runs commands"),
        built_in("browser", "The browser", "Works web pages"),
        built_in("generalPurpose", "All tools", "Carries out multi-step tasks"),
    ],
    is_own: |agent| ["readonly", "is_background"].iter().any(|key| agent.frontmatter().get(key).is_some()),
    ..Agents::PLAIN
};

static AGENT_FORMAT: Format = Format {
    reaction: |flaw| match flaw {
        Flaw::BrokenYaml | Flaw::UnquotedValue | Flaw::Utf16 => Some(NO_REPAIR),
        Flaw::NoFrontmatter | Flaw::DescriptionMissing => {
            Some(Reaction::loads(Low, "has nothing to choose it by"))
        }
        Flaw::NameConflict => Some(Reaction::LOADS_ONE),
        _ => None,
    },
    fields: &[
        field("name", Shape::Text),
        field("description", Shape::Text),
        field("model", Shape::Any),
        field("readonly", Shape::Flag),
        field("is_background", Shape::Flag),
    ],
    ..Format::PLAIN
};
