//! One page that works offline. All of it is drawn here; its script only filters and selects.

mod chart;
mod graph;
mod layout;
mod markup;

use std::io::{self, Write};
use std::path::PathBuf;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use chart::Chart;
use graph::Graph;
use markup::Markup;
use sha2::{Digest, Sha256};

use super::Output;
use crate::base::date::Date;
use crate::base::paths::file_name;
use crate::base::phrase::{count, some_of, thousands};
use crate::base::severity::Severity;
use crate::reports::health::{Metric, Status};
use crate::reports::page::Section;
use crate::reports::{View, health, subject};
use crate::rules::finding::{Basis, Finding};

#[derive(Template)]
#[template(path = "page.html", config = "src/render/html/askama.toml")]
struct Page {
    command: &'static str,
    date: Date,
    style: Inline,
    script: Inline,
    /// The command's own report, up to Not Verified.
    report: Markup,
    /// Whether the dashboard shows all that matters in the report, which is then folded away.
    is_overview: bool,
    actions: Markup,
    changes: Vec<Markup>,
    dashboard: Option<Dashboard>,
    not_verified: Markup,
}

struct Dashboard {
    scope: Markup,
    tiles: Vec<Tile>,
    graph: Graph,
    charts: Vec<Chart>,
    severities: [Level; 3],
    rows: Vec<Row>,
}

struct Tile {
    name: &'static str,
    value: String,
    of: Option<String>,
    /// Its class and its name, where the metric is judged.
    status: Option<(&'static str, &'static str)>,
}

struct Level {
    class: &'static str,
    label: &'static str,
}

struct Row {
    class: &'static str,
    severity: &'static str,
    entry: Option<usize>,
    subject: Markup,
    rule: &'static str,
    message: Markup,
    fix: Markup,
    place: Markup,
    is_inferred: bool,
    is_third_party: bool,
}

/// The page's own style or script, and the hash by which its policy allows that and nothing else.
struct Inline {
    text: String,
    hash: String,
}

pub fn write(output: &Output, out: &mut dyn Write) -> io::Result<()> {
    let (document, is_overview) = (&output.report.page, output.is_overview);
    let blocks = &document.blocks;
    // The page gives these sections headings of its own.
    let content = |section| {
        let found = document.find(section).next();
        found.map(|range| Markup::blocks(&blocks[range][1..])).unwrap_or_default()
    };
    let end = document.find(Section::NotVerified).next().map_or(blocks.len(), |range| range.start);
    let changes = document.find(Section::Changes).filter(|_| is_overview);
    let page = Page {
        command: output.command,
        date: output.today,
        style: Inline::new(include_str!("page.css")),
        script: Inline::new(include_str!("page.js")),
        report: Markup::blocks(&blocks[..end]),
        is_overview,
        actions: content(Section::Actions),
        changes: changes.map(|range| Markup::blocks(&blocks[range])).collect(),
        dashboard: output.view.map(|view| dashboard(view, &output.report.findings)),
        not_verified: content(Section::NotVerified),
    };
    page.write_into(out)?;
    writeln!(out)
}

fn dashboard(view: &View, findings: &[&Finding]) -> Dashboard {
    let level = |severity| Level { class: severity_class(severity), label: Severity::label(severity) };
    Dashboard {
        scope: Markup::plain(&scope(view)),
        tiles: health::metrics(view).iter().map(tile).collect(),
        graph: graph::draw(view, findings),
        charts: chart::all(view),
        severities: Severity::DESCENDING.map(level),
        rows: findings.iter().map(|finding| row(view, finding)).collect(),
    }
}

/// What was audited. The page outlives the working folder, so `.` would say nothing.
fn scope(view: &View) -> String {
    let (options, skills) = (&view.options, count(view.skills().count(), "skill"));
    if options.is_installed() {
        return format!("{skills} installed");
    }
    let name = |root: &PathBuf| {
        if *root == options.environment.working_folder { file_name(root) } else { view.display(root) }
    };
    format!("{skills} in {}", some_of(options.roots.iter().map(name), 4))
}

fn tile(metric: &Metric) -> Tile {
    let status = metric.status.map(|status| match status {
        Status::Green => ("clean", "Green"),
        Status::Yellow => ("medium", "Yellow"),
        Status::Red => ("high", "Red"),
    });
    Tile { name: metric.name, value: thousands(metric.value), of: metric.of.map(thousands), status }
}

fn row(view: &View, finding: &Finding) -> Row {
    let fault = &finding.fault;
    let line = fault.location.line.map(|line| format!(":{line}")).unwrap_or_default();
    Row {
        class: severity_class(fault.severity),
        severity: fault.severity.label(),
        entry: finding.entry.map(|id| id.index()),
        subject: Markup::plain(&subject(view, finding)),
        rule: finding.rule.id,
        message: Markup::message(&fault.message),
        fix: Markup::message(&fault.fix),
        place: Markup::plain(&(view.display(&fault.location.path) + &line)),
        is_inferred: fault.basis == Basis::Inference,
        is_third_party: finding.is_third_party,
    }
}

fn severity_class(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "high",
        Severity::Medium => "medium",
        Severity::Low => "low",
    }
}

impl Inline {
    fn new(source: &str) -> Self {
        // A browser hashes the text with plain line ends, whatever the checkout gave it.
        let text = source.replace("\r\n", "\n");
        Self { hash: BASE64_STANDARD.encode(Sha256::digest(&text)), text }
    }
}
