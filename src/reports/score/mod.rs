//! `score`: the seven-dimension rubric, as a review of each skill or a ranking of many.

mod review;

use review::SkillReview;
use serde::Serialize;

use super::page::{Page, Text, Tone};
use super::scorecard::{self, Scorecard, Verdict as _};
use super::{Report, View};
use crate::base::phrase::count;
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::score::rubric::template::SharedLines;
use crate::score::rubric::{self, Review, TOTAL_POINTS, Verdict};
use crate::score::scorecard::{Found, Part, losses};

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

struct Rubric(SharedLines);

pub fn build<'a>(view: &'a View, skills: &[&'a Entry]) -> Report<'a> {
    scorecard::build(&Rubric(SharedLines::around(view, skills)), view, skills)
}

impl Scorecard for Rubric {
    type Judgement = Review;
    type Rank = Rank;
    type Detail = SkillReview;
    const COMMAND: &str = "score";

    fn judge(&self, view: &View, found: Found) -> Review {
        rubric::review(view, &self.0, found)
    }

    fn parts(review: &Review) -> &[Part] {
        &review.dimensions
    }

    fn rank(view: &View, found: Found, review: &Review) -> Rank {
        let worst = losses(&review.dimensions).first().and_then(|(_, check)| check.shortfalls().first());
        Rank {
            skill: view.label(found.skill),
            verdict: review.verdict,
            total_score: review.total_score,
            scores: review.dimensions.each_ref().map(|dimension| dimension.score),
            main_weakness: worst.map(|shortfall| shortfall.evidence.clone()),
            high_findings: found
                .findings
                .iter()
                .filter(|finding| finding.severity() == Severity::High)
                .count(),
        }
    }

    fn detail(view: &View, skill: &Entry, review: Review) -> SkillReview {
        SkillReview::new(view, skill, review)
    }

    fn add_detail(page: &mut Page, view: &View, review: &SkillReview, level: usize) {
        review.add_to(page, view, level);
    }

    fn finish<'a>(view: &'a View, page: Page, ranking: Vec<Rank>, reviews: Vec<SkillReview>) -> Report<'a> {
        Report::new(view, page, &ScoreData { out_of: TOTAL_POINTS, ranking, reviews })
    }
}

impl scorecard::Rank for Rank {
    type Verdict = Verdict;
    const TITLE: &str = "Skill Scores";

    fn skill(&self) -> &str {
        &self.skill
    }

    fn result(&self) -> (Verdict, u8) {
        (self.verdict, self.total_score)
    }

    fn add_table(page: &mut Page, ranks: &[&Self]) {
        page.table(
            [
                "Skill",
                "Verdict",
                "Total",
                "Str",
                "Trig",
                "Work",
                "Disc",
                "Res",
                "Ex",
                "Maint",
                "Main weakness",
            ],
            ranks.iter().map(|rank| {
                let [structure, triggering, workflow, disclosure, resources, examples, maintainability] =
                    rank.scores.map(|score| Text::from(score.to_string()));
                [
                    Text::verbatim(&rank.skill),
                    flagged_verdict(rank),
                    format!("{}/{TOTAL_POINTS}", rank.total_score).into(),
                    structure,
                    triggering,
                    workflow,
                    disclosure,
                    resources,
                    examples,
                    maintainability,
                    rank.main_weakness.as_deref().unwrap_or("-").into(),
                ]
            }),
        );
        page.paragraph(
            "Each out of 5: Str is structure, Trig triggering, Work workflow, Disc progressive disclosure, \
             Res resources, Ex examples and outputs, Maint maintainability.",
        );
    }
}

fn flagged_verdict(rank: &Rank) -> Text {
    match rank.high_findings {
        0 => scorecard::shown(rank.verdict),
        number => Text::from(format!("{} (⚠️ {})", rank.verdict.label(), count(number, "High finding")))
            .toned(Tone::Bad),
    }
}

impl scorecard::Verdict for Verdict {
    const FAILING: Self = Self::NotQualified;

    fn label(self) -> &'static str {
        match self {
            Self::NotQualified => "Not Qualified",
            Self::Borderline => "Borderline",
            Self::Qualified => "Qualified",
        }
    }

    fn tone(self) -> Tone {
        match self {
            Self::NotQualified => Tone::Bad,
            Self::Borderline => Tone::Warning,
            Self::Qualified => Tone::Good,
        }
    }
}
