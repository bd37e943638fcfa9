//! Origins, and comparison with each skill's source.

use md5::{Digest, Md5};
use serde_json::json;
use sha2::Sha256;

use crate::sandbox::{Sandbox, skill};

/// The hash of a skill that is one file.
fn hash<D: Digest>(text: &str) -> String {
    D::digest(format!("SKILL.md{text}")).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn tells_which_side_changed() {
    let sandbox = Sandbox::new();
    let (old, new) = ("Sow.", "Sow deep.");
    let skills = [
        ("same", old, old, "unchanged"),
        ("edited", new, old, "edited_here"),
        ("moved", old, new, "upstream_moved"),
        ("both", new, "Sow thin.", "both_changed"),
        ("caught-up", new, new, "unchanged"),
    ];
    let mut manifest = String::new();
    for (name, here, upstream, _) in skills {
        sandbox.add_hermes_skill(name, "", here);
        sandbox
            .write_hermes(&format!("hermes-agent/skills/garden/{name}/SKILL.md"), skill(name, "", upstream));
        manifest += &format!("{name}:{}\r\n", hash::<Md5>(&skill(name, "", old)));
    }
    sandbox.write_hermes("skills/.bundled_manifest", manifest);
    sandbox.write_hermes("skills/same/scripts/__pycache__/sow.pyc", "left by a run");
    let report = sandbox.inventory();
    for (name, .., state) in skills {
        assert_eq!(report.skill_row(name)["drift"]["state"], state, "{name}");
    }
    assert_eq!(report.subjects_of("decisions", "update"), ["moved"]);
    assert!(sandbox.json(&["audit"]).of_rule("upstream-drift").is_empty());
}

#[test]
fn names_the_files_that_differ() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "## Steps\n\nSow.\n\n## Notes\n\nDeep.");
    sandbox.write("home/.claude/skills/sow/mine.txt", "Mine.");
    sandbox.write(
        "project/source/sow/SKILL.md",
        skill("sow", "", "## Steps\n\nSow.\n\n## Notes\n\nThin.\nEarly."),
    );
    sandbox.write("project/source/sow/theirs.txt", "Theirs.");
    let changes = [
        "`SKILL.md` has 1 line in place of upstream's 2, under `Notes`",
        "`mine.txt` is only here",
        "`theirs.txt` is only upstream",
    ];
    assert_eq!(
        sandbox.json(&["inventory", "--upstream", "source"]).skill_row("sow")["drift"]["changes"],
        json!(changes)
    );
}

#[test]
fn an_upstream_folder_must_exist_and_hold_skills() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Sow.");
    let run = sandbox.run(&["inventory", "--upstream", "nowhere"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("--upstream nowhere is not a folder"), "{run:?}");
    sandbox.write("project/bare/notes.txt", "");
    assert!(sandbox.json(&["inventory", "--upstream", "bare"]).has_gap("bare", "holds no skills"));
}

#[test]
fn compares_a_plugin_with_its_marketplace() {
    let sandbox = Sandbox::new();
    let (store, cached) = ("home/.claude/plugins", "cache/farm/tools/1.0.0");
    let installed = json!({"plugins": {"tools@farm": [{"installPath": sandbox.path(store).join(cached)}]}});
    sandbox.write(&format!("{store}/installed_plugins.json"), installed.to_string());
    sandbox.write(&format!("{store}/{cached}/skills/sow/SKILL.md"), skill("sow", "", "Sow."));
    let catalog = json!({"plugins": [{"name": "tools", "source": "./tools"}]});
    sandbox.write(&format!("{store}/marketplaces/farm/.claude-plugin/marketplace.json"), catalog.to_string());
    sandbox.write(
        &format!("{store}/marketplaces/farm/tools/skills/sow/SKILL.md"),
        skill("sow", "", "Sow deep."),
    );
    let report = sandbox.inventory();
    let row = report.skill_row("sow");
    assert_eq!([&row["origin"], &row["source"], &row["drift"]["state"]], ["plugin", "tools", "differs"]);
}

#[test]
fn a_lock_of_npx_skills_gives_origins_but_proves_no_edit() {
    let sandbox = Sandbox::new();
    for name in ["seed-sow", "reap"] {
        sandbox.write(&format!("project/.agents/skills/{name}/SKILL.md"), skill(name, "", "Sow."));
    }
    sandbox.add_skill("weed", "", "Weed.");
    let locked = |text: &str| json!({"source": "farm/tools", "computedHash": hash::<Sha256>(text)});
    let lock =
        json!({"skills": {"Seed Sow": locked(&skill("seed-sow", "", "Sow.")), "reap": locked("other")}});
    sandbox.write("project/skills-lock.json", lock.to_string());
    sandbox.write(
        "home/.agents/.skill-lock.json",
        json!({"skills": {"weed": {"source": "farm/hoes"}}}).to_string(),
    );
    let report = sandbox.inventory();
    assert_eq!(report.report["summary"]["by_origin"], json!({"npx skills": 3}));
    assert_eq!(report.skill_row("seed-sow")["drift"]["state"], "unchanged");
    assert_eq!(report.skill_row("reap")["drift"]["state"], "unconfirmed");
    assert!(report.of_rule("upstream-drift").is_empty());
}

#[test]
fn a_distributed_profile_owns_the_skills_that_it_lists() {
    let sandbox = Sandbox::new();
    sandbox.add_hermes_skill("kit/sow", "", "Sow.");
    sandbox.add_hermes_skill("reap", "", "Reap.");
    sandbox.write_hermes(
        "distribution.yaml",
        "name: farm-kit\nsource: ../kit\ndistribution_owned: [skills/kit]\n",
    );
    assert_eq!(sandbox.inventory().report["summary"]["by_origin"], json!({"local": 1, "profile": 1}));
}

/// Git's own settings send every https address to a repository in the sandbox.
#[cfg(unix)]
mod fetch {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use super::*;

    const REPOSITORY: &str = "mirror/git.example/farm";

    fn git(sandbox: &Sandbox, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=Farmer", "-c", "user.email=farmer@git.example"]).args(arguments);
        let output = git.current_dir(sandbox.path(REPOSITORY)).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Returns the commit's id.
    fn commit(sandbox: &Sandbox) -> String {
        git(sandbox, &["add", "."]);
        git(sandbox, &["commit", "--quiet", "--message=Sow"]);
        git(sandbox, &["rev-parse", "HEAD"])
    }

    fn drift_of(sandbox: &Sandbox, name: &str) -> serde_json::Value {
        let report = sandbox.json(&["inventory", "--fetch"]);
        let drift = &report.skill_row(name)["drift"];
        assert!(!drift.is_null(), "{:?}", report.not_verified);
        drift["changes"].clone()
    }

    fn with_repository() -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.write(&format!("{REPOSITORY}/skills/sow/SKILL.md"), skill("sow", SOURCE, "Sow deep."));
        git(&sandbox, &["init", "--quiet", "--initial-branch=main"]);
        commit(&sandbox);
        let top = sandbox.top.display().to_string();
        sandbox.write("hooks/post-checkout", format!("#!/bin/sh\ntouch {top}/hook-ran\n"));
        std::fs::set_permissions(sandbox.path("hooks/post-checkout"), PermissionsExt::from_mode(0o755))
            .unwrap();
        let settings = format!(
            "[url \"file://{top}/mirror/\"]\ninsteadOf = https://\n[core]\nhooksPath = {top}/hooks\n"
        );
        sandbox.write("home/.gitconfig", settings);
        std::fs::create_dir(sandbox.path("scratch")).unwrap();
        sandbox.set_variable("TMPDIR", &format!("{top}/scratch"));
        sandbox
    }

    const SOURCE: &str = "source: https://git.example/farm\n";

    #[test]
    fn compares_only_when_asked_and_leaves_nothing() {
        let sandbox = with_repository();
        sandbox.add_skill("sow", SOURCE, "Sow.");
        assert!(sandbox.inventory().has_gap("sow", "`--fetch` gets"));
        let report = sandbox.json(&["inventory", "--fetch"]);
        assert_eq!(report.skill_row("sow")["drift"]["state"], "differs", "{:?}", report.not_verified);
        assert_eq!(report.skill_row("sow")["drift"]["upstream"], "https://git.example/farm");
        assert!(!sandbox.path("hook-ran").exists());
        assert_eq!(sandbox.path("scratch").read_dir().unwrap().count(), 0);
    }

    #[test]
    fn takes_a_plugin_from_its_subfolder_at_its_pinned_commit() {
        let sandbox = with_repository();
        let file = format!("{REPOSITORY}/plugins/tools/skills/sow/SKILL.md");
        sandbox.write(&file, skill("sow", "", "Sow."));
        let pinned = commit(&sandbox);
        sandbox.write(&file, skill("sow", "", "Sow thin."));
        commit(&sandbox);
        let (store, cached) = ("home/.claude/plugins", "cache/farm/tools/1.0.0");
        let installed =
            json!({"plugins": {"tools@farm": [{"installPath": sandbox.path(store).join(cached)}]}});
        sandbox.write(&format!("{store}/installed_plugins.json"), installed.to_string());
        sandbox.write(&format!("{store}/{cached}/skills/sow/SKILL.md"), skill("sow", "", "Sow."));
        for (sha, changes) in [(Some(&pinned[..]), 0), (Some(&pinned[..30]), 0), (None, 1)] {
            let source = json!({"source": "git-subdir", "url": "https://git.example/farm", "path": "./plugins/tools", "ref": "main", "sha": sha});
            let catalog = json!({"plugins": [{"name": "tools", "source": source}]});
            sandbox.write(
                &format!("{store}/marketplaces/farm/.claude-plugin/marketplace.json"),
                catalog.to_string(),
            );
            assert_eq!(drift_of(&sandbox, "sow").as_array().unwrap().len(), changes, "{sha:?}");
        }
    }

    #[test]
    fn finds_a_branch_with_a_slash_and_follows_links_that_stay_inside() {
        let sandbox = with_repository();
        let text = skill("reap", "source: https://git.example/farm/tree/release/2/skills/reap\n", "Reap.");
        git(&sandbox, &["checkout", "--quiet", "-b", "release/2"]);
        sandbox.write(&format!("{REPOSITORY}/shared/reap.md"), &text);
        sandbox.write(&format!("{REPOSITORY}/shared/tables/yield.csv"), "oats,4");
        sandbox.write("home/diary.txt", "Private.");
        sandbox.link(&format!("{REPOSITORY}/skills/reap/SKILL.md"), "../../shared/reap.md");
        sandbox.link(&format!("{REPOSITORY}/skills/reap/tables"), "../../shared/tables");
        sandbox.link(&format!("{REPOSITORY}/skills/reap/diary.txt"), sandbox.path("home/diary.txt"));
        commit(&sandbox);
        git(&sandbox, &["checkout", "--quiet", "main"]);
        sandbox.write("home/.claude/skills/reap/SKILL.md", text);
        sandbox.write("home/.claude/skills/reap/tables/yield.csv", "oats,4");
        assert_eq!(drift_of(&sandbox, "reap"), json!([]));
    }

    #[test]
    fn a_source_that_cannot_be_had_is_not_verified() {
        let sandbox = with_repository();
        sandbox.add_skill("reap", SOURCE, "Reap.");
        sandbox.add_skill("weed", "source: https://git.example/gone\n", "Weed.");
        let local = format!("source: file://{}\n", sandbox.path("mirror/git.example/farm").display());
        sandbox.add_skill("sow", &local, "Sow.");
        let report = sandbox.json(&["inventory", "--fetch"]);
        assert!(report.has_gap("reap", "has no skill of this name"));
        assert!(report.has_gap("weed", "could not be fetched"));
        assert!(report.has_gap("sow", "not a plain https address"));
        assert!(report.of_rule("upstream-drift").is_empty());
    }
}
