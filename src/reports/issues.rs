//! The table of findings: a row for each cause, folded further until it is short enough to read.

mod row;

use std::cmp::Reverse;

use super::causes::{self, Group, PATTERN};
use crate::base::severity::Severity;
use crate::reports::View;
use crate::reports::page::Page;
use crate::rules::Family;
use crate::rules::finding::Finding;

/// The owner of this many skills wants each one's own advice.
const SMALL_COLLECTION: usize = 60;
const MOST_ROWS_IF_SMALL: usize = 150;
/// With the rest of the report, this many rows fill about two screens.
const MOST_ROWS: usize = 25;
/// In a table this short, each cause keeps its row.
const FEW_ROWS: usize = 8;
/// In a longer one, a rule's Low findings share one row if they have more causes than this.
const MOST_LOW_ROWS: usize = 3;
/// Once a rule is folded, it has at most this many rows.
const MOST_FOLDED_ROWS: usize = 5;

/// Adds the table, and a line on what was folded. `subjects` heads their column; `findings` are worst first.
pub fn add_table(page: &mut Page, view: &View, subjects: &'static str, findings: &[&Finding]) {
    let groups = if view.lists_all {
        findings.iter().map(|&finding| Group { findings: vec![finding] }).collect()
    } else {
        rows(view, findings)
    };
    let rows: Vec<_> = groups.iter().map(|group| row::of(view, group)).collect();
    let is_abridged = rows.iter().any(|row| row.is_abridged);
    page.table(["Severity", subjects, "Issue", "Fix"], rows.into_iter().map(|row| row.cells));
    if is_abridged {
        page.paragraph("`--all` lists every finding in full, and `--select RULE` those of one rule.");
    }
}

fn rows<'a>(view: &View, findings: &[&'a Finding]) -> Vec<Group<'a>> {
    let is_small = view.skills().filter(|skill| !view.is_third_party(skill)).nth(SMALL_COLLECTION).is_none();
    let mut rules = causes::grouped(findings, |finding| (finding.severity(), finding.rule.id));
    rules.sort_by_key(|group| {
        let (severity, rule) = (group.first().severity(), group.first().rule);
        (Reverse((severity, rule.family == Family::Safety)), rule.id)
    });
    let mut rules: Vec<_> = rules.iter().map(|rule| causes::by_cause(&rule.findings)).collect();
    if is_small {
        rules.iter_mut().for_each(|causes| *causes = causes.drain(..).flat_map(naming_all).collect());
    }
    if rules.iter().map(Vec::len).sum::<usize>() <= FEW_ROWS {
        return rules.into_iter().flatten().collect();
    }
    let (most_rows, most_for_one) =
        if is_small { (MOST_ROWS_IF_SMALL, SMALL_COLLECTION) } else { (MOST_ROWS, MOST_ROWS / 2) };
    let fits =
        |&share: &usize| rules.iter().map(|causes| allowance(causes, share)).sum::<usize>() <= most_rows;
    let share = (1..=most_for_one).rev().find(fits).unwrap_or(1);
    let folded = |causes: Vec<Group<'a>>| {
        let rows = allowance(&causes, share);
        fold(view, causes, rows)
    };
    rules.into_iter().flat_map(folded).collect()
}

/// Where each skill has a lack of its own, such as no `type`, as many rows as it takes to name them all.
fn naming_all(cause: Group) -> Vec<Group> {
    let first = cause.first();
    let is_own_lack = first.fault.value.is_none() && cause.shared(|finding| &finding.fault.message).is_some();
    if first.severity() == Severity::Low || !is_own_lack {
        return vec![cause];
    }
    cause.findings.chunks(row::MOST_NAMES).map(|some| Group { findings: some.to_vec() }).collect()
}

/// The most rows that a rule with these causes gets, if a Medium rule's share is this.
fn allowance(causes: &[Group], share: usize) -> usize {
    let (most, when_folded) = match causes[0].first().severity() {
        Severity::High => (2 * share + 2, (share + 2).min(MOST_FOLDED_ROWS)),
        Severity::Medium => (share, share.min(MOST_FOLDED_ROWS)),
        Severity::Low => (share.min(MOST_LOW_ROWS), 1),
    };
    if causes.len() <= most { causes.len() } else { when_folded }
}

/// At most `rows` groups: the large causes, then the folders that hold much of the rest, then what is left.
fn fold<'a>(view: &View, causes: Vec<Group<'a>>, rows: usize) -> Vec<Group<'a>> {
    if causes.len() <= rows {
        return causes;
    }
    let (mut kept, rest) = take_largest(causes, rows.div_ceil(2).min(rows - 1));
    let folders = causes::grouped(&rest, |finding| causes::folder(view, finding));
    let (folders, rest) = take_largest(folders, rows - 1 - kept.len());
    kept.extend(folders);
    kept.extend((!rest.is_empty()).then_some(Group { findings: rest }));
    kept
}

/// Up to `most` of the groups that are large enough to stand alone, and the findings of the others.
fn take_largest(mut groups: Vec<Group<'_>>, most: usize) -> (Vec<Group<'_>>, Vec<&Finding>) {
    groups.sort_by_key(|group| Reverse(group.len()));
    let large = groups.iter().take(most).take_while(|group| group.len() >= PATTERN).count();
    let rest = groups.drain(large..).flat_map(|group| group.findings).collect();
    (groups, rest)
}
