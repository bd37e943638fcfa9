//! Fingerprints, `--record` and `--baseline`.

mod since;

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, checkout, github_token, skill};

const STATE: &str = "home/.local/state/skills-audit";
const LAST_WEEK: &str = "2026-12-18";

fn link(target: &str) -> String {
    format!("Read [the guide](references/{target}.md).")
}

fn add(sandbox: &Sandbox, name: &str, body: &str) {
    sandbox.write(&format!("project/skills/{name}/SKILL.md"), skill(name, "", body));
}

/// `alpha` has a broken link and a home path, `beta` a broken link.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    add(&sandbox, "alpha", &format!("{}\n\nSave it in `/Users/mbrandt/notes`.", link("one")));
    add(&sandbox, "beta", &link("two"));
    sandbox
}

fn record(sandbox: &Sandbox, arguments: &[&str], date: &str) -> Run {
    sandbox.run(&[arguments, &["--record", "--today", date]].concat())
}

fn save_baseline(sandbox: &Sandbox, arguments: &[&str]) {
    let run = sandbox.run(&[arguments, &["--format", "json", "--today", LAST_WEEK]].concat());
    sandbox.write("project/baseline.json", run.stdout);
}

fn snapshots(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.path(STATE)).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// How many findings are new, fixed and unchanged.
fn tally(changes: &Value) -> [usize; 3] {
    let length = |key: &str| changes[key].as_array().unwrap_or_else(|| panic!("{changes}")).len();
    [length("new"), length("fixed"), changes["unchanged"].as_u64().unwrap() as usize]
}

fn changes(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(arguments).report["changes"].take()
}

fn against_baseline(sandbox: &Sandbox, arguments: &[&str]) -> [usize; 3] {
    tally(&sandbox.json(&[arguments, &["--baseline", "baseline.json"]].concat()).report["baseline"])
}

fn findings(run: &Run) -> Vec<Value> {
    serde_json::from_str::<Value>(&run.stdout).unwrap()["findings"].as_array().unwrap().clone()
}

fn fingerprints(run: &Run) -> Vec<String> {
    let mut all: Vec<_> = findings(run).iter().map(|finding| finding["fingerprint"].to_string()).collect();
    all.sort();
    all
}

fn section(markdown: &str) -> &str {
    let start = markdown.find("### Changes since").unwrap_or_else(|| panic!("{markdown}"));
    markdown[start..].split("\n### ").next().unwrap()
}

#[test]
fn writes_nothing_unless_asked() {
    let sandbox = project();
    let untouched = sandbox.fingerprint();
    assert!(!sandbox.run(&["audit", "."]).stdout.contains("Changes since"));
    assert_eq!(sandbox.run(&["lint", "--root", ".", "--record"]).status, 2);
    assert_eq!(sandbox.fingerprint(), untouched);
    record(&sandbox, &["."], LAST_WEEK);
    let recorded = sandbox.fingerprint();
    assert!(sandbox.run(&["health", "."]).stdout.contains("Changes since 2026-12-18"));
    assert_eq!(sandbox.fingerprint(), recorded);
}

#[test]
fn shows_what_is_new_what_was_fixed_and_each_trend() {
    let sandbox = project();
    assert!(record(&sandbox, &["health", "."], "2026-12-11").stderr.contains("~/.local/state/skills-audit"));
    add(&sandbox, "gamma", &link("three"));
    record(&sandbox, &["."], LAST_WEEK);
    record(&sandbox, &["."], LAST_WEEK);
    add(&sandbox, "alpha", &format!("Begin here.\n\n{}\n\n{}", link("one"), link("four")));
    let audit = sandbox.run(&["audit", "."]).stdout;
    insta::assert_snapshot!(section(&audit));
    assert_eq!(section(&sandbox.run(&["health", "."]).stdout), section(&audit));
    let changes = changes(&sandbox, &["health", "."]);
    assert_eq!((tally(&changes), &changes["since"]), ([1, 1, 3], &json!(LAST_WEEK)));
    assert_eq!(changes["fixed"][0]["path"], "skills/alpha/SKILL.md");
    assert_eq!(snapshots(&sandbox).len(), 1);
}

#[test]
fn the_config_can_ask_for_a_record_under_the_xdg_state_folder() {
    let mut sandbox = project();
    sandbox.write("project/skills-audit.toml", "record = true");
    sandbox.set_variable("XDG_STATE_HOME", sandbox.path("state").to_str().unwrap());
    assert_eq!(sandbox.run(&["lint", "--root", "."]).status, 1);
    assert!(!sandbox.path("state").exists());
    sandbox.run(&["."]);
    assert_eq!(fs::read_dir(sandbox.path("state/skills-audit")).unwrap().count(), 1);
    assert!(snapshots(&sandbox).is_empty());
}

#[test]
fn a_state_folder_that_cannot_be_made_fails_only_an_explicit_record() {
    let sandbox = project();
    sandbox.write("home/.local", "a file");
    sandbox.write("project/skills-audit.toml", "record = true");
    for (arguments, status) in [(&["health", "."][..], 0), (&["health", ".", "--record"], 2)] {
        let run = sandbox.run(arguments);
        assert_eq!(run.status, status);
        assert!(run.stderr.contains("cannot record") && run.stdout.contains("Skills Health"), "{run:?}");
    }
}

#[test]
fn each_set_of_roots_host_and_project_has_its_own_history() {
    let sandbox = project();
    record(&sandbox, &["skills/alpha", "skills/beta"], LAST_WEEK);
    assert_eq!(tally(&changes(&sandbox, &["./skills/beta/", "skills/alpha"])), [0, 0, 3]);
    assert!(changes(&sandbox, &["skills/alpha"]).is_null());
    assert!(changes(&sandbox, &["skills/alpha", "skills/beta", "--host", "codex"]).is_null());

    sandbox.add_skill("mine", "", &link("one"));
    record(&sandbox, &["audit"], LAST_WEEK);
    let from = |folder: &str| {
        let mut command = sandbox.command(&["audit"]);
        command.current_dir(sandbox.path(folder));
        Run::of(command).stdout.contains("0 new, 0 fixed, 1 unchanged")
    };
    sandbox.write("other/.claude/skills/theirs/SKILL.md", skill("theirs", "", "Sort the seeds."));
    assert!(from("system") && from("home") && !from("other"));
}

#[test]
fn what_is_hidden_is_not_fixed() {
    let sandbox = project();
    record(&sandbox, &[".", "--select", "hardcoded-path"], LAST_WEEK);
    assert_eq!(tally(&changes(&sandbox, &["."])), [0, 0, 3]);
    let selected = changes(&sandbox, &[".", "--select", "hardcoded-path"]);
    assert_eq!(tally(&selected), [0, 0, 1]);
    assert!(selected["trends"].as_array().unwrap().iter().all(|trend| trend["direction"] == "same"));
    sandbox.write("project/skills-audit.toml", "exclude = ['beta']\nignore = ['hardcoded-path']");
    let ignored = changes(&sandbox, &["."]);
    assert_eq!((tally(&ignored), &ignored["now_suppressed"]), ([0, 0, 1], &json!(1)));
    fs::remove_dir_all(sandbox.path("project/skills/beta")).unwrap();
    assert_eq!(tally(&changes(&sandbox, &[".", "--no-config"])), [0, 1, 2]);
}

#[test]
fn a_damaged_or_newer_snapshot_is_left_as_it_is() {
    let sandbox = project();
    record(&sandbox, &["."], LAST_WEEK);
    let path = &snapshots(&sandbox)[0];
    let whole = fs::read_to_string(path).unwrap();
    let contents = [
        (&whole[..whole.len() / 2], "EOF"),
        ("", "empty"),
        ("[1]", "not a JSON object"),
        (r#"{"format": 1}"#, "missing field"),
        (r#"{"format": 2, "findings": 7}"#, "newer"),
    ];
    for (content, cause) in contents {
        fs::write(path, content).unwrap();
        let run = sandbox.run(&["health", ".", "--record"]);
        assert_eq!(run.status, 0);
        assert!(run.stderr.contains("warning") && run.stderr.contains(cause), "{run:?}");
        assert!(run.stdout.contains("Skills Health") && !run.stdout.contains("Changes since"));
        assert_eq!(fs::read_to_string(path).unwrap(), content);
    }
}

#[test]
fn a_snapshot_holds_no_secret() {
    let sandbox = Sandbox::new();
    add(&sandbox, "alpha", &link(&github_token()));
    record(&sandbox, &["."], LAST_WEEK);
    let snapshot = fs::read_to_string(&snapshots(&sandbox)[0]).unwrap();
    assert!(snapshot.contains("file-missing") && !snapshot.contains(&github_token()), "{snapshot}");
}

#[test]
fn only_findings_outside_the_baseline_fail() {
    let sandbox = project();
    save_baseline(&sandbox, &["."]);
    let arguments = [".", "--baseline", "baseline.json"];
    assert_eq!(sandbox.run(&[&arguments[..], &["--fail-on", "low"]].concat()).status, 0);
    add(&sandbox, "beta", &link("three"));
    let run = sandbox.run(&arguments);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(section(&run.stdout));
    let listed = findings(&sandbox.run(&[&arguments[..], &["--format", "json"]].concat()));
    assert_eq!(listed.iter().map(|finding| finding["new"] == true).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!(against_baseline(&sandbox, &["lint", "skills/alpha"]), [0, 0, 2]);
    assert_eq!(against_baseline(&sandbox, &["audit", "skills/alpha"]), [0, 0, 2]);
}

#[test]
fn a_finding_that_has_become_more_severe_is_new() {
    let sandbox = project();
    save_baseline(&sandbox, &["."]);
    sandbox.write("project/skills-audit.toml", "[rules]\nhardcoded-path = 'high'\nfile-missing = 'low'");
    assert_eq!(against_baseline(&sandbox, &["."]), [1, 0, 2]);
}

#[test]
fn a_second_equal_finding_is_new() {
    let sandbox = Sandbox::new();
    let hidden = "Sort the se\u{200b}eds.";
    add(&sandbox, "alpha", hidden);
    save_baseline(&sandbox, &["."]);
    add(&sandbox, "alpha", &format!("{hidden}\n\n{hidden}"));
    assert_eq!(against_baseline(&sandbox, &["."]), [1, 0, 1]);
}

#[test]
fn reads_a_baseline_as_powershell_saves_it() {
    let sandbox = project();
    let text = format!("\u{feff}{}", sandbox.run(&[".", "--format", "json"]).stdout.replace('\n', "\r\n"));
    sandbox
        .write("project/baseline.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(against_baseline(&sandbox, &["."]), [0, 0, 3]);
}

#[test]
fn an_unusable_baseline_stops_the_run() {
    let sandbox = project();
    let mut messages = sandbox.run(&[".", "--baseline", "absent.json"]).stderr;
    for content in
        ["", "## Skills Audit", "{\"schema\": 1, \"findi", "{\"version\": \"2.1.0\"}", "{\"schema\": 2}"]
    {
        sandbox.write("project/baseline.json", content);
        let run = sandbox.run(&[".", "--baseline", "baseline.json"]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        messages += &run.stderr;
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn a_skill_that_newly_fails_its_score_fails_against_a_baseline() {
    let sandbox = Sandbox::new();
    let add_weak = |name: &str| {
        let text = format!("---\nname: {name}\ndescription: Helps.\n---\nBe nice.");
        sandbox.write(&format!("project/.claude/skills/{name}/SKILL.md"), text);
    };
    add_weak("old");
    sandbox.write("project/baseline.json", sandbox.run(&["score", "--format", "json"]).stdout);
    assert_eq!(sandbox.run(&["score", "--baseline", "baseline.json"]).status, 0);
    add_weak("new");
    assert_eq!(sandbox.run(&["score", "--baseline", "baseline.json"]).status, 1);
}

#[test]
fn a_finding_that_was_not_looked_for_is_not_called_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/skills/alpha/SKILL.md", skill("alpha", "", "Run `/bank-feed`."));
    sandbox.write("home/.hermes/cron/jobs.json", r#"[{"name": "dawn", "skills": ["frost-watch"]}]"#);
    sandbox.write("project/baseline.json", sandbox.run(&["--format", "json"]).stdout);
    sandbox.write("home/.hermes/cron/jobs.json", "[{");
    sandbox.write("project/skills-audit.toml", r#"known-skills = ["bank-feed"]"#);
    let report = sandbox.run(&["--baseline", "baseline.json"]).stdout;
    assert!(report.contains("0 new, 0 fixed") && report.contains("1 now suppressed"), "{report}");
}

/// The stored files were written in another folder, so this also shows that a checkout can move.
#[test]
fn opens_the_stored_baseline_and_snapshot_of_format_1() {
    let sandbox = Sandbox::new();
    sandbox.copy(&checkout("tests/stored/format-1"), "project");
    assert_eq!(against_baseline(&sandbox, &["audit"]), [0, 0, 5]);
    record(&sandbox, &["audit"], "2027-01-01");
    fs::copy(sandbox.path("project/snapshot.json"), &snapshots(&sandbox)[0]).unwrap();
    let changes = changes(&sandbox, &["audit"]);
    assert_eq!((tally(&changes), &changes["since"]), ([0, 0, 5], &json!(LAST_WEEK)));
    assert_eq!(changes["trends"][0]["earlier"], json!([2]));
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn fingerprints_survive_moved_lines_and_a_moved_checkout(
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        gap in 2..6usize,
        folder in "[a-z]{3,8}( é)?(/[a-z]{3,8})?",
    ) {
        let lines = [link("one"), link("two"), "Save it in `/Users/mbrandt`.".to_owned(), format!("Use {}.", github_token())];
        let sandbox = Sandbox::new();
        add(&sandbox, "alpha", &lines.join("\n\n"));
        let before = fingerprints(&sandbox.run(&["skills", "--format", "json"]));
        let moved: Vec<&str> = order.iter().map(|&index| lines[index].as_str()).collect();
        let text = skill("alpha", "license: MIT\n", &moved.join(&"\n".repeat(gap)));
        sandbox.write(&format!("moved/{folder}/skills/alpha/SKILL.md"), text);
        let after = fingerprints(&sandbox.run(&[&format!("../moved/{folder}"), "--format", "json"]));
        prop_assert_eq!(before.len(), 4);
        prop_assert_eq!(before, after);
    }
}

#[test]
fn a_finding_that_passes_to_another_plugin_is_the_same_and_a_namesake_s_is_not() {
    let sandbox = Sandbox::new();
    let plugin = |folder: &str, name: &str, body: &str| {
        sandbox.write(
            &format!("project/{folder}/.claude-plugin/plugin.json"),
            json!({"name": name}).to_string(),
        );
        sandbox.write(&format!("project/{folder}/skills/sow/SKILL.md"), skill("sow", "", body));
    };
    let changes = || tally(&sandbox.json(&["audit", ".", "--baseline", "baseline.json"]).report["baseline"]);
    plugin("farm", "farm", &link("one"));
    plugin("park", "park", "Sow.");
    let before = sandbox.json(&["audit", "."]).findings.len();
    save_baseline(&sandbox, &["audit", "."]);
    plugin("farm", "estate", &link("one"));
    assert_eq!(changes(), [0, 0, before]);
    plugin("farm", "farm", "Sow.");
    plugin("park", "park", &link("one"));
    assert_eq!(changes(), [1, 1, before - 1]);
}
