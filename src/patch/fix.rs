//! The change that would settle one finding.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::splice::Splice;
use crate::audit::Audit;
use crate::base::span::Span;
use crate::model::Entry;
use crate::model::bundle::{FileLink, Target};
use crate::rules::finding::{Edit, Finding};
use crate::rules::references::file_missing;
use crate::text::Parsed;

/// A file with more links in the wrong case was generated, and comparing so many lines is slow.
const MOST_WRONG_LINKS: usize = 1000;

pub struct Fix<'a> {
    pub finding: &'a Finding,
    pub entry: &'a Entry,
    pub parsed: &'a Parsed,
    pub splices: Vec<Splice>,
    pub removes_mark: bool,
}

/// Why a fix is left out of the patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    NotPlainText,
    LinksElsewhere,
    Unprintable,
    Ineffective,
    /// The rule that would fire.
    Raises(&'static str),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotPlainText => write!(formatter, "the file is not UTF-8 with LF or CRLF line ends"),
            Self::LinksElsewhere => write!(formatter, "a link leads outside the audited folders"),
            Self::Unprintable => write!(formatter, "the diff would print a secret or a control character"),
            Self::Ineffective => write!(formatter, "the usual change would not settle it"),
            Self::Raises(rule) => write!(formatter, "the change would raise `{rule}`"),
        }
    }
}

/// The findings that the user wants mended: those that the audit reports, in files that the user maintains.
pub struct Wanted<'a>(FxHashSet<(&'static str, &'a Path, Option<&'a str>)>);

impl<'a> Wanted<'a> {
    pub fn of(audit: &'a Audit) -> Self {
        let own = audit.findings.iter().filter(|finding| !finding.is_third_party);
        Self(
            own.filter_map(|finding| Some(Self::key(finding, audit.project.entry(finding.entry?)))).collect(),
        )
    }

    fn key(finding: &'a Finding, entry: &'a Entry) -> (&'static str, &'a Path, Option<&'a str>) {
        (finding.rule.id, entry.path(), finding.fault.value.as_deref())
    }
}

pub fn all<'a>(rehearsal: &'a Audit, wanted: &Wanted) -> Vec<Fix<'a>> {
    let mendable = rehearsal.findings.iter().filter(|finding| !finding.fault.edits.is_empty());
    let mut fixes: Vec<_> = mendable
        .filter_map(|finding| Fix::new(finding, rehearsal.project.entry(finding.entry?)))
        .filter(|fix| wanted.0.contains(&Wanted::key(fix.finding, fix.entry)))
        .collect();
    // Fields that are added at one place then come in the order of the registry: type, parent, version.
    fixes.sort_by_cached_key(|fix| crate::rules::all().position(|rule| rule.is(fix.finding.rule)));
    fixes
}

impl<'a> Fix<'a> {
    fn new(finding: &'a Finding, entry: &'a Entry) -> Option<Self> {
        let supporting =
            entry.bundle.files.iter().filter_map(|file| Some((file.parsed.as_deref()?, &file.links)));
        let mut documents = [(&entry.parsed, &entry.bundle.links)].into_iter().chain(supporting);
        let (parsed, links) =
            documents.find(|(parsed, _)| parsed.source.path == finding.fault.location.path)?;
        let edits = &finding.fault.edits;
        let mut splices: Vec<Splice> = edits.iter().filter_map(|edit| Splice::of(edit, parsed)).collect();
        if finding.rule.is(&file_missing::RULE) {
            let mut wrong = links.iter().filter(|link| matches!(link.target, Target::WrongCase { .. }));
            if wrong.nth(MOST_WRONG_LINKS).is_some() {
                return None;
            }
            splices.extend(repeats(&splices, parsed, links));
            splices = splices.into_iter().filter_map(|splice| in_case_only(splice, parsed.text())).collect();
        }
        splices.sort_by_key(|splice| splice.span);
        splices.dedup();
        Some(Self {
            finding,
            entry,
            parsed,
            splices,
            removes_mark: edits.contains(&Edit::RemoveByteOrderMark),
        })
    }

    pub fn path(&self) -> &'a Arc<Path> {
        &self.parsed.source.path
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.splices.iter().any(|splice| other.splices.iter().any(|theirs| splice.overlaps(theirs)))
    }
}

/// A path in the wrong case is reported once, and has to be mended wherever it stands.
fn repeats(splices: &[Splice], parsed: &Parsed, links: &[FileLink]) -> Vec<Splice> {
    let repeat = |link: &FileLink| {
        let Target::WrongCase { correct, .. } = &link.target else { return None };
        splices.iter().find(|splice| splice.span.of(parsed.text()) == &*link.path)?;
        let at = link.span.of(parsed.text()).rfind(&*link.path)?;
        Some(Splice { span: Span::at(link.span.start() + at, &link.path), text: correct.clone() })
    };
    links.iter().filter_map(repeat).collect()
}

/// Narrows the edit to the end of the path that it respells, so that nothing but letter case can change.
fn in_case_only(splice: Splice, text: &str) -> Option<Splice> {
    let written = splice.span.of(text);
    let (kept, _) = written.char_indices().nth_back(splice.text.chars().count().checked_sub(1)?)?;
    (written[kept..].to_lowercase() == splice.text.to_lowercase())
        .then(|| Splice { span: Span::new(splice.span.start() + kept, splice.span.end()), ..splice })
}
