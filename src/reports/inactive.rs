//! The line that says what was set aside as inactive, where and why.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Report, View};
use crate::base::phrase::{code, some_of, thousands};
use crate::model::inactive::{Inactive, Reason};

const MOST_FOLDERS: usize = 3;

#[derive(Serialize)]
struct Group {
    folder: String,
    reason: Reason,
    entries: usize,
}

pub fn add(report: &mut Report, view: &View) {
    let mut counts = BTreeMap::<&Inactive, usize>::new();
    for inactive in view.entries.iter().filter_map(|entry| entry.inactive.as_deref()) {
        *counts.entry(inactive).or_default() += 1;
    }
    if counts.is_empty() || report.chosen.is_some() {
        return;
    }
    let mut groups: Vec<_> = counts.into_iter().collect();
    groups.sort_by_key(|(_, entries)| Reverse(*entries));
    let total: usize = groups.iter().map(|(_, entries)| entries).sum();
    let places = groups.iter().map(|(Inactive { folder, reason }, entries)| {
        format!("{} in {} ({})", thousands(*entries), code(view.display(folder)), reason.label())
    });
    report.page.paragraph(format!(
        "Set aside as inactive, and checked for safety only: {}. `--include-inactive` judges {} too.",
        some_of(places, view.limit(MOST_FOLDERS)),
        if total == 1 { "it".to_owned() } else { format!("these {}", thousands(total)) },
    ));
    let group = |(inactive, entries): (&Inactive, usize)| Group {
        folder: view.options.environment.portable(&inactive.folder),
        reason: inactive.reason,
        entries,
    };
    report.add_data("inactive", &groups.into_iter().map(group).collect::<Vec<_>>());
}
