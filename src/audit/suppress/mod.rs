//! The one place where findings are hidden or regraded, after the rules have run.

pub mod idle;
pub mod inline;
pub mod untrusted;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use inline::Comment;
use rustc_hash::FxHashMap;

use crate::audit::Audit;
use crate::config::{Config, Ignore, IgnoreIndex, Means, names_of};
use crate::model::EntryId;
use crate::resolve::Project;
use crate::rules;
use crate::rules::Family;
use crate::rules::finding::Finding;
use crate::text::source::Location;

/// What was kept out of the findings, and what was not allowed to be.
#[derive(Debug, Default)]
pub struct Suppression {
    pub ignores: Vec<Applied>,
    /// Each with the index of the first ignore that matched it.
    pub hidden: Vec<(Finding, usize)>,
    pub refusals: Vec<Refusal>,
    /// Comments that name no rule, or one that does not exist.
    pub faulty_comments: Vec<(EntryId, Comment)>,
}

#[derive(Debug)]
pub struct Applied {
    pub ignore: Ignore,
    /// The entry in which a comment is written.
    pub entry: Option<EntryId>,
    pub has_matched: bool,
}

/// A safety finding that stands, although something from among the audited files asked otherwise.
#[derive(Debug)]
pub struct Refusal {
    pub attempt: Attempt,
    pub place: Location,
    pub finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Attempt {
    Ignore,
    Lower,
    /// By `exclude` or `roots`.
    LeaveOut,
}

/// The index of the ignore for each file and rule.
type CommentIndex = FxHashMap<(Arc<Path>, &'static str), usize>;

/// Applies the config and the inline comments.
pub fn apply(audit: &mut Audit, comments: Vec<(Option<EntryId>, Comment)>) {
    let Audit { config, project, findings, suppression, .. } = audit;
    config.ignores.iter().for_each(|ignore| _ = suppression.add(ignore.clone(), None));
    let index = suppression.add_comments(comments);
    suppression.regrade(config, findings);
    if suppression.ignores.is_empty() {
        return;
    }
    let configured = IgnoreIndex::new(&config.ignores);
    suppression.sift(config, findings, |finding| {
        let names = finding
            .entry
            .map_or_else(|| vec![finding.subject.clone()], |id| names_of(project, project.entry(id)));
        let path = &finding.fault.location.path;
        let matches = |ignore: &Ignore| ignore.covers_rule(finding.rule) && ignore.covers(&names, path);
        let candidates = configured.candidates(&names, &[path]).into_iter();
        candidates
            .filter(|&position| matches(&config.ignores[position]))
            .chain(comments_over(project, &index, finding))
            .collect()
    });
}

/// Applies `--select` and `--ignore`. They narrow one run's view, so a snapshot is taken before this.
pub fn apply_flags(audit: &mut Audit) {
    let Audit { config, findings, suppression, .. } = audit;
    for flag in &config.flags {
        let position = suppression.add(flag.clone(), None);
        suppression.sift(config, findings, |finding| {
            Vec::from_iter(flag.covers_rule(finding.rule).then_some(position))
        });
        suppression.refusals.retain(|refusal| !flag.covers_rule(refusal.finding.rule));
    }
}

/// The comments in the finding's file, in its entry's own file, and on the other side of a conflict.
fn comments_over(project: &Project, index: &CommentIndex, finding: &Finding) -> Vec<usize> {
    let own = finding.entry.map(|id| &project.entry(id).parsed.source.path);
    let related = finding.fault.related.iter().map(|place| &place.path);
    let files = [&finding.fault.location.path].into_iter().chain(own).chain(related);
    let mut positions: Vec<usize> =
        files.filter_map(|file| index.get(&(file.clone(), finding.rule.id)).copied()).collect();
    positions.dedup();
    positions
}

impl Suppression {
    fn add(&mut self, ignore: Ignore, entry: Option<EntryId>) -> usize {
        self.ignores.push(Applied { ignore, entry, has_matched: false });
        self.ignores.len() - 1
    }

    fn add_comments(&mut self, comments: Vec<(Option<EntryId>, Comment)>) -> CommentIndex {
        let mut index = CommentIndex::default();
        for (entry, comment) in comments {
            let Some(rule) = rules::all().find(|rule| rule.id == comment.id) else {
                self.faulty_comments.extend(entry.map(|entry| (entry, comment)));
                continue;
            };
            index.entry((comment.place.path.clone(), rule.id)).or_insert_with(|| {
                let ignore = Ignore::of(vec![rule], Means::Inline, Some(comment.place));
                self.add(Ignore { reason: comment.reason, ..ignore }, entry)
            });
        }
        index
    }

    fn regrade(&mut self, config: &Config, findings: &mut [Finding]) {
        if config.regrades.is_empty() {
            return;
        }
        for finding in findings.iter_mut() {
            let Some(regrade) = config.regrades.iter().find(|regrade| regrade.rule.is(finding.rule)) else {
                continue;
            };
            if config.is_untrusted && is_safety(finding) && regrade.severity < finding.severity() {
                self.refuse(Attempt::Lower, &regrade.place, finding);
            } else {
                finding.fault.severity = regrade.severity;
            }
        }
        findings.sort_by(|a, b| order(a).cmp(&order(b)));
    }

    /// Hides each finding that an ignore matches and may hide. `matching` gives indexes of ignores.
    fn sift(
        &mut self,
        config: &Config,
        findings: &mut Vec<Finding>,
        matching: impl Fn(&Finding) -> Vec<usize>,
    ) {
        for finding in std::mem::take(findings) {
            let positions = matching(&finding);
            positions.iter().for_each(|&position| self.ignores[position].has_matched = true);
            let may_hide = |position: &&usize| {
                !is_safety(&finding) || is_users_own(config, &self.ignores[**position].ignore)
            };
            if let Some(&position) = positions.iter().find(may_hide) {
                self.hidden.push((finding, position));
                continue;
            }
            for position in positions {
                if let Some(place) = self.ignores[position].ignore.place.clone() {
                    self.refuse(Attempt::Ignore, &place, &finding);
                }
            }
            findings.push(finding);
        }
    }

    fn refuse(&mut self, attempt: Attempt, place: &Location, finding: &Finding) {
        self.refusals.push(Refusal { attempt, place: place.clone(), finding: finding.clone() });
    }
}

fn is_safety(finding: &Finding) -> bool {
    finding.rule.family == Family::Safety
}

fn is_users_own(config: &Config, ignore: &Ignore) -> bool {
    match ignore.means {
        Means::IgnoreFlag | Means::SelectFlag => true,
        Means::Config | Means::Off | Means::Select => !config.is_untrusted,
        Means::Inline => false,
    }
}

/// Worst first, as the engine left them.
fn order(finding: &Finding) -> impl Ord {
    let location = &finding.fault.location;
    (Reverse(finding.severity()), &finding.subject, location.path.as_os_str(), location.line)
}
