//! `validate`: PAI's compliance report for each skill, or a ranking of many.

mod results;
mod skill_report;

use serde::Serialize;
use skill_report::SkillReport;

use super::page::{Page, Text, Tone};
use super::scorecard::{self, Scorecard, Verdict};
use super::{Report, View};
use crate::model::Entry;
use crate::resolve::pai::Style;
use crate::score::pai::{self, NOT_SCORED, SHOWN_POINTS, Status, Validation};
use crate::score::scorecard::{Found, Gravity, Part};

#[derive(Serialize)]
struct ValidateData {
    out_of: u8,
    /// Best first.
    ranking: Vec<Rank>,
    /// In the same order. Empty for many skills without `--all`.
    validations: Vec<SkillReport>,
    not_scored: [&'static str; 3],
}

#[derive(Serialize)]
struct Rank {
    skill: String,
    status: Status,
    style: Style,
    score: u8,
    critical_issues: usize,
    major_issues: usize,
    minor_issues: usize,
    main_issue: Option<String>,
}

struct Pai;

pub fn build<'a>(view: &'a View, skills: &[&'a Entry]) -> Report<'a> {
    scorecard::build(&Pai, view, skills)
}

impl Scorecard for Pai {
    type Judgement = Validation;
    type Rank = Rank;
    type Detail = SkillReport;
    const COMMAND: &str = "validate";

    fn judge(&self, view: &View, found: Found) -> Validation {
        pai::validate(view, found)
    }

    fn parts(validation: &Validation) -> &[Part] {
        &validation.categories
    }

    fn rank(view: &View, found: Found, validation: &Validation) -> Rank {
        Rank {
            skill: view.label(found.skill),
            status: validation.status,
            style: validation.style,
            score: validation.score,
            critical_issues: issues_of(validation, Gravity::Critical),
            major_issues: issues_of(validation, Gravity::Major),
            minor_issues: issues_of(validation, Gravity::Minor),
            main_issue: validation.issues.first().map(|issue| issue.shortfall.evidence.clone()),
        }
    }

    fn detail(view: &View, skill: &Entry, validation: Validation) -> SkillReport {
        SkillReport::new(view, skill, validation)
    }

    fn add_detail(page: &mut Page, view: &View, report: &SkillReport, level: usize) {
        report.add_to(page, view, level);
    }

    fn finish<'a>(
        view: &'a View,
        mut page: Page,
        ranking: Vec<Rank>,
        validations: Vec<SkillReport>,
    ) -> Report<'a> {
        page.heading(2, "Not Scored");
        page.paragraph("These checks need a person:");
        page.bullets(NOT_SCORED);
        Report::new(
            view,
            page,
            &ValidateData { out_of: SHOWN_POINTS, ranking, validations, not_scored: NOT_SCORED },
        )
    }
}

fn issues_of(validation: &Validation, gravity: Gravity) -> usize {
    validation.issues.iter().filter(|issue| issue.gravity == gravity).count()
}

impl scorecard::Rank for Rank {
    type Verdict = Status;
    const TITLE: &str = "Skill Validation Report";

    fn skill(&self) -> &str {
        &self.skill
    }

    fn result(&self) -> (Status, u8) {
        (self.status, self.score)
    }

    fn add_table(page: &mut Page, ranks: &[&Self]) {
        page.table(
            ["Skill", "Style", "Status", "Score", "Critical", "Major", "Minor", "Main issue"],
            ranks.iter().map(|rank| {
                [
                    Text::verbatim(&rank.skill),
                    rank.style.label().into(),
                    scorecard::shown(rank.status),
                    format!("{}/{SHOWN_POINTS}", rank.score).into(),
                    rank.critical_issues.to_string().into(),
                    rank.major_issues.to_string().into(),
                    rank.minor_issues.to_string().into(),
                    rank.main_issue.as_deref().unwrap_or("-").into(),
                ]
            }),
        );
    }
}

impl Verdict for Status {
    const FAILING: Self = Self::NonCompliant;

    fn label(self) -> &'static str {
        Wording::of(self).label
    }

    fn tone(self) -> Tone {
        Wording::of(self).tone
    }
}

/// The ways in which PAI's report words one status.
struct Wording {
    label: &'static str,
    overall: &'static str,
    summary: &'static str,
    mark: &'static str,
    meaning: &'static str,
    tone: Tone,
}

impl Wording {
    fn of(status: Status) -> Self {
        let (label, overall, summary, mark, meaning, tone) = match status {
            Status::Compliant => {
                ("COMPLIANT", "PASS", "Compliant", "✅", "Meets all mandatory requirements", Tone::Good)
            }
            Status::PartiallyCompliant => (
                "PARTIALLY COMPLIANT",
                "NEEDS IMPROVEMENT",
                "Partially Compliant",
                "⚠️",
                "Has no critical issue, but falls short",
                Tone::Warning,
            ),
            Status::NonCompliant => {
                ("NON-COMPLIANT", "FAIL", "Non-Compliant", "❌", "Fails mandatory requirements", Tone::Bad)
            }
        };
        Self { label, overall, summary, mark, meaning, tone }
    }
}
