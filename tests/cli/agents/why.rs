use super::{garden, install_plugin};
use crate::sandbox::{Sandbox, skill};

/// Each host's verdict on each copy that it has.
fn verdicts(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let report = sandbox.json(&["why", name]).report;
    let hosts = report["hosts"].as_array().unwrap().iter().filter(|verdict| !verdict["copy"].is_null());
    hosts.map(|verdict| format!("{} {}", verdict["loads"], verdict["reason"].as_str().unwrap())).collect()
}

#[test]
fn a_skill_with_direct_and_indirect_dependants() {
    insta::assert_snapshot!(garden().run(&["why", "soil-care"]).stdout);
}

#[test]
fn a_name_that_is_referenced_but_missing() {
    let sandbox = garden();
    sandbox.add_skill("night-round", "", "Run `/frost-watch` at dusk.\n\nRun `/frost-watch` at dawn.");
    let run = sandbox.run(&["why", "/frost-watch"]);
    assert_eq!(run.status, 0);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn each_reference_finding_has_its_reason() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("bed-plan", "", "Run `/frost-watch`.\n\nRead [the map](references/map.md).");
    let shown = sandbox.run(&["why", "bed-plan"]).stdout;
    insta::assert_snapshot!(shown[shown.find("## Issues").unwrap()..]);
}

#[test]
fn a_plugin_s_own_files_are_among_the_dependants() {
    let sandbox = Sandbox::new();
    let command = r#"cat \"${CLAUDE_PLUGIN_ROOT}/skills/bed-plan/SKILL.md\""#;
    let hooks =
        format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", "command": "{command}"}}]}}]}}}}"#);
    sandbox
        .write("project/.claude-plugin/plugin.json", r#"{"name": "shed", "skills": ["./skills/bed-plan"]}"#);
    sandbox.write("project/hooks/hooks.json", hooks);
    sandbox.write("project/AGENTS.md", "Run `/shed:bed-plan` in spring.\n");
    sandbox.write("project/skills/bed-plan/SKILL.md", skill("bed-plan", "", "Plan."));
    let shown = sandbox.run(&["why", "bed-plan", "--root", "."]).stdout;
    insta::assert_snapshot!(shown[shown.find("### Direct").unwrap()..shown.find("### Indirect").unwrap()]);
}

#[test]
fn a_name_that_nothing_knows_is_an_error_with_a_suggestion() {
    let sandbox = garden();
    for (name, hint) in [
        ("soil-car", "Did you mean `soil-care`?"),
        ("", "skills-audit why "),
        (".claude/skills/x", "no skill"),
    ] {
        let run = sandbox.run(&["why", name]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains(hint), "{run:?}");
    }
    assert!(sandbox.run(&["why", "~/.claude/skills"]).stderr.contains("holds 2 skills"));
}

#[test]
fn each_reason_not_to_load_is_told() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox);
    let settings = r#"{"enabledPlugins": {"shed@farm": false}, "skillOverrides": {"burn": "off"}}"#;
    sandbox.write("home/.claude/settings.json", settings);
    sandbox.add_skill("burn", "", "Burn.");
    sandbox.add_skill("twin", "", "One.");
    sandbox.write("project/.claude/skills/twin/SKILL.md", skill("twin", "", "Two."));
    sandbox.write("home/.claude/skills/old/deep/SKILL.md", skill("deep", "", "Dig."));
    sandbox.write("home/.claude/skills/draft/notes-skill.md", "Dig.\n");
    for root in [".claude", ".agents"] {
        sandbox.write(&format!("home/{root}/skills/torn/SKILL.md"), skill("torn", "tags: \"a\n", "Mend."));
    }
    for category in ["a", "b"] {
        sandbox.write(&format!("home/.hermes/skills/{category}/pair/SKILL.md"), skill("pair", "", "Pair."));
    }
    let names = ["shed:oil-tools", "burn", "twin", "deep", "draft", "torn", "pair"];
    let lines = names.map(|name| format!("{name}\n  {}", verdicts(&sandbox, name).join("\n  ")));
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_densely_linked_collection_stays_short_and_lists_each_dependant_once() {
    let sandbox = Sandbox::new();
    for row in 0..120 {
        let calls: String = (1..=5).map(|step| format!("Run `/row-{}`.\n", (row + step) % 120)).collect();
        sandbox.add_skill(&format!("row-{row}"), "", &calls);
    }
    let report = sandbox.json(&["why", "row-0"]).report;
    let number = |key: &str| report[key].as_array().unwrap().len();
    assert_eq!((number("direct_dependants"), number("indirect_dependants")), (5, 114));
    assert!(sandbox.run(&["why", "row-0"]).stdout.lines().count() < 80);
    assert!(sandbox.run(&["why", "row-0", "--all"]).stdout.contains("row-1/SKILL.md:"));
}

#[test]
fn nothing_breaks_through_a_list_of_related_skills() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("soil-care", "", "Dig.");
    sandbox.add_skill("bed-plan", "related_skills: [soil-care]\n", "Plan.");
    sandbox.add_skill("year-plan", "", "Run `/bed-plan`.");
    let report = sandbox.json(&["why", "soil-care"]).report;
    assert_eq!(report["direct_dependants"][0]["tie"], "lists");
    assert_eq!(report["indirect_dependants"], serde_json::json!([]));
}

#[test]
fn a_loss_reaches_up_through_parents_and_not_across_to_siblings() {
    let sandbox = Sandbox::new();
    let children = "## Relationship to Other Skills\n\n- `/soil-care`\n- `/seed-sorter`";
    sandbox.add_skill("bed-plan", "type: orchestrator\n", children);
    sandbox.add_skill("soil-care", "parent: bed-plan\n", "Dig.");
    sandbox.add_skill("seed-sorter", "parent: bed-plan\n", "Sort.");
    sandbox.add_skill("year-plan", "", "Run `/bed-plan`.");
    let indirect = &sandbox.json(&["why", "soil-care"]).report["indirect_dependants"];
    assert_eq!((indirect.as_array().unwrap().len(), &indirect[0]["name"]), (1, &"year-plan".into()));
}

#[test]
fn jobs_and_usage_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/skills/soil-care/SKILL.md", skill("soil-care", "", "Dig."));
    sandbox.write("home/.hermes/skills/bed-plan/SKILL.md", skill("bed-plan", "", "Run `/soil-care`."));
    let jobs = r#"{"jobs": [
        {"id": "1", "name": "dawn", "skills": ["soil-care", "frost-watch"]},
        {"id": "2", "name": "weekly", "skills": ["bed-plan"], "enabled": false}]}"#;
    sandbox.write("home/.hermes/cron/jobs.json", jobs);
    let usage = r#"{"soil-care": {"use_count": 3, "last_used_at": "2026-12-01T12:00:00+00:00"}}"#;
    sandbox.write("home/.hermes/skills/.usage.json", usage);
    let shown = sandbox.run(&["why", "soil-care", "--all"]).stdout;
    for expected in [
        "| dawn | scheduled job | loads it | `~/.hermes/cron/jobs.json:2` |",
        "| weekly | paused scheduled job | loads `bed-plan` | `~/.hermes/cron/jobs.json:3` | 2 |",
        "3 recorded uses, the last on 2026-12-01",
    ] {
        assert!(shown.contains(expected), "{expected}\n{shown}");
    }
    assert!(sandbox.run(&["why", "frost-watch"]).stdout.contains("| dawn |"));
    assert!(sandbox.run(&["why", "bed-plan"]).stdout.contains("**Usage:** unknown"));
}
