//! What both scorecards are made of: parts that start full, and checks that say why a point was lost.

use serde::Serialize;

use crate::base::paths::slashed;
use crate::base::phrase::code;
use crate::disk::Files;
use crate::model::Entry;
use crate::rules::Rule;
use crate::rules::finding::Finding;

#[derive(Debug, Serialize)]
pub struct Part {
    pub name: &'static str,
    pub score: u8,
    pub out_of: u8,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    /// The most that it can cost.
    pub at_stake: u8,
    /// When it costs points, and how many.
    pub costs_when: &'static str,
    pub gravity: Gravity,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// A critical loss decides the verdict, whatever the total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gravity {
    Minor,
    Major,
    Critical,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Met {
        evidence: String,
    },
    Lost {
        points: u8,
        shortfalls: Vec<Shortfall>,
    },
    NotApplicable,
    /// It costs nothing, and is listed under Not Verified.
    NotJudged {
        why: &'static str,
    },
}

/// Backticks mark code, as in a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Shortfall {
    pub evidence: String,
    pub fix: String,
}

pub const OTHER_LANGUAGE: Outcome = Outcome::NotJudged { why: "the wording can be judged only in English" };

impl Outcome {
    pub fn met(evidence: impl Into<String>) -> Self {
        Self::Met { evidence: evidence.into() }
    }

    /// Loses all that is at stake.
    pub fn lost(evidence: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Lost {
            points: u8::MAX,
            shortfalls: vec![Shortfall { evidence: evidence.into(), fix: fix.into() }],
        }
    }

    /// Met, with this evidence, if nothing falls short.
    pub fn unless(shortfalls: Vec<Shortfall>, evidence: impl Into<String>) -> Self {
        if shortfalls.is_empty() { Self::met(evidence) } else { Self::Lost { points: u8::MAX, shortfalls } }
    }

    /// If lost, costs this much for each shortfall, up to what is at stake.
    pub fn costing(self, each: u8) -> Self {
        match self {
            Self::Lost { shortfalls, .. } => {
                let points = each.saturating_mul(u8::try_from(shortfalls.len()).unwrap_or(u8::MAX));
                Self::Lost { points, shortfalls }
            }
            other => other,
        }
    }

    pub fn only_if(self, applies: bool) -> Self {
        if applies { self } else { Self::NotApplicable }
    }

    /// A loss that rests on English words is not held against another language.
    pub fn in_language(self, is_english: bool) -> Self {
        if is_english || !matches!(self, Self::Lost { .. }) { self } else { OTHER_LANGUAGE }
    }
}

impl Check {
    pub fn new(name: &'static str, at_stake: u8, costs_when: &'static str, mut outcome: Outcome) -> Self {
        if let Outcome::Lost { points, .. } = &mut outcome {
            *points = at_stake.min(*points);
        }
        Self { name, at_stake, costs_when, gravity: Gravity::Minor, outcome }
    }

    pub fn major(self) -> Self {
        Self { gravity: Gravity::Major, ..self }
    }

    pub fn critical(self) -> Self {
        Self { gravity: Gravity::Critical, ..self }
    }

    pub fn points_lost(&self) -> u8 {
        if let Outcome::Lost { points, .. } = self.outcome { points } else { 0 }
    }

    pub fn shortfalls(&self) -> &[Shortfall] {
        if let Outcome::Lost { shortfalls, .. } = &self.outcome { shortfalls } else { &[] }
    }
}

impl Part {
    pub fn new(name: &'static str, out_of: u8, checks: Vec<Check>) -> Self {
        let score = checks.iter().fold(out_of, |left, check| left.saturating_sub(check.points_lost()));
        Self { name, score, out_of, checks }
    }
}

/// How many of the marks a figure falls short of. Each costs a point.
pub fn marks_missed(figure: usize, marks: &[usize]) -> u8 {
    marks.iter().map(|&mark| u8::from(figure < mark)).sum()
}

/// With no text to judge nothing is earned, and the check named `cause` alone says why.
pub fn void(parts: &mut [Part], cause: &str) {
    for part in parts {
        part.score = 0;
        let others = part.checks.iter_mut().filter(|check| check.name != cause);
        others.for_each(|check| check.outcome = Outcome::NotApplicable);
    }
}

/// The checks that lost points, gravest and dearest first.
pub fn losses(parts: &[Part]) -> Vec<(&Part, &Check)> {
    let all = parts.iter().flat_map(|part| part.checks.iter().map(move |check| (part, check)));
    let mut lost: Vec<_> = all.filter(|(_, check)| check.points_lost() > 0).collect();
    lost.sort_by_key(|(_, check)| std::cmp::Reverse((check.gravity, check.points_lost())));
    lost
}

/// The names of the checks that could not be judged, each with the reason.
pub fn not_judged(parts: &[Part]) -> Vec<(&'static str, &'static str)> {
    let checks = parts.iter().flat_map(|part| &part.checks);
    checks
        .filter_map(|check| match check.outcome {
            Outcome::NotJudged { why } => Some((check.name, why)),
            _ => None,
        })
        .collect()
}

/// What the rules found in one skill, so that no scorecard detects a fault a second time.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub files: &'a Files,
    pub skill: &'a Entry,
    pub findings: &'a [&'a Finding],
}

impl Found<'_> {
    pub fn by(&self, rules: &[&Rule]) -> Vec<Shortfall> {
        self.matching(|finding| rules.iter().any(|rule| finding.rule.is(rule)))
    }

    pub fn matching(&self, keep: impl Fn(&Finding) -> bool) -> Vec<Shortfall> {
        let shortfall = |finding: &&Finding| {
            let fault = &finding.fault;
            let file = fault.location.path.strip_prefix(self.skill.folder()).map(slashed);
            let evidence = match (file, fault.location.line) {
                (Ok(file), Some(line)) => {
                    format!("{} ({})", fault.message, code(format!("{file}:{line}")))
                }
                _ => fault.message.clone(),
            };
            // A scorecard lists fixes apart from their evidence, so each must name what it is for.
            let unnamed = fault
                .value
                .as_ref()
                .filter(|value| fault.message.contains(*value) && !fault.fix.contains('`'));
            let fix =
                unnamed.map_or_else(|| fault.fix.clone(), |value| format!("{}: {}", code(value), fault.fix));
            Shortfall { evidence, fix }
        };
        self.findings.iter().filter(|finding| keep(finding)).map(shortfall).collect()
    }
}
