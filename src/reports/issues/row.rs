//! One row of the table of findings, in as much detail as fits.

use std::cmp::Reverse;
use std::convert::identity;

use crate::base::phrase::{code, some_of};
use crate::reports::causes::{self, Group};
use crate::reports::page::Text;
use crate::reports::{View, subject};

pub const MOST_NAMES: usize = 5;
/// Leaves room under 400 for the severity and the pipes.
const LONGEST_ROW: usize = 375;
const SHORTEST_MESSAGE: usize = 60;

pub struct Row {
    pub cells: [Text; 4],
    /// Whether `--all` would say more.
    pub is_abridged: bool,
}

/// How much of its lists a row shows.
#[derive(Clone, Copy)]
struct Detail {
    names: usize,
    /// Places, or values at fault.
    examples: usize,
}

const DETAILS: [Detail; 5] = [
    Detail { names: MOST_NAMES, examples: 3 },
    Detail { names: MOST_NAMES, examples: 2 },
    Detail { names: MOST_NAMES, examples: 1 },
    Detail { names: 3, examples: 1 },
    Detail { names: 1, examples: 1 },
];

struct Draft {
    subjects: Text,
    message: Text,
    /// Where it is, and its rule.
    source: Text,
    fix: Text,
}

pub fn of(view: &View, group: &Group) -> Row {
    let most = view.limit(LONGEST_ROW);
    let mut draft = Draft::new(view, group, DETAILS[0]);
    let is_abridged = draft.length() > most
        || group.len() > DETAILS[0].examples
        || (group.len() > 1 && group.findings.iter().any(|finding| !finding.fault.repeats.is_empty()))
        || group.shared(|finding| (&finding.fault.message, &finding.fault.fix)).is_none();
    for detail in &DETAILS[1..] {
        if draft.length() > most {
            draft = Draft::new(view, group, *detail);
        }
    }
    if draft.length() > most {
        draft.cut(group);
    }
    let Draft { subjects, message, source, fix } = draft;
    Row { cells: [group.first().severity().into(), subjects, message.then(source), fix], is_abridged }
}

impl Draft {
    fn new(view: &View, group: &Group, detail: Detail) -> Self {
        let rule = group.first().rule;
        let message = (group.shared(|finding| &finding.fault.message).cloned())
            .unwrap_or_else(|| format!("{}{}", rule.summary, commonest_values(group, detail)));
        Self {
            subjects: Text::verbatim(group.subjects(view, detail.names, identity)),
            message: message.into(),
            source: format!(" ({}, {})", group.places(view, detail.examples), rule.id).into(),
            fix: fix(view, group).into(),
        }
    }

    fn length(&self) -> usize {
        [&self.subjects, &self.message, &self.source, &self.fix].map(Text::length).iter().sum()
    }

    /// Half a fix could do harm, so a long one gives way to the rule's advice. The message takes what is left.
    fn cut(&mut self, group: &Group) {
        let rule = group.first().rule;
        let room = |draft: &Self| LONGEST_ROW.saturating_sub(draft.length() - draft.message.length());
        if room(self) < SHORTEST_MESSAGE.min(self.message.length()) {
            self.fix = rule.advice.into();
        }
        if room(self) < SHORTEST_MESSAGE.min(self.message.length()) {
            self.source = format!(" ({})", rule.id).into();
        }
        self.message = self.message.shortened(room(self));
    }
}

/// The fix that they share. Where most have one of their own, the first serves as a pattern.
fn fix(view: &View, group: &Group) -> String {
    let first = group.first();
    match causes::grouped(&group.findings, |finding| &finding.fault.fix).len() {
        1 => first.fault.fix.clone(),
        fixes if 2 * fixes > group.len() => {
            let example = first.fault.value.clone().unwrap_or_else(|| subject(view, first));
            format!("Each has its own. For {}: {}", code(example), first.fault.fix)
        }
        _ => first.rule.advice.to_owned(),
    }
}

/// The values that are at fault most often, as the end of a sentence.
fn commonest_values(group: &Group, detail: Detail) -> String {
    let mut values = causes::grouped(&group.findings, |finding| &finding.fault.value);
    values.sort_by_key(|same| Reverse(same.len()));
    let values = values.iter().filter_map(|same| same.first().fault.value.as_deref());
    match some_of(values.map(code), detail.examples) {
        none if none.is_empty() => none,
        some => format!(": {some}"),
    }
}
