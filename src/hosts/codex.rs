//! OpenAI Codex.

use std::path::PathBuf;

use serde::Deserialize;

use super::listing::{Cap, Listing, Overflow, Unit, plain_description};
use super::{
    Claim, Clash, Facts, Flaw, Identity, Reaction, Refusal, SearchRules, Shape, Site, field, is_misnamed,
    reacts,
};
use crate::base::environment::Environment;
use crate::base::severity::Severity::{High, Low, Medium};
use crate::disk::Files;
use crate::disk::records::parse_yaml;
use crate::disk::walk::Folder;
use crate::model::layout::{Layout, Realm, RealmId, Root, Scope, Switch, SwitchTarget, Visibility};
use crate::model::{Entry, Host, Kind};
use crate::text::decode::Encoding;
use crate::text::frontmatter::State;
use crate::text::words::Words;
use crate::text::yaml::{Oddity, Value};

pub static FACTS: Facts = Facts {
    source: "the source of github.com/openai/codex (2026)",
    discover,
    recognise,
    folder_names: &[".agents", ".codex", "CODEX_HOME"],
    skill_variables: &[],
    plugin_variables: &[],
    sidecar: Some(SIDECAR),
    instruction_files: &["AGENTS.md"],
    search: SearchRules {
        depth: 6,
        enters_skills: true,
        enters_hidden_folders: false,
        follows_linked_files: false,
        takes_any_markdown: false,
        // A root of its own.
        ignored_folders: &[".system"],
        sample_folders: &[],
    },
    identity: Identity::Name,
    clash: Clash::BothLoad,
    reaction,
    refusal,
    refuses_name,
    skips,
    listing: LISTING,
    skill_fields: &[
        field("name", Shape::Text),
        field("description", Shape::Text),
        field("metadata", Shape::Any),
    ],
    description_limit: 1024,
    description_fields: &["description"],
    built_in_commands: &BUILT_IN_COMMANDS,
    ceiling: High,
};

const LISTING: Listing = Listing {
    unit: Unit::Tokens,
    line: |name, description, path| format!("- {name}: {description} (file: {path})"),
    description: plain_description,
    cut_mark: "...",
    opt_out,
    cap: Some(Cap {
        share_of_window: 0.02,
        overflow: Overflow::ShortensEvenly,
        fixed_by: "skills.max_context_tokens",
        raise_to: |total| {
            (total <= MOST_LISTING_TOKENS).then(|| {
                format!("set `max_context_tokens = {total}` under `[skills]` in Codex's `config.toml`")
            })
        },
        hide: "Set `policy.allow_implicit_invocation: false` in its `agents/openai.yaml`",
        switch_off: "Disable it under `[[skills.config]]` in `config.toml`",
        unseen: None,
    }),
};

/// Slash commands and bundled skills.
static BUILT_IN_COMMANDS: Words = Words::new(
    "skills model approvals permissions review new resume init compact diff mention status mcp apps plan fork \
     clear logout quit exit feedback goal skill-creator skill-installer plugin-creator openai-docs imagegen review-agent",
);

fn reaction(flaw: Flaw) -> Option<Reaction> {
    match flaw {
        Flaw::FileCase => reacts(High, "does not find it"),
        Flaw::ByteOrderMark
        | Flaw::NoFrontmatter
        | Flaw::BrokenYaml
        | Flaw::UnquotedSymbol
        | Flaw::DescriptionMissing => reacts(High, "skips the skill"),
        Flaw::UnquotedValue => reacts(Low, "repairs it, but stricter readers do not"),
        Flaw::RepeatedKey => reacts(Low, "ignores the key, or skips the skill if it is one that it reads"),
        Flaw::NameMissing => reacts(Low, "falls back on the folder's name"),
        Flaw::NameMismatch => reacts(Low, "knows the skill only by `name`"),
        Flaw::NameConflict => reacts(Medium, "lists both, and the bare name selects neither"),
        Flaw::DescriptionTooLong => reacts(Medium, "cuts it"),
        Flaw::UnknownField | Flaw::Substitution => None,
    }
}

fn refuses_name(name: &str) -> Option<&'static str> {
    (name.chars().count() > 64).then_some("is over 64 characters")
}

fn skips(skill: &Entry, _: Site) -> Option<String> {
    let frontmatter = skill.frontmatter();
    let is_past_repair = matches!(&frontmatter.state, State::Unquoted(values)
        if values.iter().any(|value| value.of(skill.text()).starts_with(['*', '%', '&', '!', '|', '>', ','])));
    let cause = if is_misnamed(skill) {
        "its file is not named `SKILL.md`"
    } else if skill.encoding != Encoding::Utf8 {
        "its file is not UTF-8 without a byte order mark"
    } else if !frontmatter.is_readable() || is_past_repair || refusal(skill).is_some() {
        "its frontmatter is missing or broken"
    } else if skill.description().is_none() {
        "it has no `description`"
    } else {
        return refuses_name(&skill.name).map(|cause| format!("its name {cause}"));
    };
    Some(cause.to_owned())
}

fn opt_out(skill: &Entry) -> Option<&'static str> {
    let policy = sidecar(skill)?.ok()?.policy?;
    (policy.allow_implicit_invocation == Some(false)).then_some("`allow_implicit_invocation: false`")
}

/// Reads the frontmatter into the types that Codex uses, with the library that it uses.
fn refusal(skill: &Entry) -> Option<Refusal> {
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

    let frontmatter = skill.frontmatter();
    let repeated = frontmatter.oddities.iter().find(|(oddity, _)| matches!(oddity, Oddity::RepeatedKey(_)));
    let odd_metadata = frontmatter.get("metadata").filter(|field| !matches!(field.node.value, Value::Map(_)));
    let (span, fix) = (repeated.map(|(_, span)| (*span, "Keep one of the repeated keys")))
        .or(odd_metadata.map(|field| (field.key_span, "Make `metadata` a map of keys, or remove it")))
        .filter(|_| frontmatter.state == State::Valid)?;
    let error = serde_yaml::from_str::<Fields>(frontmatter.span.of(skill.text())).err()?.to_string();
    let cause = error.split(" at line ").next().unwrap_or_default().replace("struct Metadata", "a map");
    Some(Refusal { span, cause, fix: fix.to_owned() })
}

/// `agents/openai.yaml`, beside a `SKILL.md`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Sidecar {
    pub interface: Option<Interface>,
    pub policy: Option<Policy>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Interface {
    pub default_prompt: Option<String>,
    pub icon_small: Option<String>,
    pub icon_large: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub allow_implicit_invocation: Option<bool>,
}

pub const SIDECAR: &str = "agents/openai.yaml";

/// The skill's sidecar, or why it does not parse.
pub fn sidecar(skill: &Entry) -> Option<Result<Sidecar, String>> {
    skill.bundle.sidecar.as_deref().map(parse_yaml)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigFile {
    skills: SkillsTable,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkillsTable {
    config: Vec<SkillSwitch>,
    bundled: Bundled,
    include_instructions: Option<bool>,
    max_context_tokens: Option<usize>,
}

#[derive(Default, Deserialize)]
struct Bundled {
    enabled: Option<bool>,
}

#[derive(Deserialize)]
struct SkillSwitch {
    path: Option<String>,
    name: Option<String>,
    enabled: Option<bool>,
}

const MOST_LISTING_TOKENS: usize = 10_000;

pub fn home_folder(environment: &Environment) -> PathBuf {
    environment.path_variable("CODEX_HOME").unwrap_or_else(|| environment.home.join(".codex"))
}

fn discover(files: &Files, environment: &Environment, layout: &mut Layout) {
    let home = home_folder(environment);
    let source = home.join("config.toml");
    let config = files.toml::<ConfigFile>(&source, &mut layout.unverified).unwrap_or_default().skills;
    let switch = |entry: SkillSwitch| {
        let target = match (entry.path, entry.name) {
            (Some(path), None) => SwitchTarget::File(home.join(environment.expand(&path))),
            (None, Some(name)) => SwitchTarget::Name(name),
            _ => return None,
        };
        let visibility = if entry.enabled? { Visibility::On } else { Visibility::Off };
        Some(Switch { target, visibility, source: source.clone() })
    };
    let switches = config.config.into_iter().filter_map(switch).collect();
    let mut realm = Realm {
        host: Some(Host::Codex),
        home: home.clone(),
        is_complete: true,
        switches,
        ..Realm::default()
    };
    realm.listing.is_off = config.include_instructions == Some(false);
    realm.listing.fixed_total = config.max_context_tokens.map(|tokens| tokens.min(MOST_LISTING_TOKENS));
    let realm = layout.add_realm(realm);

    let root = |path, scope| Root::new(path, Kind::Skill, scope, realm);
    let disabled_by = (config.bundled.enabled == Some(false)).then_some(source);
    layout.add_root(Root {
        is_third_party: true,
        disabled_by,
        ..root(home.join("skills/.system"), Scope::BuiltIn)
    });
    layout.add_root(root(environment.system_path("etc/codex/skills"), Scope::Managed));
    for folder in environment.project_folders().into_iter().filter(|folder| *folder != environment.home) {
        layout.add_root(root(folder.join(".agents/skills"), Scope::Project));
        layout.add_root(root(folder.join(".codex/skills"), Scope::Project));
    }
    layout.add_root(root(environment.home.join(".agents/skills"), Scope::User));
    layout.add_root(root(home.join("skills"), Scope::User));
}

fn recognise(_: &Files, folder: &Folder, _: &Environment, layout: &mut Layout) -> Claim {
    if [".agents", ".codex"].contains(&folder.name.as_str()) && folder.folder("skills").is_some() {
        // A project's two folders are read together.
        let home = folder.path.with_file_name(".codex");
        let known =
            layout.realms.iter().position(|realm| realm.host == Some(Host::Codex) && realm.home == home);
        let realm = known.map_or_else(
            || layout.add_realm(Realm { host: Some(Host::Codex), home, ..Realm::default() }),
            RealmId,
        );
        layout.add_root(Root::new(folder.path.join("skills"), Kind::Skill, Scope::Project, realm));
        layout.add_root(Root::new(folder.path.join("skills/.system"), Kind::Skill, Scope::BuiltIn, realm));
    }
    Claim::Roots
}
