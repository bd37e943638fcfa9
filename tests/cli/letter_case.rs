//! Faults of letter case work on their author's Mac and break elsewhere, so they must show on a disk that ignores case.

use std::process::Command;

use crate::programs;
use crate::sandbox::{Sandbox, checkout, skill};

fn collection() -> Sandbox {
    let sandbox = Sandbox::new();
    let body = "Read [the guide](references/Guide.md).\n\n\
                Read [the rates](References/rates.md).\n\n\
                Read [the style](../../docs/Style.md).\n\n\
                Read [the steps](../Harvest/steps.md).";
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [
        {"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/scripts/Tidy.sh\""}]}]}}"#;
    for (path, text) in [
        (".claude-plugin/plugin.json", r#"{"name": "garden", "agents": ["./agents/Weeder.md"]}"#),
        ("agents/weeder.md", &skill("weeder", "", "Pull the weeds.")),
        ("hooks/hooks.json", hooks),
        ("scripts/tidy.sh", "true\n"),
        ("docs/style.md", "Be brief.\n"),
        ("skills/sow/SKILL.md", &skill("sow", "", body)),
        ("skills/sow/references/guide.md", "Sow thinly.\n"),
        ("skills/sow/references/rates.md", "Ten a row.\n"),
        ("skills/harvest/SKILL.md", &skill("harvest", "", "Follow [the steps](steps.md).")),
        ("skills/harvest/steps.md", "Pick.\n"),
        ("skills/water/skill.md", &skill("water", "", "Water at dusk.")),
    ] {
        sandbox.write(&format!("project/garden/{path}"), text);
    }
    sandbox
}

#[test]
fn a_disk_that_ignores_case_gives_the_same_findings() {
    let Some(compiler) = programs::find(&["cc"]) else { return };
    let mut sandbox = collection();
    let strict = sandbox.json(&["audit", "garden"]);

    let library = sandbox.path("any_case.so");
    let mut compile = Command::new(compiler);
    compile.args(["-shared", "-fPIC", "-w", "-o"]).arg(&library).arg(checkout("tests/cli/any_case.c"));
    assert!(compile.status().unwrap().success());
    assert_eq!(sandbox.run(&["audit", "GARDEN"]).status, 2);
    sandbox.set_variable("LD_PRELOAD", library.to_str().unwrap());
    assert_eq!(sandbox.run(&["audit", "GARDEN"]).status, 1, "the disk still minds letter case");

    let lenient = sandbox.json(&["audit", "garden"]);
    assert_eq!(lenient.findings, strict.findings);
    let loud = lenient.findings.iter().filter(|finding| finding.severity != "low");
    let rows: Vec<_> =
        loud.map(|finding| format!("{}: {}. {}", finding.rule, finding.message, finding.fix)).collect();
    insta::assert_snapshot!(rows.join("\n"));
}
