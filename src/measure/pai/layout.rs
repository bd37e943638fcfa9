//! A skill's folders and file names, against PAI's archetypes and naming rules.

use serde::Serialize;

use crate::base::phrase::{capitalised, code};
use crate::model::Entry;
use crate::resolve::pai::{Style, is_title_case};
use crate::resolve::{Project, pai};
use crate::text::split::words;
use crate::text::words::Words;

/// Root documents whose names other conventions fix.
static FIXED_NAMES: Words = Words::new("readme license licence changelog contributing claude agents");
static BANNED_IN_TITLE_CASE: Words = Words::new("backups context docs resources");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Archetype {
    Minimal,
    Standard,
    Complex,
}

impl Archetype {
    pub fn label(self) -> &'static str {
        match self {
            Self::Minimal => "Minimal",
            Self::Standard => "Standard",
            Self::Complex => "Complex",
        }
    }

    fn for_workflows(count: usize) -> Self {
        match count {
            0..=3 => Self::Minimal,
            4..=15 => Self::Standard,
            _ => Self::Complex,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Shape {
    pub workflows: usize,
    /// By the number of workflows.
    pub expected: Archetype,
    /// By the folders.
    pub actual: Archetype,
    pub is_match: bool,
}

impl Shape {
    pub fn of(skill: &Entry) -> Self {
        let workflows = pai::workflows(skill).count();
        let has = |name: &str| skill.bundle.has_folder(name) || skill.bundle.has_file(name);
        let is_nested = workflow_subfolders(skill).next().is_some();
        let marks = ["documentation", "state", "testing", "CONSTITUTION.md", "METHODOLOGY.md"];
        let weight = marks.into_iter().filter(|name| has(name)).count() + usize::from(is_nested);
        let actual = if (is_nested && has("documentation")) || (weight >= 3 && workflows <= 15) {
            Archetype::Complex
        } else if workflows > 3 || is_nested || has("documentation") {
            Archetype::Standard
        } else {
            Archetype::Minimal
        };
        let expected = Archetype::for_workflows(workflows);
        // PAI's ranges share their ends, so 3 and 15 also fit the next archetype. CORE is flat by design.
        let is_match =
            actual == expected || actual == Archetype::for_workflows(workflows + 1) || pai::is_core(skill);
        Self { workflows, expected, actual, is_match }
    }
}

fn workflow_subfolders(skill: &Entry) -> impl Iterator<Item = &str> {
    let mut folders: Vec<&str> = pai::workflows(skill)
        .filter_map(|(_, file)| Some(file.path.rsplit_once('/')?.0).filter(|folder| folder.contains('/')))
        .collect();
    folders.sort_unstable();
    folders.dedup();
    folders.into_iter()
}

/// The folders that the TitleCase style forbids.
pub fn forbidden_folders(skill: &Entry) -> Vec<&str> {
    let folders = skill.bundle.folders.iter().map(String::as_str);
    let banned = folders.filter(|folder| BANNED_IN_TITLE_CASE.contains_any_case(folder));
    workflow_subfolders(skill).chain(banned).collect()
}

/// The name in the style, if it is not so already.
pub fn respelt(name: &str, style: Style) -> Option<String> {
    match style {
        Style::Classic => (!is_kebab_case(name)).then(|| words_of(name).join("-")),
        Style::TitleCase => {
            (!is_title_case(name)).then(|| words_of(name).iter().map(|word| capitalised(word)).collect())
        }
    }
}

/// How to make a TitleCase skill's name and folder agree, since the advice for other skills would break its style.
pub fn title_case_fix(project: &Project, skill: &Entry) -> Option<String> {
    if !pai::applies(project, skill) || pai::style(project, skill) != Style::TitleCase {
        return None;
    }
    Some(match respelt(&skill.folder_name, Style::TitleCase) {
        None => format!("Set {}", code(format!("name: {}", skill.folder_name))),
        Some(_) if is_title_case(&skill.name) => format!("Rename the folder to {}", code(&skill.name)),
        Some(better) => format!("Rename the skill and its folder to {}", code(better)),
    })
}

/// Each name that breaks the style, with what it should be.
pub fn misnamed(skill: &Entry, style: Style) -> Vec<(String, String)> {
    let respell = |name: &str| respelt(name, style);
    let mut renames = Vec::new();
    if !pai::is_core(skill) {
        renames.extend(
            respell(&skill.folder_name).map(|name| (format!("{}/", skill.folder_name), format!("{name}/"))),
        );
    }
    for file in skill.bundle.files.iter().filter(|file| file.is_markdown()) {
        let stem = pai::stem(file);
        let better = match (file.is_workflow(), file.path.contains('/'), style) {
            _ if FIXED_NAMES.contains_any_case(stem) => None,
            (true, ..) | (false, false, Style::TitleCase) => respell(stem),
            (false, false, Style::Classic) => Some(stem.to_uppercase()).filter(|upper| upper != stem),
            (false, true, _) => None,
        };
        renames.extend(better.map(|stem| (file.path.clone(), format!("{stem}.md"))));
    }
    // PAI's own TitleCase standard writes its folders in both cases.
    let top_folders = skill.bundle.folders.iter().filter(|folder| !folder.contains(['/', '.']));
    for folder in top_folders.filter(|folder| style == Style::Classic && folder.contains(char::is_uppercase))
    {
        renames.extend(respell(folder).map(|name| (format!("{folder}/"), format!("{name}/"))));
    }
    renames.retain(|(name, better)| !name.ends_with(better.as_str()));
    renames
}

fn is_kebab_case(name: &str) -> bool {
    name.chars().all(|c| c == '-' || (c.is_alphanumeric() && !c.is_uppercase()))
}

/// `trip-planner` and `TripPlanner` both give `trip` and `planner`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    words(&spaced).map(str::to_lowercase).collect()
}
