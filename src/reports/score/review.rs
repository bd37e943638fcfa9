//! One skill's written review.

use serde::Serialize;

use super::ranking::capped;
use crate::analysis::rubric::scorecard::{Outcome, Part, losses};
use crate::analysis::rubric::{QUALIFYING_TOTAL, Review, TOTAL_POINTS};
use crate::document::{Document, Text};
use crate::model::{Collection, Entry};
use crate::phrase::{code, count, list};

/// What each score from 0 to 5 means.
const RATINGS: [&str; 6] = ["missing or broken", "very weak", "poor", "mixed", "solid", "excellent"];

#[derive(Serialize)]
pub struct SkillReview {
    skill: String,
    path: String,
    #[serde(flatten)]
    review: Review,
    strengths: Vec<String>,
    weaknesses: Vec<String>,
    recommended_fixes: Vec<String>,
}

impl SkillReview {
    pub fn new(collection: &Collection, skill: &Entry, review: Review) -> Self {
        let (mut weaknesses, mut recommended_fixes) = (Vec::new(), Vec::new());
        let mut seen = rustc_hash::FxHashSet::default();
        for (dimension, check) in losses(&review.dimensions) {
            let evidence =
                capped(collection, check.shortfalls().iter().map(|shortfall| shortfall.evidence.clone()));
            weaknesses.push(format!(
                "{} (-{}): {}",
                dimension.name,
                check.points_lost(),
                evidence.join("; ")
            ));
            let fixes = check.shortfalls().iter().map(|shortfall| &shortfall.fix);
            recommended_fixes.extend(fixes.filter(|fix| seen.insert(*fix)).cloned());
        }
        Self {
            skill: collection.label(skill),
            path: collection.display(skill.path()),
            strengths: review.dimensions.iter().filter_map(strength).collect(),
            weaknesses,
            recommended_fixes,
            review,
        }
    }

    pub fn add_to(&self, document: &mut Document, collection: &Collection, level: usize) {
        let review = &self.review;
        document.heading(level, Text::from("Skill Score: ").then(Text::verbatim(&self.skill)));
        document.paragraph(code(&self.path));
        document.heading(level + 1, "Verdict");
        let total = format!(": {}/{TOTAL_POINTS}{}", review.total_score, self.reason());
        let verdict =
            Text { tone: super::shown_verdict(review.verdict).tone, ..Text::strong(review.verdict.label()) };
        document.paragraph(verdict.then(total));
        if !review.critical_blockers.is_empty() {
            document.heading(level + 1, "Critical Blockers");
            document.bullets(capped(
                collection,
                review.critical_blockers.iter().map(|blocker| blocker.evidence.clone()),
            ));
        }
        document.heading(level + 1, "Score Summary");
        document.table(["Dimension", "Score", "Rating", "Checks not met"], review.dimensions.iter().map(row));
        document.heading(level + 1, "What Works Well");
        document.bullets(&self.strengths);
        document.heading(level + 1, "What Needs Work");
        document.bullets(&self.weaknesses);
        document.heading(level + 1, "Next Fixes");
        document.numbered(capped(collection, self.recommended_fixes.iter().cloned()));
    }

    fn reason(&self) -> String {
        let short = QUALIFYING_TOTAL.saturating_sub(self.review.total_score);
        match (self.review.critical_blockers.len(), short) {
            (0, 0) => String::new(),
            (0, _) => format!(", {} short of {QUALIFYING_TOTAL}", count(short.into(), "point")),
            (blockers, _) => format!(", with {}", count(blockers, "critical blocker")),
        }
    }
}

fn row(dimension: &Part) -> [Text; 4] {
    let unmet = list(dimension.checks.iter().filter_map(|check| match check.outcome {
        Outcome::Lost { .. } => Some(check.name.to_owned()),
        Outcome::NotJudged { .. } => Some(format!("{} (not judged)", check.name)),
        _ => None,
    }));
    [
        dimension.name.into(),
        format!("{}/{}", dimension.score, dimension.out_of).into(),
        RATINGS.get(usize::from(dimension.score)).copied().unwrap_or_default().into(),
        if unmet.is_empty() { "-".into() } else { unmet.into() },
    ]
}

/// What a dimension has in its favour, unless it is mostly weak.
fn strength(dimension: &Part) -> Option<String> {
    let met = dimension.checks.iter().filter_map(|check| match &check.outcome {
        Outcome::Met { evidence } => Some(evidence.as_str()),
        _ => None,
    });
    let met: Vec<_> = met.take(3).collect();
    (dimension.score >= 2 && !met.is_empty()).then(|| format!("{}: {}", dimension.name, met.join("; ")))
}
