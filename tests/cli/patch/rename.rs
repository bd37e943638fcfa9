//! `patch --rename`.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{SKILLS, TOOLS, findings, read_skill, run_tool, write_skill};
use crate::sandbox::{Run, Sandbox, github_token, skill};

/// Applies the rename in `folder`, having checked that making it wrote nothing.
fn rename(sandbox: &Sandbox, arguments: &[&str], folder: &str, tool: &[&str]) -> Run {
    let untouched = sandbox.fingerprint();
    let run = sandbox.run(&[&["patch", "--rename"], arguments].concat());
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(sandbox.fingerprint(), untouched);
    sandbox.write("rename.diff", &run.stdout);
    run_tool(sandbox, folder, &[tool, &[sandbox.path("rename.diff").to_str().unwrap()]].concat());
    run
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path(path)).unwrap()
}

fn farm() -> Sandbox {
    let sandbox = Sandbox::new();
    write_skill(
        &sandbox,
        "seed-list",
        skill("seed-list", "", "# Seed List\n\nRead [the form](my%20form.md)."),
    );
    sandbox.write(&format!("{SKILLS}/seed-list/my form.md"), "Used by `/seed-list`.");
    sandbox.write(&format!("{SKILLS}/seed-list/tray.png"), b"\x89PNG\0seed-list");
    sandbox.write(&format!("{SKILLS}/seed-list/empty"), "");
    let body = "Run `/seed-list`, not `/seed-lister`.\r\nSee [its form](../seed-list/my%20form.md).";
    write_skill(&sandbox, "sow", skill("sow", "", body));
    write_skill(&sandbox, "seed-lister", skill("seed-lister", "", "List."));
    sandbox.write("project/.claude/agents/grower.md", skill("grower", "skills: [sow, seed-list]\n", "Grow."));
    sandbox.write("project/barn/CLAUDE.md", "Use the seed-list skill first.\n");
    sandbox.write("project/README.md", "| seed-list | Lists |\n\nhttps://example.com/skills/seed-list\n");
    sandbox.write("project/catalogue.json", r#"{"skills": ["sow", "seed-list"]}"#);
    sandbox.write("project/CHANGELOG.md", "- Added `/seed-list`.\n");
    sandbox.write("project/server.js", "app.get('/seed-list', list);\n");
    sandbox.write("project/.gitignore", "build\n");
    sandbox.write("project/build/index.md", "Run /seed-list.\n");
    sandbox
}

#[test]
fn moves_the_folder_and_changes_every_sure_use() {
    for tool in TOOLS {
        let sandbox = farm();
        let before = findings(&sandbox, &["."]);
        let run = rename(&sandbox, &["seed-list", "seed-index", "."], "project", tool);
        insta::allow_duplicates!(insta::assert_snapshot!(run.stderr + &run.stdout.replace('\r', "<CR>")));
        assert!(!sandbox.path(&format!("{SKILLS}/seed-list")).exists());
        assert_eq!(
            fs::read(sandbox.path(&format!("{SKILLS}/seed-index/tray.png"))).unwrap(),
            b"\x89PNG\0seed-list"
        );
        assert_eq!(findings(&sandbox, &["."]), before);
    }
}

/// Each line as it is written, with `§` where the rename of `review` must change the name.
const PLAIN_WORD: [&str; 14] = [
    "Run /§ now.",
    "Use the § skill.",
    "Skill(\"§\")",
    "Read ~/.claude/skills/§/SKILL.md.",
    "Pick `§` or `sow`.",
    "We review each bed. A review takes a day.",
    "Good review skills help.",
    "Call GET /review for it.",
    "State is kept in `.review/state.json`.",
    "Install `@review/core`, then run `./review --all`.",
    "Run `npm run test:review`.",
    "Close the </review> tag.",
    "See docs/review/index.md, /review-all and /pre-review.",
    "```js\nconst review = load();\n```",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_ordinary_word_changes_only_where_it_names_the_skill(
        lines in Just(PLAIN_WORD.to_vec()).prop_shuffle(),
        gap in prop::sample::select(&["\n\n", "\r\n\r\n"]),
        tool in prop::sample::select(&TOOLS),
    ) {
        let sandbox = Sandbox::new();
        write_skill(&sandbox, "review", skill("review", "", "Look."));
        write_skill(&sandbox, "sow", skill("sow", "", "Sow."));
        sandbox.write("project/notes.md", lines.join(gap).replace('§', "review"));
        rename(&sandbox, &["review", "bed-check", "."], "project", tool);
        prop_assert_eq!(read(&sandbox, "project/notes.md"), lines.join(gap).replace('§', "bed-check"));
    }
}

#[test]
fn refuses_a_name_that_is_taken_or_invalid() {
    let sandbox = farm();
    sandbox.write(&format!("{SKILLS}/drafts/notes.txt"), "");
    let names =
        [["seed-lst", "x"], ["sow", "sow"], ["sow", "seed-list"], ["sow", "drafts"], ["sow", "compact"]];
    let invalid = ["Sow It", "../sow", "sow--it", ""].map(|new| ["sow", new]);
    let refusal = |[old, new]: [&str; 2]| {
        let run = sandbox.run(&["patch", "--rename", old, new, "."]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        run.stderr
    };
    insta::assert_snapshot!(names.into_iter().chain(invalid).map(refusal).collect::<String>());
}

#[test]
fn renames_an_agent() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.claude/agents/grower.md", skill("grower", "", "You are a grower."));
    let caller =
        |name| skill("sow", &format!("context: fork\nagent: {name}\n"), &format!("Ask the `{name}` agent."));
    write_skill(&sandbox, "sow", caller("grower"));
    rename(&sandbox, &["grower", "planter", "."], "project", TOOLS[0]);
    assert_eq!(read_skill(&sandbox, "sow"), caller("planter"));
    let agent = read(&sandbox, "project/.claude/agents/planter.md");
    assert!(agent.contains("name: planter") && agent.contains("You are a grower."), "{agent}");
}

#[test]
fn tells_one_plugin_s_skill_from_its_namesake() {
    let sandbox = Sandbox::new();
    let caller = |own, farm| skill("plan", "", &format!("Run `/{own}`, `/farm:{farm}` and `/park:sow`."));
    for plugin in ["farm", "park"] {
        sandbox.write(
            &format!("project/{plugin}/.claude-plugin/plugin.json"),
            format!(r#"{{"name": "{plugin}"}}"#),
        );
        sandbox.write(&format!("project/{plugin}/skills/sow/SKILL.md"), skill("sow", "", "Sow."));
        sandbox.write(&format!("project/{plugin}/skills/plan/SKILL.md"), caller("sow", "sow"));
    }
    let refusal = sandbox.run(&["patch", "--rename", "sow", "plant", "."]).stderr;
    assert!(refusal.contains("Name one of `farm:sow`, `park:sow`"), "{refusal}");
    rename(&sandbox, &["farm:sow", "plant", "."], "project", TOOLS[0]);
    assert_eq!(read(&sandbox, "project/farm/skills/plan/SKILL.md"), caller("plant", "plant"));
    assert_eq!(read(&sandbox, "project/park/skills/plan/SKILL.md"), caller("sow", "plant"));
    assert_eq!(read(&sandbox, "project/park/skills/sow/SKILL.md"), skill("sow", "", "Sow."));
}

#[test]
#[cfg(unix)]
fn renames_an_installed_skill_with_its_link_its_job_and_its_switch() {
    use std::os::unix::fs::PermissionsExt;
    for tool in TOOLS {
        let sandbox = Sandbox::new();
        sandbox.write("home/dotfiles/sow/SKILL.md", skill("sow", "", "Run `go.sh`. We sow in rows."));
        sandbox.write("home/dotfiles/sow/go.sh", "# Part of the sow skill.\n");
        sandbox.set_mode("home/dotfiles/sow/go.sh", 0o755);
        sandbox.link("home/.claude/skills/sow", "../../dotfiles/sow");
        sandbox.link("home/.hermes/skills/sow", sandbox.path("home/dotfiles/sow"));
        let job = |name| format!("{{\"jobs\": [{{\"id\": \"1\", \"skills\": [\n\"{name}\"\n]}}]}}");
        let switch = |name| format!(r#"{{"skillOverrides": {{"{name}": "name-only"}}}}"#);
        sandbox.write("home/.hermes/cron/jobs.json", job("sow"));
        sandbox.write("home/.claude/settings.json", switch("sow"));
        rename(&sandbox, &["sow", "plant"], "home", tool);
        assert!(read(&sandbox, "home/.claude/skills/plant/SKILL.md").contains("name: plant"));
        assert_eq!(
            fs::metadata(sandbox.path("home/.hermes/skills/plant/go.sh")).unwrap().permissions().mode()
                & 0o100,
            0o100
        );
        assert!(!sandbox.path("home/.claude/skills/sow").is_symlink());
        assert_eq!(read(&sandbox, "home/.hermes/cron/jobs.json"), job("plant"));
        assert_eq!(read(&sandbox, "home/.claude/settings.json"), switch("plant"));
    }
}

#[test]
fn reaches_the_hosts_own_files_even_where_git_ignores_them() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Sow.");
    sandbox.write("project/.gitignore", "*.local.*\n");
    let rules = r#"{"permissions": {"deny": ["Skill(§)", "Skill(§ *)", "Skill(§:*)", "Skill(skill:§)"]}}"#;
    let files = [
        ("home/.claude/CLAUDE.md", "Always run `/§`.\n"),
        ("home/.claude/settings.json", rules),
        ("project/.claude/settings.local.json", rules),
        ("project/CLAUDE.local.md", "Start the rows (use § skill).\n"),
    ];
    files.iter().for_each(|(path, text)| sandbox.write(path, text.replace('§', "sow")));
    rename(&sandbox, &["sow", "plant"], "", TOOLS[0]);
    files.iter().for_each(|(path, text)| assert_eq!(read(&sandbox, path), text.replace('§', "plant")));
}

#[test]
fn lists_what_a_diff_cannot_or_may_not_change() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "sow", skill("sow", "", "Sow."));
    sandbox.write(&format!("{SKILLS}/sow/.git/HEAD"), "");
    write_skill(
        &sandbox,
        "plan",
        skill("plan", "", &format!("Run `/sow`.\n\n\nRun `/sow`\nwith {}.", github_token())),
    );
    sandbox.write("project/README.md", "Run `/sow`.\n");
    let run = rename(&sandbox, &["sow", "plant", ".claude"], "project", TOOLS[0]);
    assert!(!run.stdout.contains(&github_token()[..12]));
    insta::assert_snapshot!(run.stderr);
}

#[test]
fn why_shows_the_same_uses() {
    let shown = farm().run(&["why", "seed-list", "--root", "."]).stdout;
    insta::assert_snapshot!(shown[shown.find("### Direct").unwrap()..shown.find("### Indirect").unwrap()]);
}
