//! "Changes since": what is new, what was fixed, and where each metric is heading.

use serde::Serialize;

use super::{Report, health, issues};
use crate::base::phrase::{code, count, thousands};
use crate::base::severity::Severity;
use crate::history::SavedFinding;
use crate::history::baseline::Baseline;
use crate::history::compare::{Comparison, compare};
use crate::history::revision::Revision;
use crate::history::snapshot::{Measure, Snapshot};
use crate::reports::View;
use crate::reports::page::{Block, Page, Section, Text, Tone};
use crate::rules;
use crate::rules::finding::Finding;

const MOST_FIXED: usize = 10;
const MOST_EARLIER_VALUES: usize = 5;

#[derive(Serialize)]
struct ChangesData<'a> {
    /// A date, or a commit.
    since: String,
    new: Vec<Change<'a>>,
    fixed: Vec<Change<'a>>,
    unchanged: usize,
    now_suppressed: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trends: Vec<Trend<'a>>,
}

#[derive(Serialize)]
struct Change<'a> {
    rule: &'a str,
    severity: Severity,
    subject: &'a str,
    path: String,
    message: &'a str,
}

#[derive(Serialize)]
struct Trend<'a> {
    name: &'a str,
    /// Before the last snapshot, oldest first.
    earlier: Vec<usize>,
    before: &'a Measure,
    now: &'a Measure,
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Better,
    Worse,
    Same,
    /// Neither for the better nor for the worse.
    Changed,
}

/// A metric of this run.
pub struct Gauge {
    pub measure: Measure,
    is_judged: bool,
}

/// The dashboard's metrics, and the findings of each severity.
pub fn gauges(view: &View) -> Vec<Gauge> {
    let of_health = health::metrics(view).into_iter().map(|metric| Gauge {
        measure: Measure { name: metric.name.to_owned(), value: metric.value, of: metric.of },
        is_judged: metric.status.is_some(),
    });
    let of_severity = Severity::DESCENDING.map(|severity| {
        let own = view.audit.findings.iter().filter(|finding| finding.affects_exit_status());
        let value = own.filter(|finding| finding.severity() == severity).count();
        let name = format!("{} findings", severity.label());
        Gauge { measure: Measure { name, value, of: None }, is_judged: true }
    });
    of_health.chain(of_severity).collect()
}

pub fn add_since_snapshot(report: &mut Report, view: &View, snapshot: &Snapshot, gauges: &[Gauge]) {
    let comparison = compare(&view.audit, &report.findings, None, &snapshot.findings);
    let since = snapshot.latest.date;
    let trends = gauges.iter().filter_map(|gauge| trend(snapshot, gauge)).collect();
    let (data, new) = describe(view, &report.findings, &comparison, since, trends);
    let level = report.page.section_level();
    let mut section = Page::default();
    section.section(Section::Changes, level, format!("Changes since {since}"));
    section.paragraph(tally(&data));
    add_trends(&mut section, &data.trends);
    add_findings(&mut section, level + 1, view, &new, &data.fixed);
    report.insert_section(section, "changes", &data);
}

/// Leads the report with what is new. Also marks the report's findings as new or known, for the exit status.
pub fn add_since_baseline(report: &mut Report, view: &View, baseline: &Baseline, command: &str) {
    let mut comparison = compare_report(report, view, &baseline.findings);
    if baseline.command != command {
        // The other command may have gathered evidence that this one does not.
        let has_evidence = |id: &str| rules::named(id).is_ok_and(|rule| rule.has_evidence(&view.options));
        comparison.fixed.retain(|finding| has_evidence(&finding.rule));
    }
    let (data, new) = describe(view, &report.findings, &comparison, baseline.date, Vec::new());
    let level = report.page.section_level();
    let mut section = Page::default();
    section.section(Section::Changes, level, format!("Changes since the baseline of {}", baseline.date));
    let file = code(view.display(&baseline.path));
    section.paragraph(format!("{} The findings in {file} do not fail the run.", tally(&data)));
    add_findings(&mut section, level + 1, view, &new, &data.fixed);
    let blocks = &mut report.page.blocks;
    let first_section = (1..blocks.len()).find(|&at| matches!(blocks[at], Block::Heading { .. }));
    let position = first_section.unwrap_or(blocks.len());
    blocks.splice(position..position, section.blocks);
    report.add_data("baseline", &data);
    if new.is_empty() {
        report.failing.retain(|skill| !baseline.may_have_failed(skill, command));
    }
    report.is_new = Some(comparison.is_new);
}

/// Leaves of the report only what is new since the revision, and not in a baseline either, and what was fixed.
pub fn narrow_to_revision(report: &mut Report, view: &View, revision: &Revision) {
    let earlier = revision.findings(&view.audit);
    let mut comparison = compare_report(report, view, &earlier);
    for (is_new, is_outside_baseline) in comparison.is_new.iter_mut().zip(report.is_new.iter().flatten()) {
        *is_new &= is_outside_baseline;
    }
    let (data, new) = describe(view, &report.findings, &comparison, &revision.commit, Vec::new());
    report.page = Page::default();
    report.page.heading(1, format!("Changes since {}", code(&revision.name)));
    report.page.paragraph(tally(&data));
    add_findings(&mut report.page, 2, view, &new, &data.fixed);
    report.data = serde_json::json!({ "since": data });
    report.is_new = Some(vec![true; new.len()]);
    report.findings = new;
}

fn compare_report<'a>(report: &Report, view: &View, saved: &'a [SavedFinding]) -> Comparison<'a> {
    let chosen: Option<Vec<_>> =
        report.chosen.as_ref().map(|ids| ids.iter().map(|&id| view.entry(id)).collect());
    compare(&view.audit, &report.findings, chosen.as_deref(), saved)
}

/// The section's data, and the new findings.
fn describe<'a, 'f: 'a>(
    view: &View,
    findings: &[&'f Finding],
    comparison: &Comparison<'a>,
    since: impl ToString,
    trends: Vec<Trend<'a>>,
) -> (ChangesData<'a>, Vec<&'f Finding>) {
    let environment = &view.options.environment;
    let own = || findings.iter().zip(&comparison.is_new).filter(|(finding, _)| finding.affects_exit_status());
    let new: Vec<&Finding> = own().filter(|(_, is_new)| **is_new).map(|(finding, _)| *finding).collect();
    let of_new = |finding: &&'f Finding| Change {
        rule: finding.rule.id,
        severity: finding.severity(),
        subject: &finding.subject,
        path: environment.portable(&finding.fault.location.path),
        message: &finding.fault.message,
    };
    let of_fixed = |finding: &&'a SavedFinding| Change {
        rule: &finding.rule,
        severity: finding.severity,
        subject: &finding.subject,
        path: environment.portable(finding.path.as_ref()),
        message: &finding.message,
    };
    let data = ChangesData {
        since: since.to_string(),
        new: new.iter().map(of_new).collect(),
        fixed: comparison.fixed.iter().map(of_fixed).collect(),
        unchanged: own().count() - new.len(),
        now_suppressed: comparison.suppressed,
        trends,
    };
    (data, new)
}

fn tally(data: &ChangesData) -> String {
    let [new, fixed, unchanged] = [data.new.len(), data.fixed.len(), data.unchanged].map(thousands);
    let suppressed = match data.now_suppressed {
        0 => String::new(),
        number => format!(", {} now suppressed", thousands(number)),
    };
    format!("Findings: {new} new, {fixed} fixed, {unchanged} unchanged{suppressed}.")
}

fn trend<'a>(snapshot: &'a Snapshot, gauge: &'a Gauge) -> Option<Trend<'a>> {
    let now = &gauge.measure;
    let mut recorded: Vec<&Measure> = (snapshot.points())
        .filter_map(|point| point.metrics.iter().find(|measure| measure.name == now.name))
        .collect();
    let before = recorded.pop()?;
    let earlier =
        recorded.iter().rev().take(MOST_EARLIER_VALUES).rev().map(|measure| measure.value).collect();
    // For a share, what counts is how many fall short, so that adding a sound skill is no regression.
    let faults = |measure: &Measure| measure.of.map_or(measure.value, |of| of.saturating_sub(measure.value));
    let direction = match faults(now).cmp(&faults(before)) {
        _ if now == before => Direction::Same,
        std::cmp::Ordering::Less if gauge.is_judged => Direction::Better,
        std::cmp::Ordering::Greater if gauge.is_judged => Direction::Worse,
        _ => Direction::Changed,
    };
    Some(Trend { name: &now.name, earlier, before, now, direction })
}

fn add_trends(page: &mut Page, trends: &[Trend]) {
    let shown = |measure: &Measure| match measure.of {
        Some(of) => format!("{}/{of}", measure.value),
        None => measure.value.to_string(),
    };
    let cells = |trend: &Trend| -> [Text; 4] {
        [trend.name.into(), shown(trend.before).into(), shown(trend.now).into(), verdict(trend)]
    };
    if trends.iter().all(|trend| trend.earlier.is_empty()) {
        return page.table(["Metric", "Before", "Now", "Trend"], trends.iter().map(cells));
    }
    let with_earlier = |trend: &Trend| {
        let [name, before, now, verdict] = cells(trend);
        [name, crate::base::phrase::list(&trend.earlier).into(), before, now, verdict]
    };
    page.table(["Metric", "Earlier", "Before", "Now", "Trend"], trends.iter().map(with_earlier));
}

fn verdict(trend: &Trend) -> Text {
    match trend.direction {
        Direction::Better => Text::from("Better").toned(Tone::Good),
        Direction::Worse => Text::from("Worse").toned(Tone::Bad),
        Direction::Changed if trend.now.value > trend.before.value => "Up".into(),
        Direction::Changed if trend.now.value < trend.before.value => "Down".into(),
        Direction::Changed | Direction::Same => Text::from("Same").toned(Tone::Quiet),
    }
}

fn add_findings(page: &mut Page, level: usize, view: &View, new: &[&Finding], fixed: &[Change]) {
    if !new.is_empty() {
        page.heading(level, "New");
        issues::add_table(page, view, "Skill", new);
    }
    if fixed.is_empty() {
        return;
    }
    let limit = view.limit(MOST_FIXED);
    let row = |change: &Change| {
        let issue = Text::from(change.message).then(Text::verbatim(format!(" ({})", change.rule)));
        [change.severity.into(), Text::verbatim(change.subject), issue]
    };
    page.heading(level, "Fixed");
    page.table(["Severity", "Skill", "Issue"], fixed.iter().take(limit).map(row));
    if fixed.len() > limit {
        page.paragraph(format!("`--all` lists {}.", count(fixed.len() - limit, "more fixed finding")));
    }
}
