//! Whether a `name` may be corrected alone. The audit knows only what entries say of each other, and a catalogue or
//! a script may use the name too.

use std::path::Path;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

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
    let names = AhoCorasick::new(entries.iter().map(|entry| &entry.name))?;
    let named_in = |path: &Path| -> Vec<Arc<Path>> {
        let text = files.text(path).unwrap_or_default().text;
        let found = names.find_overlapping_iter(&text);
        let whole = found.filter(|found| stands_alone(&text, Span::new(found.start(), found.end())));
        let named: FxHashSet<usize> = whole.map(|found| found.pattern().as_usize()).collect();
        let others =
            named.into_iter().map(|index| entries[index]).filter(|entry| files.real(entry.path()) != path);
        others.map(|entry| entry.parsed.source.path.clone()).collect()
    };
    Ok(Scope::audited(files, project).files.par_iter().flat_map_iter(|path| named_in(path)).collect())
}
