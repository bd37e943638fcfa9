//! `validate` and the PAI rules.

use super::{STEPS, WHAT, add, add_file};
use crate::sandbox::{Sandbox, github_token};

const ROUTE: &str = "## Workflow Routing (SYSTEM PROMPT)\n\n**When user requests sowing:**\n\
    Examples: \"sow the beans\", \"plant these seeds\", \"start my tomatoes\"\n\
    → **READ:** ${PAI_DIR}/skills/garden/workflows/sow.md\n→ **EXECUTE:** Plan the sowing\n\n";
const ACTIVATION: &str = "## When to Activate This Skill\n\n\
    - \"garden\", \"run garden\", \"quick garden check\", \"garden plan for [bed]\"\n\
    - \"allotment\", \"I need to fill a bed\", \"find a sowing date\"\n\n";
const WORKFLOW: &str = "# Sow\n\n**Purpose:** plan a sowing.\n\n**When to Use:** before spring.\n\n\
    1. Pick the bed.\n\nExample: beans give a date and a depth.\n";

fn classic(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    add(
        &sandbox,
        "garden",
        "Plans gardens. USE WHEN sowing, planting, weeding, pruning or harvesting.",
        body,
    );
    add_file(&sandbox, "garden/workflows/sow.md", WORKFLOW);
    sandbox
}

fn title_case(routes: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    add(
        &sandbox,
        "Garden",
        "Plans gardens. USE WHEN sowing OR weeding.",
        &format!("## Workflow Routing\n\n{routes}"),
    );
    add_file(&sandbox, "Garden/Workflows/SowSeeds.md", WORKFLOW);
    sandbox
}

#[test]
fn a_validation_has_the_shape_of_pai_s_report() {
    let dead = ROUTE.replace("## Workflow Routing (SYSTEM PROMPT)\n\n", "").replace("sow.md", "prune.md");
    let sandbox = classic(&format!("## Background\n\nGardens need planning.\n\n{ROUTE}{dead}{ACTIVATION}"));
    add_file(&sandbox, "garden/workflows/Weed_Beds.md", WORKFLOW);
    let run = sandbox.run(&["validate", "garden"]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_route_counts_in_any_syntax() {
    for routes in [
        "| Workflow | Trigger | File |\n|---|---|---|\n| **SowSeeds** | \"sow\" | `Workflows/SowSeeds.md` |",
        "| Trigger | Workflow |\n|---|---|\n| \"sow\" | SowSeeds |",
        "- Start a bed -> [sowing](Workflows/SowSeeds.md), which writes `plan.md`",
        "### Sowing\n**File:** `~/.claude/skills/Garden/Workflows/SowSeeds.md`\n**Triggers:** \"sow\"",
        "Pick one.\n\n## Available\n\n| Trigger | Workflow |\n|---|---|\n| \"sow\" | `Workflows/SowSeeds.md` |",
    ] {
        assert_eq!(title_case(routes).json(&["audit"]).loud(), [""; 0], "{routes}");
    }
}

#[test]
fn a_dead_route_is_one_finding() {
    let table = "| Trigger | Workflow |\n|---|---|\n| \"sow\" | `Workflows/SowSeeds.md` |\n";
    for routes in [
        format!("{table}| \"weed\" | `Workflows/Weed.md` |"),
        format!("{table}| \"weed\" | WeedBeds |"),
        table.replace("Workflows/", "workflows/"),
    ] {
        assert_eq!(title_case(&routes).json(&["audit"]).loud(), ["high route-dead Garden"], "{routes}");
    }
    let to_skill = title_case(&format!("{table}| \"weed\" | `Weeding/SKILL.md` |")).json(&["audit"]);
    assert_eq!([to_skill.of_rule("route-dead").len(), to_skill.of_rule("file-missing").len()], [1, 0]);
    let elsewhere = title_case(&format!("{table}\n## Notes\n\nRead [more](Workflows/Weed.md)."));
    assert_eq!(elsewhere.json(&["audit"]).loud(), ["high file-missing Garden"]);
}

#[test]
fn classic_routes_and_triggers_must_be_complete() {
    assert_eq!(classic(&format!("{ROUTE}{ACTIVATION}")).json(&["audit"]).loud(), [""; 0]);
    let weak = classic(&format!("{}{ACTIVATION}", ROUTE.replace("${PAI_DIR}/skills/garden/", "")));
    assert_eq!(weak.json(&["audit"]).loud(), ["medium route-weak garden"]);
    let few = classic(&format!("{ROUTE}## When to Activate This Skill\n\n- \"garden\"\n- \"run garden\""));
    assert_eq!(few.json(&["audit"]).loud(), ["medium triggers-incomplete garden"]);
    assert_eq!(few.json(&["audit", "--convention", "none"]).loud(), [""; 0]);
}

#[test]
fn a_preposition_may_leave_its_target_open() {
    let fixes = |last: &str| {
        let phrases = format!("- \"run garden\", \"quick garden check\", \"allotment\", \"{last}\"");
        let report = classic(&format!("{ROUTE}## When to Activate This Skill\n\n{phrases}")).json(&["audit"]);
        report.of_rule("triggers-incomplete").iter().map(|found| found.fix.clone()).collect::<Vec<_>>()
    };
    assert_eq!(fixes("Draw a bed plan for..."), [""; 0]);
    assert!(fixes("Draw a bed plan")[0].contains("one that names a target after"));
}

#[test]
fn one_sign_does_not_adopt_pai_but_an_installation_does() {
    let sandbox = Sandbox::new();
    add(&sandbox, "Garden", WHAT, STEPS);
    add(&sandbox, "triage", WHAT, "## Workflow Routing\n\nSend each ticket to its queue.");
    assert_eq!(sandbox.json(&["audit"]).loud(), [""; 0]);
    add(&sandbox, "CORE", "House rules.", "Read `SKILL-STRUCTURE-AND-ROUTING.md`.");
    add_file(&sandbox, "CORE/SKILL-STRUCTURE-AND-ROUTING.md", "# Structure");
    assert_eq!(sandbox.json(&["audit"]).of_rule("triggers-incomplete").len(), 2);
}

#[test]
fn pai_dir_is_searched() {
    let mut sandbox = classic(&format!("{ROUTE}{ACTIVATION}"));
    std::fs::rename(sandbox.path("home/.claude"), sandbox.path("home/pai")).unwrap();
    sandbox.set_variable("PAI_DIR", sandbox.path("home/pai").to_str().unwrap());
    assert_eq!(
        sandbox.json(&["validate", "garden"]).report["validations"][0]["routing"]["routed_workflows"],
        1
    );
}

#[test]
fn a_misspelt_route_is_mended_in_the_skill_s_style() {
    let fixes = |route: &str, file: &str| {
        let sandbox =
            title_case(&format!("- \"sow\" → `Workflows/SowSeeds.md`\n- \"weed\" → `Workflows/{route}`"));
        add_file(&sandbox, &format!("Garden/Workflows/{file}"), WORKFLOW);
        let report = sandbox.json(&["audit"]);
        assert_eq!(report.loud(), ["high route-dead Garden"]);
        report.of_rule("route-dead")[0].fix.clone()
    };
    assert_eq!(fixes("WeedBed.md", "WeedBeds.md"), "Point the route at this skill's `Workflows/WeedBeds.md`");
    assert_eq!(fixes("WeedBeds.md", "weed-beds.md"), "Rename `Workflows/weed-beds.md` to `WeedBeds.md`");
    assert_eq!(fixes("WeedBeds.md", "weedbeds.md"), "Rename `Workflows/weedbeds.md` to `WeedBeds.md`");
}

#[test]
fn full_marks_never_stand_above_an_unexplained_count_of_faults() {
    let sandbox = title_case("- \"sow\" → `Workflows/SowSeeds.md`");
    add_file(&sandbox, "Garden/Workflows/Prune.md", WORKFLOW);
    let shown = sandbox.run(&["validate", "--ignore", "workflow-orphan"]).stdout;
    assert!(shown.contains("Routing Validation: 10/10") && shown.contains("Prune.md`); ignored"), "{shown}");
    assert!(shown.contains("Documentation: 10/10") && shown.contains("Orphan files: 0"), "{shown}");
    assert!(shown.contains("Activation Triggers: 10/10") && !shown.contains("/8"), "{shown}");
}

#[test]
fn quoted_evidence_hides_secrets() {
    let token = github_token();
    let sandbox = classic(&format!(
        "{ROUTE}## When to Activate This Skill\n\n- \"run {token}\"\n\n1. Send {token} along."
    ));
    for command in ["score", "validate"] {
        assert!(!sandbox.run(&[command, "--format", "json"]).stdout.contains(&token));
    }
}
