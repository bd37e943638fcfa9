//! The hierarchy convention on whole collections, held against their right answers.

use std::collections::BTreeMap;
use std::fs;

use regex::Regex;
use serde::Deserialize;

use crate::cases::run_file;
use crate::sandbox::{Finding, Report, Sandbox, checkout};

const SKILLS: &str = "home/.claude/skills";
const COLLECTIONS: [&str; 5] = ["press", "theatre", "clinic", "startup", "school"];
const ADVISING: [&str; 3] = ["type-missing", "parent-missing", "frontmatter-missing"];

/// `tests/cases/trees/NAME.toml`.
#[derive(Deserialize)]
struct Answers {
    hardcoded_names: Vec<String>,
    /// Pairs, as `from to`.
    missing_references: Vec<String>,
    reads_from: Vec<String>,
    skills: BTreeMap<String, Place>,
}

#[derive(Deserialize)]
struct Place {
    #[serde(rename = "type")]
    types: OneOrMore,
    parent: Option<String>,
    summary_word: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl Place {
    fn types(&self) -> &[String] {
        match &self.types {
            OneOrMore::One(one) => std::slice::from_ref(one),
            OneOrMore::More(more) => more,
        }
    }
}

fn install(name: &str) -> (Sandbox, Answers) {
    let (sandbox, source) = (Sandbox::new(), checkout("tests/cases/trees").join(name));
    sandbox.copy(&source, SKILLS);
    (sandbox, toml::from_str(&fs::read_to_string(source.with_extension("toml")).unwrap()).unwrap())
}

fn read(sandbox: &Sandbox, skill: &str) -> String {
    fs::read_to_string(sandbox.path(&format!("{SKILLS}/{skill}/SKILL.md"))).unwrap()
}

fn edit(sandbox: &Sandbox, skill: &str, change: impl Fn(&str) -> String) {
    sandbox.write(&format!("{SKILLS}/{skill}/SKILL.md"), change(&read(sandbox, skill)));
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// The value that the fixes give a key, unless they leave a choice.
fn advised(report: &Report, skill: &str, key: &str) -> Option<String> {
    let advising = report
        .findings
        .iter()
        .filter(|finding| finding.subject == skill && ADVISING.contains(&&*finding.rule));
    let mut values: Vec<_> =
        advising.flat_map(|finding| captures(&format!(r"{key}: ([\w-]+)"), &finding.fix)).collect();
    values.pop().filter(|_| values.is_empty())
}

#[test]
fn founder() {
    run_file("founder.toml");
}

#[test]
fn roles_and_portability() {
    run_file("roles.toml");
}

#[test]
fn advice_is_never_wrong_and_seldom_withheld() {
    let declared = Regex::new(r"(?m)^(type|parent):.*\n").unwrap();
    for (name, is_stripped) in COLLECTIONS.into_iter().flat_map(|name| [(name, false), (name, true)]) {
        let (sandbox, answers) = install(name);
        for skill in answers.skills.keys().filter(|_| is_stripped) {
            edit(&sandbox, skill, |text| declared.replace_all(text, "").into_owned());
        }
        let report = sandbox.json(&["audit", "--convention", "hierarchy"]);
        let (mut given, mut due) = (0, 0);
        for (skill, place) in &answers.skills {
            let keys = [
                ("type", place.types(), true),
                ("parent", place.parent.as_slice(), place.types() == ["executor"]),
            ];
            for (key, allowed, is_due) in
                keys.into_iter().filter(|(key, ..)| !read(&sandbox, skill).contains(&format!("\n{key}:")))
            {
                let advice = advised(&report, skill, key);
                assert!(advice.as_ref().is_none_or(|advice| allowed.contains(advice)), "{skill}: {advice:?}");
                due += usize::from(is_due);
                given += usize::from(is_due && advice.is_some());
            }
        }
        // One lead of the school only lists its team, so the choice is rightly left open.
        let tenths = if name == "school" { 7 } else { 9 };
        assert!(given * 10 >= due * tenths, "{name}: {given} of {due}");
    }
}

#[test]
fn names_references_reads_and_summaries_are_right() {
    for (sandbox, answers) in COLLECTIONS.map(install) {
        let report = sandbox.json(&["audit"]);
        let messages = report.of_rule("hardcoded-name").into_iter();
        let mut names: Vec<_> =
            messages.flat_map(|finding| captures("`([^`]+)`", &finding.message)).collect();
        let mut right = answers.hardcoded_names;
        [&mut names, &mut right].into_iter().for_each(|list| list.sort());
        names.dedup();
        assert_eq!(names, right);
        for (caller, missing) in answers.missing_references.iter().filter_map(|pair| pair.split_once(' ')) {
            let lint = sandbox.run(&["lint", caller]).stdout;
            assert!(
                lint.lines().any(|line| line.contains("[ ] All referenced skills") && line.contains(missing)),
                "{lint}"
            );
        }
        let tree = sandbox.run(&["hierarchy"]).stdout;
        let shows = |pattern: String| Regex::new(&pattern).unwrap().is_match(&tree);
        for (reader, writer) in answers.reads_from.iter().filter_map(|pair| pair.split_once(' ')) {
            assert!(
                shows(format!(r"{reader} .*\n?.*reads from:.*\b{writer}\b")),
                "{reader} {writer}\n{tree}"
            );
        }
        let summarised = answers
            .skills
            .iter()
            .filter(|(skill, place)| shows(format!(r"(?i)\b{skill} .*{}", place.summary_word)));
        assert!(summarised.count() * 10 >= answers.skills.len() * 8, "{tree}");
    }
}

#[test]
fn the_pages_that_an_owner_sees() {
    let (sandbox, _) = install("press");
    insta::assert_snapshot!("press_hierarchy", sandbox.run(&["hierarchy"]).stdout);
    insta::assert_snapshot!("press_lint", sandbox.run(&["lint", "business-manager"]).stdout);
}

/// Does what a fix says, knowing nothing but its words and its place.
fn follow(sandbox: &Sandbox, finding: &Finding) {
    let quoted = captures("`([^`]+)`", &finding.fix);
    let at_fault = || captures("`([^`]+)`", &finding.message).remove(0);
    let change = |change: &dyn Fn(&str) -> String| edit(sandbox, &finding.subject, change);
    match finding.rule.as_str() {
        "section-missing" => {
            change(&|text| format!("{text}\n{}\n\nAs agreed.\n", quoted.join("\n\nAs agreed.\n\n")))
        }
        "hardcoded-name" => change(&|text| {
            let (fields, body) = text.split_once("\n---\n").unwrap();
            format!("{}\n---\n{}", fields.replace(&quoted[0], ""), body.replace(&quoted[0], "$ARGUMENTS"))
        }),
        "hardcoded-path" => change(&|text| text.replace(&quoted[0], "$ARGUMENTS")),
        "data-path-inconsistent" => change(&|text| text.replace(&at_fault(), &quoted[0])),
        "reference-missing" => {
            change(&|text| text.split_inclusive('\n').filter(|line| !line.contains(&at_fault())).collect());
        }
        "skill-file-missing" => {
            let folder = sandbox.path(&format!("{SKILLS}/{}", finding.subject));
            fs::rename(folder.join(&quoted[0]), folder.join(&quoted[1])).unwrap();
        }
        rule => assert!(ADVISING.contains(&rule), "no way to follow {finding:?}"),
    }
}

fn paste_frontmatter(sandbox: &Sandbox) {
    for skill in sandbox.json(&["lint", "--all"]).report["skills"].as_array().unwrap() {
        let Some(block) = skill["frontmatter"]["text"].as_str() else { continue };
        edit(sandbox, skill["name"].as_str().unwrap(), |text| {
            let body = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
            block.to_owned() + body.map_or(text, |(_, body)| body)
        });
    }
}

#[test]
fn following_the_advice_clears_press_and_leaves_its_tree() {
    let (sandbox, answers) = install("press");
    for _ in 0..3 {
        paste_frontmatter(&sandbox);
        let report = sandbox.json(&["audit"]);
        report
            .findings
            .iter()
            .filter(|finding| finding.severity != "low")
            .for_each(|finding| follow(&sandbox, finding));
    }
    assert_eq!(sandbox.json(&["audit"]).loud(), [""; 0]);
    let page = sandbox.json(&["hierarchy"]).report;
    let (mut waiting, mut parents) = (vec![&page["inferred"]["trees"][0]], BTreeMap::new());
    while let Some(node) = waiting.pop() {
        for child in node["children"].as_array().unwrap() {
            parents.insert(child["name"].as_str().unwrap(), node["name"].as_str().unwrap());
            waiting.push(child);
        }
    }
    for (skill, place) in &answers.skills {
        assert!(place.types().contains(&captures(r"\ntype: (\w+)", &read(&sandbox, skill))[0]), "{skill}");
        assert_eq!(parents.get(skill.as_str()).copied(), place.parent.as_deref(), "{skill}");
    }
}

#[test]
fn mermaid_stays_within_its_limits_and_says_what_it_left_out() {
    for (skills, name) in [(600, "short".to_owned()), (450, "odd&".repeat(15))] {
        let sandbox = Sandbox::new();
        sandbox.add_skill("top", "type: orchestrator\n", "Lead.");
        (0..skills).for_each(|number| sandbox.add_skill(&format!("{name}{number}"), "parent: top\n", "Go."));
        let diagram = sandbox.run(&["hierarchy", "--all", "--format", "mermaid"]).stdout;
        assert!(
            diagram.len() < 50_000 && diagram.matches("-->").count() <= 500 && diagram.contains("do not fit")
        );
        let boxed = captures(r#"(?m)^    (\S+)\[".*"\]$"#, &diagram);
        assert!(captures(r"--> (\S+)", &diagram).iter().all(|id| boxed.contains(id)));
    }
}

#[test]
fn a_skill_that_is_its_own_parent_is_drawn_once() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "type: executor\nparent: sow\n", "Dig.");
    let diagram = sandbox.run(&["hierarchy", "--format", "mermaid"]).stdout;
    assert_eq!(diagram, "graph TD\n    sow[\"sow\"]\n    sow --> sow\n");
}

#[test]
fn many_parents_with_no_type_or_section_are_another_scheme() {
    let sandbox = Sandbox::new();
    let lacks_a_type = || !sandbox.json(&["audit"]).of_rule("type-missing").is_empty();
    sandbox.add_skill("garden", "", "Dig.");
    (0..9).for_each(|bed| sandbox.add_skill(&format!("bed-{bed}"), "parent: garden\n", "Weed."));
    assert!(lacks_a_type());
    sandbox.add_skill("bed-9", "parent: garden\n", "Weed.");
    assert!(!lacks_a_type());
}

#[test]
fn a_file_that_is_not_text_lacks_no_section() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/skills/sow/SKILL.md", [0; 50]);
    assert_eq!(sandbox.json(&["audit", "--convention", "hierarchy"]).loud(), ["high encoding sow"]);
}

#[test]
fn the_json_diagram_has_declared_parents_then_orphans_then_the_rest() {
    let report = Sandbox::with_fixtures().json(&["hierarchy", "fixtures"]).report;
    let nodes: Vec<_> =
        report["diagram"]["nodes"].as_array().unwrap().iter().map(|node| node.as_str().unwrap()).collect();
    assert_eq!(
        nodes.join(" "),
        "cfo cap-table ceo finance-forecast cmo gtm-content board-deck gtm-icp \
         coach create-plan execute explore leadership-sync morning-standup"
    );
    let arrows = |diagram: &serde_json::Value| diagram["arrows"].as_array().unwrap().len();
    assert_eq!((arrows(&report["diagram"]), arrows(&report["inferred"]["diagram"])), (6, 10));
}
