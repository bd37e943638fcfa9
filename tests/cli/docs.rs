//! The README and the rule reference say what the binary does.

use std::collections::BTreeSet;
use std::fs;

use rayon::prelude::*;
use serde::Deserialize;

use crate::sandbox::{Sandbox, checkout};

#[derive(Deserialize)]
struct Registry {
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    id: String,
    example: Example,
}

#[derive(Deserialize)]
struct Example {
    arguments: Vec<String>,
    bad: Vec<File>,
    good: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    text: String,
}

#[test]
fn each_rule_fires_on_its_bad_example_and_not_on_its_good_one() {
    let Registry { rules } = serde_json::from_value(Sandbox::new().json(&["rules"]).report).unwrap();
    assert_eq!(rules.iter().map(|rule| &rule.id).collect::<BTreeSet<_>>().len(), rules.len());
    let fires = |rule: &Rule, files: &[File]| {
        let sandbox = Sandbox::new();
        files.iter().for_each(|file| sandbox.write(&format!("home/{}", file.path), &file.text));
        let arguments: Vec<_> = rule.example.arguments.iter().map(String::as_str).collect();
        !sandbox.json(&arguments).of_rule(&rule.id).is_empty()
    };
    let runnable = rules.par_iter().filter(|rule| !rule.example.bad.is_empty());
    let wrong: Vec<_> = runnable
        .filter(|rule| !fires(rule, &rule.example.bad) || fires(rule, &rule.example.good))
        .map(|rule| &rule.id)
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn the_rule_reference_is_current() {
    let reference = Sandbox::new().run(&["rules"]).stdout;
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(checkout("docs/rules.md"), &reference).unwrap();
    }
    assert!(
        fs::read_to_string(checkout("docs/rules.md")).unwrap() == reference,
        "run `UPDATE_DOCS=1 cargo test`"
    );
}

#[test]
fn the_readme_commands_run_and_its_report_is_real() {
    let readme = fs::read_to_string(checkout("README.md")).unwrap();
    let sandbox = Sandbox::with_fixtures();
    sandbox.copy(&checkout("fixtures/skills"), "home/.claude/skills");
    let commands: Vec<_> = readme.lines().filter_map(|line| line.strip_prefix("skills-audit")).collect();
    assert!(commands.len() >= 2);
    for command in commands {
        let arguments: Vec<_> = command.split('#').next().unwrap().split_whitespace().collect();
        let run = sandbox.run(&arguments);
        assert!(matches!(run.status, 0 | 1) && !run.stdout.is_empty(), "{command}: {run:?}");
    }
    let report = sandbox.run(&["audit", "fixtures"]).stdout;
    let quoted: Vec<_> =
        readme.lines().filter(|line| line.starts_with("| High") || line.starts_with("| Medium")).collect();
    assert!(!quoted.is_empty() && quoted.iter().all(|row| report.contains(row)), "{report}");
}

#[test]
fn the_samples_on_the_agents_page_are_real() {
    let page = fs::read_to_string(checkout("docs/agents.md")).unwrap();
    let sandbox = Sandbox::with_fixtures();
    let samples: Vec<_> = page.split("\n\n`skills-audit ").skip(1).collect();
    assert_eq!(samples.len(), 3);
    for sample in samples {
        let (command, rest) = sample.split_once("`\n\n").unwrap();
        let (fence, rest) = rest.split_once("markdown\n").unwrap();
        let report = sandbox.run(&command.split(' ').collect::<Vec<_>>()).stdout;
        for line in rest.lines().take_while(|line| *line != fence) {
            assert!(report.lines().any(|real| real == line), "{command}: {line}\n{report}");
        }
    }
}
