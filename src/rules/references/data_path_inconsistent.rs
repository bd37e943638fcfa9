use crate::resolve::data_files::split;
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
        without an error. It is reported when another skill writes a near path, or the same name in another \
        folder. A name as common as `config.json` may be in many folders.",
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
    let around = project.data_files.around(&data.path).map(|(id, path)| (project.entry(id), path));
    let mut written = around.filter(|(writer, _)| project.root_of(writer).realm == realm);
    let (folder, name) = split(&data.path);
    // A skill that keeps the folder may list the file with no verb, as in a drawing of its files.
    let is_settled = |(writer, path): (&Entry, &str)| {
        let is_other = writer.id != entry.id;
        (path == data.path && (data.access == Access::Reads || is_other))
            || (is_other && split(path).0 == folder && writer.text().contains(name))
    };
    if written.clone().any(is_settled) || entry.bundle.has_file(&data.path) {
        return None;
    }
    // Two skills may each keep a `config.json`, or any file in a folder of their own.
    let is_own_folder = folder.split('/').any(|part| part == entry.name)
        || written.clone().any(|(_, path)| split(path).0 == folder && path != data.path);
    let is_namesake = |path: &str| path != data.path && split(path).1 == name && !is_generic(name);
    let (writer, path) = written.find(|(writer, path)| match data.access {
        Access::Reads => is_near(&data.path, path) || is_namesake(path),
        Access::Writes => {
            let is_slip = split(path).1 == name && is_near(&data.path, path);
            writer.id < entry.id && (is_slip || is_namesake(path) && !is_own_folder)
        }
    })?;
    let verb = if data.access == Access::Reads { "Nothing writes" } else { "This skill writes" };
    fault(
        Medium,
        format!("{verb} {}, but {} writes {}", code(&data.path), code(&writer.name), code(path)),
        format!("Change it to {}", code(path)),
    )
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
