//! Jobs, bundles and bindings that name skills.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, github_token};

/// What `audit` says of a job in a home with a few skills.
fn messages(job: &Value) -> Vec<String> {
    let sandbox = Sandbox::new();
    for place in ["garden/seed-sow", "garden/check", "house/check", "fax-cover", "garden/notes", "diary"] {
        sandbox.add_hermes_skill(place, "", "Sort the seeds.");
    }
    sandbox.add_hermes_skill("plan-nine", "platforms: [plan9]\n", "Sort the seeds.");
    sandbox.write_hermes("skills/diary/examples/notes.md", "A sample.");
    sandbox.write_hermes("skills/.archive/old-watch-20260101120000/SKILL.md", "Watch.");
    sandbox.write_hermes("config.yaml", "skills:\n  disabled: fax-cover\n");
    sandbox.write_hermes("skill-bundles/spring.yml", "skills: [seed-sow]\n");
    sandbox.write_hermes("cron/jobs.json", json!({"jobs": [job]}));
    let report = sandbox.json(&["audit"]);
    let findings = report.of_rule("job-skill-missing").into_iter();
    findings.map(|finding| format!("{}: {}. {}", finding.severity, finding.message, finding.fix)).collect()
}

#[test]
fn says_why_each_skill_will_not_load() {
    let names = [
        "frost-watch",
        "seed_sow",
        "house/seed-sow",
        "old-watch",
        "fax-cover",
        "check",
        "notes",
        "plan-nine",
    ];
    insta::assert_snapshot!(messages(&json!({"name": "dawn", "skills": names})).join("\n"));
}

#[test]
fn is_silent_on_what_hermes_loads_or_never_tries() {
    let jobs = [
        json!({"skills": ["seed-sow", "/seed-sow", "garden/check", "house:check", "spring"]}),
        json!({"skills": ["~/.hermes/skills/garden/check", "some-plugin:tool", "", null]}),
        json!({"skills": "seed-sow"}),
        json!({"skills": [], "skill": "gone"}),
        json!({"skills": ["gone"], "no_agent": true}),
        json!({"skills": ["gone"], "enabled": false, "state": "completed"}),
        json!({"prompt": "Use the long-gone skill."}),
    ];
    for job in jobs {
        assert_eq!(messages(&job), [""; 0], "{job}");
    }
    assert_eq!(messages(&json!({"skills": null, "skill": "gone"})).len(), 1);
}

#[test]
fn reads_a_byte_order_mark_and_raw_control_characters() {
    let sandbox = Sandbox::with_idle(&["sow"]);
    sandbox.write_hermes(
        "cron/jobs.json",
        "\u{feff}[{\"id\": \"a1\", \"prompt\": \"one\ntwo\",\r\n\"skill\": \"gone\"}]",
    );
    let report = sandbox.json(&["audit"]);
    assert_eq!(report.loud(), ["high job-skill-missing a1"]);
    assert_eq!(report.of_rule("job-skill-missing")[0].line, Some(3));
}

#[test]
fn every_kind_of_reference_blocks_archiving_and_no_secret_is_shown() {
    let needed = ["paused", "in-prompt", "bundled", "channel", "topic", "route", "hook", "task"];
    let sandbox = Sandbox::with_idle(&[&needed[..], &["spare"]].concat());
    let secret = "correct horse battery";
    let jobs = json!([
        {"name": "resting", "skill": "paused", "enabled": false},
        {"name": "worded", "prompt": "Follow in-prompt, and spare no effort."},
    ]);
    sandbox.write_hermes("cron/jobs.json", jobs);
    sandbox.write_hermes("skill-bundles/set.yaml", "skills:\n- bundled\n");
    let config = format!(
        "discord:\n  token: {}\n  channel_skill_bindings:\n  - {{id: 42, skill: channel}}\n\
         platforms:\n  telegram:\n    extra:\n      dm_topics:\n      - topics: [{{name: Beds, skill: topic}}]\n\
         \x20 webhook:\n    extra:\n      routes:\n        push: {{secret: {secret}, skills: [route, gone]}}\n",
        github_token()
    );
    sandbox.write_hermes("config.yaml", config);
    sandbox
        .write_hermes("webhook_subscriptions.json", json!({"pull": {"secret": secret, "skills": ["hook"]}}));
    sandbox.write_hermes("kanban.db", "SQLite format 3\0spare time[\"other\", \"task\"]\0");

    let report = sandbox.inventory();
    assert_eq!(report.subjects_of("decisions", "archive"), ["spare"]);
    assert_eq!(report.subjects_of("blocked_actions", "archive").len(), needed.len());
    assert_eq!(report.loud(), ["high job-skill-missing push"]);
    for format in ["json", "markdown", "terminal"] {
        assert!(!sandbox.run(&["inventory", "--format", format]).stdout.contains(secret));
    }
}

#[test]
fn one_malformed_job_blocks_archiving_and_the_rest_are_checked() {
    let sandbox = Sandbox::with_idle(&["sow"]);
    sandbox.write_hermes("cron/jobs.json", json!(["sow", {"name": "dawn", "skill": "gone"}]));
    let report = sandbox.inventory();
    assert!(report.blockers_of("sow").contains("jobs.json"));
    assert_eq!(report.loud(), ["high job-skill-missing dawn"]);
}

#[test]
fn a_blank_job_list_blocks_archiving() {
    let sandbox = Sandbox::with_idle(&["sow"]);
    sandbox.write_hermes("cron/jobs.json", "");
    assert!(sandbox.inventory().blockers_of("sow").contains("jobs.json"));
}

#[test]
fn an_audit_of_one_category_leaves_the_jobs_out() {
    let sandbox = Sandbox::with_idle(&["garden/sow"]);
    sandbox.write_hermes("cron/jobs.json", json!([{"name": "dawn", "skill": "gone"}]));
    assert_eq!(sandbox.json(&["audit", "../home/.hermes/skills/garden"]).loud(), [""; 0]);
    assert_eq!(sandbox.json(&["audit", "../home/.hermes/skills"]).loud(), ["high job-skill-missing dawn"]);
}
