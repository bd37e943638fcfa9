//! Whether a name or path that leads nowhere was meant to lead somewhere, and how sure that is.
//!
//! Its form gives a [`Reason`]. What is attached to it may deny that it is a reference, or add a [`Doubt`].

mod company;
mod document;
mod excuses;
mod foreign;
mod forms;
mod likeness;
mod names;
mod paths;

pub use document::{Dangling, Document, Writer};
pub use paths::PathJudge;
use serde::Serialize;

use crate::text::cues::{Attached, Meaning};

/// Why a reference is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Intent {
    pub reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Declared,
    Call,
    Invoked,
    CalledASkill,
    AmongSkills,
    InPlugin,
    SkillPath,
    OutOfReach,
    NearMiss,
    OldName,
    FamilyCommand,
    BareName,
    Link,
    Anchored,
    BundlePath,
    IntoSkill,
    WrongCase,
    BarePath,
    Unreached,
    ResolvedBefore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    Retired,
    Planned,
    Example,
    Elsewhere,
    SpokenOf,
    Lesson,
    ShippedApart,
    Document,
    Operation,
    Aside,
    Copied,
    Image,
    State,
    Abandoned,
    Flattened,
    Shorthand,
}

impl Intent {
    /// A doubt lowers a fault to a possibility, and leaves nothing of a possibility.
    fn new(reason: Reason, doubt: Option<Doubt>) -> Option<Self> {
        (doubt.is_none() || !reason.is_possibility()).then_some(Self { reason, doubt })
    }

    pub fn is_fault(self) -> bool {
        self.doubt.is_none() && !self.reason.is_possibility()
    }

    pub fn explain(self) -> String {
        match self.doubt {
            None => self.reason.explain().to_owned(),
            Some(doubt) => format!("{}, but {}", self.reason.explain(), doubt.explain()),
        }
    }
}

impl From<Reason> for Intent {
    fn from(reason: Reason) -> Self {
        Self { reason, doubt: None }
    }
}

impl Reason {
    pub fn is_possibility(self) -> bool {
        matches!(self, Self::BareName | Self::BarePath)
    }

    fn explain(self) -> &'static str {
        match self {
            Self::Declared => "a field declares it",
            Self::Call => "it stands in call syntax",
            Self::Invoked => "the reader is told to use it",
            Self::CalledASkill => "the text calls it a skill",
            Self::AmongSkills => "it is listed among skills that exist",
            Self::InPlugin => "it is written as part of a plugin that is here",
            Self::SkillPath => "the path leads into a skill of that name",
            Self::OutOfReach => "a skill has that name, where this host does not read it",
            Self::NearMiss => "it all but matches a name that exists",
            Self::OldName => "it is the title of a skill that now has another name",
            Self::FamilyCommand => "it is a command that starts as several skills here do",
            Self::BareName => "it looks like a skill's name, though it may be something else's",
            Self::Link => "it is the target of a link",
            Self::Anchored => "the path starts from a skill's or plugin's folder",
            Self::BundlePath => "it is written as one of the skill's own files",
            Self::IntoSkill => "the path leads into a skill that is here",
            Self::WrongCase => "the file exists in another letter case",
            Self::BarePath => "it looks like one of the skill's files, though it may be a project's",
            Self::ResolvedBefore => "it resolved at the earlier revision",
            Self::Unreached => "no link, path or name in the skill leads to it",
        }
    }
}

impl Doubt {
    /// What the attached words cast on a reference. `is_backed` says that structure shows it to be no mere example.
    fn in_words(attached: &Attached, is_backed: bool) -> Option<Self> {
        let is_example = || {
            if is_backed { attached.says_beside(Meaning::Example) } else { attached.says(Meaning::Example) }
        };
        let cues = [
            (Meaning::Retired, Self::Retired),
            (Meaning::Planned, Self::Planned),
            (Meaning::Specimen, Self::Example),
        ];
        let said = cues.into_iter().find(|(meaning, _)| attached.says(*meaning)).map(|(_, doubt)| doubt);
        said.or_else(|| is_example().then_some(Self::Example))
    }

    fn explain(self) -> &'static str {
        match self {
            Self::Retired => "the text says that it is gone",
            Self::Planned => "the text says that it is to come",
            Self::Example => "it may be only an example",
            Self::Elsewhere => "another project or product may supply it",
            Self::SpokenOf => "it is only spoken of, and may be someone else's",
            Self::Lesson => "the text is about writing skills",
            Self::ShippedApart => "it ships beside this folder, to be installed apart",
            Self::Document => "a file or folder has that name, and may be what is meant",
            Self::Operation => "another skill answers to it, and has a section for it",
            Self::Aside => "a supporting document only speaks of it",
            Self::Copied => "the document seems to be a template, or copied from elsewhere",
            Self::Image => "a model does not need the image",
            Self::State => "it may be made at run time",
            Self::Abandoned => "the skill is archived, or calls itself deprecated",
            Self::Flattened => "it holds once the skills are installed side by side",
            Self::Shorthand => "the document also gives the file's whole path",
        }
    }
}
