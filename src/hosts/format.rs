//! How a host reads one kind of file, as data. [`super::reading`] applies it.

use super::fields::FieldRule;
use super::reading::{Problem, Reading};
use crate::base::severity::Severity;
use crate::text::frontmatter::Repair;
use crate::text::words::Words;

pub struct Format {
    /// `None` where the flaw has no effect.
    pub reaction: fn(Flaw) -> Option<Reaction>,
    pub repair: Repair,
    pub fields: &'static [FieldRule],
    /// Keys that it also accepts, whatever their values.
    pub other_keys: Option<&'static Words>,
    /// Why it refuses a name, as a clause.
    pub refuses_name: fn(&str) -> Option<&'static str>,
    /// The problems that only this host knows.
    pub check: for<'a> fn(&Reading<'a>) -> Vec<Problem>,
}

impl Format {
    /// Strict YAML, in which nothing else is a fault.
    pub const PLAIN: Self = Self {
        reaction: |_| None,
        repair: Repair::NONE,
        fields: &[],
        other_keys: None,
        refuses_name: |_| None,
        check: |_| Vec::new(),
    };

    pub fn field(&self, key: &str) -> Option<&'static FieldRule> {
        self.fields.iter().find(|rule| rule.key == key)
    }
}

/// A fault whose weight depends on the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    FileCase,
    ByteOrderMark,
    Utf16,
    InvalidBytes,
    /// Lines end in CR alone.
    CarriageReturns,
    /// Absent, unclosed, or not on the first line.
    NoFrontmatter,
    IndentedFence,
    /// More than three dashes close the block.
    LongFence,
    /// The file ends in the closing dashes, with no line end.
    NoLineEnd,
    DashesInBlock,
    /// Invalid YAML that the host does not repair, and that quotes would not mend.
    BrokenYaml,
    BrokenToml,
    /// Invalid YAML that the host does not repair, and that quotes would mend.
    UnquotedValue,
    RepairedYaml,
    RepeatedKey,
    /// Valid YAML that the host's own parser refuses.
    RefusedYaml,
    UnknownField,
    IgnoredField,
    WrongType,
    WrongValue,
    NameMissing,
    NameEmpty,
    NameInvalid,
    NameMismatch,
    NameConflict,
    DescriptionMissing,
    DescriptionEmpty,
    DescriptionTooLong,
    NoInstructions,
    /// The host's own file in the skill's folder is at fault.
    BadSidecar,
    /// Neither the user nor the model may call it.
    Unreachable,
    /// A field turns it off here, on purpose.
    SwitchedOff,
    /// `$1` or `` !`command` `` in the body.
    Substitution,
}

impl Flaw {
    /// What is wrong, as a clause, and what mends it. A problem with details says more.
    pub fn wording(self) -> (&'static str, &'static str) {
        const AS_UTF8: &str = "Save it as UTF-8 without a BOM";
        const FENCES: &str = "Put the frontmatter first, between two lines of `---`";
        match self {
            Self::FileCase => ("its file's name is in the wrong letter case", "Rename the file"),
            Self::ByteOrderMark => ("its file starts with a byte order mark", AS_UTF8),
            Self::Utf16 | Self::InvalidBytes => ("its file is not UTF-8", AS_UTF8),
            Self::CarriageReturns => ("its lines end in CR alone", "Save it with LF or CRLF line ends"),
            Self::NoFrontmatter => ("it has no frontmatter at the top", FENCES),
            Self::IndentedFence => ("its opening `---` is indented", FENCES),
            Self::LongFence => ("more than three dashes close its frontmatter", FENCES),
            Self::NoLineEnd => ("no line end follows its closing `---`", "End the line after `---`"),
            Self::DashesInBlock => ("`---` stands inside its frontmatter", "Reword it without `---`"),
            Self::BrokenYaml | Self::RepairedYaml | Self::RefusedYaml => {
                ("its frontmatter is broken", "Mend the frontmatter")
            }
            Self::BrokenToml => ("it is not valid TOML", "Mend the TOML"),
            Self::UnquotedValue => ("a value in its frontmatter needs quotes", "Put the value in quotes"),
            Self::RepeatedKey => ("a key is given twice", "Keep one of the repeated keys"),
            Self::UnknownField | Self::IgnoredField => ("it has a key that is not read", "Remove the key"),
            Self::WrongType | Self::WrongValue => ("a field has the wrong value", "Correct the value"),
            Self::NameMissing | Self::NameEmpty => ("it has no `name`", "Add a `name`"),
            Self::NameInvalid => ("its name is refused", "Use lower-case letters, digits and hyphens"),
            Self::NameMismatch => ("its name differs from its folder", "Make `name` and the folder agree"),
            Self::NameConflict => ("another copy has its name", "Rename one"),
            Self::DescriptionMissing | Self::DescriptionEmpty => {
                ("it has no `description`", "Add a `description`")
            }
            Self::DescriptionTooLong => ("its description is too long", "Shorten the description"),
            Self::NoInstructions => ("it has no instructions", "Write them"),
            Self::BadSidecar => ("the host's own file in its folder is broken", "Mend that file"),
            Self::Unreachable => (
                "it has both `user-invocable: false` and `disable-model-invocation: true`",
                "Remove one of the two fields",
            ),
            Self::SwitchedOff => ("a field turns it off", "Remove the field"),
            Self::Substitution => ("its body holds `$1`", "Escape it"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Reaction {
    pub severity: Severity,
    /// Completes a sentence whose subject is the host.
    pub effect: &'static str,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Loads,
    LosesFields,
    Skipped,
}

impl Reaction {
    pub const fn loads(severity: Severity, effect: &'static str) -> Self {
        Self { severity, effect, outcome: Outcome::Loads }
    }

    pub const fn loses_fields(effect: &'static str) -> Self {
        Self { severity: Severity::High, effect, outcome: Outcome::LosesFields }
    }

    pub const fn skips(effect: &'static str) -> Self {
        Self { severity: Severity::High, effect, outcome: Outcome::Skipped }
    }

    pub const REPAIRS: Self = Self::loads(Severity::Low, "repairs it, but stricter readers do not");
    pub const SKIPS_SKILL: Self = Self::skips("skips the skill");
    pub const SKIPS_AGENT: Self = Self::skips("skips the agent");
    pub const ACCEPTS: Self = Self::loads(Severity::Low, "accepts it, but stricter readers do not");
    pub const GARBLES: Self = Self::loads(Severity::Medium, "garbles those characters");
    pub const NAMES_BY_FOLDER: Self = Self::loads(Severity::Low, "falls back on the folder's name");
    pub const KNOWS_ONLY_NAME: Self = Self::loads(Severity::Low, "knows the skill only by `name`");
    pub const LISTS_BARE: Self = Self::loads(Severity::High, "lists it with nothing to choose it by");
    pub const LOADS_ONE: Self = Self::loads(Severity::Medium, "loads only one");
}
