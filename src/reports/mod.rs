//! One file per command, each building a format-neutral document and the same content as data.

pub mod agents;
pub mod audit;
pub mod budget;
mod causes;
pub mod changes;
mod clusters;
pub mod health;
pub mod hierarchy;
pub mod inactive;
pub mod inventory;
mod issues;
pub mod lint;
pub mod page;
mod portability;
mod recommendations;
pub mod rules;
pub mod score;
mod scorecard;
pub mod selection;
pub mod suppressed;
pub mod unloadable;
pub mod validate;
pub mod vet;
pub mod why;

use std::hash::Hash;
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::audit::Audit;
use crate::base::phrase::{code, code_span, some_of};
use crate::base::severity::Severity;
use crate::model::layout::Unverified;
use crate::model::{Entry, EntryId};
use crate::reports::page::{Page, Section, Text};
use crate::resolve::Project;
use crate::rules::finding::Finding;
use crate::text::source::Location;

/// Without `--all`, a list of names stops here.
pub const MOST_NAMES: usize = 12;
const MOST_PLACES: usize = 3;

/// An audit, and how much of it to show.
pub struct View {
    pub audit: Audit,
    pub lists_all: bool,
    /// Whether the format shows the report as data, which takes more memory than the rest of a run.
    pub shows_data: bool,
}

impl View {
    /// Where a list stops: at `most`, unless `--all` was given.
    pub fn limit(&self, most: usize) -> usize {
        if self.lists_all { usize::MAX } else { most }
    }

    /// The items that come before that limit.
    fn first<'a, T>(&self, items: &'a [T], most: usize) -> &'a [T] {
        &items[..items.len().min(self.limit(most))]
    }
}

impl Deref for View {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.audit.project
    }
}

type Scope<'a> = Box<dyn Fn(&Finding) -> bool + 'a>;

#[derive(Default)]
pub struct Report<'a> {
    pub page: Page,
    /// All that the document shows, for `--format json`.
    pub data: serde_json::Value,
    /// The findings within this command's scope. They decide the exit status.
    pub findings: Vec<&'a Finding>,
    pub not_verified: Vec<Unverified>,
    /// The skills whose verdict fails the run whatever the findings.
    pub failing: Vec<String>,
    /// The entries that it is about, if not all.
    pub chosen: Option<FxHashSet<EntryId>>,
    /// The findings that it is about, if not all, suppressed ones included.
    scope: Option<Scope<'a>>,
    /// With a baseline: whether each of `findings` is new.
    pub is_new: Option<Vec<bool>>,
}

impl<'a> Report<'a> {
    /// A report on the whole collection.
    pub fn new(view: &'a View, page: Page, data: &impl Serialize) -> Self {
        let mut not_verified = view.layout.unverified.clone();
        not_verified.sort();
        not_verified.dedup();
        let data = view.shows_data.then(|| serde_json::to_value(data).ok()).flatten().unwrap_or_default();
        Self { page, data, findings: view.audit.findings.iter().collect(), not_verified, ..Self::default() }
    }

    /// Keeps only the findings and gaps that concern these entries.
    pub fn about(mut self, entries: &[&Entry]) -> Self {
        let ids: FxHashSet<_> = entries.iter().map(|entry| entry.id).collect();
        let concerns = |finding: &Finding| {
            finding.entry.is_some_and(|id| ids.contains(&id))
                || (!finding.fault.related.is_empty() && entries.iter().any(|entry| finding.concerns(entry)))
        };
        self.findings.retain(|finding| concerns(finding));
        self.not_verified.retain(|item| item.entry.is_none_or(|id| ids.contains(&id)));
        self.chosen = Some(ids);
        self
    }

    /// Keeps only these findings.
    fn within(mut self, scope: impl Fn(&Finding) -> bool + 'a) -> Self {
        self.findings.retain(|finding| scope(finding));
        Self { scope: Some(Box::new(scope)), ..self }
    }

    fn is_about(&self, view: &View, finding: &Finding) -> bool {
        let is_chosen = |chosen: &FxHashSet<_>| concerned(view, finding).any(|id| chosen.contains(&id));
        self.scope.as_ref().is_none_or(|scope| scope(finding)) && self.chosen.as_ref().is_none_or(is_chosen)
    }

    /// The findings that can fail the run: the user's own, less those in the baseline.
    pub fn findings_that_count(&self) -> impl Iterator<Item = &'a Finding> {
        let is_new = |index: usize| self.is_new.as_ref().is_none_or(|is_new| is_new[index]);
        let findings = self.findings.iter().copied().enumerate();
        findings
            .filter(move |(index, finding)| finding.affects_exit_status() && is_new(*index))
            .map(|(_, finding)| finding)
    }

    /// Adds a section that is news: after the summary where there is one, else last.
    fn insert_section(&mut self, section: Page, key: &str, data: &impl Serialize) {
        let after_summary = self.page.find(Section::Issues).chain(self.page.find(Section::Actions)).next();
        let position = after_summary.map_or(self.page.blocks.len(), |blocks| blocks.start);
        self.page.blocks.splice(position..position, section.blocks);
        self.add_data(key, data);
    }

    fn add_data(&mut self, key: &str, data: &impl Serialize) {
        if let Some(object) = self.data.as_object_mut() {
            object.insert(key.to_owned(), serde_json::to_value(data).unwrap_or_default());
        }
    }

    /// Ends the document with what could not be checked, so that nothing passes as clean unseen.
    pub fn add_not_verified(&mut self, view: &View) {
        // An inventory advises on what to remove, so it also says that nothing was missed.
        if self.not_verified.is_empty() && !view.options.evidence.inventory {
            return;
        }
        self.page.section(Section::NotVerified, self.page.section_level(), "Not Verified");
        if self.not_verified.is_empty() {
            return self.page.paragraph("Nothing: every file in scope was read.");
        }
        let mut reasons: Vec<(&str, Vec<String>)> = Vec::new();
        for item in &self.not_verified {
            let what = item.subject(|path| code(view.display(path)));
            match reasons.iter_mut().take(200).find(|(why, _)| *why == item.why) {
                Some((_, subjects)) => subjects.push(what),
                None => reasons.push((&item.why, vec![what])),
            }
        }
        self.page
            .bullets(reasons.into_iter().map(|(why, subjects)| format!("{}: {why}", names(view, subjects))));
    }
}

/// A list of names, cut short unless `--all` was given.
pub fn names<T: std::fmt::Display>(view: &View, names: impl IntoIterator<Item = T>) -> String {
    some_of(names, view.limit(MOST_NAMES))
}

/// Items with one key together, in the order in which the keys first come.
fn in_groups<T: Copy, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), FxHashMap::default());
    for item in items {
        let position = *positions.entry(key(item)).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

/// How many findings there are of each severity, the worst first.
fn tally(findings: &[&Finding]) -> [usize; 3] {
    Severity::DESCENDING
        .map(|severity| findings.iter().filter(|finding| finding.severity() == severity).count())
}

/// The findings of each entry, indexed by its id.
pub fn findings_by_entry(view: &View) -> Vec<Vec<&Finding>> {
    let mut by_entry = vec![Vec::new(); view.entries.len()];
    for finding in &view.audit.findings {
        concerned(view, finding).for_each(|id| by_entry[id.index()].push(finding));
    }
    by_entry
}

/// The finding's entry, and those on the other side of a conflict.
fn concerned(view: &View, finding: &Finding) -> impl Iterator<Item = EntryId> {
    let others = finding.fault.related.iter().filter_map(|place| {
        let named = view.names.all(&crate::base::paths::file_name(place.path.parent()?));
        named.iter().copied().find(|&id| view.entry(id).path() == &*place.path)
    });
    finding.entry.into_iter().chain(others)
}

/// Where a finding is: within its skill's folder if it has one, else as a path.
pub fn place(view: &View, finding: &Finding) -> String {
    place_within(view, finding, &finding.fault.location)
}

/// Its place and the lines that repeat it, as code.
fn first_places(view: &View, finding: &Finding, most: usize) -> String {
    let all = [&finding.fault.location].into_iter().chain(&finding.fault.repeats);
    let places: Vec<_> = all.map(|location| place_within(view, finding, location)).collect();
    some_places(&places, most)
}

/// The places of findings in several skills, each from the skill's folder down, as code.
fn places_among(view: &View, findings: &[&Finding], most: usize) -> String {
    let with_folder = |finding: &&Finding| match finding.entry.map(|id| view.entry(id)) {
        Some(entry)
            if entry.is_skill()
                && entry.inactive.is_none()
                && finding.fault.location.path.starts_with(entry.folder()) =>
        {
            format!("{}/{}", crate::base::paths::file_name(entry.folder()), place(view, finding))
        }
        _ => place(view, finding),
    };
    let mut places: Vec<_> = findings.iter().map(with_folder).collect();
    places.dedup();
    some_places(&places, most)
}

/// Several `file:line` places, with a file given once for a run of its lines.
fn some_places(places: &[String], most: usize) -> String {
    let mut last_file = None;
    let shortened = places.iter().map(|place| {
        let parts = place.rsplit_once(':');
        let before = std::mem::replace(&mut last_file, parts.map(|(file, _)| file));
        match parts {
            Some((file, line)) if before == Some(file) => code(format!(":{line}")),
            _ => code_span(place),
        }
    });
    some_of(shortened, most)
}

fn place_within(view: &View, finding: &Finding, location: &Location) -> String {
    // No name leads to an inactive entry, so its whole path is given.
    let entry = finding.entry.map(|id| view.entry(id)).filter(|entry| entry.inactive.is_none());
    let folder = entry.map(Entry::folder);
    let path = folder
        .and_then(|folder| location.path.strip_prefix(folder).ok())
        .map_or_else(|| view.display(&location.path), crate::base::paths::slashed);
    location.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}"))
}

/// The finding's subject, told apart from others of its name.
pub fn subject(view: &View, finding: &Finding) -> String {
    finding.entry.map_or_else(|| finding.subject.clone(), |id| view.label(view.entry(id)))
}

/// The line that says which conventions apply, and how to enforce the hierarchy on the other skills.
fn convention_note(view: &View) -> Text {
    let (following, all) = (
        view.skills().filter(|skill| view.hierarchy.role(skill.id).follows_convention).count(),
        view.skills().count(),
    );
    let pai = view.skills().filter(|skill| crate::resolve::pai::applies(view, skill)).count();
    let share = |number: usize| {
        if number == all { "every skill".to_owned() } else { format!("{number} of {all} skills") }
    };
    let hierarchy = match following {
        0 => {
            "The hierarchy convention (`type`, `parent`) is not in use; `--convention hierarchy` enforces it."
                .to_owned()
        }
        _ if following == all => "The hierarchy convention applies to every skill.".to_owned(),
        _ => format!(
            "The hierarchy convention applies to {}; `--convention hierarchy` enforces it on all.",
            share(following)
        ),
    };
    if pai == 0 {
        hierarchy.into()
    } else {
        format!("The PAI convention applies to {}. {hierarchy}", share(pai)).into()
    }
}
