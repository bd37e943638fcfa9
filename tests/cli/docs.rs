//! The README and the rule reference say what the binary does.

use std::collections::BTreeSet;
use std::fs;

use pulldown_cmark::{Event, Parser, Tag};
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
fn the_readme_commands_run() {
    let readme = fs::read_to_string(checkout("README.md")).unwrap();
    let sandbox = Sandbox::with_fixtures();
    sandbox.copy(&checkout("fixtures/skills"), "home/.claude/skills");
    let commands: Vec<_> = readme.lines().filter_map(|line| line.strip_prefix("skills-audit")).collect();
    assert!(commands.len() >= 3);
    for command in commands {
        let words = command.split('#').next().unwrap().split_whitespace();
        let run = sandbox.run(&words.collect::<Vec<_>>());
        assert!(matches!(run.status, 0 | 1) && !run.stdout.is_empty(), "{command}: {run:?}");
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let pages = fs::read_dir(checkout("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([checkout("README.md")]).filter(|page| page.extension().unwrap() == "md");
    for page in pages {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
                continue;
            };
            if dest_url.contains("://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = fs::read_to_string(target).unwrap_or_else(|_| panic!("{page:?}: {dest_url}"));
            let slug = |heading: &str| {
                let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
                words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            assert!(
                anchor.is_empty() || headings.any(|heading| slug(heading) == anchor),
                "{page:?}: {dest_url}"
            );
        }
    }
}

#[test]
fn the_samples_on_the_agents_page_are_real() {
    let page = fs::read_to_string(checkout("docs/agents.md")).unwrap();
    let sandbox = Sandbox::with_fixtures();
    let samples: Vec<_> = page.split("\n\n`skills-audit ").skip(1).collect();
    assert_eq!(samples.len(), 2);
    for sample in samples {
        let (command, rest) = sample.split_once("`\n\n").unwrap();
        let (fence, rest) = rest.split_once("markdown\n").unwrap();
        let report = sandbox.run(&command.split(' ').collect::<Vec<_>>()).stdout;
        for line in rest.lines().take_while(|line| *line != fence) {
            assert!(report.lines().any(|real| real == line), "{command}: {line}\n{report}");
        }
    }
}
