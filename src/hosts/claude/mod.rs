//! Claude Code.

mod agents;
mod listing;
mod permissions;
mod plugins;
mod roots;
mod tools;

use super::fields::{FieldRule, Shape, field};
use super::format::{Flaw, Format, Reaction};
use super::reading::{Problem, Reading};
use super::{Clash, Facts, Identity, SearchRules};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::base::span::Span;
use crate::text::frontmatter::{Assignment, Repair};
use crate::text::invisible::is_unsafe_to_print;
use crate::text::words::Words;

pub static FACTS: Facts = Facts {
    source: "Claude Code 2.1.358, as run (December 2026), and code.claude.com/docs",
    discover: roots::discover,
    recognise: roots::recognise,
    folder_names: &[".claude", "PAI_DIR", "CLAUDE_CONFIG_DIR"],
    skill_variables: &["CLAUDE_SKILL_DIR"],
    plugin_variables: &["CLAUDE_PLUGIN_ROOT"],
    instruction_files: &["CLAUDE.md", "CLAUDE.local.md", "settings.json", "settings.local.json"],
    search: SearchRules {
        depth: 1,
        enters_skills: false,
        ignored_folders: &[".trash"],
        ..SearchRules::ANYWHERE
    },
    identity: Identity::Folder,
    clash: Clash::FirstWins,
    skills: SKILLS,
    agents: Some(&agents::AGENTS),
    commands: Some((&SKILLS, &SearchRules::ANYWHERE)),
    commands_are_skills: true,
    listing: listing::LISTING,
    description_limit: 1536,
    description_length: |frontmatter| {
        let texts = ["description", "when_to_use"].into_iter().filter_map(|key| frontmatter.text(key));
        texts.map(|text| text.chars().count()).sum()
    },
    built_in_commands: &BUILT_IN_COMMANDS,
    ..Facts::PLAIN
};

const SKILLS: Format = Format { reaction, repair: REPAIR, fields: SKILL_FIELDS, check, ..Format::PLAIN };

/// It quotes every top-level value with a symbol in it, so it also spoils a sound `description: >`.
const REPAIR: Repair = Repair { quotes, takes_tabs: true, ..Repair::NONE };

fn quotes(line: &Assignment) -> bool {
    let value = line.value;
    let is_quoted = ['"', '\''].into_iter().any(|mark| value.starts_with(mark) && value.ends_with(mark));
    line.is_top_level
        && line.key.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_')
        && !is_quoted
        && (value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c)))
}

fn reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase => Reaction::skips("finds it only on a disk that ignores letter case"),
        ByteOrderMark => Reaction::loads(Low, "accepts it from v2.1.239"),
        InvalidBytes => Reaction::GARBLES,
        Utf16 | CarriageReturns | NoFrontmatter | IndentedFence => {
            Reaction::loses_fields("reads no fields and lists the first line as the description")
        }
        BrokenYaml | UnquotedValue => Reaction::loses_fields("loses every field"),
        RepairedYaml => Reaction::REPAIRS,
        LongFence => Reaction::ACCEPTS,
        DashesInBlock => Reaction::loads(Medium, "reads no further"),
        RepeatedKey => Reaction::loads(Medium, "reads only one of them"),
        NameMissing | NameEmpty => Reaction::NAMES_BY_FOLDER,
        NameMismatch => Reaction::loads(Low, "answers to both, but settles clashes by folder"),
        NameConflict => Reaction::LOADS_ONE,
        DescriptionMissing | DescriptionEmpty => {
            Reaction::loads(High, "lists the first line of the body instead")
        }
        DescriptionTooLong => Reaction::loads(Medium, "cuts it"),
        Substitution => Reaction::loads(Medium, "expands it when the skill loads"),
        _ => return None,
    })
}

/// Why a folder outside a plugin is not loaded as a skill.
fn refuses_folder(name: &str) -> Option<&'static str> {
    if name.eq_ignore_ascii_case("synced") || name.split(':').next() == Some("anthropic-skills") {
        return Some("is reserved");
    }
    let is_odd = |c: char| c == '<' || c == '>' || is_unsafe_to_print(c) || (c.is_whitespace() && c != ' ');
    (name.contains(is_odd) || name.trim() != name || name.contains("  "))
        .then_some("holds an angle bracket, a stray blank or an invisible character")
}

fn check(skill: &Reading) -> Vec<Problem> {
    let has_own_folder = skill.entry.is_skill() && !skill.site.is_in_plugin;
    let refused = refuses_folder(&skill.entry.folder_name).filter(|_| has_own_folder).map(|cause| {
        let cause = format!("its folder's name {cause}");
        Problem::at(
            Flaw::NameInvalid,
            Reaction::skips("does not load it"),
            Span::new(0, 0),
            cause,
            "Rename the folder",
        )
    });
    refused.into_iter().chain(agent_without_fork(skill)).collect()
}

fn agent_without_fork(skill: &Reading) -> Option<Problem> {
    let agent = skill.text("agent").filter(|_| skill.field("context").is_none())?;
    // A skill that starts agents itself is meant to stay in the main conversation.
    let mut allowed = skill
        .field("allowed-tools")
        .map_or("", |field| field.node.span.of(skill.entry.text()))
        .split(|c: char| !c.is_alphabetic());
    let starts_agents =
        allowed.any(|tool| ["Task", "Agent"].contains(&tool)) || skill.body().contains("subagent_type");
    let severity = if starts_agents || ["general-purpose", "agent"].contains(&agent) { Low } else { Medium };
    let reaction = Reaction::loads(severity, "ignores it, and runs the skill in the main conversation");
    let (cause, fix) = ("`agent` is set without `context: fork`", "Add `context: fork`, or remove `agent`");
    Some(Problem::in_field(Flaw::IgnoredField, reaction, skill.field("agent")?, cause, fix))
}

const EFFORT: Shape = Shape::OneOf(&["low", "medium", "high", "xhigh", "max"]);
const MODEL: Shape = Shape::Model(&[
    "sonnet",
    "opus",
    "haiku",
    "fable",
    "inherit",
    "default",
    "best",
    "opusplan",
    "sonnet[1m]",
    "opus[1m]",
]);

const SKILL_FIELDS: &[FieldRule] = &[
    field("name", Shape::Text),
    field("description", Shape::Text),
    field("when_to_use", Shape::Text),
    field("argument-hint", Shape::Any),
    field("arguments", Shape::Any),
    field("license", Shape::Any),
    field("compatibility", Shape::Any),
    field("disable-model-invocation", Shape::Flag),
    field("user-invocable", Shape::Flag),
    field("allowed-tools", Shape::Any),
    field("disallowed-tools", Shape::Any),
    field("model", MODEL),
    field("effort", EFFORT),
    field("context", Shape::OneOf(&["fork"])),
    field("agent", Shape::Text),
    field("background", Shape::Flag),
    field("paths", Shape::Any),
    field("shell", Shape::OneOf(&["bash", "powershell"])),
    field("hooks", Shape::Any),
    field("metadata", Shape::Any),
];

/// Commands, bundled skills and their aliases.
pub(super) static BUILT_IN_COMMANDS: Words = Words::new(
    "add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background branch btw bug cd chrome \
     clear color compact config context copy design-login desktop diff effort exit export fast feedback focus fork \
     goal heapdump help hooks ide import init insights install-github-app install-slack-app keybindings list-agents \
     login logout mcp memory mobile model output-style passes permissions plan plugin powerup privacy-settings radio \
     rate-limit-options recap release-notes reload-plugins reload-skills remote-control remote-env rename restart \
     resume rewind sandbox schedule scroll-speed security-review setup-bedrock setup-vertex skill-doctor skills \
     status statusline stickers stop subtask tasks team-onboarding teleport terminal-setup theme tui upgrade usage \
     usage-credits voice web-setup workflows artifact-capabilities artifact-diagramming batch claude-api \
     claude-in-chrome code-review dataviz debug deep-research design design-sync doctor fewer-permission-prompts loop \
     plugin-authoring run run-skill-generator ship simplify slides steward update-config verify workflow-authoring \
     allowed-tools android app bashes bg checkpoint checkup continue cost extra-usage ios new peers proactive quit rc \
     reset review routines settings share ship:review stats tp ultrareview undo",
);
