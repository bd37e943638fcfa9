//! `--since`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{add, link, project, save_baseline, tally};
use crate::sandbox::{Run, Sandbox, skill};

fn git(sandbox: &Sandbox, words: &[&str]) {
    let mut command = Command::new("git");
    command.current_dir(sandbox.path("project")).env_clear().env("HOME", sandbox.path("home"));
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words);
    let run = Run::of(command);
    assert_eq!(run.status, 0, "{words:?}: {run:?}");
}

fn commit(sandbox: &Sandbox) {
    git(sandbox, &["init", "--quiet", "--initial-branch=main"]);
    git(sandbox, &["add", "--all"]);
    git(sandbox, &["commit", "--quiet", "--allow-empty", "--message=Work"]);
}

fn changes(sandbox: &Sandbox, arguments: &[&str]) -> [usize; 3] {
    tally(&sandbox.json(&[arguments, &["--since", "HEAD"]].concat()).report["since"])
}

#[test]
fn reports_only_what_is_new_and_what_was_fixed() {
    let sandbox = project();
    commit(&sandbox);
    assert_eq!(sandbox.run(&["audit", ".", "--since", "main"]).status, 0);
    add(&sandbox, "beta", &link("three"));
    let untouched = sandbox.fingerprint();
    let run = sandbox.run(&["audit", ".", "--since", "main"]);
    assert_eq!(sandbox.fingerprint(), untouched);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
    assert_eq!(sandbox.json(&["--since", "main"]).loud(), ["high file-missing beta"]);
    assert_eq!(changes(&sandbox, &["lint", "alpha"]), [0, 0, 2]);
}

#[test]
fn a_reference_that_resolved_then_is_high_in_a_file_that_did_not_change() {
    let sandbox = Sandbox::new();
    add(&sandbox, "weigh", "Weigh.");
    add(&sandbox, "called", "Run `/weigh`.");
    add(&sandbox, "named", "The totals are those of `weigh`.");
    add(&sandbox, "mended", "Run `/weigh`.");
    add(&sandbox, "excused", "<!-- skills-audit: ignore reference-missing -->\nRun `/weigh`.");
    add(&sandbox, "scripted", "Run `scripts/go.sh`.");
    sandbox.write("project/skills/scripted/scripts/go.sh", "");
    commit(&sandbox);
    fs::remove_dir_all(sandbox.path("project/skills/weigh")).unwrap();
    fs::remove_file(sandbox.path("project/skills/scripted/scripts/go.sh")).unwrap();
    add(&sandbox, "mended", "This was formerly done by `weigh`.");
    let mut loud = sandbox.json(&["audit", ".", "--since", "HEAD"]).loud();
    loud.sort();
    assert_eq!(
        loud,
        ["high file-missing scripted", "high reference-missing called", "high reference-missing named"]
    );
}

#[test]
fn a_renamed_skill_s_old_findings_are_not_new() {
    let sandbox = project();
    commit(&sandbox);
    fs::remove_dir_all(sandbox.path("project/skills/beta")).unwrap();
    add(&sandbox, "gamma", &link("two"));
    assert_eq!(changes(&sandbox, &["audit", "."]), [0, 0, 3]);
    add(&sandbox, "gamma", &format!("{}\n\nThen rest.", link("two")));
    assert_eq!(changes(&sandbox, &["audit", "."]), [0, 0, 3]);
    add(&sandbox, "gamma", &format!("Do something else. {}", link("two")));
    assert_eq!(changes(&sandbox, &["audit", "."]), [1, 1, 2]);
}

#[test]
fn a_path_that_was_broken_before_its_skill_was_renamed_is_not_new() {
    let sandbox = project();
    add(&sandbox, "delta", "Read [the notes](../beta/notes.md).");
    commit(&sandbox);
    fs::remove_dir_all(sandbox.path("project/skills/beta")).unwrap();
    add(&sandbox, "gamma", &link("two"));
    add(&sandbox, "delta", "Read [the notes](../gamma/notes.md).");
    assert_eq!(changes(&sandbox, &["audit", "."]), [0, 0, 4]);
}

#[test]
fn today_s_config_judges_both_sides() {
    let sandbox = project();
    commit(&sandbox);
    let config =
        "exclude = [\"skills/beta\"]\n[[ignore]]\nrules = [\"file-missing\"]\npaths = [\"skills/alpha\"]\n";
    sandbox.write("project/skills-audit.toml", config);
    assert_eq!(changes(&sandbox, &["audit", "."]), [0, 0, 1]);
}

#[test]
fn a_folder_that_the_revision_lacks_is_all_new() {
    let sandbox = Sandbox::new();
    commit(&sandbox);
    add(&sandbox, "beta", &link("two"));
    assert_eq!(changes(&sandbox, &["audit", "skills"]), [1, 0, 0]);
    assert_eq!(changes(&sandbox, &["audit", "."]), [1, 0, 0]);
}

#[test]
#[cfg(unix)]
fn links_and_submodules_are_read_as_they_were() {
    let sandbox = project();
    sandbox.write("home/outer/SKILL.md", skill("outer", "", &link("four")));
    sandbox.link("project/.claude/skills/outer", "../../../home/outer");
    sandbox.link("project/.claude/skills/beta", "../../skills/beta");
    add(&sandbox, "inner", &link("five"));
    for words in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "--message=Work"]] {
        git(&sandbox, &[&["-C", "skills/inner"], words].concat());
    }
    commit(&sandbox);
    assert_eq!(changes(&sandbox, &["audit", "."]), [0, 0, 5]);
}

#[test]
#[cfg(unix)]
fn runs_nothing_that_the_repository_names() {
    let sandbox = project();
    sandbox.write("project/.gitattributes", "* filter=note diff=note export-ignore\n");
    commit(&sandbox);
    let script = format!("#!/bin/sh\ntouch '{}'\n", sandbox.path("ran").display());
    for path in ["note.sh", "project/.git/hooks/post-checkout"] {
        sandbox.write(path, &script);
        sandbox.set_mode(path, 0o755);
    }
    for key in
        ["filter.note.smudge", "filter.note.clean", "diff.note.textconv", "core.fsmonitor", "core.pager"]
    {
        git(&sandbox, &["config", key, sandbox.path("note.sh").to_str().unwrap()]);
    }
    assert_eq!(changes(&sandbox, &["audit", "."]), [0, 0, 3]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn says_why_a_revision_cannot_be_read() {
    let sandbox = project();
    commit(&sandbox);
    commit(&sandbox);
    let origin = format!("file://{}", sandbox.path("project").display());
    git(&sandbox, &["clone", "--quiet", "--depth=1", &origin, "../home/shallow"]);
    git(&sandbox, &["config", "uploadpack.allowFilter", "true"]);
    add(&sandbox, "beta", "Go.");
    commit(&sandbox);
    git(&sandbox, &["clone", "--quiet", "--filter=blob:none", &origin, "../home/partial"]);
    let runs = [
        ["audit", ".", "--since=mian"],
        ["audit", ".", "--since=--all"],
        ["audit", "../home/shallow", "--since=HEAD~1"],
        ["audit", "../home/partial", "--since=HEAD~1"],
        ["audit", "../system", "--since=HEAD"],
        ["health", ".", "--since=HEAD"],
    ];
    let errors =
        runs.map(|arguments| sandbox.run(&arguments)).map(|run| format!("{} {}", run.status, run.stderr));
    insta::assert_snapshot!(errors.concat().replace(sandbox.top.to_str().unwrap(), ""));
}

#[test]
fn with_a_baseline_the_new_findings_lead_and_sarif_tells_them_apart() {
    let sandbox = project();
    save_baseline(&sandbox, &["audit", "."]);
    add(&sandbox, "beta", &link("three"));
    let run = |format| sandbox.run(&["audit", ".", "--baseline", "baseline.json", "--format", format]).stdout;
    let markdown = run("markdown");
    let second_heading = markdown.lines().filter(|line| line.starts_with('#')).nth(1).unwrap();
    assert!(second_heading.contains("Changes since the baseline"), "{markdown}");
    let log: Value = serde_json::from_str(&run("sarif")).unwrap();
    let states: Vec<_> =
        log["runs"][0]["results"].as_array().unwrap().iter().map(|it| &it["baselineState"]).collect();
    assert_eq!(states, ["unchanged", "new", "unchanged"]);
}

#[test]
fn says_when_github_will_not_show_every_annotation() {
    let sandbox = Sandbox::new();
    let is_said =
        || sandbox.run(&["audit", ".", "--format", "github"]).stdout.contains("only ten annotations");
    (0..10).for_each(|number| add(&sandbox, &format!("s{number}"), &link("gone")));
    assert!(!is_said());
    add(&sandbox, "eleventh", &link("gone"));
    assert!(is_said());
}
