//! SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::repository::Repository;
use super::{Output, json};
use crate::base::severity::Severity;
use crate::model::layout::{Unverified, UnverifiedSubject};
use crate::rules::finding::{Basis, Finding};
use crate::rules::{Family, Rule};
use crate::text::{printable, secrets, source};
use crate::{history, rules};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    column_kind: &'static str,
    invocations: [Invocation; 1],
    /// Absent when nothing was audited; an empty list would say that all is well.
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Vec<Outcome>>,
}

#[derive(Serialize)]
struct Tool {
    driver: Driver,
}

#[derive(Serialize)]
struct Driver {
    name: &'static str,
    version: &'static str,
    rules: Vec<Descriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    id: &'static str,
    short_description: Message,
    full_description: Message,
    help: Help,
    properties: Tags,
}

#[derive(Serialize)]
struct Help {
    text: String,
    markdown: String,
}

#[derive(Serialize)]
struct Tags {
    tags: [Family; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: Vec<Notification>,
}

#[derive(Serialize)]
struct Notification {
    level: Level,
    message: Message,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    locations: Vec<Location>,
}

/// What SARIF calls a result.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    rule_id: &'static str,
    rule_index: Option<usize>,
    level: Level,
    message: Message,
    locations: [Location; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_state: Option<BaselineState>,
    partial_fingerprints: Fingerprints,
    properties: Details,
}

/// A fixed finding is not listed as `absent`, since code scanning would show it as an alert.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum BaselineState {
    New,
    Unchanged,
}

#[derive(Serialize)]
struct Fingerprints {
    #[serde(rename = "skillsAudit/v1")]
    first: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    subject: String,
    basis: Basis,
    third_party: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<usize>,
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    region: Region,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact {
    uri: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    uri_base_id: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_column: Option<u32>,
}

pub fn write(output: &Output, out: &mut dyn Write) -> io::Result<()> {
    let (mut results, mut notifications) = (None, Vec::new());
    if let Some(view) = output.view {
        let repository = Repository::around(&view.options.environment);
        let findings = &output.report.findings;
        let identified = findings.iter().zip(history::fingerprints(view, findings));
        let state = |index: usize| {
            let is_new = output.report.is_new.as_ref()?[index];
            Some(if is_new { BaselineState::New } else { BaselineState::Unchanged })
        };
        let of =
            |(index, (finding, id)): (_, (&&Finding, _))| outcome(&repository, finding, id, state(index));
        results = Some(identified.enumerate().map(of).collect());
        notifications =
            output.report.not_verified.iter().map(|item| notification(&repository, item)).collect();
    }
    let driver = Driver {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        rules: rules::all().map(descriptor).collect(),
    };
    let invocation = Invocation { execution_successful: true, tool_execution_notifications: notifications };
    let run =
        Run { tool: Tool { driver }, column_kind: "utf16CodeUnits", invocations: [invocation], results };
    json::write_value(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }, out)
}

fn descriptor(rule: &Rule) -> Descriptor {
    let help = |strong: &str| {
        let facts = [("Fix", rule.advice), ("Severity", rule.severity), ("Source", &rule.family.source())]
            .map(|(label, fact)| format!("{strong}{label}:{strong} {fact}"));
        format!("{}\n\n{}", rule.explanation, facts.join("\n\n"))
    };
    Descriptor {
        id: rule.id,
        short_description: Message { text: rule.summary.to_owned() },
        full_description: Message { text: rule.explanation.to_owned() },
        help: Help { text: help(""), markdown: help("**") },
        properties: Tags { tags: [rule.family] },
    }
}

fn outcome(
    repository: &Repository,
    finding: &Finding,
    fingerprint: String,
    baseline_state: Option<BaselineState>,
) -> Outcome {
    let fault = &finding.fault;
    let related = fault
        .related
        .iter()
        .enumerate()
        .map(|(index, place)| Location { id: Some(index + 1), ..location(repository, place) });
    Outcome {
        rule_id: finding.rule.id,
        rule_index: rules::all().position(|rule| rule.is(finding.rule)),
        level: match fault.severity {
            _ if !finding.affects_exit_status() => Level::Note,
            Severity::High => Level::Error,
            Severity::Medium => Level::Warning,
            Severity::Low => Level::Note,
        },
        message: message(&format!("{}: {}. Fix: {}", finding.subject, fault.message, fault.fix)),
        locations: [location(repository, &fault.location)],
        related_locations: related.collect(),
        baseline_state,
        partial_fingerprints: Fingerprints { first: fingerprint },
        properties: Details {
            subject: printable::line(&finding.subject).into_owned(),
            basis: fault.basis,
            third_party: finding.is_third_party,
        },
    }
}

fn notification(repository: &Repository, item: &Unverified) -> Notification {
    let what = item.subject(|path| repository.path(path));
    Notification {
        level: Level::Warning,
        message: message(&format!("Not verified: {what}: {}", item.why)),
        locations: match &item.what {
            UnverifiedSubject::Path(path) => vec![location(repository, &source::Location::file(path))],
            UnverifiedSubject::Check(_) => Vec::new(),
        },
    }
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn message(text: &str) -> Message {
    let mut escaped = String::new();
    for character in printable::line(text).chars() {
        match character {
            '[' | ']' | '\\' => escaped.push('\\'),
            '{' | '}' => escaped.push(character),
            _ => {}
        }
        escaped.push(character);
    }
    Message { text: escaped }
}

/// Code scanning needs a line, so a finding about a whole file is put on its first.
fn location(repository: &Repository, place: &source::Location) -> Location {
    let path = &place.path;
    let encoded = utf8_percent_encode(&secrets::mask(&repository.path(path)), ESCAPED_IN_URI).to_string();
    let artifact_location = if repository.holds(path) {
        Artifact { uri: encoded, uri_base_id: Some("%SRCROOT%") }
    } else {
        // The colon of a Windows drive stays as it is.
        let absolute = encoded.trim_start_matches('/').replace("%3A", ":");
        Artifact { uri: format!("file:///{absolute}"), uri_base_id: None }
    };
    let (start_column, end_column) = place.extent.and_then(|extent| extent.columns).unzip();
    let region = Region { start_line: place.line.unwrap_or(1), start_column, end_column };
    Location { id: None, physical_location: PhysicalLocation { artifact_location, region } }
}
