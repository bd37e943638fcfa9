//! Where a missing name or file is looked for, and what is then said of it.

use crate::sandbox::{Sandbox, skill};

const SKILLS: &str = "project/.claude/skills";

/// A tree with one skill, `moor`, and these other files.
fn tree(body: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{SKILLS}/moor/SKILL.md"), skill("moor", "", body));
    files.iter().for_each(|(path, text)| sandbox.write(&format!("project/{path}"), text));
    sandbox
}

/// Each reference finding, as `severity reason doubt: fix`.
fn findings(sandbox: &Sandbox) -> Vec<String> {
    let run = sandbox.run(&["audit", ".", "--format", "json", "--select", "file-missing,reference-missing"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let describe = |finding: &serde_json::Value| {
        let words = ["severity", "reason", "doubt"].into_iter().filter_map(|key| finding[key].as_str());
        assert!(finding["because"].is_string());
        format!("{}: {}", words.collect::<Vec<_>>().join(" "), finding["fix"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn form_sets_the_loudness_and_a_doubt_lowers_it() {
    for (body, expected) in [
        ("Run `/hull-survey` on the backlog.", "medium invoked:"),
        ("Use $hull-survey, and then `$moor`.", "medium invoked:"),
        ("Turn it on via `$enable-rtl`.", "low bare-name:"),
        ("Spawn the `hull-surveyor` agent.", "low bare-name:"),
        ("Check `tides` first, then run `/hull-survey`.", "medium invoked:"),
        ("Call `Skill(skill: \"hull-survey\")`.", "medium call:"),
        ("Formerly the `hull-survey` skill did it.", "low called-a-skill retired:"),
        ("When testing a `hull-survey` skill, be brief.", "low called-a-skill example:"),
        ("Use the `frontend-design` skill.", "low called-a-skill elsewhere:"),
        ("Pick a tool, and only then run the migration skill.", "low bare-name:"),
        ("It adds `.claude/skills/hull-survey/SKILL.md`.", "low bare-name:"),
        ("Read `.claude/skills/hull-survey/SKILL.md`.", "medium skill-path:"),
        ("Read [the chart](references/chart.md).", "high link:"),
        ("- **Example**: `references/chart.md`", "low bundle-path example:"),
        ("Do not use:\n\n```\nSkill(\"hull-survey\")\n```", "low call example:"),
        ("Each `boat-*` skill has its rules in `references/chart.md`.", "low bundle-path elsewhere:"),
        ("Use the `hull-survey` skill in `dock-tools`.", "low called-a-skill elsewhere:"),
        ("Use the `hull-survey` skill.\n\n```sh\nhull-survey open\n```", "low called-a-skill elsewhere:"),
        ("The idea is that of the `hull-survey` skill.", "low called-a-skill spoken-of:"),
        ("Wait for a separate `/hull-survey` skill.", "low called-a-skill example:"),
        ("- **Examples**: a chart, or\n  `references/chart.md`", "low bundle-path example:"),
        ("**Good:** `See references/chart.md`", "low bundle-path example:"),
        ("Run `python scripts/sound.py`.", "low bare-path:"),
        ("Run the bundled `scripts/sound.py`.", "medium bundle-path:"),
        ("Check [the totals](totals.json).", "low link state:"),
        ("Run the master skill first.", "low bare-name:"),
        ("Follow harbour's `references/chart.md`.", "low bundle-path elsewhere:"),
        ("Run `/allow-all` first.", "low invoked elsewhere:"),
        ("Run `/hull-survey`.\n\nIt needs the `hull-survey` plugin.", "low invoked elsewhere:"),
        ("This skill has its rules in `references/chart.md`.", "medium bundle-path:"),
    ] {
        let found = findings(&tree(body, &[]));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{body}: {found:?}");
    }
}

#[test]
fn what_the_tree_accounts_for_is_not_missing() {
    let (call, link) = ("Run `/hull-survey`.", "Read [the chart](charts/north.md).");
    let submodule = |path| format!("[submodule \"it\"]\n\tpath = .claude/skills/{path}\n");
    for (body, file, text) in [
        (call, "skills-lock.json", r#"{"version": 1, "skills": {"hull-survey": {}}}"#),
        (call, ".agent/workflows/hull-survey.md", "Survey the hull."),
        (call, "prompts/hull-survey.skill.prompt.md", "Survey the hull."),
        (call, "dist/hull-survey.skill", ""),
        (call, ".gitignore", ".claude/skills/hull-survey/\n"),
        (call, ".gitmodules", &submodule("hull-survey")),
        (link, ".gitignore", "charts/\n"),
        (link, ".gitmodules", &submodule("moor/charts")),
        ("Read `{baseDir}/boat.yaml`.", ".claude/skills/moor/boat.example.yaml", "name: Tern"),
    ] {
        assert_eq!(findings(&tree(body, &[])).len(), 1, "{body}");
        assert_eq!(findings(&tree(body, &[(file, text)])), [""; 0], "{body} with {file}");
    }
}

#[test]
fn a_path_from_another_folder_is_not_the_skills() {
    for body in [
        "```sh\nSKILL_DIR=~/tools/watch\npython \"$SKILL_DIR/scripts/watch.py\"\n```",
        "```sh\ncp scripts/tie.sh scripts/tie-copy.sh\n```",
    ] {
        assert_eq!(findings(&tree(body, &[(".claude/skills/moor/scripts/tie.sh", "")])), [""; 0], "{body}");
    }
}

#[test]
fn a_document_may_be_what_a_name_means_but_cannot_be_called() {
    let rule = [("rules/hull-survey.md", "Tap the planks.")];
    assert!(
        findings(&tree("See the `hull-survey` skill.", &rule))[0].starts_with("low called-a-skill document")
    );
    assert!(findings(&tree("Run `/hull-survey`.", &rule))[0].starts_with("medium invoked"));
}

#[test]
fn a_supporting_document_must_send_its_reader_to_the_file() {
    let in_notes = |text| {
        findings(&tree("Read `references/notes.md`.", &[(".claude/skills/moor/references/notes.md", text)]))
    };
    assert!(in_notes("See `references/chart.md`.")[0].starts_with("medium bundle-path:"));
    assert!(in_notes("One day `references/chart.md` may help.")[0].starts_with("low bundle-path aside:"));
}

#[test]
fn what_surrounds_a_path_can_lower_it() {
    let manual: String =
        (1..9).map(|page| format!("See [this](page-{page}.md) and [the top](../SKILL.md).\n\n")).collect();
    let tides = skill("tides", "", "Look.");
    let in_full = "Read `../tides/references/table.md`.\n\nWait.\n\nThen read `references/table.md` again.";
    let deprecated = "---\nname: moor\ndescription: DEPRECATED. Use `tides`.\n---\nRead [it](gone.md).";
    let moor = |body| skill("moor", "", body);
    for (files, expected) in [
        (
            &[("moor/SKILL.md", &*moor("Read `references/all.md`.")), ("moor/references/all.md", &manual)][..],
            "low link copied",
        ),
        (
            &[("moor/SKILL.md", &moor(in_full)), ("tides/references/table.md", "Noon.")],
            "low bundle-path shorthand",
        ),
        (&[("moor/SKILL.md", deprecated)], "low link abandoned"),
        (
            &[
                ("moor/SKILL.md", &moor("Read `references/a.md`.")),
                ("moor/references/a.md", "See [this](CONTRIBUTING.md)."),
            ],
            "low link copied",
        ),
        (&[("../dock/moor/SKILL.md", &moor("Read [it](../tides/SKILL.md)."))], "low link flattened"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("project/skills/sea/tides/SKILL.md", &tides);
        files.iter().for_each(|(path, text)| sandbox.write(&format!("project/skills/sea/{path}"), text));
        let found = findings(&sandbox);
        assert!(
            !found.is_empty() && found.iter().all(|one| one.starts_with(expected)),
            "{expected}: {found:?}"
        );
    }
}

#[test]
fn a_sample_or_an_output_names_no_file() {
    for body in [
        "Run `{baseDir}/scripts/SCRIPT.py`.",
        "Read [it](TICKET-ID.md).",
        "Save it to [the log](log.md).",
        "Load the shared skill `moor`.",
        "Close it: run [/hull-survey]",
        "```yaml\n---\nname: sow\n---\nRun `{baseDir}/scripts/sow.py`.\n```",
    ] {
        assert_eq!(findings(&tree(body, &[])), [""; 0], "{body}");
    }
}

#[test]
fn a_skill_inside_a_skill_writes_paths_from_its_own_folder() {
    let files = [
        (".claude/skills/moor/deep-water/guide.md", "Read [knots](notes/knots.md)."),
        (".claude/skills/moor/deep-water/notes/knots.md", "Read [the chart](references/chart.md)."),
        (".claude/skills/moor/deep-water/references/chart.md", "North."),
    ];
    let body = "Read [this](deep-water/guide.md).\n\nFor deep-water, read `references/chart.md`.";
    assert_eq!(findings(&tree(body, &files)), [""; 0]);
}

#[test]
fn a_fix_offers_a_name_of_the_same_words() {
    let guide = tree("Read [it](KNOTS.md).", &[(".claude/skills/moor/mooring-knots.md", "Bowline.")]);
    assert!(findings(&guide)[0].contains("`mooring-knots.md`"));
    let chart = tree("Read [it](tide-table.md).", &[(".claude/skills/moor/table-of-tides.md", "Noon.")]);
    assert!(findings(&chart)[0].contains("`table-of-tides.md` if that is the file"));
    for other in ["hull-survey-report", "surveying-hulls"] {
        let file = (&*format!(".claude/skills/{other}/SKILL.md"), &*skill(other, "", "Go."));
        let expected =
            format!("medium invoked: Change it to `/{other}` if that is the skill; else remove it");
        assert_eq!(findings(&tree("Run `/hull-survey`.", &[file])), [expected]);
    }
}

#[test]
fn a_link_to_a_skill_as_one_file_is_led_into_its_folder() {
    let file = (".claude/skills/hull-survey/SKILL.md", &*skill("hull-survey", "", "Go."));
    let found = findings(&tree("Read [it](hull-survey.md).", &[file]));
    assert_eq!(found, ["high link: Change the path to `../hull-survey/SKILL.md`"]);
}

#[test]
fn a_fix_finds_the_file_at_another_height_or_under_another_first_word() {
    let guide = tree(
        "Read [it](../../GUIDE.md).",
        &[("GUIDE.md", "Ours."), (".claude/skills/moor/GUIDE.md", "Old.")],
    );
    assert!(findings(&guide)[0].contains("`../../../GUIDE.md`"));
    let file = (".claude/skills/moor/references/rope-slip-knots.md", "Bowline.");
    let knots = tree("See `references/`, and read `references/line-slip-knots.md`.", &[file]);
    assert!(findings(&knots)[0].contains("`references/rope-slip-knots.md` if that is the file"));
}

#[test]
fn a_document_that_another_skill_reads_is_not_unlinked() {
    let files = [
        (".claude/skills/tides/SKILL.md", &*skill("tides", "", "Look.")),
        (".claude/skills/tides/table.md", "Noon."),
    ];
    let unlinked = |body| tree(body, &files).json(&["audit", "."]).of_rule("file-unlinked").len();
    assert_eq!((unlinked("Tie up."), unlinked("Read [it](../tides/table.md).")), (1, 0));
}

#[test]
fn a_bare_script_is_the_projects_where_the_skills_own_are_anchored() {
    let loud = |own: &str| {
        let body = format!("Run `{own}scripts/tie.sh`.\n\nRun `scripts/build.sh`.");
        tree(&body, &[(".claude/skills/moor/scripts/tie.sh", "")]).json(&["audit", "."]).loud().len()
    };
    assert_eq!((loud(""), loud("${CLAUDE_SKILL_DIR}/")), (1, 0));
}

#[test]
fn a_skill_that_one_file_calls_external_is_so_for_all() {
    let tides = skill("tides", "", "Use the community `hull-survey` skill (`references/planks.md`).");
    let found = findings(&tree("Use the `hull-survey` skill.", &[(".claude/skills/tides/SKILL.md", &tides)]));
    assert!(found.len() == 3 && found.iter().all(|one| one.contains(" elsewhere:")), "{found:?}");
}

#[test]
fn a_skill_that_the_read_me_installs_from_elsewhere_is_in_doubt() {
    let first = |read_me| findings(&tree("Run `/hull-survey`.", &[("README.md", read_me)])).remove(0);
    assert!(first("npx skills add harbour/tools@hull-survey").starts_with("low invoked elsewhere"));
    assert!(first("npx skills add dock/own@moor dock/own@hull-survey").starts_with("medium invoked"));
}

#[test]
fn a_name_may_be_given_with_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("project/skills/sea/tides/SKILL.md", skill("tides", "", "Look."));
    let fields = "related_skills: [sea/tides, land/tides]\n";
    sandbox.write("project/skills/dock/moor/SKILL.md", skill("moor", fields, "Tie up."));
    assert_eq!(findings(&sandbox), ["medium declared: Change it to `tides`"]);
}

#[test]
fn no_fix_is_sure_of_a_file_or_name_that_is_another() {
    let log = tree("Read [it](boats/tern/log.md).", &[(".claude/skills/moor/boats/gull/log.md", "Calm.")]);
    assert!(findings(&log)[0].ends_with("if that is the file; else add it"));
    let name = tree(
        "Run `/api-survey`.",
        &[(".claude/skills/aws-survey/SKILL.md", &skill("aws-survey", "", "Go."))],
    );
    assert_eq!(
        findings(&name),
        ["medium invoked: Name the skill that is meant, or create this one; else remove it"]
    );
}

#[test]
fn no_fix_leads_out_of_a_plugin() {
    let sandbox = Sandbox::new();
    for (plugin, name, body) in
        [("dock", "moor", "See [tides](../tides/SKILL.md)."), ("sea", "tides", "Look.")]
    {
        sandbox.write(
            &format!("project/{plugin}/.claude-plugin/plugin.json"),
            format!(r#"{{"name": "{plugin}"}}"#),
        );
        sandbox.write(&format!("project/{plugin}/skills/{name}/SKILL.md"), skill(name, "", body));
    }
    assert!(findings(&sandbox)[0].starts_with("high link: Name the skill instead"));
    assert!(!sandbox.run(&["patch", "."]).stdout.contains("tides"));
}

#[test]
fn instruction_files_are_read_for_calls() {
    let found = findings(&tree("Tie up.", &[("CLAUDE.md", "Run `/moor`, then run `/hull-survey`.\n")]));
    assert_eq!(found, ["medium invoked: Name the skill that is meant, or create this one; else remove it"]);
}

#[test]
fn patch_mends_a_path_whose_file_is_surely_another() {
    let tides = skill("tides", "", "Read `table.md`.");
    let sandbox = tree(
        "Read [knots](knots.md).\n\nRead [tides](../tides/Table.md).\n\nRead [fees](berth-fees.md).",
        &[
            (".claude/skills/moor/references/knots.md", "Bowline."),
            (".claude/skills/tides/SKILL.md", &tides),
            (".claude/skills/tides/table.md", "High at noon."),
            ("office/berth-fees.md", "Ten a night."),
        ],
    );
    let diff = sandbox.run(&["patch", "."]).stdout;
    let added: Vec<_> = diff.lines().filter(|line| line.starts_with("+Read")).collect();
    assert_eq!(added, ["+Read [knots](references/knots.md).", "+Read [tides](../tides/table.md)."]);
    assert!(findings(&sandbox)[2].ends_with("office/berth-fees.md` if that is the file; else add it"));
}

#[test]
fn among_very_many_namesakes_a_call_means_the_one_beside_it() {
    let sandbox = Sandbox::new();
    for package in 0..300 {
        let root = format!("project/p{package:03}/.claude/skills");
        sandbox.write(&format!("{root}/moor/SKILL.md"), skill("moor", "", "Run `/tides`."));
        sandbox.write(&format!("{root}/tides/SKILL.md"), skill("tides", "", "Look."));
    }
    let shown = sandbox.run(&["why", "p299/.claude/skills/tides", "--root", "."]).stdout;
    assert!(shown.contains("p299/.claude/skills/moor/SKILL.md"), "{shown}");
}
