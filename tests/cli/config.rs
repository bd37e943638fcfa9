//! The config file, `--select`, `--ignore` and inline ignores.

use serde_json::json;

use crate::sandbox::{Report, Run, Sandbox, checkout, github_token, skill};

const CONFIG: &str = "project/skills-audit.toml";
const USER_CONFIG: &str = "home/.config/skills-audit/skills-audit.toml";
const BROKEN_LINK: &str = "Read [the guide](references/guide.md).";
const HOME_PATH: &str = "Save it in `/Users/mbrandt/notes`.";

fn add(sandbox: &Sandbox, folder: &str, body: &str) {
    let name = folder.rsplit('/').next().unwrap();
    sandbox.write(&format!("{folder}/SKILL.md"), skill(name, "", body));
}

/// `alpha` has a broken link and a home path, `beta` a broken link.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    add(&sandbox, "project/skills/alpha", &format!("{BROKEN_LINK}\n\n{HOME_PATH}"));
    add(&sandbox, "project/skills/beta", BROKEN_LINK);
    sandbox
}

fn with_config(config: &str) -> Sandbox {
    let sandbox = project();
    sandbox.write(CONFIG, config);
    sandbox
}

const ALL: [&str; 3] = ["high file-missing alpha", "high file-missing beta", "medium hardcoded-path alpha"];

fn loud(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    sandbox.json(arguments).loud()
}

fn loud_in(sandbox: &Sandbox, folder: &str, arguments: &[&str]) -> Vec<String> {
    let mut command = sandbox.command(&[arguments, &["--format", "json"]].concat());
    command.current_dir(sandbox.path(folder));
    let run = Run::of(command);
    serde_json::from_str::<Report>(&run.stdout).unwrap_or_else(|_| panic!("{run:?}")).loud()
}

fn unmatched_lines(sandbox: &Sandbox, arguments: &[&str]) -> Vec<u64> {
    let unmatched = &sandbox.json(arguments).report["suppressed"]["unmatched"];
    unmatched.as_array().into_iter().flatten().map(|ignore| ignore["line"].as_u64().unwrap()).collect()
}

fn section<'a>(markdown: &'a str, heading: &str) -> &'a str {
    let start = markdown.find(heading).unwrap_or_else(|| panic!("no {heading} in {markdown}"));
    markdown[start..].split("\n### ").next().unwrap()
}

#[test]
fn opens_the_stored_config_of_format_1() {
    let sandbox = Sandbox::new();
    sandbox.copy(&checkout("tests/stored/format-1"), "project");
    let report = sandbox.json(&["audit"]);
    assert_eq!(
        report.loud(),
        ["high file-missing ledger", "medium reference-missing ledger", "medium hardcoded-name payroll"]
    );
    assert!(report.of_rule("reference-missing")[0].message.contains("tax-filing"));
    assert!(!report.of_rule("reference-missing")[0].message.contains("bank-feed"));
    assert_eq!(report.of_rule("hardcoded-path").len(), 2);
    assert_eq!(report.skills.len(), 2);
    assert!(sandbox.run(&["hierarchy"]).stdout.contains("Finance"));
}

#[test]
fn finds_the_nearest_config_up_to_the_repository_root() {
    let sandbox = with_config("roots = ['skills']\n[[ignore]]\npath = 'skills/alpha'");
    sandbox.write("skills-audit.toml", "beyond the repository");
    sandbox.write(USER_CONFIG, "never reached");
    sandbox.write("project/docs/deep/note.txt", "");
    assert_eq!(loud_in(&sandbox, "project/docs/deep", &[]), ["high file-missing beta"]);
    sandbox.write("project/docs/skills-audit.toml", "roots = '../skills/alpha'");
    assert_eq!(loud_in(&sandbox, "project/docs/deep", &[]), [ALL[0], ALL[2]]);
}

#[test]
fn falls_back_on_the_xdg_config_and_obeys_the_flags() {
    let mut sandbox = project();
    sandbox.write("skills-audit.toml", "beyond the repository");
    sandbox.write(USER_CONFIG, "ignore = ['file-missing']");
    assert_eq!(loud(&sandbox, &["."]), [ALL[2]]);
    assert_eq!(loud(&sandbox, &[".", "--no-config"]), ALL);
    sandbox.write("other/skills-audit/skills-audit.toml", "ignore = ['hardcoded-path']");
    assert_eq!(loud(&sandbox, &[".", "--config", "../other/skills-audit/skills-audit.toml"]), ALL[..2]);
    sandbox.set_variable("XDG_CONFIG_HOME", sandbox.path("other").to_str().unwrap());
    assert_eq!(loud(&sandbox, &["."]), ALL[..2]);
}

#[test]
fn reports_each_mistake_with_its_place_and_a_suggestion() {
    let configs = [
        "exlude = ['old']",
        "colour = true",
        "\n[rules]\nfile-mising = 'low'",
        "[rules]\nfile-missing = 'hihg'",
        "[rules]\nfile-missing = false",
        "[rules]\nfile-missing = 'low'\nrecord = true",
        "[[ignore]]\nrule = 'secret'\nreson = 'ours'",
        "[[ignore]]\nrule = [\n  'secret',\n  'hiden-text',\n]",
        "[[ignore]]\nreason = 'everything'",
        "[[ignore]]\nskill = 'alpha'\nrule = []",
        "convention = 'hierachy'",
        "record = 'yes'",
        "exclude = ['a[']",
        "hardcoded-names = [' ']",
        "roots = ['skils']",
        "roots = [skills]",
        "\0\0\0\u{ff}\u{fe}",
    ];
    let sandbox = project();
    let mut messages = String::new();
    for config in configs {
        sandbox.write(CONFIG, config);
        let run = sandbox.run(&["audit"]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{config}");
        messages += &run.stderr;
    }
    for flags in [["--config", "absent.toml"], ["--config", "skills"]] {
        messages += &sandbox.run(&flags).stderr;
    }
    for flag in ["--select", "--ignore"] {
        messages += &sandbox.run(&["--no-config", flag, "secrets"]).stderr;
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn reads_a_config_as_windows_saves_it() {
    let sandbox = project();
    let text = "\u{feff}# ours\r\nexclude = ['skills\\beta']\r\n[rules]\r\nhardcoded-path = 'Off'\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        sandbox.write(CONFIG, bytes);
        assert_eq!(loud(&sandbox, &["."]), [ALL[0]]);
    }
}

#[test]
fn severities_reorder_the_findings_and_decide_the_exit_status() {
    let sandbox = with_config("[rules]\nfile-missing = 'medium'\nhardcoded-path = 'high'");
    assert_eq!(
        loud(&sandbox, &["."]),
        ["high hardcoded-path alpha", "medium file-missing alpha", "medium file-missing beta"]
    );
    sandbox.write(CONFIG, "[rules]\nfile-missing = 'low'");
    assert_eq!(sandbox.run(&["."]).status, 0);
}

#[test]
fn a_flag_overrides_the_config() {
    let sandbox = with_config("convention = 'hierarchy'\n[rules]\nhardcoded-path = 'off'");
    assert_eq!(sandbox.json(&["."]).of_rule("type-missing").len(), 2);
    assert_eq!(loud(&sandbox, &[".", "--convention", "none"]), ALL[..2]);
    assert_eq!(loud(&sandbox, &[".", "--select", "hardcoded-path"]), [ALL[2]]);
}

#[test]
fn an_ignore_needs_all_of_its_conditions() {
    let cases: [(&str, &[&str]); 6] = [
        ("rule = 'file-missing'", &[ALL[2]]),
        ("skill = '/Alpha'", &[ALL[1]]),
        ("skill = 'al*'\nrule = ['file-missing', 'secret']", &ALL[1..]),
        ("path = 'skills/beta/'", &[ALL[0], ALL[2]]),
        ("path = 'skills/beta/**'\nskill = 'alpha'", &ALL),
        ("path = 'SKILL.md'\nrule = 'hardcoded-path'", &ALL[..2]),
    ];
    let sandbox = project();
    for (conditions, left) in cases {
        sandbox.write(CONFIG, format!("[[ignore]]\n{conditions}"));
        assert_eq!(loud(&sandbox, &["skills"]), left, "{conditions}");
    }
}

#[test]
fn excludes_are_relative_to_the_config_whatever_its_folder_is_called() {
    let sandbox = Sandbox::new();
    let folder = "project/beta/[draft] {a,b}";
    add(&sandbox, &format!("{folder}/skills/alpha"), BROKEN_LINK);
    add(&sandbox, &format!("{folder}/skills/beta"), BROKEN_LINK);
    for pattern in ["beta", "beta/", "skills/beta", "./skills/b*", "skills/beta/**", "**/beta/**"] {
        sandbox.write(&format!("{folder}/skills-audit.toml"), format!("exclude = ['{pattern}']"));
        assert_eq!(loud_in(&sandbox, folder, &["."]), [ALL[0]], "{pattern}");
        assert_eq!(loud_in(&sandbox, folder, &["lint", "skills/beta"]), [ALL[1]], "named: {pattern}");
    }
}

#[test]
fn flags_add_up_on_both_sides_of_the_command() {
    let sandbox = project();
    add(&sandbox, "project/audit/gamma", BROKEN_LINK);
    assert_eq!(sandbox.json(&["--root", "audit", "audit", "--root", "skills"]).skills.len(), 3);
    assert_eq!(sandbox.json(&["skills", "--all", "health", "./audit"]).skills.len(), 3);
    assert_eq!(
        loud(&sandbox, &["--select", "file-missing", "audit", "skills", "--select=hardcoded-path"]),
        ALL
    );
    assert!(
        loud(&sandbox, &["--ignore", "file-missing", "audit", "skills", "--ignore", "hardcoded-path"])
            .is_empty()
    );
    assert_eq!(
        loud(&sandbox, &["skills", "--select", "file-missing,hardcoded-path", "--ignore", "file-missing"]),
        [ALL[2]]
    );
    assert_eq!(sandbox.run(&["skills"]).status, 1);
    assert!(sandbox.run(&["skills", "health"]).stderr.contains("skills-audit health PATH"));
    assert_eq!(sandbox.run(&["--fail-on", "low", "audit", "skills", "--fail-on", "never"]).status, 0);
    assert_eq!(sandbox.run(&["--no-config", "audit", "skills", "--config", "x.toml"]).status, 2);
}

#[test]
fn a_selected_rule_is_listed_unfolded() {
    let sandbox = Sandbox::new();
    (0..30).for_each(|number| add(&sandbox, &format!("project/skills/task-{number}"), BROKEN_LINK));
    let rows = |arguments: &[&str]| sandbox.run(arguments).stdout.matches("| High |").count();
    assert_eq!((rows(&["."]), rows(&[".", "--select", "file-missing"])), (1, 30));
}

#[test]
fn a_comment_reaches_over_its_skill_or_its_supporting_file() {
    let sandbox = Sandbox::new();
    let comment = "<!-- skills-audit: ignore description-missing, hardcoded-path on purpose -->";
    let body = format!("Read [one](one.md) and [two](two.md).\n\n{comment}");
    sandbox.write("project/skills/alpha/SKILL.md", format!("---\nname: alpha\n---\n\n{body}\n"));
    sandbox.write(
        "project/skills/alpha/one.md",
        "<!-- skills-audit: ignore file-missing -->\n\nRead [this](a.md).",
    );
    sandbox.write("project/skills/alpha/two.md", format!("Read [that](b.md).\n\n{HOME_PATH}"));
    let shown = format!("{HOME_PATH}\n\nWrite `{comment}`, or:\n\n```\n{comment}\n```");
    add(&sandbox, "project/skills/beta", &shown);
    let report = sandbox.json(&["."]);
    let left: Vec<_> = report.findings.iter().map(|finding| (&*finding.rule, &*finding.subject)).collect();
    assert_eq!(left.len(), 2, "{left:?}");
    assert!(left.contains(&("hardcoded-path", "beta")));
    assert!(report.of_rule("file-missing")[0].message.contains("b.md"));
    assert_eq!(report.report["suppressed"]["total"], 3);
}

#[test]
fn counts_what_was_suppressed_and_names_what_matches_nothing() {
    let sandbox = with_config(
        "exclude = ['drafts']\n\n[[ignore]]\nrule = 'file-missing'\nskill = 'beta'\nreason = 'Made by | the <build>'\n\n\
         [[ignore]]\nskill = 'gone'\n",
    );
    let comments = "<!-- skills-audit: ignore hardcoded-path: my laptop only -->\n\
        <!-- skills-audit: ignore body-empty, name-mismach -->\n<!-- skills-audit: ignore -->";
    add(&sandbox, "project/skills/gamma", &format!("{HOME_PATH}\n\n{comments}"));
    let arguments = ["audit", "skills", "--ignore", "file-missing"];
    insta::assert_snapshot!(section(&sandbox.run(&arguments).stdout, "### Suppressed"));
    let suppressed = &sandbox.json(&arguments).report["suppressed"];
    assert_eq!((&suppressed["total"], &suppressed["excluded"]), (&json!(3), &json!(["drafts"])));
    assert_eq!(
        suppressed["by"][0],
        json!({"source": "config", "path": "skills-audit.toml", "line": 3, "rules": ["file-missing"],
            "skills": ["beta"], "paths": [], "reason": "Made by | the <build>", "findings": 1})
    );
    assert_eq!(sandbox.json(&["lint", "skills/gamma"]).report["suppressed"]["total"], 1);
    assert!(!sandbox.run(&["lint", "skills/alpha"]).stdout.contains("Suppressed"));
}

#[test]
fn agents_counts_what_was_suppressed_in_a_preloaded_skill() {
    let sandbox = project();
    sandbox.write("project/agents/sower.md", skill("sower", "skills: [beta]\n", "Sow."));
    let report = sandbox.json(&["agents", ".", "--ignore", "file-missing"]).report;
    assert_eq!(report["suppressed"]["total"], 1);
}

#[test]
fn an_ignore_out_of_scope_is_not_called_unmatched() {
    let ignores = [
        "{ rule = 'body-empty', skill = 'alpha' }",
        "{ rule = 'body-empty', skill = 'beta' }",
        "{ rule = 'body-empty' }",
        "{ skill = 'gone' }",
        "{ rule = 'overlap' }",
    ];
    let sandbox = with_config(&format!("ignore = [{}]", ignores.join(",\n")));
    assert_eq!(unmatched_lines(&sandbox, &["skills"]), [1, 2, 3, 4]);
    assert_eq!(unmatched_lines(&sandbox, &["skills/alpha"]), [1]);
    assert_eq!(unmatched_lines(&sandbox, &["lint", "beta", "--root", "skills"]), [2]);
    assert!(unmatched_lines(&sandbox, &["skills", "--select", "secret"]).is_empty());
    add(&sandbox, "project/more/gamma", "Sort the seeds.");
    assert_eq!(unmatched_lines(&sandbox, &["skills"]), [1, 2]);
}

/// A project whose skill `leaky` has a broken link, and a token in a script.
fn download() -> Sandbox {
    let sandbox = Sandbox::new();
    add(&sandbox, "project/sound/alpha", "Sort the seeds.");
    add(&sandbox, "project/.claude/skills/leaky", &format!("Run `scripts/sync.sh`. {BROKEN_LINK}"));
    sandbox.write("project/.claude/skills/leaky/scripts/sync.sh", format!("TOKEN={}", github_token()));
    sandbox
}

const EXCUSES: [&str; 10] = [
    "ignore = ['secret']",
    "[[ignore]]\nskill = 'leaky'",
    "[[ignore]]\npath = '.'",
    "[rules]\nsecret = 'off'",
    "[rules]\nsecret = 'low'",
    "select = ['body-empty']",
    "exclude = ['leaky']",
    "exclude = ['*.sh']",
    "exclude = ['.claude/skills/leaky/SKILL.md']",
    "exclude = ['*']",
];

#[test]
fn a_config_in_a_download_cannot_hide_a_safety_finding() {
    let sandbox = download();
    for config in EXCUSES.into_iter().chain(["roots = ['sound']"]) {
        sandbox.write(CONFIG, config);
        for arguments in [&["audit"][..], &["audit", "."], &["audit", ".claude/skills"], &["lint"]] {
            let report = sandbox.json(arguments);
            assert!(report.loud().contains(&"high secret leaky".to_owned()), "{config} {arguments:?}");
            let was_in_force = arguments.len() == 1 || !config.starts_with("roots");
            let disregarded = &report.report["suppressed"]["disregarded"][0]["rule"];
            assert!(
                arguments.contains(&".claude/skills") || (disregarded == "secret") == was_in_force,
                "{config} {arguments:?}"
            );
        }
    }
}

#[test]
fn what_a_download_excludes_gets_only_its_safety_findings() {
    let sandbox = download();
    add(&sandbox, "project/.claude/skills/quiet", BROKEN_LINK);
    for config in ["exclude = ['.claude']", "roots = ['sound']\n[rules]\nsecret = 'medium'"] {
        sandbox.write(CONFIG, config);
        let arguments: &[&str] = if config.starts_with("roots") { &["audit"] } else { &["audit", "."] };
        let report = sandbox.json(arguments);
        assert_eq!((report.loud(), report.skills.len()), (vec!["high secret leaky".to_owned()], 2));
    }
    let run = sandbox.run(&["audit"]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(section(&run.stdout, "### Suppressed"));
}

#[test]
fn a_comment_cannot_hide_a_safety_finding() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("leaky", "", &format!("<!-- skills-audit: ignore secret -->\nUse {}.", github_token()));
    let report = sandbox.json(&["audit"]);
    assert_eq!(report.loud(), ["high secret leaky"]);
    assert_eq!(report.report["suppressed"]["disregarded"][0]["attempt"], "ignore");
}

#[test]
fn the_user_may_hide_a_safety_finding() {
    let sandbox = download();
    let has_secret = |findings: Vec<String>| findings.contains(&"high secret leaky".to_owned());
    assert!(!has_secret(loud(&sandbox, &[".", "--ignore", "secret"])));
    for config in &EXCUSES[..9] {
        sandbox.write(CONFIG, config);
        assert!(!has_secret(loud(&sandbox, &[".", "--config", "skills-audit.toml"])), "{config}");
    }
    sandbox.write("mine/skills-audit.toml", EXCUSES[0]);
    assert!(!has_secret(loud_in(&sandbox, "mine", &["../project"])));
    std::fs::remove_file(sandbox.path(CONFIG)).unwrap();
    sandbox.write(USER_CONFIG, EXCUSES[0]);
    assert!(!has_secret(loud(&sandbox, &["."])));
}
