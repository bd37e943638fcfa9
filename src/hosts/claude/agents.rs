//! Claude Code's subagents.

use super::{EFFORT, MODEL, REPAIR, tools};
use crate::base::phrase::code;
use crate::base::severity::Severity::{Low, Medium};
use crate::hosts::agents::{Agents, BuiltInAgent, Preloading, built_in};
use crate::hosts::fields::{FieldRule, Shape, field, strict};
use crate::hosts::format::{Flaw, Format, Reaction};
use crate::hosts::reading::{Problem, Reading};
use crate::text::words::Words;

pub(super) static AGENTS: Agents = Agents {
    format: |site| if site.is_in_plugin { &IN_PLUGIN } else { &FORMAT },
    built_in: &[
        built_in("Explore", "Read-only", "Searches a codebase"),
        built_in("Plan", "Read-only", "Researches for plan mode"),
        built_in("general-purpose", "All tools", "Carries out multi-step tasks"),
        built_in("claude", "All tools", "Takes work that fits no other agent"),
        BuiltInAgent {
            model: "Sonnet",
            ..built_in("statusline-setup", "Read, Edit", "Sets up the status line")
        },
        BuiltInAgent {
            model: "Haiku",
            ..built_in(
                "claude-code-guide",
                "Glob, Grep, Read, WebFetch, WebSearch",
                "Answers questions about Claude Code",
            )
        },
    ],
    later_file_wins: true,
    preloading: Some(Preloading { most: 32, bundled: &BUNDLED_SKILLS, manual: &["verify"] }),
    tools: Some(tools::TOOLS),
    ..Agents::PLAIN
};

const FORMAT: Format = Format { reaction, repair: REPAIR, fields: FIELDS, refuses_name, ..Format::PLAIN };
const IN_PLUGIN: Format = Format { reaction: reaction_in_plugin, check: ignored_in_plugin, ..FORMAT };

fn reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    match flaw {
        FileCase | Utf16 | CarriageReturns | NoFrontmatter | IndentedFence | BrokenYaml | UnquotedValue
        | WrongType | NameMissing | NameEmpty | NameInvalid | DescriptionMissing | DescriptionEmpty => {
            Some(Reaction::skips("skips the agent without a message"))
        }
        _ => super::reaction(flaw),
    }
}

fn reaction_in_plugin(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    match flaw {
        Utf16 | CarriageReturns | NoFrontmatter | IndentedFence | BrokenYaml | UnquotedValue => {
            Some(Reaction::loses_fields("lists the agent with nothing to choose it by"))
        }
        NameMissing | NameEmpty => Some(Reaction::loads(Low, "falls back on the file's name")),
        DescriptionMissing | DescriptionEmpty => Some(Reaction::LISTS_BARE),
        WrongType => None,
        _ => reaction(flaw),
    }
}

fn refuses_name(name: &str) -> Option<&'static str> {
    if name.contains(':') || name.starts_with('-') {
        return Some("holds a colon or starts with a hyphen");
    }
    (name.chars().count() > 256).then_some("is over 256 characters")
}

fn ignored_in_plugin(agent: &Reading) -> Vec<Problem> {
    // An author who lists the tools has said what the agent may do.
    let has_every_tool = || agent.field("tools").is_none() && agent.field("disallowedTools").is_none();
    let ignored = |key| {
        let field = agent.field(key)?;
        // Losing a looser mode only brings prompts back.
        let is_relied_on =
            (field.node.text() == Some("plan") && has_every_tool()) || !field.node.fields().is_empty();
        let reaction = Reaction::loads(if is_relied_on { Medium } else { Low }, "ignores it there");
        let cause = format!("{} is set in a plugin's agent", code(key));
        let fix = match key {
            "permissionMode" => "Remove it, and limit the agent with `tools`",
            _ => "Set it up in the plugin itself, or keep the agent in `.claude/agents`",
        };
        Some(Problem::in_field(Flaw::IgnoredField, reaction, field, cause, fix))
    };
    ["permissionMode", "hooks", "mcpServers"].into_iter().filter_map(ignored).collect()
}

const FIELDS: &[FieldRule] = &[
    strict("name", Shape::TypedText),
    strict("description", Shape::TypedText),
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

static BUNDLED_SKILLS: Words = Words::new(
    "artifact-capabilities artifact-diagramming batch claude-api claude-in-chrome code-review dataviz debug \
     deep-research design design-sync doctor fewer-permission-prompts loop plugin-authoring run \
     run-skill-generator ship simplify slides steward update-config verify workflow-authoring",
);
