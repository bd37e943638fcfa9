//! Plugins, marketplaces, hooks and instruction files.

use crate::cases;
use crate::sandbox::{Sandbox, skill};

#[test]
fn cases() {
    cases::run_file("plugins.toml");
}

#[test]
fn faults_from_public_reports() {
    cases::run_file("plugin_faults.toml");
}

#[test]
fn a_baseline_matches_a_finding_whose_skill_is_now_in_a_nearer_plugin() {
    let sandbox = Sandbox::new();
    sandbox
        .write("project/.claude-plugin/plugin.json", r#"{"name": "all", "skills": ["./kiln/skills/fire"]}"#);
    sandbox.write("project/kiln/skills/fire/SKILL.md", skill("fire", "", "Read [the cones](cones.md)."));
    let before = sandbox.run(&["audit", ".", "--format", "json"]);
    assert_eq!(before.status, 1);
    sandbox.write("project/baseline.json", before.stdout);
    sandbox.write("project/kiln/.claude-plugin/plugin.json", r#"{"name": "kiln"}"#);
    let after = sandbox.run(&["audit", ".", "--baseline", "baseline.json"]);
    assert_eq!(after.status, 0, "{after:?}");
}

#[test]
fn the_patch_for_an_unquoted_root_is_valid_json() {
    let sandbox = Sandbox::new();
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ROOT now"}]}]}}"#;
    sandbox.write("project/hooks/hooks.json", hooks.replace("ROOT", "${CLAUDE_PLUGIN_ROOT}/a.sh") + "\n");
    sandbox.write("project/a.sh", "date\n");
    let patch = sandbox.run(&["patch", "."]).stdout;
    let mended = patch.lines().find_map(|line| line.strip_prefix("+{")).unwrap_or_else(|| panic!("{patch}"));
    sandbox.write("project/hooks/hooks.json", format!("{{{mended}"));
    assert_eq!(sandbox.json(&["audit", "."]).findings, []);
}
