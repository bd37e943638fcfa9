//! OpenAI Codex.

mod agents;
mod roots;
mod sidecar;

use serde::Deserialize;
pub use sidecar::default_prompt;
use sidecar::sidecar;

use super::fields::{Shape, field, strict};
use super::format::{Flaw, Format, Reaction};
use super::listing::{Bound, Cap, Line, Listing, OptOut, Overflow};
use super::reading::{Problem, Reading};
use super::{Facts, SearchRules};
use crate::base::severity::Severity::{Low, Medium};
use crate::text::frontmatter::{Assignment, Repair, State};
use crate::text::words::Words;
use crate::text::yaml::{Oddity, Value};

pub static FACTS: Facts = Facts {
    source: "Codex 0.177.3, as run and read (December 2026)",
    discover: roots::discover,
    recognise: roots::recognise,
    has_dollar_calls: true,
    folder_names: &[".agents", ".codex", "CODEX_HOME"],
    sidecar: Some(sidecar::PATH),
    instruction_files: &["AGENTS.md"],
    search: SearchRules {
        depth: 6,
        enters_hidden_folders: false,
        enters_dependencies: true,
        follows_linked_files: false,
        loads_file_in_root: true,
        manifest_folders: &[".codex-plugin", ".claude-plugin", ".cursor-plugin"],
        // A root of its own.
        ignored_folders: &[".system"],
        sample_folders: &[],
        ..SearchRules::ANYWHERE
    },
    skills: Format {
        reaction,
        repair: Repair { quotes, leaves_comments: true, ..Repair::NONE },
        fields: &[
            strict("name", Shape::Text),
            strict("description", Shape::Text),
            field("metadata", Shape::Any),
        ],
        refuses_name: |name| (name.chars().count() > 64).then_some("is over 64 characters"),
        check,
        ..Format::PLAIN
    },
    agents: Some(&agents::AGENTS),
    listing: LISTING,
    description_limit: 1024,
    built_in_commands: &BUILT_IN_COMMANDS,
    ..Facts::PLAIN
};

const MOST_LISTING_TOKENS: usize = 10_000;

const LISTING: Listing = Listing {
    line,
    has_descriptions: false,
    cut_mark: "...",
    opt_out,
    bundled: 50,
    cap: Some(Cap {
        bound: Bound::Window {
            share: 0.02,
            default_tokens: 272_000,
            amount: |tokens, share| (tokens as f64 * share).min(MOST_LISTING_TOKENS as f64),
        },
        overflow: Overflow::ShortensEvenly,
        fixed_by: "skills.max_context_tokens",
        raise_to: |total| {
            (total <= MOST_LISTING_TOKENS).then(|| {
                format!("set `max_context_tokens = {total}` under `[skills]` in Codex's `config.toml`")
            })
        },
        hide: "Set `policy.allow_implicit_invocation: false` in its `agents/openai.yaml`",
        switch_off: "Disable it under `[[skills.config]]` in `config.toml`",
    }),
    ..Listing::PLAIN
};

/// `r0` stands for the root.
fn line(line: &Line) -> String {
    let gap = if line.description.is_empty() { "" } else { " " };
    format!("- {}: {}{gap}(file: r0/{}/SKILL.md)", line.name, line.description, line.relative)
}

fn opt_out(skill: &Reading) -> Option<OptOut> {
    let policy = sidecar(skill.entry)?.ok()?.policy?;
    (policy.allow_implicit_invocation == Some(false))
        .then_some(OptOut::Manual("`allow_implicit_invocation: false`"))
}

/// Slash commands and bundled skills.
static BUILT_IN_COMMANDS: Words = Words::new(
    "skills model approvals permissions review new resume init compact diff mention status mcp apps plan fork \
     clear logout quit exit feedback goal skill-creator skill-installer plugin-creator openai-docs imagegen review-agent",
);

fn quotes(line: &Assignment) -> bool {
    !line.value.starts_with(['"', '\''])
        && (line.value.contains(": ") || line.value.starts_with(['[', '{', '@', '`']))
}

fn reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase => Reaction::skips("does not find it"),
        ByteOrderMark | Utf16 | CarriageReturns | InvalidBytes | NoFrontmatter | LongFence | BrokenYaml
        | UnquotedValue | WrongType | NameInvalid | DescriptionMissing | DescriptionEmpty => {
            Reaction::SKIPS_SKILL
        }
        IndentedFence => Reaction::ACCEPTS,
        RepairedYaml => Reaction::REPAIRS,
        RepeatedKey => Reaction::loads(Low, "ignores the key"),
        NameMissing | NameEmpty => Reaction::NAMES_BY_FOLDER,
        NameMismatch => Reaction::KNOWS_ONLY_NAME,
        NameConflict => Reaction::loads(Medium, "lists both, and the bare name selects neither"),
        DescriptionTooLong => Reaction::loads(Medium, "cuts it"),
        _ => return None,
    })
}

fn check(skill: &Reading) -> Vec<Problem> {
    let manual_flag = skill
        .ignored_manual_flag("Set `policy.allow_implicit_invocation: false` in its `agents/openai.yaml`");
    let problems =
        [refusal(skill), manual_flag.filter(|_| opt_out(skill).is_none()), sidecar::problem(skill.entry)];
    problems.into_iter().flatten().collect()
}

/// Reads the frontmatter into the types that Codex uses, with the library that it uses.
fn refusal(reading: &Reading) -> Option<Problem> {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only whether it parses matters")]
    struct Fields {
        name: Option<String>,
        description: Option<String>,
        #[serde(default)]
        metadata: Metadata,
    }
    #[derive(Default, Deserialize)]
    #[expect(dead_code, reason = "only whether it parses matters")]
    struct Metadata {
        #[serde(rename = "short-description")]
        short_description: Option<String>,
    }

    let (skill, frontmatter) = (reading.entry, reading.entry.frontmatter());
    let repeated = frontmatter.oddities.iter().find(|(oddity, _)| matches!(oddity, Oddity::RepeatedKey(_)));
    let odd_metadata = frontmatter.get("metadata").filter(|field| !matches!(field.node.value, Value::Map(_)));
    let (span, fix) = (repeated.map(|(_, span)| (*span, "Keep one of the repeated keys")))
        .or(odd_metadata.map(|field| (field.key_span, "Make `metadata` a map of keys, or remove it")))
        .filter(|_| frontmatter.state == State::Valid)?;
    let error = serde_yaml::from_str::<Fields>(frontmatter.span.of(skill.text())).err()?.to_string();
    let cause = error.split(" at line ").next().unwrap_or_default().replace("struct Metadata", "a map");
    Some(Problem::at(
        Flaw::RefusedYaml,
        Reaction::SKIPS_SKILL,
        span,
        format!("its frontmatter is refused ({cause})"),
        fix,
    ))
}
