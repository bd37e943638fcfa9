//! PAI validation: six categories of 10 points, and the compliance status that follows from them.

mod activation;
mod content;
mod routing;

use serde::Serialize;

use super::body::Body;
use super::rubric::structure;
use super::scorecard::{self, Found, Gravity, Part, Shortfall};
use crate::measure::pai::layout::Shape;
use crate::measure::pai::route_quality::{self, JudgedRoute};
use crate::measure::pai::triggers::{Category, Triggers};
use crate::resolve::pai::Style;
use crate::resolve::pai::routing::{Position, Routing};
use crate::resolve::{Project, pai};
use crate::text::prose;

const CATEGORY_POINTS: u8 = 10;
pub const RAW_POINTS: u8 = 6 * CATEGORY_POINTS;
/// PAI's report shows its six tens out of 70.
pub const SHOWN_POINTS: u8 = 70;
pub const PASS_MARK: u8 = 60;

/// The checks that PAI leaves to a person.
pub const NOT_SCORED: [&str; 3] = [
    "Whether the triggers sound like real requests when read aloud",
    "Whether the examples demonstrate the capabilities clearly",
    "Whether integration points and configuration are documented where they apply",
];

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    NonCompliant,
    PartiallyCompliant,
    Compliant,
}

#[derive(Debug, Serialize)]
pub struct Validation {
    pub status: Status,
    pub style: Style,
    /// Out of [`SHOWN_POINTS`].
    pub score: u8,
    pub raw_score: u8,
    pub percentage: u8,
    /// The TitleCase style has no archetypes.
    pub archetype: Option<Shape>,
    pub routing: RoutingSummary,
    pub triggers: Vec<Coverage>,
    pub linkage: content::Linkage,
    pub categories: [Part; 6],
    /// Gravest first.
    pub issues: Vec<Issue>,
}

#[derive(Debug, Serialize)]
pub struct RoutingSummary {
    pub location: Position,
    pub total_workflows: usize,
    pub routed_workflows: usize,
    pub orphan_workflows: Vec<String>,
    pub dead_routes: Vec<String>,
    pub routes: Vec<JudgedRoute>,
}

#[derive(Debug, Serialize)]
pub struct Coverage {
    pub category: Category,
    pub phrase: Option<String>,
    /// False for the tool category in a skill with no tools, and for what its language hides.
    pub applies: bool,
}

#[derive(Debug, Serialize)]
pub struct Issue {
    pub gravity: Gravity,
    #[serde(flatten)]
    pub shortfall: Shortfall,
}

/// All that the checks look at.
struct Facts<'a> {
    found: Found<'a>,
    style: Style,
    routing: Routing<'a>,
    routes: Vec<JudgedRoute>,
    triggers: Triggers<'a>,
    body: Body<'a>,
    has_core: bool,
}

impl Facts<'_> {
    fn is_classic(&self) -> bool {
        self.style == Style::Classic
    }
}

pub fn validate(project: &Project, found: Found) -> Validation {
    let skill = found.skill;
    let (style, routing) = (pai::style(project, skill), Routing::of(project, skill));
    let facts = Facts {
        found,
        style,
        routes: route_quality::judge(skill, style, &routing),
        routing,
        triggers: Triggers::of(skill, style),
        body: Body::of(&skill.parsed),
        has_core: pai::core_of(project, skill).is_some(),
    };
    let mut categories = [
        ("Structural Validation", content::structure(&facts)),
        ("Routing Validation", routing::checks(&facts)),
        ("Activation Triggers", activation::checks(&facts)),
        ("Documentation", content::documentation(&facts)),
        ("Integration", content::integration(&facts)),
        ("Quality", content::quality(&facts)),
    ]
    .map(|(name, checks)| Part::new(name, CATEGORY_POINTS, checks));
    if !skill.is_legible() {
        scorecard::void(&mut categories, structure::READABLE);
    }
    let raw_score = categories.iter().map(|category| category.score).sum();
    let (score, issues) = (scaled(raw_score, SHOWN_POINTS), issues(&categories));
    Validation {
        status: status(&facts, score, &issues),
        style,
        score,
        raw_score,
        percentage: scaled(raw_score, 100),
        archetype: facts.is_classic().then(|| Shape::of(skill)),
        triggers: coverage(&facts),
        linkage: content::Linkage::of(found),
        routing: summarise(&facts.routing, facts.routes),
        categories,
        issues,
    }
}

/// Rounds half up, so that 51 of 60, which is 85%, is the pass mark of 60 out of 70.
fn scaled(raw: u8, out_of: u8) -> u8 {
    let whole = u16::from(RAW_POINTS);
    u8::try_from((u16::from(raw) * u16::from(out_of) + whole / 2) / whole).unwrap_or(out_of)
}

fn issues(categories: &[Part]) -> Vec<Issue> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut issues = Vec::new();
    for (_, check) in scorecard::losses(categories) {
        let new = check.shortfalls().iter().filter(|shortfall| seen.insert(&shortfall.evidence));
        issues.extend(new.map(|shortfall| Issue { gravity: check.gravity, shortfall: shortfall.clone() }));
    }
    issues
}

/// The TitleCase standard has no points to make up for a broken requirement, so any major issue counts.
fn status(facts: &Facts, score: u8, issues: &[Issue]) -> Status {
    let has = |gravity| issues.iter().any(|issue| issue.gravity == gravity);
    let breaks_requirement =
        if facts.is_classic() { routing::is_out_of_place(facts) } else { has(Gravity::Major) };
    if has(Gravity::Critical) {
        Status::NonCompliant
    } else if breaks_requirement || score < PASS_MARK {
        Status::PartiallyCompliant
    } else {
        Status::Compliant
    }
}

fn coverage(facts: &Facts) -> Vec<Coverage> {
    let has_tools = ["tools", "Tools"].iter().any(|folder| {
        facts.found.skill.bundle.files_in(folder).iter().any(|file| !file.name().starts_with('.'))
    });
    let cover = |&(category, phrase): &(Category, Option<&str>)| Coverage {
        category,
        phrase: phrase.map(prose::excerpt),
        applies: phrase.is_some() || (facts.triggers.is_english && (category != Category::Tool || has_tools)),
    };
    facts.triggers.coverage.iter().map(cover).collect()
}

fn summarise(routing: &Routing, routes: Vec<JudgedRoute>) -> RoutingSummary {
    RoutingSummary {
        location: routing.position,
        total_workflows: routing.workflows,
        routed_workflows: routing.workflows - routing.orphans.len(),
        orphan_workflows: routing.orphans.iter().map(|file| file.path.clone()).collect(),
        dead_routes: routing.dead().map(|route| route.path.to_owned()).collect(),
        routes,
    }
}
