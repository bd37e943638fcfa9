use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::{add_agent, install_plugin};
use crate::sandbox::Sandbox;

/// What Claude Code's own skills take.
const BUNDLED: usize = 6400;

fn leave_room(sandbox: &mut Sandbox, characters: usize) {
    sandbox.set_variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", &(BUNDLED + characters).to_string());
}

fn describe(sandbox: &Sandbox, root: &str, name: &str, description: &str, fields: &str) {
    let text = format!("---\nname: {name}\ndescription: {description}\n{fields}---\n\nTend it.\n");
    sandbox.write(&format!("home/{root}/skills/{name}/SKILL.md"), text);
}

fn listing(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[&["budget"], arguments].concat()).report["listings"][0].take()
}

#[test]
fn the_budget_report() {
    let mut sandbox = Sandbox::new();
    leave_room(&mut sandbox, 400);
    sandbox.write("home/.claude/settings.json", r#"{"skillListingMaxDescChars": 200}"#);
    for (name, sentences) in [("bed-plan", 12), ("frost-watch", 6), ("seed-sorter", 4), ("soil-care", 2)] {
        describe(&sandbox, ".claude", name, "Use when sowing a bed. ".repeat(sentences).trim(), "");
    }
    describe(&sandbox, ".claude", "burn-leaves", "Burns leaves.", "disable-model-invocation: true\n");
    let run = sandbox.run(&["budget"]);
    assert_eq!(run.status, 0);
    insta::assert_snapshot!(run.stdout);
    assert!(sandbox.run(&["audit"]).stdout.lines().take(6).any(|line| line.contains("Over budget")));
}

#[test]
fn the_limit_follows_the_window_and_the_settings() {
    let sandbox = Sandbox::new();
    describe(&sandbox, ".claude", "a", "Sows.", "when_to_use: In May.\n");
    assert_eq!(listing(&sandbox, &[])["total"], BUNDLED + "- a: Sows. - In May.\n".len());
    assert_eq!(listing(&sandbox, &[])["limit"]["amount"], 30_000);
    assert_eq!(listing(&sandbox, &["--context-window", "200000"])["limit"]["amount"], 8000);
    let settings = r#"{"skillListingBudgetFraction": 0.02, "skillOverrides": {"a": "name-only"}}"#;
    sandbox.write("home/.claude/settings.json", settings);
    assert_eq!(listing(&sandbox, &[])["limit"]["amount"], 60_000);
    assert_eq!(listing(&sandbox, &[])["total"], BUNDLED + "- a\n".len());
}

#[test]
fn codex_shortens_evenly_and_lists_only_what_it_loads() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "home/.codex/config.toml",
        "features.omit_skill_descriptions = false\n[skills]\nmax_context_tokens = 200\n",
    );
    for name in ["one", "two", "quiet"] {
        describe(&sandbox, ".agents", name, &"x".repeat(900), "");
    }
    sandbox.write(
        "home/.agents/skills/quiet/agents/openai.yaml",
        "policy:\n  allow_implicit_invocation: false\n",
    );
    sandbox.write("home/.agents/skills/bare/SKILL.md", "No frontmatter.\n");
    assert_eq!(sandbox.json(&["budget"]).loud(), ["medium listing-over-budget codex"]);
    let listing = listing(&sandbox, &[]);
    assert_eq!(listing["skills"].as_array().unwrap().len(), 2);
    assert_eq!(listing["cuts"][0]["kept_characters"], listing["overrun"]["even_share"]["characters"]);
    assert!(listing["cuts"][1]["kept"].as_str().unwrap().ends_with("xx"));
}

#[test]
fn a_tree_is_measured_but_raises_no_finding() {
    let sandbox = Sandbox::new();
    describe(&sandbox, "pile", "one", &"x".repeat(900), "");
    let report = sandbox.json(&["budget", "../home/pile", "--context-window", "1000"]);
    assert_eq!(report.loud(), [""; 0]);
    assert_eq!(report.report["listings"][0]["is_host_assumed"], true);
    assert_eq!(report.report["listings"][0]["overrun"]["excess"], BUNDLED + 908 - 40);
}

#[test]
fn a_preloaded_skill_is_not_hidden_and_a_plugin_goes_whole() {
    let mut sandbox = Sandbox::new();
    leave_room(&mut sandbox, 220);
    install_plugin(&sandbox);
    describe(&sandbox, ".claude", "needed", &"x".repeat(200), "");
    add_agent(&sandbox, "sower", "skills: [needed]\n", "Sow.");
    let changes = &listing(&sandbox, &[])["overrun"]["fewest_changes"];
    assert_eq!((changes.as_array().unwrap().len(), &changes[0]["target"]), (1, &"shed (plugin)".into()));
}

#[test]
fn a_skill_that_the_model_must_reach_is_shortened_and_never_hidden() {
    let mut sandbox = Sandbox::new();
    leave_room(&mut sandbox, 700);
    install_plugin(&sandbox);
    let long = "x".repeat(900);
    describe(&sandbox, ".claude", "for-model", &long, "user-invocable: false\n");
    for name in ["soil-test", "preloaded", "unneeded"] {
        describe(&sandbox, ".claude", name, &long, "");
    }
    add_agent(&sandbox, "sower", "skills: [preloaded, oil-tools]\n", "Run `/soil-test` first.");
    let changes = listing(&sandbox, &[])["overrun"]["fewest_changes"].take();
    let text = |change: &Value, key| change[key].as_str().unwrap().to_owned();
    let line = |change| format!("{}: {}", text(change, "target"), text(change, "action"));
    let expected = [
        "unneeded: Add `disable-model-invocation: true`",
        "for-model: Shorten its description to 200 characters",
        "preloaded: Shorten its description to 200 characters",
        "soil-test: Shorten its description to 200 characters",
    ];
    assert_eq!(changes.as_array().unwrap().iter().map(line).collect::<Vec<_>>(), expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_remedy_makes_the_listing_fit(lengths in prop::collection::vec(60..400_usize, 4..9), limit in 150..260_usize) {
        let mut sandbox = Sandbox::new();
        leave_room(&mut sandbox, limit);
        let write = |most: usize, hidden: &[Value]| {
            for (index, length) in lengths.iter().enumerate() {
                let name = format!("crop-{index}");
                let is_hidden = hidden.iter().any(|change| change["target"] == *name);
                let fields = format!("disable-model-invocation: {is_hidden}\n");
                describe(&sandbox, ".claude", &name, &"é".repeat(most.min(*length)), &fields);
            }
            listing(&sandbox, &[])["overrun"].take()
        };
        let overrun = write(usize::MAX, &[]);
        let changes = overrun["fewest_changes"].as_array().unwrap();
        prop_assert!(write(usize::MAX, changes).is_null());
        prop_assert!(!write(usize::MAX, &changes[..changes.len() - 1]).is_null());
        let share = overrun["even_share"]["characters"].as_u64().unwrap() as usize;
        prop_assert!(write(share, &[]).is_null());
        prop_assert!(!write(share + 1, &[]).is_null());
    }
}
