//! The change that would settle one finding.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::splice::{self, Splice};
use crate::audit::Audit;
use crate::rules::finding::{Edit, Finding};
use crate::rules::loading::frontmatter_missing;

/// A file with more places to change was generated, and comparing so many lines is slow.
const MOST_EDITS: usize = 1000;

pub struct Fix<'a> {
    pub finding: &'a Finding,
    pub splices: Vec<Splice>,
    pub removes_mark: bool,
}

/// Why a fix is left out of the patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    NotPlainText,
    LinksElsewhere,
    NotAudited,
    Unprintable,
    Ineffective,
    NameInUse,
    /// The rule that would fire.
    Raises(&'static str),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotPlainText => write!(formatter, "the file is not UTF-8, or its lines end in CR alone"),
            Self::LinksElsewhere => write!(formatter, "a link leads outside the audited folders"),
            Self::NotAudited => {
                write!(formatter, "the file is excluded, or outside the folders that you named")
            }
            Self::Unprintable => write!(formatter, "the diff would print a secret or a control character"),
            Self::Ineffective => write!(formatter, "the usual change would not settle it"),
            Self::NameInUse => write!(formatter, "other files have the old name; use `patch --rename`"),
            Self::Raises(rule) => write!(formatter, "the change would raise `{rule}`"),
        }
    }
}

/// Whether the finding is in a file that the user maintains, and that is in use.
pub fn is_wanted(audit: &Audit, finding: &Finding) -> bool {
    let entry = finding.entry.map(|id| audit.project.entry(id));
    // With no frontmatter, a file of any other name may be a document, which a fix would turn into a skill.
    let may_be_document = finding.rule.is(&frontmatter_missing::RULE)
        && entry.is_some_and(|entry| !entry.path().ends_with("SKILL.md"));
    !finding.is_third_party && !may_be_document && entry.is_none_or(|entry| entry.inactive.is_none())
}

/// The findings that the user wants mended: those that the audit reports, and not what its ignores hide.
pub struct Wanted<'a>(FxHashSet<Key<'a>>);

type Key<'a> = (&'static str, &'a Path, Option<&'a str>);

impl<'a> Wanted<'a> {
    pub fn of(audit: &'a Audit) -> Self {
        let wanted = audit.findings.iter().filter(|finding| is_wanted(audit, finding));
        Self(wanted.map(|finding| Self::key(audit, finding)).collect())
    }

    /// By entry, not by file: a value that is wrong in several is reported in the first that still has it.
    fn key(audit: &'a Audit, finding: &'a Finding) -> Key<'a> {
        let path = finding.entry.map_or(&*finding.fault.location.path, |id| audit.project.entry(id).path());
        (finding.rule.id, path, finding.fault.value.as_deref())
    }
}

pub fn all<'a>(rehearsal: &'a Audit, wanted: &Wanted) -> Vec<Fix<'a>> {
    let is_mendable = |finding: &&Finding| {
        (1..=MOST_EDITS).contains(&finding.fault.edits.len())
            && wanted.0.contains(&Wanted::key(rehearsal, finding))
    };
    let mut fixes: Vec<_> =
        rehearsal.findings.iter().filter(is_mendable).map(|finding| Fix::new(rehearsal, finding)).collect();
    // Fields that are added at one place then come in the order of the registry: type, parent, version.
    fixes.sort_by_cached_key(|fix| crate::rules::all().position(|rule| rule.is(fix.finding.rule)));
    fixes
}

impl<'a> Fix<'a> {
    fn new(audit: &Audit, finding: &'a Finding) -> Self {
        let fault = &finding.fault;
        let parsed = finding.entry.map(|id| &audit.project.entry(id).parsed);
        let splices =
            splice::of(&fault.edits, parsed.filter(|parsed| parsed.source.path == fault.location.path));
        Self { finding, splices, removes_mark: fault.edits.contains(&Edit::RemoveByteOrderMark) }
    }

    pub fn path(&self) -> &'a Arc<Path> {
        &self.finding.fault.location.path
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.splices.iter().any(|splice| other.splices.iter().any(|theirs| splice.overlaps(theirs)))
    }
}
