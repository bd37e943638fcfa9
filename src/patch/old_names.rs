//! Whether a `name` may be corrected alone. The audit knows only what entries say of each other, and a catalogue or
//! a script may use the name too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::audit::Audit;
use crate::base::span::Span;
use crate::model::Entry;
use crate::rules::finding::Finding;
use crate::rules::loading::name_mismatch;
use crate::scan::uses::{Scope, stands_alone};

pub fn is_renaming(finding: &Finding) -> bool {
    finding.rule.is(&name_mismatch::RULE) && !finding.fault.edits.is_empty()
}

/// The files whose `name` a fix would change, although another file has it.
pub fn in_use(audit: &Audit) -> Result<FxHashSet<Arc<Path>>> {
    let Audit { files, project, findings, .. } = audit;
    let renamed = findings.iter().filter(|finding| is_renaming(finding)).filter_map(|finding| finding.entry);
    let entries: Vec<&Entry> = renamed.map(|id| project.entry(id)).collect();
    if entries.is_empty() {
        return Ok(FxHashSet::default());
    }
    let names = Vec::from_iter(BTreeSet::from_iter(entries.iter().map(|entry| entry.name.as_str())));
    let finder = AhoCorasick::new(&names)?;
    let named_in = |path: &PathBuf| -> FxHashSet<&str> {
        let text = files.text(path).unwrap_or_default().text;
        let found = finder.find_overlapping_iter(&text);
        let whole = found.filter(|found| stands_alone(&text, Span::new(found.start(), found.end())));
        whole.map(|found| names[found.pattern().as_usize()]).collect()
    };
    let paths = Scope::audited(files, project).files;
    let named: Vec<_> = paths.par_iter().map(|path| (path, named_in(path))).collect();
    let mut holders = FxHashMap::<&str, Vec<&PathBuf>>::default();
    for (path, names) in named {
        names.into_iter().for_each(|name| holders.entry(name).or_default().push(path));
    }
    let is_named_elsewhere = |entry: &&Entry| {
        let own = files.real(entry.path());
        holders.get(entry.name.as_str()).is_some_and(|paths| paths.iter().any(|path| **path != own))
    };
    Ok(entries.into_iter().filter(is_named_elsewhere).map(|entry| entry.parsed.source.path.clone()).collect())
}
