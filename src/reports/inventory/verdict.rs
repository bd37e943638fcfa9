//! One of three outcomes, never stronger than the evidence.

use serde::{Serialize, Serializer};

use super::Survey;
use super::skills::SkillRow;
use crate::base::phrase::{code, count, list, some_of, thousands};
use crate::base::severity::Severity;
use crate::model::layout::UnverifiedSubject;
use crate::model::upkeep::RecordState;
use crate::rules::Family;
use crate::rules::finding::{Basis, Finding};

#[derive(Serialize)]
pub struct Verdict {
    pub outcome: Outcome,
    pub reason: String,
    pub confidence: Confidence,
    pub confidence_reason: String,
    /// Why "unneeded" may be wrong, if usage records stopped long ago.
    pub usage_warning: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Healthy,
    HealthyWithFindings,
    RequiresAttention,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Healthy => "HEALTHY",
            Self::HealthyWithFindings => "HEALTHY WITH FINDINGS",
            Self::RequiresAttention => "REQUIRES ATTENTION",
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.label())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub fn label(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

pub fn decide(survey: &Survey, skills: &[SkillRow], unverified: usize) -> Verdict {
    let view = survey.view;
    let is_grave = |finding: &&Finding| {
        finding.severity() == Severity::High
            || (finding.rule.family == Family::Safety && finding.severity() > Severity::Low)
    };
    let grave: Vec<&Finding> = survey.findings.iter().copied().filter(is_grave).collect();
    let has_unread = view.upkeep.records.iter().any(|record| record.state == RecordState::Unreadable)
        || view.layout.unverified.iter().any(|item| matches!(item.what, UnverifiedSubject::Path(_)));
    let (outcome, mut reason) = match (grave.len(), survey.findings.len()) {
        (0, 0) if has_unread => {
            (Outcome::HealthyWithFindings, "No fault was found, but not every file could be read".to_owned())
        }
        (0, 0) => (Outcome::Healthy, "No fault was found".to_owned()),
        (0, lesser) => {
            (Outcome::HealthyWithFindings, format!("{}, none of them High", count(lesser, "finding")))
        }
        (number, _) => {
            (Outcome::RequiresAttention, format!("{}: {}", count(number, "serious finding"), by_rule(&grave)))
        }
    };

    let hidden = view.audit.suppression.hidden.len();
    if hidden > 0 {
        reason.push_str(&format!(", leaving aside {}", count(hidden, "suppressed finding")));
    }

    let known = skills.iter().filter(|skill| skill.usage.is_some()).count();
    // What is missing cannot undo a fault that was seen.
    let is_proven = grave.iter().any(|finding| finding.fault.basis == Basis::Fact);
    let confidence = match unverified {
        0 => Confidence::High,
        _ if !is_proven && (has_unread || known * 2 < skills.len()) => Confidence::Low,
        _ => Confidence::Medium,
    };
    let mut confidence_reason =
        format!("usage is on record for {} of {}", thousands(known), count(skills.len(), "skill"));
    if unverified > 0 {
        confidence_reason.push_str(", and the last section lists what could not be checked");
    }
    Verdict { outcome, reason, confidence, confidence_reason, usage_warning: usage_warning(survey) }
}

fn usage_warning(survey: &Survey) -> Option<String> {
    let view = survey.view;
    let last = *survey.stopped_records.values().max()?;
    let homes =
        survey.stopped_records.keys().map(|&realm| code(view.display(&view.layout.realm(realm).home)));
    Some(format!(
        "The usage records in {} stop on {last}, {} days ago. Idleness is counted to their end, and any later use \
         is unknown.",
        some_of(homes, 3),
        view.options.today.days_since(last)
    ))
}

fn by_rule(findings: &[&Finding]) -> String {
    let mut rules: Vec<&str> = findings.iter().map(|finding| finding.rule.id).collect();
    rules.sort_unstable();
    list(rules.chunk_by(|one, next| one == next).map(|same| format!("{} {}", thousands(same.len()), same[0])))
}
