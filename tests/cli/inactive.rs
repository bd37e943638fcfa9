//! What no host would load is set aside, and what one would is not.

use std::process::Command;

use crate::sandbox::{Sandbox, github_token, skill};

const BROKEN: &str = "Read [the guide](references/guide.md).";

/// A project with one sound, active skill.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/skills/ledger/SKILL.md", skill("ledger", "", "Count the crates."));
    sandbox
}

fn add_broken(sandbox: &Sandbox, folder: &str) {
    let name = folder.rsplit('/').next().unwrap();
    sandbox.write(&format!("project/{folder}/SKILL.md"), skill(name, "", BROKEN));
}

fn is_judged(sandbox: &Sandbox, arguments: &[&str]) -> bool {
    !sandbox.json(arguments).of_rule("file-missing").is_empty()
}

#[test]
fn a_folder_is_judged_by_where_it_lies() {
    let inactive = [
        "tests/fixtures/stock",
        "packages/sdk/test-data/.claude/skills/stock",
        "templates/plugin-template/skills/stock",
        "skills/_archive/stock",
        "skills/deprecated/stock",
        "skills-backup-2025/stock",
        "skills/ledger/examples/stock",
        "docs/zh-CN/skills/ledger",
        "skills-de/ledger",
    ];
    let active = [
        "skills/tests",
        "skills/backup/stock",
        "db-backup/skills/stock",
        "docs/skills/stock",
        "it/stock",
        ".agents/skills/archive/stock",
        "packages/shop/.claude/skills/stock",
    ];
    for folder in inactive.into_iter().chain(active) {
        let sandbox = project();
        add_broken(&sandbox, folder);
        assert_eq!(is_judged(&sandbox, &["audit", "."]), active.contains(&folder), "{folder}");
    }
}

#[test]
fn the_flag_a_named_path_and_an_otherwise_empty_tree_bring_it_back() {
    let sandbox = Sandbox::new();
    add_broken(&sandbox, "examples/stock");
    assert!(is_judged(&sandbox, &["audit", "."]));
    let sandbox = project();
    add_broken(&sandbox, "examples/stock");
    for arguments in ["audit . --include-inactive", "audit . examples", "lint examples/stock --root ."] {
        assert!(is_judged(&sandbox, &arguments.split(' ').collect::<Vec<_>>()), "{arguments}");
    }
    let by_name = sandbox.run(&["lint", "stock", "--root", "."]);
    assert!(by_name.status == 2 && by_name.stderr.contains("inactive (samples)"), "{by_name:?}");
}

#[test]
fn a_marketplace_makes_what_it_lists_active() {
    let sandbox = project();
    add_broken(&sandbox, "examples/shop/skills/stock");
    sandbox.write("project/examples/shop/.claude-plugin/plugin.json", r#"{"name": "shop"}"#);
    assert!(!is_judged(&sandbox, &["audit", "."]));
    let listing = r#"{"name": "mall", "owner": {"name": "Mall"}, "plugins": [{"name": "shop", "source": "./examples/shop"}]}"#;
    sandbox.write("project/.claude-plugin/marketplace.json", listing);
    assert!(is_judged(&sandbox, &["audit", "."]));
}

#[test]
fn what_git_ignores_is_inactive_unless_it_is_tracked_or_a_host_loads_it() {
    let sandbox = project();
    sandbox.write("project/.gitignore", "/out\n.claude/\n");
    add_broken(&sandbox, "out/skills/stock");
    assert!(!is_judged(&sandbox, &["audit", "."]));
    for arguments in [&["init", "-q"][..], &["add", "-f", "out"]] {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(sandbox.path("project")).env("HOME", sandbox.path("home"));
        assert!(git.status().unwrap().success());
    }
    assert!(is_judged(&sandbox, &["audit", "."]));

    let sandbox = project();
    sandbox.write("project/.gitignore", ".claude/\n");
    add_broken(&sandbox, ".claude/skills/stock");
    assert!(is_judged(&sandbox, &["audit", "."]));
}

#[test]
fn a_linked_worktree_is_inactive_and_a_submodule_is_not() {
    for (pointer, is_active) in [("../.git/worktrees/next", false), ("../.git/modules/next", true)] {
        let sandbox = project();
        add_broken(&sandbox, "next/.claude/skills/stock");
        sandbox.write("project/next/.git", format!("gitdir: {pointer}\n"));
        assert_eq!(is_judged(&sandbox, &["audit", "."]), is_active, "{pointer}");
    }
}

#[test]
fn it_is_listed_counted_and_checked_for_safety() {
    let sandbox = project();
    let body = format!("{BROKEN} Log in with {}.", github_token());
    sandbox.write("project/tests/stock/SKILL.md", skill("stock", "argument-hint: a: b\n", &body));
    sandbox.write("project/mkdocs.yml", "site_name: Shop\n");
    sandbox.write("project/docs/agents/clerk.md", "---\nname: Clerk\ndescription: About the clerk.\n---\n");
    sandbox.write("project/docs/skills/index.md", "The skills.");
    sandbox.write("project/lib/skills/notes/design.md", "How notes work.");
    let report = sandbox.json(&["audit", "."]);
    assert_eq!(report.loud(), ["high secret stock"]);
    let active: Vec<_> =
        report.skills.iter().map(|skill| (skill["name"].as_str(), skill["active"].as_bool())).collect();
    assert_eq!(active, [(Some("ledger"), Some(true)), (Some("stock"), Some(false))]);
    let text = sandbox.run(&["audit", "."]).stdout;
    let line = "Set aside as inactive, and checked for safety only: 1 in `docs` (a documentation site), 1 in `tests` (tests).";
    assert!(text.contains(line), "{text}");
    assert_eq!(sandbox.run(&["patch", "."]).stdout, "");
}
