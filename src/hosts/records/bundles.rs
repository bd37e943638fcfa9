//! Hermes's `skill-bundles/`: sets of skills that load under one name.

use super::{Home, bindings};
use crate::hosts::records::job_skills::Draft;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::layout::Unverified;
use crate::model::upkeep::{JobKind, RecordKind};
use crate::text::yaml::Value;

pub fn read(reader: &mut RecordReader, home: &Home) -> Vec<Draft> {
    let folder = home.folder.join("skill-bundles");
    if reader.files.exists(&folder) && reader.files.below(&folder, 1, &[]).any(|found| found.is_err()) {
        reader.note_unreadable(
            Wanted::optional(&folder, RecordKind::References, home.realm),
            "cannot be listed",
        );
    }
    let mut drafts = Vec::new();
    for path in reader.files.children(&folder) {
        if !path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
            continue;
        }
        let Some(file) = bindings::Tree::read(reader, home, &path) else { continue };
        let skills = file.root.fields().iter().find(|field| field.key == "skills");
        if !skills.is_some_and(|field| matches!(field.node.value, Value::List(_))) {
            reader
                .unverified
                .push(Unverified::file(&path, "Hermes ignores a bundle whose `skills` is not a list"));
            continue;
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = bindings::text_of(&file.root, "name").unwrap_or(&stem);
        drafts.push(Draft::new(name.to_owned(), JobKind::Bundle, file.skills_of(&file.root)));
    }
    drafts
}
