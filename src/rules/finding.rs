//! What a rule reports.

use serde::Serialize;

use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::model::EntryId;
use crate::resolve::intent::Intent;
use crate::rules::{Family, Rule};
use crate::text::frontmatter::scalar;
use crate::text::source::{Location, Source};

const MOST_REPEATS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Fact,
    Inference,
}

/// A change to the file at a finding's location, where there is only one right change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Replace { span: Span, text: String },
    AddField { key: &'static str, value: String },
    RemoveByteOrderMark,
}

impl Edit {
    /// Sets a YAML value to this text.
    pub fn set_value(span: Span, text: &str) -> Self {
        Self::Replace { span, text: scalar(text) }
    }
}

/// A fault as a rule describes it.
#[derive(Clone, Debug)]
pub struct Fault {
    pub severity: Severity,
    pub basis: Basis,
    pub location: Location,
    /// In `message` and `fix`, backticks mark code; put values in with [`crate::base::phrase::code`].
    pub message: String,
    pub fix: String,
    /// The value at fault, such as the missing name. A rule fires once for it in each subject.
    pub value: Option<String>,
    pub related: Vec<Location>,
    /// Other lines with the same value, all of which the fix must reach.
    pub repeats: Vec<Location>,
    pub edits: Vec<Edit>,
    /// For a reference, why it is taken for one.
    pub intent: Option<Intent>,
}

impl Fault {
    pub fn fact(
        severity: Severity,
        location: Location,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        let (message, fix) = (message.into(), fix.into());
        Self {
            severity,
            basis: Basis::Fact,
            location,
            message,
            fix,
            value: None,
            related: Vec::new(),
            repeats: Vec::new(),
            edits: Vec::new(),
            intent: None,
        }
    }

    pub fn inference(
        severity: Severity,
        location: Location,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { basis: Basis::Inference, ..Self::fact(severity, location, message, fix) }
    }

    pub fn about(self, value: impl Into<String>) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    pub fn because(self, intent: Intent) -> Self {
        Self { intent: Some(intent), ..self }
    }

    pub fn related_to(self, related: impl IntoIterator<Item = Location>) -> Self {
        Self { related: related.into_iter().collect(), ..self }
    }

    pub fn repeated_in(mut self, source: &Source, places: &[Span]) -> Self {
        places
            .iter()
            .for_each(|span| self.add_repeat(Location::line(&source.path, source.line(span.start()))));
        self
    }

    pub fn add_repeat(&mut self, place: Location) {
        let is_same = |known: &Location| known.line == place.line && known.path == place.path;
        if self.repeats.len() < MOST_REPEATS && !is_same(&self.location) && !self.repeats.iter().any(is_same)
        {
            self.repeats.push(Location { excerpt: None, ..place });
        }
    }

    pub fn fixed_by(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { edits: edits.into_iter().collect(), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The name of the skill, agent, job or host.
    pub subject: String,
    pub entry: Option<EntryId>,
    /// In an installed plugin, which the user does not maintain.
    pub is_third_party: bool,
    pub fault: Fault,
}

impl Finding {
    pub fn severity(&self) -> Severity {
        self.fault.severity
    }

    /// Of a third party's faults, only those of safety are the user's concern.
    pub fn affects_exit_status(&self) -> bool {
        !self.is_third_party || self.rule.family == Family::Safety
    }

    /// Whether it concerns the entry: as its subject, or as the other side of a conflict.
    pub fn concerns(&self, entry: &crate::model::Entry) -> bool {
        self.entry == Some(entry.id)
            || self.fault.related.iter().any(|other| other.path == entry.parsed.source.path)
    }
}
