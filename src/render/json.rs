//! The JSON form of every report. Fields are added, never changed.

use std::io::{self, Write};

use serde::Serialize;

use super::Output;
use crate::base::date::Date;
use crate::base::severity::Severity;
use crate::history::fingerprints;
use crate::model::{Entry, Kind};
use crate::reports::View;
use crate::resolve::graph::EdgeKind;
use crate::resolve::intent::Intent;
use crate::rules::finding::{Basis, Finding};
use crate::text::invisible::is_unsafe_to_print;
use crate::text::secrets;
use crate::text::source::Location;

const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct Envelope<'a> {
    schema: u32,
    command: &'static str,
    date: Date,
    skills: Vec<Named<'a>>,
    agents: Vec<Named<'a>>,
    edges: Vec<Edge<'a>>,
    findings: Vec<JsonFinding<'a>>,
    not_verified: Vec<NotVerified<'a>>,
    report: &'a serde_json::Value,
}

#[derive(Serialize)]
struct Named<'a> {
    name: &'a str,
    path: String,
    active: bool,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
    kind: EdgeKind,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'static str,
    severity: Severity,
    basis: Basis,
    subject: &'a str,
    path: String,
    line: Option<u32>,
    message: &'a str,
    fix: &'a str,
    third_party: bool,
    fingerprint: String,
    /// Only with a baseline.
    #[serde(rename = "new", skip_serializing_if = "Option::is_none")]
    is_new: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<Place>,
    #[serde(flatten)]
    intent: Option<Intent>,
    /// The reason and the doubt, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    because: Option<String>,
}

#[derive(Serialize)]
struct Place {
    path: String,
    line: Option<u32>,
}

#[derive(Serialize)]
struct NotVerified<'a> {
    what: String,
    why: &'a str,
}

pub fn write(output: &Output, out: &mut dyn Write) -> io::Result<()> {
    let mut envelope = Envelope {
        schema: SCHEMA,
        command: output.command,
        date: output.today,
        skills: Vec::new(),
        agents: Vec::new(),
        edges: Vec::new(),
        findings: Vec::new(),
        not_verified: Vec::new(),
        report: &output.report.data,
    };
    if let Some(view) = output.view {
        let environment = &view.options.environment;
        envelope.skills = view.listed(Kind::Skill).map(|entry| named(view, entry)).collect();
        envelope.agents = view.listed(Kind::Agent).map(|entry| named(view, entry)).collect();
        envelope.edges = view.audited().flat_map(|entry| edges(view, entry)).collect();
        let findings = &output.report.findings;
        envelope.findings = (findings.iter().zip(fingerprints(view, findings)))
            .map(|(finding, fingerprint)| json_finding(view, finding, fingerprint))
            .collect();
        for (finding, &is_new) in envelope.findings.iter_mut().zip(output.report.is_new.iter().flatten()) {
            finding.is_new = Some(is_new);
        }
        let unverified = output.report.not_verified.iter();
        envelope.not_verified = unverified
            .map(|item| NotVerified { what: item.subject(|path| environment.portable(path)), why: &item.why })
            .collect();
    }
    write_value(&envelope, out)
}

/// Pretty JSON, with secrets masked and invisible characters escaped.
pub fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(Scrubbed(out), value)?;
    writeln!(out)
}

fn named<'a>(view: &View, entry: &'a Entry) -> Named<'a> {
    Named {
        name: &entry.name,
        path: view.options.environment.portable(entry.path()),
        active: entry.inactive.is_none(),
    }
}

fn edges<'a>(view: &'a View, entry: &'a Entry) -> impl Iterator<Item = Edge<'a>> {
    let pairs = view.graph.from(entry.id).chunk_by(|a, b| (a.to, a.kind) == (b.to, b.kind));
    pairs.map(|same| Edge { from: &entry.name, to: &view.entry(same[0].to).name, kind: same[0].kind })
}

fn json_finding<'a>(view: &View, finding: &'a Finding, fingerprint: String) -> JsonFinding<'a> {
    let (fault, environment) = (&finding.fault, &view.options.environment);
    let place = |place: &Location| Place { path: environment.portable(&place.path), line: place.line };
    JsonFinding {
        rule: finding.rule.id,
        severity: fault.severity,
        basis: fault.basis,
        subject: &finding.subject,
        path: environment.portable(&fault.location.path),
        line: fault.location.line,
        message: &fault.message,
        fix: &fault.fix,
        third_party: finding.is_third_party,
        fingerprint,
        is_new: None,
        related: fault.related.iter().map(place).collect(),
        repeats: fault.repeats.iter().map(place).collect(),
        intent: fault.intent,
        because: fault.intent.map(Intent::explain),
    }
}

/// Relies on serde_json writing each run of a string that needs no escapes in one call.
struct Scrubbed<'a>(&'a mut dyn Write);

impl Write for Scrubbed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const SHORTEST_SECRET: usize = 16;
        if bytes.len() < SHORTEST_SECRET && bytes.iter().all(|&byte| byte < 0x7f) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let text = String::from_utf8_lossy(bytes);
        let masked = secrets::mask(&text);
        let needs_escape = |c: char| c >= '\u{7f}' && is_unsafe_to_print(c);
        for piece in masked.split_inclusive(needs_escape) {
            let plain = piece.trim_end_matches(needs_escape);
            self.0.write_all(plain.as_bytes())?;
            piece[plain.len()..].encode_utf16().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
