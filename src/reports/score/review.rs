//! One skill's written review.

use serde::Serialize;

use crate::base::phrase::{code, count, list};
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::{Page, Text};
use crate::reports::scorecard::{Verdict, capped};
use crate::score::rubric::{QUALIFYING_TOTAL, Review, TOTAL_POINTS};
use crate::score::scorecard::{Outcome, Part, losses};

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
    pub fn new(view: &View, skill: &Entry, review: Review) -> Self {
        let (mut weaknesses, mut recommended_fixes) = (Vec::new(), Vec::new());
        let mut seen = rustc_hash::FxHashSet::default();
        for (dimension, check) in losses(&review.dimensions) {
            let evidence =
                capped(view, check.shortfalls().iter().map(|shortfall| shortfall.evidence.clone()));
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
            skill: view.label(skill),
            path: view.display(skill.path()),
            strengths: review.dimensions.iter().filter_map(strength).collect(),
            weaknesses,
            recommended_fixes,
            review,
        }
    }

    pub fn add_to(&self, page: &mut Page, view: &View, level: usize) {
        let review = &self.review;
        page.heading(level, Text::from("Skill Score: ").then(Text::verbatim(&self.skill)));
        page.paragraph(code(&self.path));
        page.heading(level + 1, "Verdict");
        let total = format!(": {}/{TOTAL_POINTS}{}", review.total_score, self.reason());
        page.paragraph(Text::strong(review.verdict.label()).toned(review.verdict.tone()).then(total));
        if !review.critical_blockers.is_empty() {
            page.heading(level + 1, "Critical Blockers");
            page.bullets(capped(
                view,
                review.critical_blockers.iter().map(|blocker| blocker.evidence.clone()),
            ));
        }
        page.heading(level + 1, "Score Summary");
        page.table(["Dimension", "Score", "Rating", "Checks not met"], review.dimensions.iter().map(row));
        page.heading(level + 1, "What Works Well");
        page.bullets(&self.strengths);
        page.heading(level + 1, "What Needs Work");
        page.bullets(&self.weaknesses);
        page.heading(level + 1, "Next Fixes");
        page.numbered(capped(view, self.recommended_fixes.iter().cloned()));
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
