//! GitHub Copilot CLI.

use serde::Deserialize;

use super::agents::{Agents, built_in};
use super::fields::{Shape, field, strict};
use super::format::{Flaw, Format, Reaction};
use super::listing::{
    Bound, Cap, Line, Listing, Overflow, Unit, description_or_first_line, manual_flag, tagged_line,
};
use super::places::Base::{Home, Project};
use super::places::{self, Place, borrowed, own};
use super::reading::{Problem, Reading};
use super::settings::{Setting, SettingsReader};
use super::{Claim, Clash, Facts, SearchRules};
use crate::base::environment::Environment;
use crate::base::severity::Severity::High;
use crate::disk::Files;
use crate::model::Host;
use crate::model::Kind::{Agent, Command, Skill};
use crate::model::layout::{Layout, Realm, Root, Scope, SwitchTarget};
use crate::text::words::Words;

pub static FACTS: Facts = Facts {
    source: "Copilot CLI 1.0.102, as run (December 2026)",
    places: PLACES,
    discover,
    recognise: |files, folder, _, layout| {
        places::add_from_tree(Host::Copilot, files, folder, layout);
        Claim::Roots
    },
    folder_names: &[".github", ".copilot"],
    search: SearchRules {
        enters_skills: false,
        enters_hidden_folders: false,
        enters_dependencies: true,
        follows_linked_files: false,
        ..SearchRules::ANYWHERE
    },
    clash: Clash::FirstWins,
    skills: Format {
        reaction: skill_reaction,
        fields: &[
            strict("name", Shape::TypedText),
            strict("description", Shape::TypedText),
            strict("argument-hint", Shape::Text),
            strict("allowed-tools", Shape::Names),
            strict("disable-model-invocation", Shape::TypedFlag),
            strict("user-invocable", Shape::TypedFlag),
            field("license", Shape::Any),
        ],
        refuses_name,
        ..Format::PLAIN
    },
    agents: Some(&AGENTS),
    // Prompt files are run by Copilot in an editor.
    commands: Some((&Format::PLAIN, &SearchRules { suffixes: &[".prompt.md"], ..SearchRules::ANYWHERE })),
    listing: Listing {
        unit: Unit::Characters,
        line: |line| tagged_line(&Line { description: &escaped(line.description), ..*line }, "", "project"),
        description: description_or_first_line,
        opt_out: manual_flag,
        bundled: 770,
        cap: Some(Cap {
            bound: Bound::Fixed(15_000),
            overflow: Overflow::DropsLast,
            fixed_by: BUDGET_VARIABLE,
            raise_to: |total| Some(format!("set `{BUDGET_VARIABLE}={total}` in Copilot's environment")),
            hide: "Add `disable-model-invocation: true`",
            switch_off: "Add it to `disabledSkills` in `~/.copilot/settings.json`",
        }),
        ..Listing::PLAIN
    },
    description_limit: 1024,
    built_in_commands: &BUILT_IN_COMMANDS,
    ..Facts::PLAIN
};

const BUDGET_VARIABLE: &str = "SKILL_CHAR_BUDGET";

const PLACES: &[Place] = &[
    own(Project, ".github", "skills", Skill),
    borrowed(Project, ".agents", "skills", Skill),
    borrowed(Project, ".claude", "skills", Skill),
    own(Home, ".copilot", "skills", Skill),
    borrowed(Home, ".agents", "skills", Skill),
    own(Home, ".copilot", "agents", Agent),
    own(Project, ".github", "agents", Agent),
    borrowed(Project, ".claude", "agents", Agent),
    borrowed(Project, ".github", "prompts", Command),
];

static BUILT_IN_COMMANDS: Words = Words::new(
    "add-dir agent allow-all autopilot cd changelog chronicle clear compact context copy cwd delegate diff exit \
     experimental feedback fleet help ide init instructions list-dirs login logout lsp mcp model new plan plugin pr \
     quit rename research reset-allowed-tools restart resume review rewind session share skills tasks \
     terminal-setup theme undo update usage user version yolo customize-cloud-agent github-pr-media",
);

fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
    entities.into_iter().fold(text.to_owned(), |text, (mark, entity)| text.replace(mark, entity))
}

fn skill_reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase | Utf16 | CarriageReturns | NoFrontmatter | IndentedFence | LongFence | BrokenYaml
        | UnquotedValue | RepeatedKey | WrongType | NameEmpty | NameInvalid | DescriptionTooLong => {
            Reaction::SKIPS_SKILL
        }
        ByteOrderMark => Reaction::ACCEPTS,
        InvalidBytes => Reaction::GARBLES,
        NameMissing => Reaction::NAMES_BY_FOLDER,
        NameMismatch => Reaction::KNOWS_ONLY_NAME,
        NameConflict => Reaction::LOADS_ONE,
        DescriptionMissing => Reaction::loads(High, "lists the start of the body instead"),
        DescriptionEmpty => Reaction::LISTS_BARE,
        _ => return None,
    })
}

fn refuses_name(name: &str) -> Option<&'static str> {
    if name.chars().count() > 64 {
        return Some("is over 64 characters");
    }
    let is_allowed = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c));
    (!is_allowed)
        .then_some("has characters other than ASCII letters, digits and `-_.:`, or starts with a mark")
}

static AGENTS: Agents = Agents {
    format: |_| &AGENT_FORMAT,
    search: SearchRules {
        enters_hidden_folders: false,
        suffixes: &[".agent.md", ".md"],
        ..SearchRules::ANYWHERE
    },
    built_in: &[
        built_in("explore", "Read-only", "Searches a codebase"),
        built_in("task", "All tools", "Runs commands such as builds and tests"),
        built_in("general-purpose", "All tools", "Carries out multi-step tasks"),
        built_in("code-review", "Read-only", "Reviews changes"),
        built_in("research", "Read-only", "Researches a question"),
    ],
    is_own: |agent| agent.folder_name.ends_with(".agent"),
    ..Agents::PLAIN
};

static AGENT_FORMAT: Format = Format {
    reaction: agent_reaction,
    fields: &[
        strict("name", Shape::TypedText),
        strict("description", Shape::TypedText),
        field("tools", Shape::Any),
        field("model", Shape::Any),
        field("target", Shape::Any),
        field("mcp-servers", Shape::Any),
        field("disable-model-invocation", Shape::Flag),
        field("user-invocable", Shape::Any),
    ],
    check: |reading| Vec::from_iter(kept_from_model(reading)),
    ..Format::PLAIN
};

fn agent_reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase | Utf16 | CarriageReturns | InvalidBytes | NoFrontmatter | IndentedFence | LongFence
        | BrokenYaml | UnquotedValue | RepeatedKey | WrongType | NameEmpty | DescriptionMissing => {
            Reaction::SKIPS_AGENT
        }
        ByteOrderMark => Reaction::ACCEPTS,
        NameConflict => Reaction::LOADS_ONE,
        DescriptionEmpty => Reaction::LISTS_BARE,
        _ => return None,
    })
}

fn kept_from_model(agent: &Reading) -> Option<Problem> {
    let field = agent.field("disable-model-invocation").filter(|_| manual_flag(agent).is_some())?;
    let cause = "`disable-model-invocation` keeps it from the model, though the user can pick it";
    Some(Problem::in_field(Flaw::SwitchedOff, Reaction::SKIPS_AGENT, field, cause, "Remove the field"))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SettingsFile {
    disabled_skills: Setting<Vec<String>>,
}

fn discover(files: &Files, environment: &Environment, layout: &mut Layout) {
    let home = environment.home.join(".copilot");
    let path = home.join("settings.json");
    let settings: SettingsFile = files.json_with_comments(&path, &mut layout.unverified).unwrap_or_default();
    let switches = SettingsReader { path: &path, unverified: &mut layout.unverified }.disabled(
        settings.disabled_skills,
        "disabledSkills",
        SwitchTarget::Name,
    );
    let mut realm = Realm { host: Some(Host::Copilot), home, switches, ..Realm::default() };
    realm.listing.fixed_total =
        environment.variable(BUDGET_VARIABLE).and_then(|value| value.trim().parse().ok());
    let realm = places::add_installed(PLACES, realm, environment, layout);
    for folder in
        environment.variable("COPILOT_SKILLS_DIRS").into_iter().flat_map(|folders| folders.split(','))
    {
        let path = environment.absolute(&environment.expand(folder.trim()));
        layout.add_root(Root::new(path, Skill, Scope::External, realm));
    }
}
