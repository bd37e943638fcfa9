//! Deletes hook scripts and renames plugin folders in a copy of each tree, and reports the share that the
//! audit finds.
//!
//! `cargo bench --bench plugin_recall -- TREE...`
//!
//! Where to plant is decided from the text alone, never from what the audit understood of it.

#![expect(clippy::print_stdout, reason = "the result is printed")]

#[path = "support/planted.rs"]
mod planted;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use planted::{Finding, MOST_PER_TREE, audit, print_totals};
use serde::Deserialize;
use serde_json::Value;

const HOOK_FILES: [&str; 4] = ["hooks.json", "settings.json", "plugin.json", "marketplace.json"];
/// A fault in these is rightly set aside.
const UNSHIPPED: [&str; 5] = ["tests", "fixtures", "examples", "templates", "node_modules"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    DeleteHookScript,
    RenamePluginFolder,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

/// What is taken away, and the file that names it, where the finding must stand.
struct Plant {
    target: PathBuf,
    named_in: PathBuf,
}

fn main() -> Result<()> {
    let mut totals = BTreeMap::<Kind, (usize, usize)>::new();
    for tree in support::trees() {
        let scratch = tempfile::tempdir()?;
        let (copy, home) = (scratch.path().join("tree"), scratch.path().join("home"));
        support::copy_tree(&tree, &copy)?;
        let clean: Report = audit(&copy, &home)?;
        for kind in [Kind::DeleteHookScript, Kind::RenamePluginFolder] {
            let plants = plants(kind, &copy);
            if plants.is_empty() {
                continue;
            }
            // An unrelated name, so that no near miss helps. A script leaves the tree.
            let away = |index: usize| match kind {
                Kind::DeleteHookScript => scratch.path().join(format!("deleted{index}")),
                Kind::RenamePluginFolder => plants[index].target.with_file_name(format!("moved{index}")),
            };
            (0..plants.len()).try_for_each(|index| fs::rename(&plants[index].target, away(index)))?;
            let report: Report = audit(&copy, &home)?;
            (0..plants.len()).try_for_each(|index| fs::rename(away(index), &plants[index].target))?;
            for Plant { target, named_in } in &plants {
                let name = target.file_name().unwrap_or_default().to_string_lossy();
                let shows = |finding: &Finding| {
                    finding.severity == "high"
                        && finding.rule.ends_with("-missing")
                        && copy.join(&finding.path) == *named_in
                        && finding.message.contains(&*name)
                        && !clean.findings.contains(finding)
                };
                let (found, planted) = totals.entry(kind).or_default();
                *planted += 1;
                if report.findings.iter().any(shows) {
                    *found += 1;
                } else {
                    println!(
                        "missed {kind:?} in {}: {name}",
                        tree.join(named_in.strip_prefix(&copy)?).display()
                    );
                }
            }
        }
    }
    print_totals(totals);
    Ok(())
}

fn plants(kind: Kind, tree: &Path) -> Vec<Plant> {
    let is_shipped = |file: &PathBuf| {
        let within = file.strip_prefix(tree).unwrap_or(file);
        !UNSHIPPED.iter().any(|folder| within.iter().any(|part| part == *folder))
    };
    let files = support::files(tree).filter(|file| HOOK_FILES.iter().any(|name| file.ends_with(name)));
    let (mut plants, mut seen) = (Vec::new(), BTreeSet::new());
    for file in files.filter(is_shipped) {
        let json = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let targets = match (kind, json) {
            (Kind::DeleteHookScript, Some(json)) => scripts(&json["hooks"], &file),
            (Kind::RenamePluginFolder, Some(json)) => sources(&json, &file),
            (_, None) => Vec::new(),
        };
        let new = targets.into_iter().filter(|target| seen.insert(target.clone()));
        plants.extend(new.map(|target| Plant { target, named_in: file.clone() }));
    }
    // A plugin inside another would move twice.
    plants.retain(|plant| !plant.target.ancestors().skip(1).any(|above| seen.contains(above)));
    let step = plants.len().div_ceil(MOST_PER_TREE).max(1);
    plants.into_iter().step_by(step).collect()
}

/// The files near `file` whose paths stand in a `command` or its `args`, after whatever variable.
fn scripts(hooks: &Value, file: &Path) -> Vec<PathBuf> {
    let in_line = |line: &str| -> Vec<PathBuf> {
        let line = line.replace(['"', '\''], "");
        let paths = line.split([' ', ';']).filter_map(|word| match word.split_once('/')? {
            (start, rest) if start.starts_with('$') || start == "." => Some(rest),
            (start, _) => (!start.is_empty() && start != "~").then_some(word),
        });
        let near = |path: &str| {
            file.ancestors().skip(1).take(2).map(|folder| folder.join(path)).find(|path| path.is_file())
        };
        paths.filter_map(near).collect()
    };
    match hooks {
        Value::Array(items) => items.iter().flat_map(|item| scripts(item, file)).collect(),
        Value::Object(handler) if handler.contains_key("command") => {
            let words = hooks["args"].as_array().into_iter().flatten().chain([&hooks["command"]]);
            words.filter_map(Value::as_str).flat_map(in_line).collect()
        }
        Value::Object(fields) => fields.values().flat_map(|value| scripts(value, file)).collect(),
        _ => Vec::new(),
    }
}

/// The folders that a marketplace gives as its plugins' sources.
fn sources(catalog: &Value, file: &Path) -> Vec<PathBuf> {
    let Some(top) = file.ancestors().nth(2).filter(|_| file.ends_with(".claude-plugin/marketplace.json"))
    else {
        return Vec::new();
    };
    let written =
        catalog["plugins"].as_array().into_iter().flatten().filter_map(|entry| entry["source"].as_str());
    let folders =
        written.filter(|source| !source.contains("..")).map(|source| top.join(source).components().collect());
    folders.filter(|folder: &PathBuf| folder != top && folder.is_dir()).collect()
}
