use std::path::Path;

use crate::base::paths::file_name;
use crate::disk::{read, walk};
use crate::model::bundle::is_markdown;
use crate::model::layout::StrayKind;
use crate::rules::prelude::*;
use crate::text::frontmatter::State;
use crate::text::{frontmatter, yaml};

pub static RULE: Rule = Rule {
    id: "limit-exceeded",
    family: Family::Loading,
    severity: "High",
    summary: "A file or folder is past the limits of the audit",
    advice: "Shrink or split it",
    explanation: "The limits are 4 MiB for a text file, 64 KiB of frontmatter, 64 levels of YAML and 64 \
        levels of folders. What is past one is not read, and the rest is still audited. A large \
        data file is only listed under Not Verified.",
    example: Example::new(
        Sample::Prose("`SKILL.md` is 5 MB."),
        Sample::Prose("`SKILL.md` is 5 KB, and links to the rest."),
    ),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    let mut raised = super::of_strays(project, |stray, _| {
        matches!(stray.kind, StrayKind::TooDeep).then(|| too_deep(&stray.path))
    });
    for entry in project.audited() {
        let documents = entry.bundle.oversized.iter().filter(|(path, _)| is_markdown(&file_name(path)));
        let faults = documents
            .map(|(path, bytes)| too_large(path, *bytes))
            .chain(entry.bundle.too_deep.as_deref().map(too_deep))
            .chain(in_frontmatter(entry));
        raised.extend(faults.map(|fault| (Subject::Entry(entry.id), fault)));
    }
    for file in project.host_files.iter().filter(|file| file.is_active) {
        let fault = file.oversize.map(|bytes| too_large(&file.path, bytes));
        raised.extend(fault.map(|fault| (Subject::Named(file.subject.clone()), fault)));
    }
    raised
}

fn too_large(path: &Path, bytes: u64) -> Fault {
    let message = format!(
        "The file is {:.1} MiB, over the limit of {} MiB",
        bytes as f64 / f64::from(1 << 20),
        read::MAX_TEXT_BYTES >> 20
    );
    Fault::fact(High, Location::file(path), message, "Split it, and keep bulk data out of Markdown")
}

fn too_deep(path: &Path) -> Fault {
    Fault::fact(
        High,
        Location::file(path),
        format!("Folders nest more than {} levels deep", walk::MAX_DEPTH),
        "Flatten or remove them",
    )
}

fn in_frontmatter(entry: &Entry) -> Option<Fault> {
    let (message, fix) = match entry.frontmatter().state {
        State::TooLarge => (
            format!("The frontmatter is over {} KiB", frontmatter::MAX_BYTES >> 10),
            "Move the bulk into the body or a supporting file",
        ),
        State::TooDeep => {
            (format!("The frontmatter nests more than {} levels deep", yaml::MAX_DEPTH), "Flatten it")
        }
        _ => return None,
    };
    Some(Fault::fact(High, entry.top(), message, fix))
}
