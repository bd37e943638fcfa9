//! `score`: the seven-dimension rubric, as a review of each skill or a ranking of many.

pub mod ranking;
mod review;

use std::cmp::Reverse;

use review::SkillReview;
use serde::Serialize;

use super::Report;
use crate::base::phrase::{count, list, thousands};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::model::layout::Unverified;
use crate::reports::View;
use crate::reports::page::{Page, Text, Tone};
use crate::score::rubric;
use crate::score::rubric::scorecard::{Found, losses};
use crate::score::rubric::{TOTAL_POINTS, Verdict};

#[derive(Serialize)]
struct ScoreData {
    out_of: u8,
    /// Best first.
    ranking: Vec<Rank>,
    /// In the same order. Empty for many skills without `--all`.
    reviews: Vec<SkillReview>,
}

#[derive(Serialize)]
struct Rank {
    skill: String,
    verdict: Verdict,
    total_score: u8,
    /// In the rubric's order.
    scores: [u8; 7],
    main_weakness: Option<String>,
    /// A skill can score well in spite of these.
    high_findings: usize,
}

pub fn build<'a>(view: &'a View, skills: &[&'a Entry]) -> anyhow::Result<Report<'a>> {
    let keeps_reviews = ranking::shows_reviews(view, skills.len());
    let mut judged = ranking::judge_each(view, skills, |found| judge(view, found, keeps_reviews));
    judged.sort_by_key(|(rank, ..)| Reverse((rank.verdict, rank.total_score)));
    let mut data = ScoreData { out_of: TOTAL_POINTS, ranking: Vec::new(), reviews: Vec::new() };
    let mut unverified = Vec::new();
    for (rank, review, unjudged) in judged {
        data.ranking.push(rank);
        data.reviews.extend(review.map(|review| *review));
        unverified.extend(unjudged);
    }

    let mut page = Page::default();
    if skills.len() > 1 {
        add_ranking(&mut page, view, &data.ranking);
    }
    for review in &data.reviews {
        review.add_to(&mut page, view, if skills.len() > 1 { 2 } else { 1 });
    }
    let mut report = Report::new(view, page, &data).about(skills);
    report.not_verified.extend(unverified);
    let failing = data.ranking.iter().filter(|rank| rank.verdict == Verdict::NotQualified);
    report.failing = failing.map(|rank| rank.skill.clone()).collect();
    Ok(report)
}

fn judge(view: &View, found: Found, keeps_review: bool) -> (Rank, Option<Box<SkillReview>>, Vec<Unverified>) {
    let review = rubric::review(view, found);
    let worst = losses(&review.dimensions).first().and_then(|(_, check)| check.shortfalls().first());
    let rank = Rank {
        skill: view.label(found.skill),
        verdict: review.verdict,
        total_score: review.total_score,
        scores: review.dimensions.each_ref().map(|dimension| dimension.score),
        main_weakness: worst.map(|shortfall| shortfall.evidence.clone()),
        high_findings: found.findings.iter().filter(|finding| finding.severity() == Severity::High).count(),
    };
    let unverified = ranking::unverified(&rank.skill, &review.dimensions);
    (rank, keeps_review.then(|| Box::new(SkillReview::new(view, found.skill, review))), unverified)
}

fn add_ranking(page: &mut Page, view: &View, ranks: &[Rank]) {
    page.heading(1, format!("Skill Scores - {}", view.options.today));
    let tally = ranks.chunk_by(|a, b| a.verdict == b.verdict);
    let tally = tally.map(|same| format!("{} {}", thousands(same.len()), same[0].verdict.label()));
    page.paragraph(format!("{}: {}.", count(ranks.len(), "skill"), list(tally)));
    page.heading(2, "Ranking");
    page.paragraph(
        "Dimensions, each out of 5: structure, triggering, workflow, progressive disclosure, resources, \
         examples and outputs, maintainability.",
    );
    page.table(
        ["#", "Skill", "Verdict", "Total", "Dimensions", "Main weakness"],
        ranking::shown(view, ranks).into_iter().map(|(place, rank)| {
            [
                place.to_string().into(),
                Text::verbatim(&rank.skill),
                flagged_verdict(rank),
                format!("{}/{TOTAL_POINTS}", rank.total_score).into(),
                rank.scores.map(|score| score.to_string()).join(" ").into(),
                rank.main_weakness.as_deref().unwrap_or("-").into(),
            ]
        }),
    );
    ranking::add_note(page, view, "score", ranks.len());
}

fn flagged_verdict(rank: &Rank) -> Text {
    match rank.high_findings {
        0 => shown_verdict(rank.verdict),
        number => Text::from(format!("{} (⚠️ {})", rank.verdict.label(), count(number, "High finding")))
            .toned(Tone::Bad),
    }
}

fn shown_verdict(verdict: Verdict) -> Text {
    Text::from(verdict.label()).toned(match verdict {
        Verdict::Qualified => Tone::Good,
        Verdict::Borderline => Tone::Warning,
        Verdict::NotQualified => Tone::Bad,
    })
}
