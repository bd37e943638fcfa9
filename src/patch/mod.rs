//! `patch`: a unified diff of the fixes that have one right answer. It writes no file.

mod base;
mod diff;
mod draft;
mod fix;
mod old_names;
mod plan;
mod rehearsal;
pub mod rename;
mod splice;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use diff::Change;
use plan::Plan;

use crate::audit::Audit;
use crate::base::phrase::{code, count, some_of};
use crate::model::Entry;
use crate::resolve::Project;
use crate::rules::finding::Edit;
use crate::text::printable;

pub struct Patch {
    pub diff: String,
    /// For standard error, where they are seen even when the diff is piped or empty.
    pub remarks: Vec<String>,
}

impl Patch {
    fn new(audit: &Audit, base: PathBuf, changes: &[Change]) -> Self {
        let (mut diff, mut remarks) = (String::new(), Vec::new());
        if base != audit.project.options.environment.working_folder {
            let direction = format!("Apply this patch in {}", audit.project.display(&base));
            diff.push_str(&format!("# {}\n", printable::line(&direction)));
            remarks.push(direction);
        }
        diff.extend(changes.iter().map(|change| change.text(&base)));
        Self { diff, remarks }
    }
}

pub fn build(audit: &Audit, most_names: usize) -> Result<Patch> {
    let plan = plan::make(audit)?;
    let mut drafts: Vec<_> = plan.drafts.values().collect();
    drafts.sort_by_key(|draft| &draft.real_path);
    let edit =
        |draft: &draft::Draft| Some(Change::Edit { path: draft.real_path.clone(), hunks: draft.hunks()? });
    let changes: Vec<Change> = drafts.into_iter().filter_map(edit).collect();

    let mut patch = Patch::new(audit, base::of(audit, changes.iter().flat_map(Change::paths)), &changes);
    patch.remarks.splice(..0, omissions(&audit.project, &plan, most_names));
    if changes.is_empty() {
        patch.remarks.push(format!("Nothing to patch among {}.", count(audit.findings.len(), "finding")));
    }
    Ok(patch)
}

/// How many findings `patch` has a change for. It rehearses nothing, so the patch may leave some out.
pub fn mendable(audit: &Audit) -> usize {
    audit
        .findings
        .iter()
        .filter(|finding| fix::is_wanted(audit, finding) && !finding.fault.edits.is_empty())
        .count()
}

/// An entry's text after these edits, placed as `patch` would place them.
pub fn edited(entry: &Entry, edits: &[Edit]) -> String {
    splice::apply(entry.text(), &splice::of(edits, Some(&entry.parsed)))
}

fn omissions(project: &Project, plan: &Plan, most_names: usize) -> Vec<String> {
    let mut files = BTreeMap::<_, Vec<String>>::new();
    for ((path, rule), obstacle) in &plan.left_out {
        files.entry((rule, obstacle)).or_default().push(code(project.display(path)));
    }
    files
        .into_iter()
        .map(|((rule, obstacle), paths)| {
            format!("Left out `{rule}` in {}: {obstacle}.", some_of(paths, most_names))
        })
        .collect()
}
