//! OpenAI Codex.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Claim, Clash, Facts, Flaw, Host, Identity, Reach, Reaction, Refusal, Shape, field, reacts};
use crate::environment::Environment;
use crate::finding::Severity::{High, Low, Medium};
use crate::model::layout::{Layout, Realm, RealmId, Root, Scope, Switch, SwitchTarget, Visibility};
use crate::model::{Entry, Kind};
use crate::parse::frontmatter::State;
use crate::parse::words::Words;
use crate::parse::yaml::{Oddity, Value};
use crate::scan::records;
use crate::scan::walk::Folder;

pub static FACTS: Facts = Facts {
    title: "Codex",
    source: "the source of github.com/openai/codex (2026)",
    discover,
    recognise,
    folder_names: &[".agents", ".codex", "CODEX_HOME"],
    reach: Reach {
        depth: 6,
        enters_skills: true,
        enters_hidden_folders: false,
        follows_linked_files: false,
        // A root of its own.
        ignored_folders: &[".system"],
        sample_folders: &[],
    },
    identity: Identity::Name,
    clash: Clash::BothLoad,
    reaction,
    refusal,
    refuses_name: |name| (name.chars().count() > 64).then_some("is over 64 characters"),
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
        Flaw::NameMissing => reacts(Medium, "falls back on the folder's name"),
        Flaw::NameMismatch => reacts(Medium, "knows the skill only by `name`"),
        Flaw::NameConflict => reacts(Medium, "lists both, and the bare name selects neither"),
        Flaw::DescriptionTooLong => reacts(Medium, "cuts it"),
        Flaw::UnknownField | Flaw::Substitution => None,
    }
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
    let cause = error.split(" at line ").next().unwrap_or_default().to_owned();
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

fn discover(environment: &Environment, layout: &mut Layout) {
    let home = home_folder(environment);
    let source = home.join("config.toml");
    let config = records::toml::<ConfigFile>(&source, &mut layout.gaps).unwrap_or_default().skills;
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

fn recognise(folder: &Folder, _: &Environment, layout: &mut Layout) -> Claim {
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
