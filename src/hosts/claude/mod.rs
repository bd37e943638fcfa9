//! Claude Code.

mod listing;
mod plugins;
mod roots;
pub mod tools;

use super::{
    Clash, Facts, FieldRule, Flaw, Identity, Reaction, SAMPLE_FOLDERS, SearchRules, Shape, field, reacts,
};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::text::invisible::is_unsafe_to_print;
use crate::text::words::Words;

pub static FACTS: Facts = Facts {
    source: "code.claude.com/docs, v2.1.331 (November 2026)",
    discover: roots::discover,
    recognise: roots::recognise,
    folder_names: &[".claude", "PAI_DIR", "CLAUDE_CONFIG_DIR"],
    skill_variables: &["CLAUDE_SKILL_DIR"],
    plugin_variables: &["CLAUDE_PLUGIN_ROOT"],
    sidecar: None,
    instruction_files: &["CLAUDE.md", "CLAUDE.local.md", "settings.json", "settings.local.json"],
    search: SearchRules {
        depth: 1,
        enters_skills: false,
        enters_hidden_folders: true,
        follows_linked_files: true,
        takes_any_markdown: false,
        ignored_folders: &[".trash"],
        sample_folders: SAMPLE_FOLDERS,
    },
    identity: Identity::Folder,
    clash: Clash::FirstWins,
    reaction,
    refusal: |_| None,
    refuses_name: |_| None,
    skips: listing::skips,
    listing: listing::LISTING,
    skill_fields: SKILL_FIELDS,
    description_limit: 1536,
    description_fields: &["description", "when_to_use"],
    built_in_commands: &BUILT_IN_COMMANDS,
    ceiling: High,
};

fn reaction(flaw: Flaw) -> Option<Reaction> {
    match flaw {
        Flaw::FileCase => reacts(High, "finds it only on a disk that ignores letter case"),
        Flaw::ByteOrderMark => reacts(Low, "accepts it from v2.1.239"),
        Flaw::NoFrontmatter => reacts(High, "reads no fields and lists the first line as the description"),
        Flaw::BrokenYaml => reacts(High, "loses every field"),
        Flaw::UnquotedValue | Flaw::UnquotedSymbol => reacts(Low, "repairs it, but stricter readers do not"),
        Flaw::RepeatedKey => reacts(Medium, "reads only one of them"),
        Flaw::UnknownField => None,
        Flaw::NameMissing => reacts(Low, "falls back on the folder's name"),
        Flaw::NameMismatch => reacts(Low, "answers to both, but settles clashes by folder"),
        Flaw::NameConflict => reacts(Medium, "loads only one"),
        Flaw::DescriptionMissing => reacts(High, "lists the first line of the body instead"),
        Flaw::DescriptionTooLong => reacts(Medium, "cuts it"),
        Flaw::Substitution => reacts(Medium, "expands it when the skill loads"),
    }
}

/// Why a folder outside a plugin is not loaded as a skill.
pub fn refuses_folder(name: &str) -> Option<&'static str> {
    if name.eq_ignore_ascii_case("synced") || name.split(':').next() == Some("anthropic-skills") {
        return Some("is reserved");
    }
    let is_odd = |c: char| c == '<' || c == '>' || is_unsafe_to_print(c) || (c.is_whitespace() && c != ' ');
    (name.contains(is_odd) || name.trim() != name || name.contains("  "))
        .then_some("holds an angle bracket, a stray blank or an invisible character")
}

pub fn refuses_agent_name(name: &str) -> Option<&'static str> {
    if name.contains(':') || name.starts_with('-') {
        return Some("holds a colon or starts with a hyphen");
    }
    (name.chars().count() > 256).then_some("is over 256 characters")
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

pub const AGENT_FIELDS: &[FieldRule] = &[
    field("name", Shape::Text),
    field("description", Shape::Text),
    field("tools", Shape::Any),
    field("disallowedTools", Shape::Any),
    field("model", MODEL),
    field(
        "permissionMode",
        Shape::OneOf(&["default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"]),
    ),
    field("skills", Shape::Names),
    field("mcpServers", Shape::Any),
    field("hooks", Shape::Any),
    field("initialPrompt", Shape::Text),
    field("maxTurns", Shape::Number),
    field("autoCompactWindow", Shape::Number),
    field("memory", Shape::OneOf(&["user", "project", "local"])),
    field("background", Shape::Flag),
    field("omitClaudeMd", Shape::Flag),
    field("effort", EFFORT),
    field("isolation", Shape::OneOf(&["worktree"])),
    field("color", Shape::Colour(&["red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"])),
    field("experimental", Shape::Any),
];

#[derive(serde::Serialize)]
pub struct BuiltInAgent {
    pub name: &'static str,
    pub model: &'static str,
    pub tools: &'static str,
    pub purpose: &'static str,
}

pub const BUILT_IN_AGENTS: [BuiltInAgent; 6] = [
    BuiltInAgent { name: "Explore", model: "Inherited", tools: "Read-only", purpose: "Searches a codebase" },
    BuiltInAgent {
        name: "Plan",
        model: "Inherited",
        tools: "Read-only",
        purpose: "Researches for plan mode",
    },
    BuiltInAgent {
        name: "general-purpose",
        model: "Inherited",
        tools: "All tools",
        purpose: "Carries out multi-step tasks",
    },
    BuiltInAgent {
        name: "claude",
        model: "Inherited",
        tools: "All tools",
        purpose: "Takes work that fits no other agent",
    },
    BuiltInAgent {
        name: "statusline-setup",
        model: "Sonnet",
        tools: "Read, Edit",
        purpose: "Sets up the status line",
    },
    BuiltInAgent {
        name: "claude-code-guide",
        model: "Haiku",
        tools: "Glob, Grep, Read, WebFetch, WebSearch",
        purpose: "Answers questions about Claude Code",
    },
];

pub fn is_built_in_agent(name: &str) -> bool {
    BUILT_IN_AGENTS.iter().any(|agent| agent.name.eq_ignore_ascii_case(name))
}

/// An agent is given the first this many distinct names in its `skills` field.
pub const MOST_PRELOADS: usize = 32;

/// The one bundled skill that an agent cannot preload.
pub const MANUAL_BUNDLED_SKILL: &str = "verify";

/// Skills that come with the program, and so are in no root.
pub static BUNDLED_SKILLS: Words = Words::new(
    "artifact-capabilities artifact-diagramming batch claude-api claude-in-chrome code-review dataviz debug \
     deep-research design design-sync doctor fewer-permission-prompts loop plugin-authoring run \
     run-skill-generator ship simplify slides steward update-config verify workflow-authoring",
);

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
