//! Hermes's `skill-bundles/`: sets of skills that load under one name.

use super::{Home, bindings};
use crate::analysis::upkeep::job_skills::Draft;
use crate::analysis::upkeep::ledger::{Ledger, Wanted};
use crate::model::upkeep::{JobKind, RecordKind};
use crate::scan::records;

pub fn read(ledger: &mut Ledger, home: &Home) -> Vec<Draft> {
    let folder = home.folder.join("skill-bundles");
    if folder.exists() && folder.read_dir().is_err() {
        ledger.note_unreadable(
            Wanted::optional(&folder, RecordKind::References, home.realm),
            "cannot be listed",
        );
    }
    let mut drafts = Vec::new();
    for path in records::children(&folder) {
        if !path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
            continue;
        }
        let Some(file) = bindings::Tree::read(ledger, home, &path) else { continue };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = bindings::text_of(&file.root, "name").unwrap_or(&stem);
        drafts.push(Draft::new(name.to_owned(), JobKind::Bundle, file.skills_of(&file.root)));
    }
    drafts
}
