//! One skill's report, with the headings of PAI's own.

use serde::Serialize;

use super::{Wording, issues_of, results};
use crate::base::phrase::{code, count};
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::{Page, Text};
use crate::reports::scorecard::capped;
use crate::score::pai::{PASS_MARK, RAW_POINTS, SHOWN_POINTS, Status, Validation};
use crate::score::scorecard::{Gravity, Shortfall};

/// Each gravity, with the headings over its issues and over their fixes.
const TIERS: [(Gravity, &str, &str); 3] = [
    (Gravity::Critical, "Critical Issues (Must Fix)", "Immediate Actions"),
    (Gravity::Major, "Major Issues (Should Fix)", "Short-term Improvements"),
    (Gravity::Minor, "Minor Issues (Nice to Fix)", "Long-term Enhancements"),
];

#[derive(Serialize)]
pub struct SkillReport {
    skill: String,
    path: String,
    #[serde(flatten)]
    validation: Validation,
    next_steps: String,
    canonical_reference: &'static str,
}

impl SkillReport {
    pub fn new(view: &View, skill: &Entry, validation: Validation) -> Self {
        Self {
            skill: view.label(skill),
            path: view.display(skill.path()),
            next_steps: next_steps(&validation),
            canonical_reference: validation.style.standard(),
            validation,
        }
    }

    pub fn add_to(&self, page: &mut Page, view: &View, level: usize) {
        let wording = Wording::of(self.validation.status);
        page.heading(level, Text::from("Skill Validation Report: ").then(Text::verbatim(&self.skill)));
        page.bullets([
            Text::labelled("Date", view.options.today.to_string()),
            Text::labelled("Validator", "skills-audit"),
            Text::labelled(
                "Skill",
                format!("{}, in the {} style", code(&self.path), self.validation.style.label()),
            ),
            Text::labelled("Overall Status", wording.overall).toned(wording.tone),
        ]);
        page.heading(level + 1, "Executive Summary");
        self.add_summary(page, &wording);
        page.heading(level + 1, "Validation Results");
        results::add_to(page, view, &self.validation, level + 2);
        page.heading(level + 1, "Issues Identified");
        for (gravity, title, _) in TIERS {
            page.heading(level + 2, title);
            page.numbered(capped(view, self.shortfalls(gravity).map(|issue| issue.evidence.clone())));
        }
        page.heading(level + 1, "Recommendations");
        for (gravity, _, title) in TIERS {
            let mut seen = rustc_hash::FxHashSet::default();
            let fixes = self.shortfalls(gravity).map(|issue| &issue.fix).filter(|fix| seen.insert(*fix));
            page.heading(level + 2, title);
            page.numbered(capped(view, fixes.cloned()));
        }
        page.heading(level + 1, "Compliance Status");
        let status = format!("{} {} - {}", wording.mark, wording.label, wording.meaning);
        page.paragraph(Text::labelled("This skill is", status).toned(wording.tone));
        page.paragraph(Text::labelled("Next Steps", &self.next_steps));
        page.heading(level + 1, "Canonical Reference");
        page.paragraph(format!("The checks are built in, and follow {}.", code(self.canonical_reference)));
    }

    fn add_summary(&self, page: &mut Page, wording: &Wording) {
        let validation = &self.validation;
        let archetype =
            validation.archetype.map_or("None in the TitleCase style", |shape| shape.expected.label());
        let issues = |gravity| issues_of(validation, gravity).to_string();
        page.bullets([
            Text::labelled(
                "Overall Score",
                format!("{}/{SHOWN_POINTS} ({}%)", validation.score, validation.percentage),
            ),
            Text::labelled("Archetype", archetype),
            Text::labelled("Compliance Status", wording.summary),
            Text::labelled("Critical Issues", issues(Gravity::Critical)),
            Text::labelled("Major Issues", issues(Gravity::Major)),
            Text::labelled("Minor Issues", issues(Gravity::Minor)),
        ]);
        let overruled = match validation.status {
            _ if validation.score < PASS_MARK => "",
            Status::NonCompliant => " A critical issue fails the skill, whatever its score.",
            Status::PartiallyCompliant => " A broken requirement keeps it from passing, whatever its score.",
            Status::Compliant => "",
        };
        page.paragraph(format!(
            "The six categories come to {} of {RAW_POINTS} points, scaled to PAI's {SHOWN_POINTS}.{overruled}",
            validation.raw_score
        ));
    }

    fn shortfalls(&self, gravity: Gravity) -> impl Iterator<Item = &Shortfall> {
        self.validation
            .issues
            .iter()
            .filter(move |issue| issue.gravity == gravity)
            .map(|issue| &issue.shortfall)
    }
}

fn next_steps(validation: &Validation) -> String {
    let (critical, major) = (issues_of(validation, Gravity::Critical), issues_of(validation, Gravity::Major));
    match validation.status {
        Status::NonCompliant => {
            format!("Fix the {}, then validate again.", count(critical, "critical issue"))
        }
        Status::PartiallyCompliant if major > 0 => {
            format!("Fix the {}, then validate again.", count(major, "major issue"))
        }
        Status::PartiallyCompliant => format!("Fix minor issues until the score reaches {PASS_MARK}."),
        Status::Compliant => "Validate again whenever a workflow is added, renamed or removed.".to_owned(),
    }
}
