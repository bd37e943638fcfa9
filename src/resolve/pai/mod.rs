//! The PAI convention: which skills have adopted it, and in which style.

pub mod routing;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Project;
use crate::model::Entry;
use crate::model::bundle::BundledFile;
use crate::model::options::Convention;
use crate::text::paths::PathForm;

/// The skills in which an installation keeps its shared context and its standard.
const CORE_FOLDERS: [&str; 2] = ["CORE", "PAI"];
/// A tree may hold thousands of skills called `core`; an installation has one.
const MOST_CORES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    Classic,
    TitleCase,
}

impl Style {
    pub fn label(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::TitleCase => "TitleCase",
        }
    }

    /// The document in which PAI defines the style.
    pub fn standard(self) -> &'static str {
        match self {
            Self::Classic => "${PAI_DIR}/skills/CORE/SKILL-STRUCTURE-AND-ROUTING.md",
            Self::TitleCase => "${PAI_DIR}/PAI/SKILLSYSTEM.md",
        }
    }
}

/// Whether the PAI rules apply to the skill.
pub fn applies(project: &Project, skill: &Entry) -> bool {
    project.follows_pai[skill.id.index()]
}

pub(super) fn detect(project: &Project, skill: &Entry) -> bool {
    skill.is_skill()
        && match project.options.convention {
            Some(convention) => convention == Convention::Pai,
            None => {
                let is_bound_by_place =
                    || installed_style(project, skill).is_some() && !has_own_licence(skill);
                (shows_adoption(skill) || is_bound_by_place()) && !project.is_imported(skill)
            }
        }
}

/// The style to judge the skill by: classic, when neither shows.
pub fn style(project: &Project, skill: &Entry) -> Style {
    if has_title_case_name(skill) || has_title_case_workflows(skill) {
        Style::TitleCase
    } else if routing::headings(skill).next().is_some() || names_pai_dir(skill) {
        Style::Classic
    } else {
        installed_style(project, skill).unwrap_or(Style::Classic)
    }
}

/// The paths, as the skill's own file writes them, that `route-dead` reports and other rules leave to it.
pub fn dead_routes(project: &Project, skill: &Entry) -> FxHashSet<String> {
    if !applies(project, skill) {
        return FxHashSet::default();
    }
    routing::Routing::of(project, skill).dead().map(|route| route.path.to_owned()).collect()
}

/// Each workflow, with its index in the bundle. A read-me among them is not one.
pub fn workflows(skill: &Entry) -> impl Iterator<Item = (usize, &BundledFile)> {
    let files = skill.bundle.files.iter().enumerate();
    files.filter(|(_, file)| file.is_workflow() && !file.name().eq_ignore_ascii_case("readme.md"))
}

pub fn is_core(skill: &Entry) -> bool {
    CORE_FOLDERS.contains(&skill.folder_name.as_str())
}

/// The skill beside this one that holds the installation's shared context.
pub fn core_of<'a>(project: &'a Project, skill: &Entry) -> Option<&'a Entry> {
    let named = ["core", "pai"].into_iter().flat_map(|name| project.names.all(name).iter().take(MOST_CORES));
    named
        .map(|&id| project.entry(id))
        .find(|core| core.is_skill() && is_core(core) && core.placement().root == skill.placement().root)
}

/// `TripPlanner`, `OSINT`, or a private skill's `_ALLCAPS`.
pub fn is_title_case(name: &str) -> bool {
    match name.strip_prefix('_') {
        Some(private) => {
            private.starts_with(|c: char| c.is_ascii_uppercase())
                && private.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        }
        None => name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric),
    }
}

/// A file's name without its extension.
pub fn stem(file: &BundledFile) -> &str {
    file.name().rsplit_once('.').map_or(file.name(), |(stem, _)| stem)
}

/// Only PAI writes `${PAI_DIR}` and `(SYSTEM PROMPT)`. Any other one sign may be chance, so it takes two.
fn shows_adoption(skill: &Entry) -> bool {
    let heading = routing::headings(skill).next().map(|heading| heading.title.of(skill.text()));
    if names_pai_dir(skill) || heading.is_some_and(|title| title.to_lowercase().contains("system prompt")) {
        return true;
    }
    let has_keyword = skill.description().is_some_and(|description| description.contains("USE WHEN"));
    let has_folder = skill.bundle.has_folder("workflows") || skill.bundle.has_folder("Workflows");
    let is_named = has_title_case_name(skill);
    match (heading.is_some(), has_keyword) {
        (true, true) => true,
        (true, false) | (false, true) => has_folder || is_named,
        (false, false) => is_named && has_title_case_workflows(skill),
    }
}

/// A skill that was copied in leaves no record of its origin, but brings its author's licence.
fn has_own_licence(skill: &Entry) -> bool {
    let is_licence = |file: &BundledFile| {
        !file.path.contains('/')
            && ["license", "licence"].iter().any(|name| stem(file).eq_ignore_ascii_case(name))
    };
    skill.frontmatter().get("license").is_some() || skill.bundle.files.iter().any(is_licence)
}

fn names_pai_dir(skill: &Entry) -> bool {
    let mut anchored = skill.bundle.links.iter().filter(|link| link.form == PathForm::InSkillsRoot);
    anchored.any(|link| link.span.of(skill.text()).contains("PAI_DIR"))
}

fn has_title_case_name(skill: &Entry) -> bool {
    is_title_case(&skill.folder_name) && skill.folder_name != "CORE"
}

/// One misnamed file in a classic skill is a slip, not a change of style.
fn has_title_case_workflows(skill: &Entry) -> bool {
    let titled = workflows(skill).filter(|(_, file)| is_title_case(stem(file))).count();
    skill.bundle.has_folder("Workflows") || titled * 2 > workflows(skill).count()
}

/// The style of the standard that the installation keeps beside the skill.
fn installed_style(project: &Project, skill: &Entry) -> Option<Style> {
    core_of(project, skill)?.bundle.files.iter().find_map(|file| match file.name() {
        "SKILL-STRUCTURE-AND-ROUTING.md" | "skill-structure.md" => Some(Style::Classic),
        name => name.eq_ignore_ascii_case("skillsystem.md").then_some(Style::TitleCase),
    })
}
