use crate::model::layout::UnverifiedSubject;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "file-unreadable",
    family: Family::Loading,
    severity: "High",
    summary: "The file cannot be read",
    advice: "Make it a regular file that you may read",
    explanation: "The host cannot load a file that may not be read, or that is a pipe or a device. Those \
        two are never opened.",
    example: Example::new(
        Sample::Prose("`SKILL.md` is a named pipe, or has no read permission."),
        Sample::Prose("`SKILL.md` is a regular, readable file."),
    ),
    check: Check::Once(ANY_ENTRY, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if entry.is_read || entry.bundle.oversized.iter().any(|(path, _)| path == entry.path()) {
        return None;
    }
    let cause = UnverifiedSubject::Path(entry.path().to_owned());
    let item = case.project.layout.unverified.iter().find(|item| item.what == cause)?;
    Some(Fault::fact(
        High,
        Location::file(entry.path()),
        format!("The file was not audited: {}", item.why),
        RULE.advice,
    ))
}
