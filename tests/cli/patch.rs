//! `patch`, applied with both `git apply` and `patch -p1`.

mod rename;

use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::sandbox::{Finding, Run, Sandbox, github_token, skill};

const SKILLS: &str = "project/.claude/skills";
const TOOLS: [&[&str]; 2] = [&["git", "apply"], &["patch", "-p1", "--fuzz=0", "--input"]];

fn write_skill(sandbox: &Sandbox, folder: &str, content: impl AsRef<[u8]>) {
    sandbox.write(&format!("{SKILLS}/{folder}/SKILL.md"), content);
}

fn read_skill(sandbox: &Sandbox, folder: &str) -> String {
    fs::read_to_string(sandbox.path(&format!("{SKILLS}/{folder}/SKILL.md"))).unwrap()
}

fn findings(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let report = sandbox.json(&[&["audit"], arguments].concat());
    report.findings.into_iter().map(|finding| finding.rule).collect()
}

fn run_tool(sandbox: &Sandbox, folder: &str, words: &[&str]) {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(sandbox.path(folder)).env("HOME", sandbox.path("home"));
    let run = Run::of(command);
    assert_eq!(run.status, 0, "{words:?}: {run:?}");
}

/// Applies the patch in `folder`, and checks all that it promises. Returns the rules that it settled.
fn apply(sandbox: &Sandbox, arguments: &[&str], folder: &str, tool: &[&str]) -> Vec<String> {
    let command = [&["patch"], arguments].concat();
    let (mut settled, untouched) = (findings(sandbox, arguments), sandbox.fingerprint());
    let first = sandbox.run(&command);
    assert_eq!(first.status, 0, "{first:?}");
    assert_eq!(sandbox.fingerprint(), untouched);
    if !first.stdout.is_empty() {
        sandbox.write("fixes.diff", &first.stdout);
        run_tool(sandbox, folder, &[tool, &[sandbox.path("fixes.diff").to_str().unwrap()]].concat());
    }
    for rule in findings(sandbox, arguments) {
        let earlier = settled.iter().position(|earlier| *earlier == rule);
        settled.remove(earlier.unwrap_or_else(|| panic!("{rule} is new after {first:?}")));
    }
    assert_eq!(sandbox.run(&command).stdout, "");
    settled.sort();
    settled
}

#[test]
fn leaves_alone_what_would_switch_a_skill_on_or_swallow_a_comment() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/skills/keg/SKILL.md", skill("kegging", "", "Fill the keg."));
    sandbox.write("home/.hermes/config.yaml", "skills:\n  disabled: [kegging]\n");
    write_skill(&sandbox, "tap", skill("tap", "argument-hint: [keg] [size] # two words\n", "Tap it."));
    assert_eq!(findings(&sandbox, &[]), ["name-mismatch", "frontmatter-unquoted"]);
    assert_eq!(sandbox.run(&["patch"]).stdout, "");
}

/// Patches a fresh project with each tool, then lets `check` look at it and at the settled rules.
fn with_each_tool(build: impl Fn(&Sandbox), check: impl Fn(&Sandbox, Vec<String>)) {
    for tool in TOOLS {
        let sandbox = Sandbox::new();
        build(&sandbox);
        check(&sandbox, apply(&sandbox, &["."], "project", tool));
    }
}

fn every_kind_of_fault(sandbox: &Sandbox) {
    write_skill(sandbox, "farm", skill("farm", "type: orchestrator\n", "Run `/sow`, then `/reap`."));
    write_skill(sandbox, "sow", skill("sow", "# Kept by the growers.\ntype: executor\n", "Sow the seeds."));
    write_skill(
        sandbox,
        "reap",
        "\u{feff}---\ndescription: Use when: the crop is ripe\n---\nReap the crop. Report to `/farm`.\n",
    );
    let fields =
        "type: utility\nversion: 2\nuser_invocable: false\nwhen_to_use: To post in the #barn channel\n";
    write_skill(sandbox, "weigh", skill("scales", fields, "Read [the table](references/Table.md)."));
    sandbox.write(
        &format!("{SKILLS}/weigh/references/table.md"),
        "See [units](Units.md).\n\nAgain: [units](Units.md).",
    );
    sandbox.write(&format!("{SKILLS}/weigh/references/units.md"), "Grams.\n");
}

#[test]
fn mends_every_kind_of_fault() {
    let sandbox = Sandbox::new();
    every_kind_of_fault(&sandbox);
    insta::assert_snapshot!(sandbox.run(&["patch", "."]).stdout.replace('\u{feff}', "<BOM>"));
    with_each_tool(every_kind_of_fault, |_, mut settled| {
        settled.dedup();
        let expected = "byte-order-mark field-misspelled file-missing frontmatter-unquoted last-updated-missing \
            name-mismatch name-missing parent-missing type-missing value-truncated version-missing";
        assert_eq!(settled.join(" "), expected);
    });
}

#[test]
fn keeps_crlf_and_a_missing_final_newline() {
    let before =
        "---\r\n# Ours.\r\nname: sow\r\ntype: utility\r\ndescription: Use when: it rains\r\n---\r\nSow.";
    let after = "---\r\n# Ours.\r\nname: sow\r\ntype: utility\r\ndescription: \"Use when: it rains\"\r\nversion: 1.0\r\nlastUpdated: \"2026-12-25\"\r\n---\r\nSow.";
    with_each_tool(
        |sandbox| write_skill(sandbox, "sow", before),
        |sandbox, _| assert_eq!(read_skill(sandbox, "sow"), after),
    );
}

#[test]
fn quotes_a_name_that_yaml_would_not_read_as_text() {
    let build = |sandbox: &Sandbox| {
        write_skill(sandbox, "2048", "---\ndescription: Plays a game.\n---\nPlay.\n");
        write_skill(sandbox, "no", skill("refuse", "", "Decline."));
    };
    with_each_tool(build, |sandbox, _| {
        assert!(read_skill(sandbox, "2048").starts_with("---\nname: \"2048\"\n"));
        assert!(read_skill(sandbox, "no").starts_with("---\nname: \"no\"\n"));
    });
}

#[test]
fn adds_a_key_under_metadata_if_its_fellows_are_there() {
    let fields = |more| format!("metadata:\n    type: utility # for now\n{more}license: MIT\n");
    with_each_tool(
        |sandbox| write_skill(sandbox, "sow", skill("sow", &fields(""), "Sow.")),
        |sandbox, _| {
            let added = "    version: \"1.0\"\n    lastUpdated: \"2026-12-25\"\n";
            assert_eq!(read_skill(sandbox, "sow"), skill("sow", &fields(added), "Sow."))
        },
    );
}

#[test]
fn leaves_out_only_the_fix_that_would_uncover_another_fault() {
    let fields = |key| format!("{key}: Read\nuser_invocable: perhaps\n");
    let build = |sandbox: &Sandbox| {
        write_skill(sandbox, "sow", format!("\u{feff}{}", skill("sow", &fields("allowed_tools"), "Sow.")))
    };
    with_each_tool(build, |sandbox, _| {
        assert_eq!(read_skill(sandbox, "sow"), skill("sow", &fields("allowed-tools"), "Sow."));
        assert_eq!(
            sandbox.run(&["patch", "."]).stderr,
            "Left out `field-misspelled` in `.claude/skills/sow/SKILL.md`: the change would raise `field-value`.\n\
             Nothing to patch among 1 finding.\n"
        );
    });
}

#[test]
fn mends_a_path_in_every_file_that_has_it() {
    let build = |sandbox: &Sandbox| {
        write_skill(sandbox, "sow", skill("sow", "", "Read [how](how.md) and [the units](Units.md)."));
        sandbox.write(&format!("{SKILLS}/sow/how.md"), "See [the units](Units.md).\n");
        sandbox.write(&format!("{SKILLS}/sow/units.md"), "Grams.\n");
    };
    with_each_tool(build, |sandbox, _| assert_eq!(findings(sandbox, &["."]), [""; 0]));
}

#[test]
fn changes_only_the_case_of_a_path_through_the_skills_folder() {
    let text = |folder| skill("sow", "", &format!("Edit `~/.claude/skills/sow/forms/{folder}/tray.css`."));
    let build = |sandbox: &Sandbox| {
        write_skill(sandbox, "sow", text("app"));
        sandbox.write(&format!("{SKILLS}/sow/forms/App/tray.css"), "");
    };
    with_each_tool(build, |sandbox, _| assert_eq!(read_skill(sandbox, "sow"), text("App")));
}

#[test]
fn does_not_turn_a_list_into_text() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "sow", skill("sow", "writes: [beds/{bed}.json, log.md]\n", "Sow."));
    assert_eq!(findings(&sandbox, &["."]), ["frontmatter-unquoted"]);
    assert_eq!(sandbox.run(&["patch", "."]).stdout, "");
}

#[test]
fn does_not_quote_what_may_be_a_block_or_a_map() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "sow", "---\nname: sow\ndescription: > Sows seeds in rows.\n---\nSow.\n");
    write_skill(&sandbox, "reap", skill("reap", "metadata: author: me\n", "Reap."));
    assert_eq!(findings(&sandbox, &["."]).len(), 2);
    assert_eq!(sandbox.run(&["patch", "."]).stdout, "");
}

#[test]
fn adds_missing_frontmatter_and_the_date() {
    let bare =
        |sandbox: &Sandbox| write_skill(sandbox, "sow", "# Sow\r\n\r\nSows seeds: one crop a bed.\r\n");
    with_each_tool(bare, |sandbox, _| {
        let block = "---\r\nname: sow\r\ndescription: \"Sows seeds: one crop a bed.\"\r\n---\r\n";
        assert!(read_skill(sandbox, "sow").starts_with(block));
    });
    let undated = |sandbox: &Sandbox| write_skill(sandbox, "reap", skill("reap", "type: utility\n", "Reap."));
    with_each_tool(undated, |sandbox, _| {
        assert!(read_skill(sandbox, "reap").contains("lastUpdated: \"2026-12-25\"\n"));
    });
}

#[test]
fn does_not_turn_a_document_into_a_skill() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "sow", skill("sow", "", "Sow."));
    sandbox.write(&format!("{SKILLS}/steps/skill.md"), "# Steps\n\nThis page says how to write a skill.\n");
    assert_eq!(sandbox.run(&["patch", "."]).stdout, "");
}

#[test]
fn keeps_a_name_that_a_catalogue_has() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "sow", skill("seed-drill", "", "Sow with the seed-drill."));
    sandbox.write("project/README.md", "Try `/seed-driller`.\n");
    assert!(sandbox.run(&["patch", "."]).stdout.contains("+name: sow"));
    sandbox.write("project/catalogue.json", r#"{"skills": ["seed-drill"]}"#);
    let run = sandbox.run(&["patch", "."]);
    assert_eq!(run.stdout, "");
    assert!(run.stderr.contains("other files have the old name; use `patch --rename`"), "{run:?}");
    assert!(sandbox.run(&["patch", "--rename", "seed-drill", "sow", "."]).stdout.contains(r#"["sow"]"#));
}

#[test]
fn leaves_an_inactive_entry_alone() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "sow", skill("sow", "", "Sow."));
    sandbox.write(
        "project/tests/fixtures/skills/reap/SKILL.md",
        skill("reap", "when_to_use: If: ripe\n", "Reap."),
    );
    assert_eq!(sandbox.run(&["patch", "."]).stdout, "");
    assert!(sandbox.run(&["patch", ".", "--include-inactive"]).stdout.contains("\"If: ripe\""));
}

#[test]
fn blames_curly_quotes_only_on_a_name_that_has_them() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "reap", skill("harvest", "", "Reap."));
    write_skill(&sandbox, "sow", skill("“sow”", "", "Sow."));
    let report = sandbox.json(&["audit", "."]);
    let is_curly = |finding: &&Finding| finding.message.contains("curly");
    assert_eq!(report.of_rule("name-mismatch").iter().map(is_curly).collect::<Vec<_>>(), [false, true]);
    apply(&sandbox, &["."], "project", TOOLS[0]);
    assert_eq!(findings(&sandbox, &["."]), [""; 0]);
}

#[test]
fn mends_only_what_the_audit_reports() {
    let sandbox = Sandbox::new();
    let body = "<!-- skills-audit: ignore field-misspelled -->\nSow.";
    write_skill(&sandbox, "sow", skill("plant", "user_invocable: false\n", body));
    assert_eq!(sandbox.run(&["patch", ".", "--ignore", "name-mismatch"]).stdout, "");
    assert_eq!(apply(&sandbox, &["."], "project", TOOLS[0]), ["name-mismatch"]);
    assert!(read_skill(&sandbox, "sow").contains("user_invocable"));
}

#[test]
fn guesses_no_parent_between_two_orchestrators() {
    let build = |sandbox: &Sandbox| {
        for name in ["farm", "garden"] {
            write_skill(sandbox, name, skill(name, "type: orchestrator\nversion: 1\n", "Run `/sow`."));
        }
        write_skill(sandbox, "sow", skill("sow", "type: executor\nversion: 1\n", "Sow."));
    };
    with_each_tool(build, |_, settled| assert_eq!(settled, ["last-updated-missing"; 3]));
}

#[test]
fn never_prints_a_secret_or_an_escape() {
    let token = github_token();
    let build = |sandbox: &Sandbox| {
        write_skill(sandbox, "near", skill("near", "user_invocable: false\n", &format!("Use {token}.")));
        write_skill(
            sandbox,
            "beside",
            skill("beside", &format!("user_invocable: false\nkey: {token}\n"), "Go."),
        );
        write_skill(sandbox, "painted", skill("painted", "user_invocable: false\n", "\x1b[2JGo."));
        let run = sandbox.run(&["patch", "."]);
        assert!(!run.stdout.contains(&token[..12]) && !run.stdout.contains('\x1b'), "{run:?}");
        assert!(run.stderr.contains("beside/SKILL.md`: the diff would print a secret"), "{run:?}");
    };
    with_each_tool(build, |_, settled| assert_eq!(settled, ["field-misspelled"; 2]));
}

#[test]
fn skips_files_that_it_could_not_reproduce() {
    let sandbox = Sandbox::new();
    write_skill(&sandbox, "latin", b"---\ndescription: Caf\xe9 orders.\n---\nOrder.\n");
    write_skill(&sandbox, "mac", "---\rdescription: Takes orders.\r---\rOrder.\r");
    let run = sandbox.run(&["patch", "."]);
    assert_eq!(run.stdout, "");
    assert!(
        run.stderr.contains("mac/SKILL.md`: the file is not UTF-8, or its lines end in CR alone"),
        "{run:?}"
    );
}

#[test]
#[cfg(unix)]
fn names_files_with_blanks_quotes_and_other_scripts() {
    let folders = ["two words", "种子", "say \"hi\"", "bell\x07 é"];
    let build = |sandbox: &Sandbox| {
        for (index, folder) in folders.iter().enumerate() {
            write_skill(sandbox, folder, skill(&format!("s{index}"), "user_invocable: false\n", "Go."));
        }
    };
    with_each_tool(build, |sandbox, _| {
        assert!(folders.iter().all(|folder| read_skill(sandbox, folder).contains("user-invocable")));
    });
}

#[test]
#[cfg(unix)]
fn patches_installed_skills_where_their_links_lead() {
    for tool in TOOLS {
        let sandbox = Sandbox::new();
        sandbox.add_skill("sow", "user_invocable: false\n", "Sow.");
        sandbox.write("home/dotfiles/reap/SKILL.md", skill("reap", "user_invocable: false\n", "Reap."));
        sandbox.link("home/.claude/skills/reap", sandbox.path("home/dotfiles/reap"));
        let run = sandbox.run(&["patch"]);
        assert!(run.stdout.starts_with("# Apply this patch in ~"), "{run:?}");
        assert!(run.stderr.starts_with("Apply this patch in ~"), "{run:?}");
        assert_eq!(apply(&sandbox, &[], "home", tool), ["field-misspelled"; 2]);
    }
}

#[test]
fn one_installed_skill_is_patched_from_its_root_as_many_are() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "user_invocable: false\n", "Sow.");
    assert_eq!(apply(&sandbox, &[], "home/.claude/skills", TOOLS[1]), ["field-misspelled"]);
}

#[test]
#[cfg(unix)]
fn stays_inside_an_audited_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("home/reap/SKILL.md", skill("reap", "user_invocable: false\n", "Reap."));
    sandbox.link(&format!("{SKILLS}/reap"), sandbox.path("home/reap"));
    let run = sandbox.run(&["patch", "."]);
    assert_eq!(run.stdout, "");
    assert!(run.stderr.contains("a link leads outside the audited folders"), "{run:?}");
}

#[test]
fn applies_below_the_top_of_a_repository() {
    let sandbox = Sandbox::new();
    run_tool(&sandbox, "", &["git", "init", "--quiet"]);
    fs::remove_dir(sandbox.path("project/.git")).unwrap();
    write_skill(&sandbox, "sow", skill("sow", "user_invocable: false\n", "Sow."));
    assert_eq!(apply(&sandbox, &["."], "project", TOOLS[0]), ["field-misspelled"]);
}

#[test]
fn leaves_installed_plugins_alone() {
    let sandbox = Sandbox::new();
    let plugin = "home/.claude/plugins/cache/market/tools/1.0.0";
    let record = serde_json::json!({"version": 2, "plugins": {"tools@market": [{"scope": "user", "installPath": sandbox.path(plugin)}]}});
    sandbox.write("home/.claude/plugins/installed_plugins.json", record.to_string());
    sandbox.write("home/.claude/settings.json", r#"{"enabledPlugins": {"tools@market": true}}"#);
    sandbox.write(&format!("{plugin}/skills/sow/SKILL.md"), skill("sow", "user_invocable: false\n", "Sow."));
    assert_eq!(findings(&sandbox, &[]), ["field-misspelled"]);
    assert_eq!(sandbox.run(&["patch"]).stdout, "");
}

const LINES: [&str; 16] = [
    "name: other",
    "nmae: sow",
    "description: Use when: it rains",
    "description: Posts in the #barn channel",
    "descripton: [sows, reaps]",
    "when_to_use: |+\n  Now.\n",
    "argument-hint: [a] [b]",
    "user_invocable: false",
    "disable_model_invocation: perhaps",
    "type: executor",
    "tpye: helper",
    "parnet: nobody",
    "parent: farm",
    "version:",
    "metadata:\n  type: utility",
    "# A comment.",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_patch_applies_raises_nothing_and_is_the_last(
        frontmatters in prop::collection::vec(prop::sample::subsequence(&LINES, 1..7).prop_shuffle(), 3),
        line_end in prop::sample::select(&["\n", "\r\n"]),
        mark in prop::sample::select(&["", "\u{feff}"]),
        host in prop::sample::select(&["claude", "codex", "spec"]),
        tool in prop::sample::select(&TOOLS),
    ) {
        let sandbox = Sandbox::new();
        write_skill(&sandbox, "farm", skill("farm", "type: orchestrator\n", "Run `/sow`, `/reap` and `/weigh`."));
        for (folder, lines) in ["sow", "reap", "weigh"].into_iter().zip(frontmatters) {
            write_skill(&sandbox, folder, format!("{mark}---\n{}\n---\nGo.", lines.join("\n")).replace('\n', line_end));
        }
        apply(&sandbox, &[".", "--host", host], "project", tool);
    }
}
