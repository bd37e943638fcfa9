//! The few actions that would mend the most, each with its place.

use std::cmp::Reverse;

use super::causes::{self, Group};
use crate::base::phrase::{code, count};
use crate::base::severity::Severity;
use crate::reports::View;
use crate::rules::Family;
use crate::rules::finding::Finding;

const MOST_ACTIONS: usize = 3;
const MOST_NAMES: usize = 3;

/// What mending these findings is worth. No number of Low findings outweighs a High one.
fn worth(group: &Group) -> usize {
    let [high, medium, low] = super::tally(&group.findings);
    1000 * high + 250 * medium + low.min(249)
}

/// `findings` are worst first.
pub fn choose(view: &View, findings: &[&Finding]) -> Vec<String> {
    let own: Vec<_> = findings.iter().copied().filter(|finding| finding.affects_exit_status()).collect();
    let mut rules = causes::grouped(&own, |finding| finding.rule.id);
    // What does not work comes first, and of that a leaked key before any number of broken links.
    rules.sort_by_cached_key(|group| {
        let (severity, rule) = (group.first().severity(), group.first().rule);
        (Reverse((severity == Severity::High, rule.family == Family::Safety, worth(group))), rule.id)
    });
    rules.iter().take(MOST_ACTIONS).filter_map(|rule| action(view, rule)).collect()
}

/// The rule's gravest cause with its fix, and how much of its kind is left after that.
fn action(view: &View, rule: &Group) -> Option<String> {
    let causes = causes::by_cause(&rule.findings);
    let cause = causes.iter().min_by_key(|cause| Reverse((cause.first().severity(), worth(cause))))?;
    let first = cause.first();
    let subjects = cause.subjects(view, MOST_NAMES, code);
    let (message, fix) = (&first.fault.message, &first.fault.fix);
    let places = cause.places(view, MOST_NAMES);
    let action = match cause.shared(|finding| &finding.fault.message) {
        Some(_) => format!("In {subjects} ({places}): {message}. {fix}."),
        None => format!("In {subjects} ({places}), starting with this: {message}. {fix}."),
    };
    Some(match rule.len() - cause.len() {
        0 => action,
        rest => format!("{action} `--select {}` shows {} of this kind.", first.rule.id, count(rest, "other")),
    })
}
