//! `score`: the seven-dimension rubric, as a review of each skill or a ranking of many.

pub mod ranking;
mod review;

use std::cmp::Reverse;

use serde::Serialize;

use super::Report;
use crate::analysis::rubric::scorecard::{Found, losses};
use crate::analysis::rubric::{self, TOTAL_POINTS, Verdict};
use crate::document::{Document, Text, Tone};
use crate::finding::Severity;
use crate::model::layout::Gap;
use crate::model::{Collection, Entry};
use crate::phrase::{count, list, thousands};
use crate::pipeline::Audit;
use review::SkillReview;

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

pub fn build<'a>(audit: &'a Audit, skills: &[&'a Entry]) -> anyhow::Result<Report<'a>> {
    let collection = &audit.collection;
    let keeps_reviews = ranking::shows_reviews(collection, skills.len());
    let mut judged = ranking::judge_each(audit, skills, |found| judge(collection, found, keeps_reviews));
    judged.sort_by_key(|(rank, ..)| Reverse((rank.verdict, rank.total_score)));
    let mut data = ScoreData { out_of: TOTAL_POINTS, ranking: Vec::new(), reviews: Vec::new() };
    let mut gaps = Vec::new();
    for (rank, review, unjudged) in judged {
        data.ranking.push(rank);
        data.reviews.extend(review.map(|review| *review));
        gaps.extend(unjudged);
    }

    let mut document = Document::default();
    if skills.len() > 1 {
        add_ranking(&mut document, collection, &data.ranking);
    }
    for review in &data.reviews {
        review.add_to(&mut document, collection, if skills.len() > 1 { 2 } else { 1 });
    }
    let mut report = Report::new(audit, document, &data).about(skills);
    report.not_verified.extend(gaps);
    let failing = data.ranking.iter().filter(|rank| rank.verdict == Verdict::NotQualified);
    report.failing = failing.map(|rank| rank.skill.clone()).collect();
    Ok(report)
}

fn judge(
    collection: &Collection,
    found: Found,
    keeps_review: bool,
) -> (Rank, Option<Box<SkillReview>>, Vec<Gap>) {
    let review = rubric::review(collection, found);
    let worst = losses(&review.dimensions).first().and_then(|(_, check)| check.shortfalls().first());
    let rank = Rank {
        skill: collection.label(found.skill),
        verdict: review.verdict,
        total_score: review.total_score,
        scores: review.dimensions.each_ref().map(|dimension| dimension.score),
        main_weakness: worst.map(|shortfall| shortfall.evidence.clone()),
        high_findings: found.findings.iter().filter(|finding| finding.severity() == Severity::High).count(),
    };
    let gaps = ranking::gaps(&rank.skill, &review.dimensions);
    (rank, keeps_review.then(|| Box::new(SkillReview::new(collection, found.skill, review))), gaps)
}

fn add_ranking(document: &mut Document, collection: &Collection, ranks: &[Rank]) {
    document.heading(1, format!("Skill Scores - {}", collection.settings.today));
    let tally = ranks.chunk_by(|a, b| a.verdict == b.verdict);
    let tally = tally.map(|same| format!("{} {}", thousands(same.len()), same[0].verdict.label()));
    document.paragraph(format!("{}: {}.", count(ranks.len(), "skill"), list(tally)));
    document.heading(2, "Ranking");
    document.paragraph(
        "Dimensions, each out of 5: structure, triggering, workflow, progressive disclosure, resources, \
         examples and outputs, maintainability.",
    );
    document.table(
        ["#", "Skill", "Verdict", "Total", "Dimensions", "Main weakness"],
        ranking::shown(collection, ranks).into_iter().map(|(place, rank)| {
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
    ranking::add_note(document, collection, "score", ranks.len());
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
