//! The obstacles to triggering that `why` gives.

use super::install_plugin;
use crate::sandbox::Sandbox;

const CLEAR: &str = "Records glaze tests and their cones. Use when a kiln firing is finished.";

fn add(sandbox: &Sandbox, root: &str, name: &str, description: &str, fields: &str) {
    let text = format!("---\nname: {name}\ndescription: {description}\n{fields}---\n\nAsk about {name}.\n");
    sandbox.write(&format!("home/{root}/skills/{name}/SKILL.md"), text);
}

fn causes(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let report = sandbox.json(&["why", name]).report;
    let obstacles = report["obstacles"].as_array().unwrap().iter();
    obstacles.map(|obstacle| obstacle["cause"].as_str().unwrap().to_owned()).collect()
}

fn section(sandbox: &Sandbox, name: &str) -> String {
    let shown = sandbox.run(&["why", name]).stdout;
    shown[shown.find("## Obstacles").unwrap()..shown.find("## Cost").unwrap()].to_owned()
}

#[test]
fn each_obstacle_is_told_with_its_fix() {
    let sandbox = Sandbox::new();
    let settings = r#"{"permissions": {"deny": ["Skill(fire)"]}, "skillOverrides": {"wedge": "name-only"}}"#;
    sandbox.write("home/.claude/settings.json", settings);
    let requests = r#"Use when the user says "centre the clay", "pull a wall" or "throw a bowl"."#;
    let late = "Sieves, weighs and mixes the oxides for a batch of slip in buckets. Use when slip runs low.";
    add(&sandbox, ".claude", "glaze", CLEAR, "");
    add(&sandbox, ".claude", "fire", "Runs the kiln schedule. Use when the shelves are loaded.", "");
    add(&sandbox, ".claude", "sell", "Prices pots for market.", "disable-model-invocation: true\n");
    add(&sandbox, ".claude", "chart", "Plots pyrometer readings over time.", "paths: \"firings/*.csv\"\n");
    add(&sandbox, ".claude", "wedge", "Helper.", "");
    add(&sandbox, ".claude", "misc", "Helper.", "");
    add(&sandbox, ".claude", "throw", &format!("Coaches work at the wheel. {requests}"), "");
    add(&sandbox, ".claude", "wheel", &format!("Teaches wheel technique. {requests}"), "");
    add(&sandbox, ".hermes", "slip", late, "");
    let names = ["glaze", "fire", "sell", "chart", "wedge", "misc", "throw", "slip"];
    insta::assert_snapshot!(names.map(|name| format!("# {name}\n{}", section(&sandbox, name))).concat());

    // Two skills do not compete if the model is told of only one.
    add(&sandbox, ".claude", "wheel", &format!("Teaches it. {requests}"), "disable-model-invocation: true\n");
    assert_eq!(causes(&sandbox, "throw"), [""; 0]);
    add(
        &sandbox,
        ".hermes",
        "slip",
        "Use when slip runs low. Sieves, weighs and mixes the oxides in buckets.",
        "",
    );
    assert_eq!(causes(&sandbox, "slip"), [""; 0]);
}

/// Each form was tried on Claude Code itself.
#[test]
fn a_deny_rule_covers_what_the_host_blocks() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox);
    add(&sandbox, ".claude", "glaze-log", CLEAR, "");
    let is_denied = |name: &str, rule: &str| {
        let settings =
            serde_json::json!({"enabledPlugins": {"shed@farm": true}, "permissions": {"deny": [rule]}});
        sandbox.write("home/.claude/settings.json", settings.to_string());
        causes(&sandbox, name).contains(&"denied".to_owned())
    };
    for rule in [
        "Skill",
        "Skill(*)",
        "Skill(/glaze-log)",
        "Skill(skill:glaze-log)",
        "Skill(glaze *)",
        "Skill(glaze:*)",
    ] {
        assert!(is_denied("glaze-log", rule), "{rule}");
    }
    for rule in
        ["Skill(glaze)", "Skill(glaze*)", "Skill(Glaze-Log)", "Skill(shed:glaze-log)", "Bash(glaze-log)"]
    {
        assert!(!is_denied("glaze-log", rule), "{rule}");
    }
    for rule in ["Skill(oil-tools)", "Skill(shed:oil-tools)", "Skill(shed:*)"] {
        assert!(is_denied("shed:oil-tools", rule), "{rule}");
    }
}

#[test]
fn a_listing_over_its_limit_says_what_becomes_of_this_description() {
    let mut sandbox = Sandbox::new();
    sandbox.set_variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", "6520");
    add(&sandbox, ".claude", "glaze", CLEAR, "");
    add(
        &sandbox,
        ".claude",
        "wedge",
        "Kneads air out of reclaimed clay. Use when a bag has been opened.",
        "",
    );
    insta::assert_snapshot!(section(&sandbox, "glaze") + &section(&sandbox, "wedge"));
}

#[test]
fn what_does_not_load_has_no_such_section() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude", "glaze", CLEAR, "");
    sandbox.write("home/.claude/settings.json", r#"{"skillOverrides": {"glaze": "off"}}"#);
    assert!(!sandbox.run(&["why", "glaze"]).stdout.contains("Obstacles"));
}
