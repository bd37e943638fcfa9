use crate::rules::prelude::*;
use crate::text::data_paths::{Access, DataPath};
use crate::text::paths::is_pattern;
use crate::text::words::Words;

pub static RULE: Rule = Rule {
    id: "data-path-inconsistent",
    family: Family::References,
    severity: "Medium, under the hierarchy convention; Low for data written outside `data/`",
    summary: "Skills disagree on where a data file is",
    advice: "Use one path for each data file",
    explanation: "A skill that reads a data file from a place where nothing writes it finds nothing, \
        without an error. It is reported when another skill writes a near path.",
    example: Example::new(
        Sample::Files(&[
            (
                ".claude/skills/ledger/SKILL.md",
                "---\nname: ledger\ndescription: Sorts seeds.\ntype: utility\n---\nWrite `data/farm/totals.json`.",
            ),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ntype: utility\n---\nRead `data/farms/totals.json`.",
            ),
        ]),
        Sample::Files(&[
            (
                ".claude/skills/ledger/SKILL.md",
                "---\nname: ledger\ndescription: Sorts seeds.\ntype: utility\n---\nWrite `data/farm/totals.json`.",
            ),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\ntype: utility\n---\nRead `data/farm/totals.json`.",
            ),
        ]),
    ),
    check: Check::Each(SKILLS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let paths = case
        .entry
        .data_paths
        .iter()
        .filter(|data| case.is_conventional && !data.path.ends_with('/') && !is_pattern(&data.path));
    paths.take(200).filter_map(|data| inconsistency(case, data)).collect()
}

fn inconsistency(case: &Case, data: &DataPath) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let fault = |severity, message: String, fix: String| {
        Some(Fault::inference(severity, entry.locate(data.span), message, fix).about(&data.path))
    };
    if !data.is_under_data() {
        let is_own_file = entry.bundle.has_file(&data.path) || data.path.starts_with('.');
        let message = format!("{} is written outside `data/`", code(&data.path));
        return fault(Low, message, format!("Keep it under {}", code(format!("data/{}/", entry.name))))
            .filter(|_| data.access == Access::Writes && !is_own_file);
    }
    let realm = project.root_of(entry).realm;
    let mut written = project
        .graph
        .written_data()
        .map(|(id, path)| (project.entry(id), path))
        .filter(|(writer, _)| project.root_of(writer).realm == realm);
    let is_settled = |(writer, path): (&Entry, &str)| {
        path == data.path && (data.access == Access::Reads || writer.id != entry.id)
    };
    if written.clone().any(is_settled) || entry.bundle.has_file(&data.path) {
        return None;
    }
    // Two skills may each keep a `config.json` of their own; only near folders show a slip.
    let (writer, path) = written.find(|(writer, path)| match data.access {
        Access::Reads => is_near(&data.path, path) || name(&data.path) == name(path),
        Access::Writes => {
            writer.id < entry.id
                && name(&data.path) == name(path)
                && (is_near(&data.path, path) || !is_generic(name(path)))
        }
    })?;
    let verb = if data.access == Access::Reads { "Nothing writes" } else { "This skill writes" };
    fault(
        Medium,
        format!("{verb} {}, but {} writes {}", code(&data.path), code(&writer.name), code(path)),
        format!("Change it to {}", code(path)),
    )
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_near(one: &str, other: &str) -> bool {
    let letters = |path: &str| path.replace(|c: char| c.is_ascii_digit(), "");
    one.len().abs_diff(other.len()) <= 2
        && strsim::osa_distance(one, other) <= 2
        && letters(one) != letters(other)
        && !are_different_short_words(one, other)
}

/// `data/cfo/` and `data/cto/` are one letter apart on purpose.
fn are_different_short_words(one: &str, other: &str) -> bool {
    one.split(['/', '.', '_', '-'])
        .zip(other.split(['/', '.', '_', '-']))
        .any(|(a, b)| a != b && a.len() <= 3 && b.len() <= 3)
}

fn is_generic(name: &str) -> bool {
    static STEMS: Words = Words::new(
        "config state index log history context settings latest summary report notes data status metrics scorecard assumptions",
    );
    name.split(['.', '_', '-']).any(|word| STEMS.contains(word))
}
