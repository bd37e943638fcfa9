//! Usage records and transcripts.

use serde_json::{Value, json};

use super::LONG_AGO;
use crate::sandbox::{Report, Sandbox, skill};

/// 2026-01-01.
const OLD_MILLIS: u64 = 1_767_225_600_000;
/// 2026-12-20.
const RECENT_MILLIS: u64 = 1_797_760_801_000;

fn unused(report: &Report) -> Vec<&str> {
    report.of_rule("unused").into_iter().map(|finding| finding.subject.as_str()).collect()
}

fn count_old_uses(sandbox: &Sandbox, names: &[&str]) {
    let counter = |name: &&str| ((*name).to_owned(), json!({"usageCount": 1, "lastUsedAt": OLD_MILLIS}));
    let latest = ("since-removed".to_owned(), json!({"usageCount": 1, "lastUsedAt": RECENT_MILLIS}));
    let counters = Value::Object(names.iter().map(counter).chain([latest]).collect());
    sandbox.write("home/.claude.json", json!({"skillUsage": counters}).to_string());
}

#[test]
fn only_dated_silence_is_idleness() {
    let records = json!({
        "ninety": {"last_used_at": "2026-09-26T10:00:00"},
        "eighty-nine": {"last_used_at": "2026-09-27T10:00:00"},
        "never": {"use_count": 0, "created_at": LONG_AGO},
        "edited": {"last_used_at": LONG_AGO, "last_patched_at": "2026-12-25T10:00:00"},
        "viewed": {"last_used_at": LONG_AGO, "last_viewed_at": "2026-12-01T10:00:00"},
        "pinned": {"last_used_at": LONG_AGO, "pinned": true},
        "undated": {"use_count": 3, "created_at": LONG_AGO},
        "garbled": {"last_used_at": "last week", "created_at": LONG_AGO},
        "by-path": {"last_used_at": LONG_AGO},
        "garden/by-path": {"last_used_at": "2026-12-01T10:00:00"},
    });
    let sandbox = Sandbox::new();
    for name in records.as_object().unwrap().keys().filter(|name| !name.contains('/')) {
        sandbox.add_hermes_skill(&format!("garden/{name}"), "", "Sort the seeds.");
    }
    sandbox.write_hermes("skills/.usage.json", records);
    let report = sandbox.inventory();
    assert_eq!(unused(&report), ["never", "ninety"]);
    assert!(report.blockers_of("pinned").contains("pin"));
    assert!(report.has_gap("garbled", "no usable date"));
    assert_eq!(unused(&sandbox.json(&["audit"])), [""; 0]);
}

#[test]
fn transcripts_give_names_and_dates_and_nothing_else() {
    let sandbox = Sandbox::new();
    let names = ["called", "typed", "delegated", "recalled", "quoted"];
    names.iter().for_each(|name| sandbox.add_skill(name, "", "Sort the seeds."));
    count_old_uses(&sandbox, &names);
    let line = |role: &str, day: u32, content: Value| json!({"type": role, "message": {"content": content}, "timestamp": format!("2026-12-{day:02}T09:00:00Z")});
    let call =
        |name: &str| json!([{"type": "tool_use", "name": "Skill", "input": {"skill": name, "args": "hush"}}]);
    let lines = [
        line("user", 1, json!("hush")),
        line("user", 2, json!("x".repeat(3 << 20))),
        line("assistant", 3, call("called")),
        line("assistant", 4, call("hush")),
        line("user", 5, json!("<command-name>/typed</command-name><command-args>hush</command-args>")),
        line("user", 6, json!([{"type": "tool_result", "content": "<command-name>/quoted</command-name>"}])),
        line("assistant", 20, json!("Done.")),
    ];
    sandbox.write("home/.claude/projects/-farm/a.jsonl", lines.map(|line| line.to_string()).join("\r\n"));
    sandbox.write(
        "home/.claude/projects/-farm/a/subagents/agent-1.jsonl",
        line("assistant", 7, call("delegated")).to_string(),
    );
    sandbox
        .write("home/.claude/history.jsonl", r#"{"display": "/recalled hush", "timestamp": 1797760801000}"#);

    let report = sandbox.inventory();
    let last_uses = names.map(|name| report.skill_row(name)["usage"]["last_used"].clone());
    assert_eq!(last_uses, ["2026-12-03", "2026-12-05", "2026-12-07", "2026-12-20", "2026-01-01"]);
    assert_eq!(unused(&report), ["quoted"]);
    assert!(
        sandbox.run(&["inventory"]).stdout.contains("`~/.claude/projects` covers 2026-12-01 to 2026-12-20")
    );
    assert!(!sandbox.run(&["inventory", "--format", "json"]).stdout.contains("hush"));
}

#[test]
fn codex_uses_a_skill_when_it_pastes_or_opens_it() {
    let sandbox = Sandbox::new();
    let names = ["pasted", "opened", "scripted", "listed", "printed"];
    for name in names {
        sandbox.write(&format!("home/.agents/skills/{name}/SKILL.md"), skill(name, "", "Sow."));
    }
    let message = |role, text| json!({"type": "message", "role": role, "content": [{"text": text}]});
    let payloads = [
        message("developer", "- listed: Sows. (file: /skills/listed/SKILL.md)"),
        message("user", "<skill>\n<name>pasted</name>\n<path>/skills/pasted/SKILL.md</path>\nhush</skill>"),
        json!({"type": "function_call", "arguments": r#"{"cmd": "type C:\\skills\\opened\\SKILL.md"}"#}),
        json!({"type": "custom_tool_call", "input": "exec_command({cmd: 'cat skills/scripted/SKILL.md'})"}),
        json!({"type": "function_call_output", "output": "skills/printed/SKILL.md"}),
    ];
    let line = |(day, payload)| {
        format!("{}\n", json!({"timestamp": format!("2026-12-0{day}T09:00:00Z"), "payload": payload}))
    };
    sandbox.write(
        "home/.codex/archived_sessions/rollout-1.jsonl",
        (1..).zip(payloads).map(line).collect::<String>(),
    );
    let report = sandbox.inventory();
    let last_uses = Value::from_iter(names.map(|name| report.skill_row(name)["usage"]["last_used"].clone()));
    assert_eq!(last_uses, json!(["2026-12-02", "2026-12-03", "2026-12-04", null, null]));
    assert!(!sandbox.run(&["inventory", "--format", "json"]).stdout.contains("hush"));
}

#[test]
fn a_tree_is_audited_without_the_home_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.claude/skills/sow/SKILL.md", skill("sow", "", "Sow the seeds."));
    count_old_uses(&sandbox, &["sow"]);
    assert_eq!(unused(&sandbox.inventory()), ["sow"]);
    assert!(sandbox.json(&["inventory", "."]).skill_row("sow")["usage"].is_null());
}

#[test]
fn an_agent_that_preloads_a_skill_needs_it() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Sow the seeds.");
    sandbox.write("home/.claude/agents/farmer.md", skill("farmer", "skills: [sow]\n", "Farm."));
    count_old_uses(&sandbox, &["sow"]);
    let report = sandbox.inventory();
    assert_eq!(unused(&report), [""; 0]);
    assert!(report.blockers_of("sow").contains("agent `farmer`"));
}

#[cfg(unix)]
#[test]
fn a_skill_that_codex_also_loads_is_not_known_to_be_unused() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.agents/skills/sow/SKILL.md", skill("sow", "", "Sow the seeds."));
    sandbox.link("home/.claude/skills/sow", "../../.agents/skills/sow");
    count_old_uses(&sandbox, &["sow"]);
    let report = sandbox.inventory();
    assert_eq!(unused(&report), [""; 0]);
    assert!(report.blockers_of("sow").contains("Codex"));
}
