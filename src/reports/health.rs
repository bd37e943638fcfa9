//! `health`: the Green, Yellow, Red dashboard.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::lint::stray_calls;
use super::{Report, convention_note, recommendations, tally};
use crate::base::date::Date;
use crate::base::phrase::{code, some_of, thousands};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::{Page, Section, Text, Tone};
use crate::resolve::graph::EdgeKind;
use crate::resolve::hierarchy::SkillType;
use crate::rules::Family;
use crate::rules::agents::agent_skill_missing;
use crate::rules::finding::Finding;
use crate::rules::hierarchy::parent_invalid;
use crate::rules::loading::{byte_order_mark, frontmatter_invalid, frontmatter_unquoted};
use crate::rules::pai::route_dead;
use crate::rules::references::{file_missing, reference_missing};
use crate::rules::safety::secret;
use crate::rules::upkeep::job_skill_missing;

const MOST_RECENT: usize = 10;
const MOST_LISTED: usize = 40;

#[derive(Serialize)]
struct HealthData {
    metrics: Vec<Metric>,
    quick_actions: Vec<String>,
    recently_modified: Vec<Modified>,
    missing_type: Vec<String>,
    missing_parent: Vec<String>,
    findings: Tally,
}

#[derive(Serialize)]
struct Tally {
    high: usize,
    medium: usize,
    low: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Metric {
    pub name: &'static str,
    pub value: usize,
    /// What a share is out of.
    pub of: Option<usize>,
    /// The share that `status` goes by, where a convention binds only some of the skills.
    pub judged: Option<Share>,
    /// `None` where the metric is not judged.
    pub status: Option<Status>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    pub value: usize,
    pub of: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Green,
    Yellow,
    Red,
}

#[derive(Serialize)]
struct Modified {
    skill: String,
    date: Date,
    source: DateSource,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum DateSource {
    LastUpdated,
    FileTime,
}

impl Metric {
    pub fn shown_value(&self) -> String {
        match (self.judged, self.of) {
            (Some(judged), _) => format!("{}/{} under the convention", judged.value, judged.of),
            (None, Some(of)) => format!("{}/{of}", self.value),
            (None, None) => self.value.to_string(),
        }
    }

    fn shown_status(&self) -> Text {
        match self.status {
            Some(Status::Green) => Text::from("Green").toned(Tone::Good),
            Some(Status::Yellow) => Text::from("Yellow").toned(Tone::Warning),
            Some(Status::Red) => Text::from("Red").toned(Tone::Bad),
            None => "-".into(),
        }
    }
}

pub fn metrics(view: &View) -> Vec<Metric> {
    let role = |skill: &Entry| view.hierarchy.role(skill.id);
    let total = view.skills().count();
    let has_convention = view.skills().any(|skill| role(skill).follows_convention);
    let share = |name, is_conventional: bool, has: &dyn Fn(&Entry) -> bool| {
        // A skill is not marked down for a convention that does not bind it.
        let judged: Vec<_> =
            view.skills().filter(|skill| !is_conventional || role(skill).follows_convention).collect();
        let judged = Share { value: judged.iter().filter(|skill| has(skill)).count(), of: judged.len() };
        let status = (judged.value * 100).checked_div(judged.of).map(|percent| match percent {
            90.. => Status::Green,
            70.. => Status::Yellow,
            _ => Status::Red,
        });
        let value = view.skills().filter(|skill| has(skill)).count();
        Metric {
            name,
            value,
            of: Some(total),
            judged: (1..total).contains(&judged.of).then_some(judged),
            status,
        }
    };
    let faults = |name, value: usize, is_judged: bool| {
        let status = match value {
            0 => Status::Green,
            _ if value <= 3 || value * 20 <= total => Status::Yellow,
            _ => Status::Red,
        };
        Metric { name, value, of: None, judged: None, status: is_judged.then_some(status) }
    };
    let found = |counts: &dyn Fn(&Finding) -> bool| {
        view.audit.findings.iter().filter(|finding| finding.affects_exit_status() && counts(finding)).count()
    };
    let is_broken = |finding: &Finding| {
        let is_missing_parent =
            finding.rule.is(&parent_invalid::RULE) && finding.severity() == Severity::High;
        let rules = [
            &reference_missing::RULE,
            &file_missing::RULE,
            &agent_skill_missing::RULE,
            &job_skill_missing::RULE,
            &route_dead::RULE,
        ];
        is_missing_parent || rules.iter().any(|rule| finding.rule.is(rule))
    };
    // YAML that one host repairs, another may refuse.
    let is_misreading = |finding: &&Finding| {
        let rules = [&frontmatter_invalid::RULE, &frontmatter_unquoted::RULE, &byte_order_mark::RULE];
        finding.severity() > Severity::Low && rules.iter().any(|rule| finding.rule.is(rule))
    };
    let misread: FxHashSet<_> =
        view.audit.findings.iter().filter(is_misreading).filter_map(|finding| finding.entry).collect();
    let own = view.audited().filter(|entry| !view.is_third_party(entry));
    let calls_of_strays: usize = own.map(|entry| stray_calls(view, entry).count()).sum();
    let names_a_skill =
        |skill: &Entry| view.graph.from(skill.id).iter().any(|edge| edge.kind != EdgeKind::Agent);
    vec![
        Metric { name: "Total skills", value: total, of: None, judged: None, status: None },
        share("With proper frontmatter", false, &|skill| {
            skill.has_proper_frontmatter() && !misread.contains(&skill.id)
        }),
        share("With type metadata", true, &|skill| role(skill).declared_type().is_some()),
        share("With version", true, &|skill| skill.frontmatter().loose_text("version").is_some()),
        share("With cross-references", true, &names_a_skill),
        faults(
            "Orphaned skills",
            view.skills().filter(|skill| role(skill).is_orphan).count(),
            has_convention,
        ),
        faults("Broken references", found(&is_broken) + calls_of_strays, true),
        faults(
            "Hardcoded values",
            found(&|finding| finding.rule.family == Family::Portability || finding.rule.is(&secret::RULE)),
            true,
        ),
    ]
}

pub fn build<'a>(view: &'a View) -> Report<'a> {
    let role = |skill: &Entry| view.hierarchy.role(skill.id);
    let labels = |keep: &dyn Fn(&Entry) -> bool| -> Vec<String> {
        view.skills().filter(|skill| keep(skill)).map(|skill| view.label(skill)).collect()
    };
    let own: Vec<_> = view.audit.findings.iter().filter(|finding| finding.affects_exit_status()).collect();
    let [high, medium, low] = tally(&own);
    let data = HealthData {
        findings: Tally { high, medium, low },
        metrics: metrics(view),
        quick_actions: recommendations::choose(view, &view.audit.findings.iter().collect::<Vec<_>>()),
        recently_modified: recently_modified(view),
        missing_type: labels(&|skill| role(skill).declared_type().is_none()),
        missing_parent: labels(&|skill| {
            role(skill).is_orphan && role(skill).skill_type == SkillType::Executor
        }),
    };

    let mut page = Page::default();
    page.heading(2, format!("Skills Health - {}", view.options.today));
    page.table(
        ["Metric", "Value", "Status"],
        data.metrics
            .iter()
            .map(|metric| [metric.name.into(), metric.shown_value().into(), metric.shown_status()]),
    );
    // The metrics do not cover every rule, and Green must not hide what they leave out.
    let [high, medium, low] = [data.findings.high, data.findings.medium, data.findings.low].map(thousands);
    page.paragraph(
        Text::from(format!("Findings: {high} High, {medium} Medium, {low} Low. "))
            .then(convention_note(view)),
    );
    page.section(Section::Actions, 3, "Quick Actions Needed");
    page.numbered(&data.quick_actions);
    page.heading(3, "Recently Modified");
    page.table(
        ["Skill", "Last Updated"],
        data.recently_modified.iter().map(|modified| {
            let source = match modified.source {
                DateSource::LastUpdated => "`lastUpdated`",
                DateSource::FileTime => "file time",
            };
            [Text::verbatim(&modified.skill), format!("{} ({source})", modified.date).into()]
        }),
    );
    let is_untyped = |skill: &Entry| role(skill).follows_convention && role(skill).declared_type().is_none();
    for (title, skills) in [
        ("Skills Missing Type Metadata", &labels(&is_untyped)),
        ("Skills Missing Parent", &data.missing_parent),
    ] {
        page.heading(3, title);
        if skills.is_empty() && !view.skills().any(|skill| role(skill).follows_convention) {
            page.paragraph("No skill needs one: the convention is not in use.");
        } else if skills.len() <= MOST_RECENT {
            page.bullets(skills.iter().map(Text::verbatim));
        } else {
            page.paragraph(some_of(skills.iter().map(code), view.limit(MOST_LISTED)));
        }
    }
    Report::new(view, page, &data)
}

fn recently_modified(view: &View) -> Vec<Modified> {
    let dated = |skill| {
        let declared = Entry::frontmatter(skill)
            .loose_text("lastupdated")
            .and_then(|(text, _)| Date::parse_lenient(text));
        let (date, source) = declared
            .map(|date| (date, DateSource::LastUpdated))
            .or(skill.modified.map(|date| (date, DateSource::FileTime)))?;
        Some((date, source, skill))
    };
    let mut skills: Vec<_> =
        view.skills().filter(|skill| !view.is_third_party(skill)).filter_map(dated).collect();
    skills.sort_by_key(|(date, _, skill)| (Reverse(*date), &skill.name));
    let limit = view.limit(MOST_RECENT);
    skills
        .into_iter()
        .take(limit)
        .map(|(date, source, skill)| Modified { skill: view.label(skill), date, source })
        .collect()
}
