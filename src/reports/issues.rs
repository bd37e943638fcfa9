//! The table of findings, folded until it is short enough to read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{places, subject};
use crate::base::phrase::{code, count, list, some_of};
use crate::base::severity::Severity;
use crate::reports::View;
use crate::reports::page::{Page, Text};
use crate::rules::finding::Finding;

/// With the rest of the report, this many rows fill about two screens.
const MOST_ROWS: usize = 20;
const MOST_FOLDED_NAMES: usize = 6;
/// A table this short is never folded.
const FEW_ROWS: usize = 8;
/// In a longer one, a rule's Low findings fold as soon as there are more than this.
const MOST_LOW_ROWS: usize = 3;

/// The findings of one rule at one severity.
struct Group<'a> {
    findings: Vec<&'a Finding>,
    is_folded: bool,
}

impl Group<'_> {
    fn severity(&self) -> Severity {
        self.findings[0].severity()
    }

    fn rows(&self) -> usize {
        if self.is_folded { 1 } else { self.findings.len() }
    }
}

/// Adds the table, and a line on what was folded. `subjects` heads their column; `findings` are worst first.
pub fn add_table(page: &mut Page, view: &View, subjects: &'static str, findings: &[&Finding]) {
    let mut by_rule = BTreeMap::<_, Vec<&Finding>>::new();
    findings.iter().for_each(|finding| {
        by_rule.entry((Reverse(finding.severity()), finding.rule.id)).or_default().push(finding)
    });
    let mut groups: Vec<_> =
        by_rule.into_values().map(|findings| Group { findings, is_folded: false }).collect();
    if !view.lists_all {
        fold(&mut groups);
    }
    let is_folded = |finding: &Finding| {
        groups.iter().any(|group| {
            group.is_folded
                && group.severity() == finding.severity()
                && group.findings[0].rule.is(finding.rule)
        })
    };
    let mut rows = Vec::new();
    for severity in Severity::DESCENDING {
        rows.extend(
            findings
                .iter()
                .filter(|finding| finding.severity() == severity && !is_folded(finding))
                .map(|finding| row(view, finding)),
        );
        rows.extend(
            groups
                .iter()
                .filter(|group| group.is_folded && group.severity() == severity)
                .map(|group| folded_row(view, &group.findings)),
        );
    }
    page.table(["Severity", subjects, "Issue", "Fix"], rows);
    if groups.iter().any(|group| group.is_folded) {
        page.paragraph(
            "Repeated findings share a row. `--all` lists each one, and `--select RULE` shows one rule.",
        );
    }
}

/// Folds the mildest and largest groups first.
fn fold(groups: &mut [Group]) {
    if groups.iter().map(Group::rows).sum::<usize>() <= FEW_ROWS {
        return;
    }
    groups.iter_mut().for_each(|group| {
        group.is_folded = group.severity() == Severity::Low && group.findings.len() > MOST_LOW_ROWS
    });
    while groups.iter().map(Group::rows).sum::<usize>() > MOST_ROWS {
        let is_worth_folding =
            |group: &&mut Group| group.rows() > if group.severity() == Severity::High { 4 } else { 1 };
        let Some(next) = groups
            .iter_mut()
            .filter(is_worth_folding)
            .min_by_key(|group| (group.severity(), Reverse(group.rows())))
        else {
            return;
        };
        next.is_folded = true;
    }
}

fn row(view: &View, finding: &Finding) -> [Text; 4] {
    let issue = format!("{} ({}, {})", finding.fault.message, places(view, finding), finding.rule.id);
    [
        finding.severity().into(),
        Text::verbatim(subject(view, finding)),
        issue.into(),
        (&finding.fault.fix).into(),
    ]
}

/// One row for a rule. It names every skill with a High finding, and the first few of the others.
fn folded_row(view: &View, findings: &[&Finding]) -> [Text; 4] {
    let first = findings[0];
    let by_subject: Vec<_> = findings.chunk_by(|a, b| a.entry == b.entry && a.subject == b.subject).collect();
    let named = by_subject.iter().map(|same| match same.len() {
        1 => subject(view, same[0]),
        several => format!("{} ({several})", subject(view, same[0])),
    });
    let subjects =
        if first.severity() == Severity::High { list(named) } else { some_of(named, MOST_FOLDED_NAMES) };
    let example = commonest_values(findings);
    let issue =
        format!("{}{example} ({}, {})", first.rule.summary, count(findings.len(), "finding"), first.rule.id);
    let fix = if findings.iter().all(|finding| finding.fault.fix == first.fault.fix) {
        &first.fault.fix
    } else {
        first.rule.advice
    };
    [first.severity().into(), Text::verbatim(subjects), issue.into(), fix.into()]
}

/// The values that are at fault most often, as the end of a sentence.
fn commonest_values(findings: &[&Finding]) -> String {
    const SHOWN: usize = 3;
    let mut tally = BTreeMap::<&str, usize>::new();
    findings
        .iter()
        .filter_map(|finding| finding.fault.value.as_deref())
        .for_each(|value| *tally.entry(value).or_default() += 1);
    let mut values: Vec<_> = tally.into_iter().collect();
    values.sort_by_key(|&(_, times)| Reverse(times));
    let repeated = values
        .iter()
        .take(SHOWN)
        .take_while(|(_, times)| *times > 1)
        .map(|(value, times)| format!("{} ({times})", code(value)));
    match (list(repeated), values.first()) {
        (_, None) => String::new(),
        (none, Some((first, _))) if none.is_empty() => format!(", such as {}", code(first)),
        (repeated, _) => format!(", most often {repeated}"),
    }
}
