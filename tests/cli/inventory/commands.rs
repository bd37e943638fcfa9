//! The command that each decision comes with.

use serde_json::json;

use super::LONG_AGO;
use crate::sandbox::{Report, Sandbox, TODAY, skill};

fn commands_of<'a>(report: &'a Report, action: &str) -> Vec<&'a str> {
    let rows = report.rows("decisions").iter().filter(|row| row["action"] == action);
    rows.map(|row| row["command"].as_str().unwrap()).collect()
}

#[cfg(unix)]
fn carry_out(sandbox: &Sandbox, action: &str) {
    let report = sandbox.inventory();
    let commands = commands_of(&report, action);
    assert!(!commands.is_empty(), "nothing to {action}");
    for command in commands {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", command]).current_dir(sandbox.path("project")).env("HOME", sandbox.path("home"));
        assert!(shell.status().unwrap().success(), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn archives_and_restores_a_skill_whatever_its_folder_is_called() {
    let sandbox = Sandbox::with_idle(&["sow"]);
    let odd = "grandma's $beds; (old)";
    std::fs::rename(
        sandbox.path("home/.hermes/skills/sow"),
        sandbox.prepare(&format!("home/.hermes/skills/{odd}/sow")),
    )
    .unwrap();
    sandbox.add_hermes_skill("reap", "", "Reap.");
    carry_out(&sandbox, "archive");
    assert!(sandbox.path(&format!("home/.hermes/skills/.archive/{odd}/sow/SKILL.md")).exists());
    assert_eq!(sandbox.inventory().skills.len(), 1);

    sandbox.write_hermes("cron/jobs.json", json!([{"name": "spring", "skills": ["sow"]}]));
    carry_out(&sandbox, "restore_or_unlist");
    assert_eq!(sandbox.inventory().loud(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn merges_identical_copies_and_keeps_the_one_that_a_job_names() {
    let sandbox = Sandbox::new();
    ["beds/sow", "pots/sow"].iter().for_each(|place| sandbox.add_hermes_skill(place, "", "Sow."));
    sandbox.write_hermes("skills/trays/sow/SKILL.md", skill("sow", "", "Sow.").replace('\n', "\r\n"));
    sandbox.write_hermes("cron/jobs.json", json!([{"name": "spring", "skills": ["pots/sow"]}]));
    carry_out(&sandbox, "merge");
    let report = sandbox.inventory();
    assert_eq!((report.skills.len(), report.loud().len()), (1, 0));
    assert!(sandbox.path("home/.hermes/skills/pots/sow").exists());
}

#[cfg(unix)]
#[test]
fn an_archive_that_is_still_loaded_is_moved_out_whole_unless_it_is_needed() {
    let sandbox = Sandbox::new();
    for place in ["_archived/sow", "_archived/reap", "beds/sow"] {
        sandbox.add_hermes_skill(place, "", "Work the beds.");
    }
    sandbox.write_hermes("cron/jobs.json", json!([{"name": "autumn", "skills": ["reap"]}]));
    let report = sandbox.inventory();
    assert_eq!(report.subjects_of("blocked_actions", "move_out").len(), 1);
    assert!(commands_of(&report, "merge")[0].contains("mv ~/.hermes/skills/_archived/sow "));

    sandbox.write_hermes("cron/jobs.json", json!([{"name": "spring", "skills": ["sow"]}]));
    sandbox.write_hermes("skills/.usage.json", json!({"reap": {"last_used_at": TODAY}}));
    assert!(sandbox.inventory().rows("blocked_actions")[0]["blockers"].to_string().contains(TODAY));

    sandbox.write_hermes("skills/.usage.json", json!({}));
    assert_eq!(commands_of(&sandbox.inventory(), "merge"), [""; 0]);
    carry_out(&sandbox, "move_out");
    let report = sandbox.inventory();
    assert_eq!((report.skills.len(), report.loud().len()), (1, 0));
}

#[test]
fn copies_whose_other_files_differ_are_only_compared() {
    let sandbox = Sandbox::new();
    ["beds/sow", "pots/sow"].iter().for_each(|place| sandbox.add_hermes_skill(place, "", "Sow."));
    sandbox.write_hermes("skills/pots/sow/sizes.csv", "9,13");
    let compare = "diff -ru ~/.hermes/skills/beds/sow ~/.hermes/skills/pots/sow";
    assert_eq!(commands_of(&sandbox.inventory(), "merge"), [compare]);
}

#[test]
fn an_installed_skill_is_removed_by_its_installer() {
    let sandbox = Sandbox::with_idle(&["sow", "reap"]);
    let records = json!({"sow": {"last_used_at": LONG_AGO}, "reap": {"last_used_at": TODAY}});
    sandbox.write_hermes("skills/.usage.json", records);
    sandbox.write_hermes("skills/.hub/lock.json", json!({"installed": {"sow": {"source": "url"}}}));
    assert_eq!(
        commands_of(&sandbox.inventory(), "archive"),
        ["hermes --profile default skills uninstall sow"]
    );
    // A folder that is audited by its path need not be the one that `hermes` would change.
    assert!(commands_of(&sandbox.json(&["inventory", "../home/.hermes"]), "archive")[0].starts_with("mkdir"));
}
