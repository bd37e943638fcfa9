//! `patch`: a unified diff of the fixes that have one right answer. It writes no file.

mod diff;
mod draft;
mod fix;
mod plan;
mod rehearsal;
mod splice;

use std::collections::BTreeMap;

use anyhow::Result;
use draft::Draft;
use plan::Plan;

use crate::audit::Audit;
use crate::base::phrase::{code, count, some_of};
use crate::resolve::Project;
use crate::text::printable;

/// The diff, and remarks for standard error, where they are seen even when the diff is piped or empty.
pub fn build(audit: &Audit, most_names: usize) -> Result<(String, Vec<String>)> {
    let project = &audit.project;
    let environment = &project.options.environment;
    let plan = plan::make(audit)?;
    let mut drafts: Vec<&Draft> = plan.drafts.values().collect();
    drafts.sort_by_key(|draft| &draft.real_path);
    let other_base = draft::other_base(environment, &drafts);

    let (mut text, mut remarks) = (String::new(), omissions(project, &plan, most_names));
    if let Some(base) = other_base {
        let direction = format!("Apply this patch in {}", project.display(base));
        text.push_str(&format!("# {}\n", printable::line(&direction)));
        remarks.push(direction);
    }
    if drafts.is_empty() {
        remarks.push(format!("Nothing to patch among {}.", count(audit.findings.len(), "finding")));
    }
    let base = other_base.unwrap_or(&environment.working_folder);
    for draft in drafts {
        text.push_str(&diff::header(draft.real_path.strip_prefix(base).unwrap_or(&draft.real_path)));
        text.extend(draft.hunks());
    }
    Ok((text, remarks))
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

/// How many findings have a fix. Nothing is rehearsed, so the patch may leave some of them out.
pub fn mendable(audit: &Audit) -> usize {
    fix::all(audit, &fix::Wanted::of(audit)).len()
}
