//! What `lint`, `score` and `validate` say of a folder that has no `SKILL.md` to judge.

use serde::Serialize;

use super::{Report, issues, selection};
use crate::base::phrase::code;
use crate::reports::View;
use crate::reports::page::{Page, Text};
use crate::reports::scorecard::Verdict;
use crate::score::{pai, rubric};

/// The failing verdict of each of those commands.
#[derive(Clone, Copy)]
pub enum Failure {
    NotASkill,
    NotQualified,
    NonCompliant,
}

impl Failure {
    fn label(self) -> &'static str {
        match self {
            Self::NotASkill => "Not a skill",
            Self::NotQualified => rubric::Verdict::FAILING.label(),
            Self::NonCompliant => pai::Status::FAILING.label(),
        }
    }
}

#[derive(Serialize)]
struct UnloadableData<'a> {
    unloadable: &'a str,
    verdict: &'static str,
}

/// `None` unless the one argument names such a folder, and no skill.
pub fn build<'a>(view: &'a View, arguments: &[String], failure: Failure) -> Option<Report<'a>> {
    let (verdict, [argument]) = (failure.label(), arguments) else { return None };
    let strays = selection::strays(view, argument);
    if strays.is_empty() || !selection::matching(view, argument).is_empty() {
        return None;
    }
    let mut findings: Vec<_> = view.audit.findings.iter().collect();
    findings.retain(|finding| strays.iter().any(|stray| *stray.path == *finding.fault.location.path));
    let mut page = Page::default();
    page.heading(1, code(argument));
    page.heading(2, "Verdict");
    page.paragraph(Text::strong(verdict).then(": there is no readable `SKILL.md`."));
    page.heading(2, "Critical Blockers");
    issues::add_table(&mut page, view, "Skill", &findings);
    let report = Report::new(view, page, &UnloadableData { unloadable: argument, verdict }).about(&[]);
    Some(Report { findings, failing: vec![argument.clone()], ..report })
}
