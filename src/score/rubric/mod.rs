//! The seven-dimension rubric. Each dimension is one file, which lists its checks and judges them.

mod disclosure;
pub mod examples;
mod maintainability;
mod resources;
pub mod structure;
pub mod template;
pub mod triggering;
mod workflow;

use super::body::Body;
use super::scorecard::{self, Found, Gravity, Part, Shortfall};
use serde::Serialize;
use template::{SharedLines, Template};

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

#[derive(Debug, Serialize)]
pub struct Review {
    pub verdict: Verdict,
    pub total_score: u8,
    pub critical_blockers: Vec<Shortfall>,
    pub dimensions: [Part; 7],
}

pub fn review(project: &Project, shared: &SharedLines, found: Found) -> Review {
    let skill = found.skill;
    let mut body = Body::of(&skill.parsed);
    let has_content = workflow::has_content(&body);
    let template = Template::remove(&mut body, skill, shared);
    let mut dimensions = [
        ("Structure", structure::checks(project, found, &template)),
        ("Triggering", triggering::checks(found, shared)),
        ("Workflow", workflow::checks(skill, &body, has_content)),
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
