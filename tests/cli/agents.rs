//! `agents`, `budget` and `why`.

mod budget;
mod triggering;
mod why;

use crate::sandbox::{Sandbox, skill};

fn agent(name: &str, fields: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Does {name} work.\n{fields}---\n\n{body}\n")
}

fn add_agent(sandbox: &Sandbox, name: &str, fields: &str, body: &str) {
    sandbox.write(&format!("project/.claude/agents/{name}.md"), agent(name, fields, body));
}

/// Installs the plugin `shed`, whose one skill is `oil-tools`, in `home/.claude/plugins/shed`.
fn install_plugin(sandbox: &Sandbox) {
    let record = r#"{"version": 2, "plugins": {"shed@farm": [{"installPath": "shed"}]}}"#;
    sandbox.write("home/.claude/plugins/installed_plugins.json", record);
    sandbox.write("home/.claude/plugins/shed/skills/oil-tools/SKILL.md", skill("oil-tools", "", "Oil them."));
}

fn garden() -> Sandbox {
    let sandbox = Sandbox::new();
    let long = "Loosen the soil before you sow.\n".repeat(400);
    sandbox.write(
        "project/.claude/skills/soil-care/SKILL.md",
        skill("soil-care", "", &format!("See [clay](CLAY.md).\n\n{long}")),
    );
    sandbox.write("project/.claude/skills/soil-care/CLAY.md", &long);
    sandbox.add_skill("bed-plan", "", "Run `/soil-care` first.");
    sandbox.add_skill("year-plan", "", "Run `/bed-plan` for each bed.");
    add_agent(
        &sandbox,
        "sower",
        "tools: Read, Grep\nmodel: opus\nskills: [soil-care, frost-watch]\n",
        "Sow the beds.",
    );
    add_agent(&sandbox, "planner", "disallowedTools: Write\n", "Load the bed-plan skill, then plan.");
    sandbox
}

#[test]
fn cases() {
    crate::cases::run_file("agents.toml");
}

#[test]
fn the_agent_report() {
    let run = garden().run(&["agents"]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn the_size_is_the_agent_plus_the_top_level_markdown_of_its_skills() {
    let sandbox = garden();
    sandbox.write("project/.claude/skills/soil-care/references/deep.md", "Not counted.");
    let bytes =
        |path: &str| std::fs::metadata(sandbox.path(&format!("project/.claude/{path}"))).unwrap().len();
    let at_start = bytes("agents/sower.md") + bytes("skills/soil-care/SKILL.md");
    let sower = &sandbox.json(&["agents"]).report["agents"][1];
    assert_eq!(sower["bytes_at_start"], at_start);
    assert_eq!(sower["context_bytes"], at_start + bytes("skills/soil-care/CLAY.md"));
}

#[test]
fn a_broken_agent_gives_one_finding_and_hides_no_other() {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "torn", "allowed-tools: Read\ntools: \"Grpe\nskills: [gone\n", "Mend it.");
    add_agent(&sandbox, "whole", "", "Weed the beds.");
    let report = sandbox.json(&["agents"]);
    assert_eq!(report.loud(), ["high frontmatter-invalid torn"]);
    assert!(report.report["agents"][0]["not_loaded"].as_str().unwrap().contains("frontmatter"));
    assert!(report.report["agents"][1]["not_loaded"].is_null());
}

#[test]
fn plugin_bundled_and_command_names_resolve() {
    let sandbox = Sandbox::new();
    install_plugin(&sandbox);
    sandbox.write("home/.claude/commands/rake.md", "Rake the path.\n");
    add_agent(
        &sandbox,
        "keeper",
        "skills:\n  - shed:oil-tools\n  - oil-tools\n  - simplify\n  - rake\n",
        "Keep it.",
    );
    let report = sandbox.json(&["agents"]);
    assert_eq!(report.loud(), [""; 0]);
    assert_eq!(report.report["summary"]["skills_referenced"], 3);
}

#[test]
fn each_reason_not_to_preload_is_told_with_its_fix() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("bed-plan", "", "Plan.");
    sandbox.add_skill("burn-leaves", "", "Burn.");
    sandbox.write("home/.claude/settings.json", r#"{"skillOverrides": {"burn-leaves": "off"}}"#);
    sandbox.write("home/.claude/skills/old/dig-deep/SKILL.md", skill("dig-deep", "", "Dig."));
    sandbox.write("home/.agents/skills/mow-lawn/SKILL.md", skill("mow-lawn", "", "Mow."));
    let names = ["bed_plan", "bed-plna", "burn-leaves", "dig-deep", "mow-lawn", "verify", "barn:bed-plan"];
    let list: String = names.iter().map(|name| format!("  - {name}\n")).collect();
    add_agent(&sandbox, "keeper", &format!("skills:\n{list}"), "Keep it.");
    let report = sandbox.json(&["agents"]);
    let of_agent = report.findings.iter().filter(|finding| finding.subject == "keeper");
    let lines: Vec<_> =
        of_agent.map(|found| format!("{}: {} => {}", found.rule, found.message, found.fix)).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn only_the_first_32_names_are_preloaded() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (1..=33).map(|number| format!("row-{number}")).collect();
    names.iter().for_each(|name| sandbox.add_skill(name, "", "Hoe the row."));
    add_agent(&sandbox, "hoer", &format!("skills: {}\n", names.join(", ")), "Hoe.");
    let report = sandbox.json(&["agents"]);
    assert_eq!(report.loud(), ["high agent-skill-unloadable hoer"]);
    assert!(report.of_rule("agent-skill-unloadable")[0].message.starts_with("`row-33`"));
}

#[test]
fn a_missing_preload_is_medium_in_a_tree() {
    assert_eq!(garden().json(&["agents", "."]).of_rule("agent-skill-missing")[0].severity, "medium");
}

#[test]
fn the_projects_agent_shadows_the_users() {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "Explore", "", "Look round.");
    sandbox.write("home/.claude/agents/mine.md", agent("Explore", "", "Look about."));
    let agents = &sandbox.json(&["agents"]).report["agents"];
    assert_eq!((&agents[0]["scope"], &agents[0]["replaces_built_in"]), (&"project".into(), &true.into()));
    assert_eq!(agents[1]["not_loaded"], "It is shadowed by `.claude/agents/Explore.md`");
}

#[test]
fn a_skill_that_names_an_absent_agent_is_in_scope_and_other_skill_faults_are_not() {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "weeder", "", "Weed.");
    sandbox.add_skill("forked", "context: fork\nagent: pruner\n", "Prune.");
    sandbox.add_skill("caller", "", "Call Task with subagent_type: \"hedge-cutter\".");
    sandbox.add_skill("sound", "context: fork\nagent: Explore\n", "Use subagent_type: \"weeder\".");
    sandbox.add_skill("unrelated", "", "Run `/frost-watch` first.");
    assert_eq!(
        sandbox.json(&["agents"]).loud(),
        ["medium reference-missing caller", "medium reference-missing forked"]
    );
}

#[test]
fn tool_names_are_judged_by_what_they_cost() {
    let sandbox = Sandbox::new();
    add_agent(
        &sandbox,
        "fine",
        "tools: Read Bash(git add *), Agent(a, b), mcp__barn, Task\nallowedTools: Read\n",
        "Go.",
    );
    add_agent(&sandbox, "flow", "tools: [Read, Agent(weeder, sower)]\n", "Go.");
    add_agent(&sandbox, "lower", "tools: read\n", "Go.");
    add_agent(&sandbox, "old", "tools: BashOutput\ndisallowedTools: TeamCreate\n", "Go.");
    add_agent(&sandbox, "odd", "tools:\n  - MultiEdit\n  - Wheelbarrow\n", "Go.");
    add_agent(&sandbox, "open", "allowed_tools: Read\n", "Go.");
    sandbox.add_skill("slip", "allowed-tools: Raed BashOutput Wheelbarrow\n", "Go.");
    let report = sandbox.json(&["audit"]);
    let expected = [
        "high tool-unknown lower",
        "high tool-unknown odd",
        "high tool-unknown old",
        "high agent-tools-ignored open",
        "medium tool-unknown slip",
    ];
    assert_eq!(report.loud(), expected);
    assert_eq!(report.of_rule("tool-unknown").len(), 5);
}
