//! What `lint`, `score` and `validate` say of a folder that has no `SKILL.md` to judge.

use serde::Serialize;

use super::{Report, issues, selection};
use crate::document::{Document, Text};
use crate::phrase::code;
use crate::pipeline::Audit;

#[derive(Serialize)]
struct UnloadableData<'a> {
    unloadable: &'a str,
    verdict: &'static str,
}

/// `None` unless the one argument names such a folder, and no skill.
pub fn build<'a>(audit: &'a Audit, arguments: &[String], verdict: &'static str) -> Option<Report<'a>> {
    let (collection, [argument]) = (&audit.collection, arguments) else { return None };
    let strays = selection::strays(collection, argument);
    if strays.is_empty() || !selection::matching(collection, argument).is_empty() {
        return None;
    }
    let mut findings: Vec<_> = audit.findings.iter().collect();
    findings.retain(|finding| strays.iter().any(|stray| *stray.path == *finding.fault.location.path));
    let mut document = Document::default();
    document.heading(1, code(argument));
    document.heading(2, "Verdict");
    document.paragraph(Text::strong(verdict).then(": there is no readable `SKILL.md`."));
    document.heading(2, "Critical Blockers");
    issues::add_table(&mut document, collection, "Skill", &findings);
    let report = Report::new(audit, document, &UnloadableData { unloadable: argument, verdict }).about(&[]);
    Some(Report { findings, failing: vec![argument.clone()], ..report })
}
