//! The files beside a `SKILL.md`, and the paths that its documents name.

use std::path::PathBuf;

use super::inactive::is_archive;
use crate::base::span::Span;
use crate::text::Parsed;
use crate::text::mentions::Form;
use crate::text::paths::PathForm;
use crate::text::words::{Pattern, Words};

static TEST_FOLDERS: Words = Words::new("test tests evals");
static DATE: Pattern = Pattern::new(r"20[0-9][0-9]-[01][0-9]-[0-3][0-9]");

#[derive(Debug, Default)]
pub struct Bundle {
    /// Sorted by path. Files of a skill nested inside belong to that skill.
    pub files: Vec<BundledFile>,
    /// Sorted, empty ones included.
    pub folders: Vec<String>,
    /// The paths in the entry's own file.
    pub links: Vec<FileLink>,
    /// The folders beside the skill's own that its symbolic links lead into.
    pub linked_neighbours: Vec<String>,
    /// Files that were too large to read, the entry's own included, with their sizes.
    pub oversized: Vec<(PathBuf, u64)>,
    /// A folder too far down to list.
    pub too_deep: Option<PathBuf>,
    /// The text of the file in which a host keeps its own settings for the skill.
    pub sidecar: Option<Box<str>>,
}

#[derive(Debug)]
pub struct BundledFile {
    /// Relative to the skill's folder, with `/`.
    pub path: String,
    pub bytes: u64,
    /// Whether `SKILL.md` leads to it, however indirectly.
    pub is_reachable: bool,
    /// In a shell script, the first line that runs a download.
    pub download_run_at: Option<u32>,
    pub links: Vec<FileLink>,
    pub mentions: Vec<FileMention>,
    /// Kept for workflows, and for files with a broken link or a call. Other supporting text is dropped once scanned.
    pub parsed: Option<Box<Parsed>>,
}

impl BundledFile {
    pub fn new(path: String) -> Self {
        Self {
            path,
            bytes: 0,
            is_reachable: false,
            download_run_at: None,
            links: Vec::new(),
            mentions: Vec::new(),
            parsed: None,
        }
    }

    /// A PAI workflow: any Markdown file under `workflows/`, in either letter case.
    pub fn is_workflow(&self) -> bool {
        self.is_markdown()
            && self.path.split_once('/').is_some_and(|(folder, _)| folder.eq_ignore_ascii_case("workflows"))
    }

    /// A template, a sample or a record of the past, whose references are not the skill's.
    pub fn is_template(&self) -> bool {
        let path = self.path.to_lowercase();
        ["template", "tmpl", "example", "sample", "assets/", "fixture", "changelog", "skeleton"]
            .iter()
            .any(|word| path.contains(word))
            || (path.contains("20") && DATE.is_match(&path))
            || path.rsplit('/').skip(1).any(holds_the_past)
            || path.split_once('/').is_some_and(|(top, _)| TEST_FOLDERS.contains(top))
    }

    pub fn is_markdown(&self) -> bool {
        is_markdown(&self.path)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

pub fn holds_the_past(folder: &str) -> bool {
    is_archive(folder) || folder == "history"
}

pub fn is_markdown(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// Git without link support writes a link as a file that holds only its target.
pub fn link_as_text(text: &str) -> Option<&str> {
    let target = text.trim_end();
    (target.len() <= 1024 && target.contains('/') && !target.contains(['\n', ':', '#'])).then_some(target)
}

/// Whether skills commonly keep their supporting files in a folder of this name.
pub fn is_bundle_folder(name: &str) -> bool {
    static NAMES: Words =
        Words::new("references reference scripts assets templates examples resources workflows tools");
    NAMES.contains_any_case(name)
}

/// A possible skill name in a supporting document.
#[derive(Debug)]
pub struct FileMention {
    pub name: Box<str>,
    pub line: u32,
    pub form: Form,
}

#[derive(Debug)]
pub struct FileLink {
    /// As written, without its anchor.
    pub path: Box<str>,
    pub span: Span,
    pub form: PathForm,
    pub target: Target,
    /// What a search showed, if the target is missing.
    pub whereabouts: Option<Box<Whereabouts>>,
}

impl FileLink {
    pub fn is_broken(&self) -> bool {
        matches!(self.target, Target::Missing | Target::WrongCase { .. })
    }

    /// The path as it should be written, if only its letter case is wrong.
    pub fn in_right_case(&self) -> Option<&str> {
        match (&self.target, self.whereabouts.as_deref()) {
            (Target::WrongCase { correct, .. }, _) | (_, Some(Whereabouts::OtherCase(correct))) => {
                Some(correct)
            }
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum Whereabouts {
    /// Git ignores it, a submodule holds it, or it is made from a sample beside it.
    Supplied,
    /// It is outside the skill, in other letter case; this is the path as it should be written.
    OtherCase(String),
    Found {
        place: Place,
        path: PathBuf,
        /// The path to write in place of the broken one, if one would work once the skill is installed.
        written: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the skill that the path names.
    NamedSkill,
    /// In another of the skill's folders, or in another letter style.
    OwnSkill,
    PluginRoot,
    /// In the skill, under a name that is much the same.
    Renamed,
    /// Anywhere else that was walked.
    Tree,
}

impl Place {
    /// Whether the file that was found is surely the one that was meant.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::NamedSkill | Self::OwnSkill | Self::PluginRoot)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// An index into [`Bundle::files`].
    File(usize),
    /// A folder of the skill, or the one that a pattern ranges over.
    Folder(String),
    /// It exists, and is not one of the skill's supporting files.
    Outside,
    /// It exists only with other letter case; this is the path as it should be written.
    WrongCase {
        correct: String,
        file: usize,
    },
    Missing,
}

impl Bundle {
    /// No rule judges the references in a template, or in a document that nothing leads to.
    pub fn drop_idle_texts(&mut self) {
        for file in self.files.iter_mut().filter(|file| file.parsed.is_some() && !file.is_workflow()) {
            if !file.is_reachable || file.is_template() {
                file.parsed = None;
            }
        }
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.position(path).is_some()
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.folders.binary_search_by(|folder| folder.as_str().cmp(path)).is_ok()
    }

    /// The files at any depth below a folder.
    pub fn files_in(&self, folder: &str) -> &[BundledFile] {
        &self.files[self.range_of(folder)]
    }

    pub fn range_of(&self, folder: &str) -> std::ops::Range<usize> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let start = self.files.partition_point(|file| file.path < prefix);
        start..start + self.files[start..].partition_point(|file| file.path.starts_with(&prefix))
    }
}
