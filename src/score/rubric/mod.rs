//! The seven-dimension rubric. Each dimension is one file, which lists its checks and judges them.

pub mod body;
mod disclosure;
pub mod examples;
mod maintainability;
mod resources;
pub mod scorecard;
pub mod structure;
mod triggering;
mod workflow;

use body::Body;
use scorecard::{Found, Gravity, Part, Shortfall};
use serde::Serialize;

use crate::resolve::Project;

const DIMENSION_POINTS: u8 = 5;
pub const TOTAL_POINTS: u8 = 7 * DIMENSION_POINTS;
pub const QUALIFYING_TOTAL: u8 = 24;
const BORDERLINE_TOTAL: u8 = 16;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    NotQualified,
    Borderline,
    Qualified,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::NotQualified => "Not Qualified",
            Self::Borderline => "Borderline",
            Self::Qualified => "Qualified",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Review {
    pub verdict: Verdict,
    pub total_score: u8,
    pub critical_blockers: Vec<Shortfall>,
    pub dimensions: [Part; 7],
}

pub fn review(project: &Project, found: Found) -> Review {
    let skill = found.skill;
    let body = Body::of(&skill.parsed);
    let mut dimensions = [
        ("Structure", structure::checks(project, found)),
        ("Triggering", triggering::checks(found)),
        ("Workflow", workflow::checks(skill, &body)),
        ("Progressive disclosure", disclosure::checks(skill, &body)),
        ("Resources", resources::checks(found, &body)),
        ("Examples and outputs", examples::checks(skill, &body)),
        ("Maintainability", maintainability::checks(found, &body)),
    ]
    .map(|(name, checks)| Part::new(name, DIMENSION_POINTS, checks));
    if !skill.is_legible() {
        scorecard::void(&mut dimensions, structure::READABLE);
    }
    let losses = scorecard::losses(&dimensions);
    let blocking = losses.iter().filter(|(_, check)| check.gravity == Gravity::Critical);
    let critical_blockers: Vec<_> = blocking.flat_map(|(_, check)| check.shortfalls()).cloned().collect();
    let total_score = dimensions.iter().map(|dimension| dimension.score).sum();
    let verdict = match total_score {
        _ if !critical_blockers.is_empty() => Verdict::NotQualified,
        QUALIFYING_TOTAL.. => Verdict::Qualified,
        BORDERLINE_TOTAL.. => Verdict::Borderline,
        _ => Verdict::NotQualified,
    };
    Review { verdict, total_score, critical_blockers, dimensions }
}
