//! `patch`: a unified diff of the fixes that have one right answer. It writes no file.

mod diff;
mod draft;
mod edit;
mod fix;
mod plan;
mod rehearsal;

use std::collections::BTreeMap;

use anyhow::Result;

use super::names;
use crate::model::Collection;
use crate::phrase::{code, count};
use crate::pipeline::Audit;
use crate::render::printable;
use draft::Draft;
use plan::Plan;

/// The diff, and remarks for standard error, where they are seen even when the diff is piped or empty.
pub fn build(audit: &Audit) -> Result<(String, Vec<String>)> {
    let collection = &audit.collection;
    let environment = &collection.settings.environment;
    let plan = plan::make(audit)?;
    let mut drafts: Vec<&Draft> = plan.drafts.values().collect();
    drafts.sort_by_key(|draft| &draft.real_path);
    let other_base = draft::other_base(environment, &drafts);

    let (mut text, mut remarks) = (String::new(), omissions(collection, &plan));
    if let Some(base) = other_base {
        let direction = format!("Apply this patch in {}", collection.display(base));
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

fn omissions(collection: &Collection, plan: &Plan) -> Vec<String> {
    let mut files = BTreeMap::<_, Vec<String>>::new();
    for ((path, rule), obstacle) in &plan.left_out {
        files.entry((rule, obstacle)).or_default().push(code(collection.display(path)));
    }
    files
        .into_iter()
        .map(|((rule, obstacle), paths)| {
            format!("Left out `{rule}` in {}: {obstacle}.", names(collection, paths))
        })
        .collect()
}
