//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::Output;
use super::repository::Repository;
use crate::base::phrase::count;
use crate::base::severity::Severity;
use crate::rules::finding::Finding;
use crate::text::printable;

/// How many annotations of each level GitHub shows for one step.
const MOST_SHOWN: usize = 10;

pub fn write(output: &Output, out: &mut dyn Write) -> io::Result<()> {
    let Some(view) = output.view else {
        return Err(io::Error::other(format!("`{}` has no findings to annotate", output.command)));
    };
    let (repository, report) = (Repository::around(&view.options.environment), output.report);
    // With a baseline, the known findings would bury the new ones.
    let is_new = |index: &usize| report.is_new.as_ref().is_none_or(|is_new| is_new[*index]);
    let findings: Vec<_> =
        (0..report.findings.len()).filter(is_new).map(|index| report.findings[index]).collect();
    for finding in &findings {
        annotate(&repository, finding, out)?;
    }
    for item in &report.not_verified {
        let what = item.subject(|path| repository.path(path));
        writeln!(out, "::notice title=Not verified::{}", data(&format!("{what}: {}", item.why)))?;
    }
    if !report.failing.is_empty() {
        writeln!(
            out,
            "::error title=skills-audit::`{}` failed; its Markdown report says why",
            output.command
        )?;
    }
    let is_cut =
        |shown: &&str| findings.iter().filter(|finding| level(finding) == *shown).count() > MOST_SHOWN;
    if ["error", "warning", "notice"].iter().any(is_cut) {
        writeln!(out, "GitHub shows only ten annotations of each level; this log has them all.")?;
    }
    writeln!(out, "skills-audit {}: {}", output.command, count(findings.len(), "finding"))
}

fn level(finding: &Finding) -> &'static str {
    match finding.severity() {
        _ if !finding.affects_exit_status() => "notice",
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "notice",
    }
}

fn annotate(repository: &Repository, finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
    let (fault, level) = (&finding.fault, level(finding));
    let file = repository.path(&fault.location.path);
    let line = fault.location.line.unwrap_or(1);
    let columns = fault.location.extent.and_then(|extent| extent.columns);
    let columns = columns.map(|(start, end)| format!(",col={start},endColumn={end}")).unwrap_or_default();
    // The log shows only the message, so that repeats the place.
    writeln!(
        out,
        "::{level} file={},line={line}{columns},title={}::{}%0AFix: {}",
        property(&file),
        property(&format!("{} ({})", finding.rule.id, finding.subject)),
        data(&format!("{file}:{line}: {}", fault.message)),
        data(&fault.fix)
    )
}

/// Text that stays on its line. The runner's older syntax, `##[command]`, is read even in mid-line.
fn data(text: &str) -> String {
    printable::line(text).replace('%', "%25").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
