//! `validate`: PAI's compliance report for each skill, or a ranking of many.

mod results;
mod skill_report;

use std::cmp::Reverse;

use serde::Serialize;
use skill_report::SkillReport;

use super::Report;
use super::score::ranking;
use crate::base::phrase::{count, list, thousands};
use crate::model::Entry;
use crate::model::layout::Unverified;
use crate::reports::View;
use crate::reports::page::{Page, Text, Tone};
use crate::resolve::pai::Style;
use crate::score::pai;
use crate::score::pai::{NOT_SCORED, SHOWN_POINTS, Status, Validation};
use crate::score::rubric::scorecard::{Found, Gravity};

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

pub fn build<'a>(view: &'a View, skills: &[&'a Entry]) -> anyhow::Result<Report<'a>> {
    let keeps_reports = ranking::shows_reviews(view, skills.len());
    let mut judged = ranking::judge_each(view, skills, |found| judge(view, found, keeps_reports));
    judged.sort_by_key(|(rank, ..)| Reverse((rank.status, rank.score)));
    let mut data = ValidateData {
        out_of: SHOWN_POINTS,
        ranking: Vec::new(),
        validations: Vec::new(),
        not_scored: NOT_SCORED,
    };
    let mut unverified = Vec::new();
    for (rank, report, unjudged) in judged {
        data.ranking.push(rank);
        data.validations.extend(report.map(|report| *report));
        unverified.extend(unjudged);
    }

    let mut page = Page::default();
    if skills.len() > 1 {
        add_ranking(&mut page, view, &data.ranking);
    }
    for validation in &data.validations {
        validation.add_to(&mut page, view, if skills.len() > 1 { 2 } else { 1 });
    }
    page.heading(2, "Not Scored");
    page.paragraph("These checks need a person:");
    page.bullets(data.not_scored);
    let mut report = Report::new(view, page, &data).about(skills);
    report.not_verified.extend(unverified);
    let failing = data.ranking.iter().filter(|rank| rank.status == Status::NonCompliant);
    report.failing = failing.map(|rank| rank.skill.clone()).collect();
    Ok(report)
}

fn judge(view: &View, found: Found, keeps_report: bool) -> (Rank, Option<Box<SkillReport>>, Vec<Unverified>) {
    let validation = pai::validate(view, found);
    let rank = Rank {
        skill: view.label(found.skill),
        status: validation.status,
        style: validation.style,
        score: validation.score,
        critical_issues: issues_of(&validation, Gravity::Critical),
        major_issues: issues_of(&validation, Gravity::Major),
        minor_issues: issues_of(&validation, Gravity::Minor),
        main_issue: validation.issues.first().map(|issue| issue.shortfall.evidence.clone()),
    };
    let unverified = ranking::unverified(&rank.skill, &validation.categories);
    (rank, keeps_report.then(|| Box::new(SkillReport::new(view, found.skill, validation))), unverified)
}

fn issues_of(validation: &Validation, gravity: Gravity) -> usize {
    validation.issues.iter().filter(|issue| issue.gravity == gravity).count()
}

fn add_ranking(page: &mut Page, view: &View, ranks: &[Rank]) {
    page.heading(1, format!("Skill Validation Report - {}", view.options.today));
    let tally = ranks.chunk_by(|a, b| a.status == b.status);
    let tally = tally.map(|same| format!("{} {}", thousands(same.len()), Wording::of(same[0].status).label));
    page.paragraph(format!("{}: {}.", count(ranks.len(), "skill"), list(tally)));
    page.heading(2, "Ranking");
    page.table(
        ["#", "Skill", "Style", "Status", "Score", "Critical", "Major", "Minor", "Main issue"],
        ranking::shown(view, ranks).into_iter().map(|(place, rank)| {
            let wording = Wording::of(rank.status);
            [
                place.to_string().into(),
                Text::verbatim(&rank.skill),
                rank.style.label().into(),
                Text::from(wording.label).toned(wording.tone),
                format!("{}/{SHOWN_POINTS}", rank.score).into(),
                rank.critical_issues.to_string().into(),
                rank.major_issues.to_string().into(),
                rank.minor_issues.to_string().into(),
                rank.main_issue.as_deref().unwrap_or("-").into(),
            ]
        }),
    );
    ranking::add_note(page, view, "validate", ranks.len());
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
