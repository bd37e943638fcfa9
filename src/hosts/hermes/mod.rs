//! Hermes Agent.

mod conditions;
mod listing;

use std::path::{Path, PathBuf};

pub use conditions::is_for_other_system;
use serde::Deserialize;

use super::fields::{FieldRule, Shape, field, strict};
use super::format::{Flaw, Format, Reaction};
use super::settings::{Setting, SettingsReader};
use super::{Claim, Facts, Identity, SearchRules};
use crate::base::environment::Environment;
use crate::base::paths::{file_name, normalize};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::disk::Files;
use crate::disk::records::OneOrMany;
use crate::disk::walk::Folder;
use crate::model::layout::{Layout, Realm, Root, Scope, Switch, SwitchTarget, Unverified, Visibility};
use crate::model::{Host, Kind};
use crate::text::words::Words;

pub static FACTS: Facts = Facts {
    source: "Hermes 0.19.0, as run and read (December 2026)",
    discover: |files, environment, layout| {
        add_homes(files, &root_folder(environment), environment, layout, None)
    },
    recognise,
    folder_names: &[".hermes", "HERMES_HOME"],
    skill_variables: &["HERMES_SKILL_DIR"],
    instruction_files: &["SOUL.md"],
    has_archive: true,
    search: SearchRules {
        takes_any_markdown: true,
        ignored_folders: &[".github", ".hub", ".archive", ".locks", ".hermes-dist"],
        sample_folders: &["references", "templates", "assets", "scripts"],
        ..SearchRules::ANYWHERE
    },
    identity: Identity::NameOrFolder,
    skills: Format {
        reaction,
        fields: FIELDS,
        refuses_name: |name| (name.len() > 255).then_some("is longer than a file's name can be"),
        check: conditions::check,
        ..Format::PLAIN
    },
    listing: listing::LISTING,
    description_limit: 60,
    built_in_commands: &BUILT_IN_COMMANDS,
    bundled_skills: &BUNDLED_SKILLS,
    toolsets: &conditions::TOOLSETS,
    ..Facts::PLAIN
};

const FIELDS: &[FieldRule] = &[
    strict("name", Shape::TypedText),
    field("description", Shape::Text),
    field("platforms", Shape::Gate(&["macos", "linux", "windows", "darwin", "win32"])),
    field("environments", Shape::Any),
    field("metadata", Shape::Any),
    field("tags", Shape::Any),
    field("related_skills", Shape::Any),
    field("required_environment_variables", Shape::Any),
    field("required_credential_files", Shape::Any),
    field("prerequisites", Shape::Any),
    field("setup", Shape::Any),
    field("version", Shape::Any),
    field("author", Shape::Any),
    field("license", Shape::Any),
    field("dependencies", Shape::Any),
];

/// With the optional skills that these name.
static BUNDLED_SKILLS: Words = Words::new(
    "airtable apple-notes apple-reminders architecture-diagram arxiv ascii-art ascii-video \
     audiocraft-audio-generation baoyu-infographic blogwatcher claude-code claude-design codebase-inspection \
     codex comfyui design-md dogfood evaluating-llms-harness excalidraw findmy gif-search github-auth \
     github-code-review github-issues github-pr-workflow github-repo-management google-workspace heartmula \
     hermes-agent hermes-agent-skill-authoring himalaya huggingface-hub humanizer imessage jupyter-live-kernel \
     kanban-orchestrator kanban-worker llama-cpp llm-wiki macos-computer-use manim-video maps nano-pdf \
     node-inspect-debugger notion obsidian ocr-and-documents opencode openhue p5js plan polymarket \
     popular-web-designs powerpoint pretext python-debugpy research-paper-writing segment-anything-model \
     serving-llms-vllm simplify-code sketch songsee songwriting-and-ai-music spike teams-meeting-pipeline \
     touchdesigner-mcp weights-and-biases xurl youtube-content yuanbao \
     concept-diagrams duckduckgo-search huggingface-tokenizers mcporter stable-diffusion-image-generation whisper",
);

/// Commands and their aliases.
static BUILT_IN_COMMANDS: Words = Words::new(
    "agents approve background blueprint branch browser bundles busy clear codex-runtime commands compress config \
     copy cron curator debug deny fast footer goal handoff hatch help history image indicator insights journey kanban \
     learn memory moa model new paste personality pet platform platforms plugins profile prompt queue quit reasoning \
     redraw reload reload-mcp reload-skills restart resume retry rollback save sessions sethome skills skin snapshot \
     start status statusbar steer stop subgoal subscription suggestions timestamps title tools toolsets topic topup \
     undo update usage verbose version voice whoami yolo bg bp btw compact compose exit fork gateway generate-pet \
     learning memory-graph q reset sb set-home snap suggest tasks ts upgrade v",
);

fn reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    Some(match flaw {
        FileCase => Reaction::skips("does not find it"),
        ByteOrderMark => Reaction::loads(Low, "accepts it from 0.19.0"),
        CarriageReturns => Reaction::ACCEPTS,
        Utf16 | InvalidBytes => Reaction::skips("cannot open it"),
        NoFrontmatter | IndentedFence | LongFence | NoLineEnd => Reaction::loses_fields("reads no fields"),
        BrokenYaml => Reaction::loads(High, conditions::READS_FLAT),
        UnquotedValue => Reaction::loads(Low, "falls back on reading it line by line"),
        RepeatedKey => Reaction::loads(Medium, "keeps only the last value"),
        NameEmpty | NameInvalid | WrongType => Reaction::skips("lists it under a name that opens nothing"),
        NameMissing => Reaction::NAMES_BY_FOLDER,
        NameMismatch => Reaction::loads(Low, "answers to both"),
        NameConflict => Reaction::loads(High, "refuses the bare name as ambiguous"),
        DescriptionMissing | DescriptionEmpty => Reaction::LISTS_BARE,
        DescriptionTooLong => Reaction::loads(Low, "cuts it in its index"),
        _ => return None,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigFile {
    skills: Option<SkillsTable>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkillsTable {
    external_dirs: Setting<OneOrMany<String>>,
    disabled: Setting<OneOrMany<String>>,
}

/// The default profile's home, which holds the other profiles.
fn root_folder(environment: &Environment) -> PathBuf {
    let Some(home) = environment.path_variable("HERMES_HOME") else {
        let local_data = environment.path_variable("LOCALAPPDATA").filter(|_| cfg!(windows));
        return local_data.map_or_else(|| environment.home.join(".hermes"), |folder| folder.join("hermes"));
    };
    let above_profiles = home.parent().filter(|parent| parent.ends_with("profiles")).and_then(Path::parent);
    above_profiles.unwrap_or(&home).to_owned()
}

fn recognise(files: &Files, folder: &Folder, environment: &Environment, layout: &mut Layout) -> Claim {
    const MARKS: [&str; 6] = [
        "skills/.bundled_manifest",
        "skills/.usage.json",
        "skills/.hub",
        "cron/jobs.json",
        "skill-bundles",
        "active_profile",
    ];
    let has = |name: &str| files.exists(&folder.path.join(name));
    let has_skills = folder.folder("skills").is_some() || folder.folder("profiles").is_some();
    if !has_skills
        || !(folder.name == ".hermes" || MARKS.into_iter().any(has) || (has("config.yaml") && has("SOUL.md")))
    {
        return Claim::Roots;
    }
    add_homes(files, &folder.path, environment, layout, Some(&folder.path));
    Claim::Whole
}

/// Adds a home and its profiles. In a `tree`, nothing outside that tree is read.
fn add_homes(
    files: &Files,
    root: &Path,
    environment: &Environment,
    layout: &mut Layout,
    tree: Option<&Path>,
) {
    let profiles = files.children(&root.join("profiles")).into_iter().filter(|home| files.is_folder(home));
    let homes = [(root.to_owned(), None)]
        .into_iter()
        .chain(profiles.map(|home| (home.clone(), Some(file_name(&home)))));
    for (home, profile) in homes {
        let source = home.join("config.yaml");
        let config = files
            .yaml::<ConfigFile>(&source, &mut layout.unverified)
            .and_then(|file| file.skills)
            .unwrap_or_default();
        let mut reader = SettingsReader { path: &source, unverified: &mut layout.unverified };
        let disabled = reader.take(config.disabled, "skills.disabled", "a list of names").unwrap_or_default();
        let external = reader
            .take(config.external_dirs, "skills.external_dirs", "a list of folders")
            .unwrap_or_default();
        let switch = |name| Switch {
            target: SwitchTarget::Name(name),
            visibility: Visibility::Off,
            source: source.clone(),
        };
        let switches = disabled.0.into_iter().map(switch).collect();
        let realm = layout.add_realm(Realm {
            host: Some(Host::Hermes),
            home: home.clone(),
            profile,
            is_complete: true,
            switches,
            categories: listing::categories(files, &home.join("skills")),
            ..Realm::default()
        });
        layout.add_root(Root::new(home.join("skills"), Kind::Skill, Scope::User, realm));
        for written in external.0 {
            let path = normalize(&home.join(environment.expand(&written)));
            if tree.is_some_and(|tree| {
                !path.starts_with(tree.parent().unwrap_or(tree)) || written.starts_with(['~', '$'])
            }) {
                layout.unverified.push(Unverified::check(
                    format!("External folder {written}"),
                    "it lies outside the audited tree",
                ));
            } else {
                layout.add_root(Root::new(path, Kind::Skill, Scope::External, realm));
            }
        }
    }
}
