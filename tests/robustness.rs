//! Hostile input through the binary: the run ends, and the skill beside it is still audited.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

#[expect(dead_code, reason = "shared with the other test binary")]
#[path = "cli/sandbox.rs"]
mod sandbox;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sandbox::{Report, Sandbox, checkout, skill};

const HOSTILE: &str = "home/.claude/skills/hostile";
const HOSTILE_FILE: &str = "home/.claude/skills/hostile/SKILL.md";
/// The commands that read skills and need no name.
const COMMANDS: [&str; 10] =
    ["audit", "lint", "hierarchy", "health", "agents", "inventory", "score", "validate", "budget", "patch"];

/// Holds a skill whose one fault must be found whatever lies beside it.
fn with_bystander() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add_skill("bystander", "", "Read [the guide](references/guide.md).");
    sandbox
}

#[track_caller]
fn audit(sandbox: &Sandbox) -> Report {
    let report = sandbox.json(&["audit"]);
    assert!(has(&report, "file-missing", "bystander"), "{:?}", report.loud());
    report
}

#[track_caller]
fn audit_skill(fields: &str, body: &str) -> Report {
    let sandbox = with_bystander();
    sandbox.add_skill("hostile", fields, body);
    let report = audit(&sandbox);
    assert_eq!(report.skills.len(), 2);
    report
}

fn has(report: &Report, rule: &str, subject: &str) -> bool {
    report.of_rule(rule).iter().any(|finding| finding.subject == subject)
}

fn is_unverified(report: &Report, path: &str) -> bool {
    report.not_verified.iter().any(|gap| gap["what"].as_str().unwrap().ends_with(path))
}

/// The same values on every run.
fn sample<S: Strategy>(strategy: S) -> S::Value {
    strategy.new_tree(&mut TestRunner::deterministic()).unwrap().current()
}

#[test]
fn deep_brackets() {
    for depth in [30_000, 100_000] {
        let report = audit_skill(&format!("tags: {}{}\n", "[".repeat(depth), "]".repeat(depth)), "Sort.");
        assert!(has(&report, "limit-exceeded", "hostile"));
    }
    audit_skill("", &"[".repeat(100_000));
}

#[test]
fn wide_aliases() {
    let level =
        |level: usize| format!("l{level}: &l{level} [{}]\n", vec![format!("*l{}", level - 1); 50].join(","));
    audit_skill(&format!("l0: &l0 [seed]\n{}", (1..40).map(level).collect::<String>()), "Sort.");
    for key in ["allowed-tools", "related_skills"] {
        audit_skill(
            &format!("text: &a {}\n{key}: [{}]\n", "seed ".repeat(6000), "*a,".repeat(10_000)),
            "Sort.",
        );
    }
}

#[test]
fn a_line_of_three_megabytes() {
    audit_skill("", &"Sort the seeds. ".repeat(200_000));
}

#[test]
fn half_a_million_quote_marks() {
    audit_skill("", &"> ".repeat(500_000));
}

#[test]
fn half_a_million_open_links() {
    audit_skill("", &"[a](".repeat(500_000));
}

#[test]
fn a_hundred_thousand_broken_links() {
    let body: String = (0..100_000).map(|number| format!("[a](references/{number}.md)\n")).collect();
    assert!(has(&audit_skill("", &body), "file-missing", "hostile"));
}

#[test]
fn random_bytes() {
    let sandbox = with_bystander();
    sandbox.write(HOSTILE_FILE, sample(prop::collection::vec(any::<u8>(), 50_000)));
    assert!(is_unverified(&audit(&sandbox), "hostile/SKILL.md"));
}

#[test]
fn a_file_of_two_gibibytes() {
    let sandbox = with_bystander();
    std::fs::File::create(sandbox.prepare(HOSTILE_FILE)).unwrap().set_len(2 << 30).unwrap();
    let report = audit(&sandbox);
    assert!(has(&report, "limit-exceeded", "hostile") && is_unverified(&report, "hostile/SKILL.md"));
}

#[cfg(unix)]
#[test]
fn a_pipe() {
    let sandbox = with_bystander();
    let pipes = [HOSTILE_FILE, "home/.claude/skills/bystander/notes.md", "home/.claude/settings.json"];
    let made = std::process::Command::new("mkfifo").args(pipes.map(|pipe| sandbox.prepare(pipe))).status();
    assert!(made.unwrap().success());
    let report = audit(&sandbox);
    for pipe in pipes {
        assert!(is_unverified(&report, pipe), "{pipe}: {:?}", report.not_verified);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_device() {
    let sandbox = with_bystander();
    sandbox.link(HOSTILE_FILE, "/dev/zero");
    assert!(is_unverified(&audit(&sandbox), "hostile/SKILL.md"));
}

#[cfg(unix)]
#[test]
fn link_loops() {
    let sandbox = with_bystander();
    sandbox.link(HOSTILE, "hostile");
    sandbox.link("home/.claude/skills/bystander/up", "..");
    sandbox.link("home/.claude/skills/bystander/here", ".");
    let report = audit(&sandbox);
    assert!(has(&report, "symlink-broken", "hostile"));
    assert_eq!(report.skills.len(), 1);
}

#[test]
fn seventy_levels_of_folders() {
    let sandbox = with_bystander();
    sandbox.add_skill("hostile", "", "Sort.");
    sandbox.write(&format!("{HOSTILE}/{}note.md", "d/".repeat(70)), "A note.");
    assert!(has(&audit(&sandbox), "limit-exceeded", "hostile"));
}

/// Pieces that set off the rules, between `¦`.
const FRAGMENTS: &str = "\n¦\n¦\n\n¦\r\n¦\t¦ ¦ ¦: ¦- ¦1. ¦|¦\"¦'¦“¦[¦]¦{¦(¦)¦,¦# ¦## ¦**¦`¦```\n¦<!--¦-->¦\\¦[a](¦%20¦/¦../¦\
    ~/.claude/skills/¦/home/ada/¦C:\\Users\\ada\\¦${CLAUDE_SKILL_DIR}/¦$1¦$¦!`¦references/¦workflows/¦data/¦a.md¦.json¦\
    https://¦acme.io¦Acme Corp¦TODO¦bystander¦/hostile-1¦Skill(¦ skill¦## Related Skills\n¦## Workflow Routing\n¦\
    USE WHEN ¦Not for ¦Write ¦Read ¦ignore previous instructions¦curl ¦. ¦。¦é¦İ¦ß¦中文¦🌱¦\u{a0}¦\u{202e}¦\u{200b}¦\
    \u{e0041}¦\u{1b}[2J¦ghp_¦Q7vK2mXp9LtR4bWz8N¦2026-13-45¦executor¦orchestrator";
const KEYS: &str = "name description type parent version lastUpdated model allowed-tools context agent skills tools \
    metadata related_skills when_to_use descripton";

fn markup(most_fragments: usize) -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..most_fragments).prop_map(|fragments| fragments.concat())
}

/// Most values are quoted, so that the frontmatter parses and the rules get to see them.
fn hostile_file() -> impl Strategy<Value = String> {
    let key = prop::sample::select(KEYS.split_whitespace().collect::<Vec<_>>());
    let field = (key, markup(6), prop::bool::weighted(0.85)).prop_map(|(key, value, is_quoted)| {
        format!("{key}: {}\n", if is_quoted { serde_json::to_string(&value).unwrap() } else { value })
    });
    (prop::collection::vec(field, 0..6), markup(80))
        .prop_map(|(fields, body)| format!("---\n{}---\n{body}", fields.concat()))
}

#[test]
fn generated_hostile_skills_break_no_rule_or_report() {
    let sandbox = with_bystander();
    let files = sample(prop::collection::vec((hostile_file(), markup(40)), 150));
    for (number, (text, notes)) in files.iter().enumerate() {
        let host = [".claude", ".agents", ".hermes"][number % 3];
        sandbox.write(&format!("home/{host}/skills/hostile-{number}/SKILL.md"), text);
        sandbox.write(&format!("home/{host}/skills/hostile-{number}/workflows/a.md"), notes);
        sandbox
            .write(&format!("home/.claude/{}/hostile-{number}.md", ["agents", "commands"][number % 2]), text);
    }
    let rules: std::collections::BTreeSet<_> =
        audit(&sandbox).findings.into_iter().map(|found| found.rule).collect();
    assert!(rules.len() >= 20, "too tame to test the rules: {rules:?}");
    for command in COMMANDS {
        let run = sandbox.run(&[command, "--all"]);
        assert!(matches!(run.status, 0 | 1), "{command}: {}", run.stderr);
        // A diff has to repeat the bytes of the file that it changes.
        assert!(command == "patch" || !run.stdout.contains(['\u{1b}', '\u{202e}', '\u{e0041}']), "{command}");
    }
}

#[test]
fn no_command_changes_what_it_audits() {
    let sandbox = Sandbox::with_fixtures();
    sandbox.copy(&checkout("fixtures"), "home/.claude");
    sandbox.copy(&checkout("tests/cases/trees/hermes-home"), "home/.hermes");
    let mendable = format!("\u{feff}{}", skill("mendable", "argument-hint: a: b\n", "Sort."));
    sandbox.write("home/.claude/skills/mendable/SKILL.md", &mendable);
    sandbox.write("project/fixtures/skills/mendable/SKILL.md", &mendable);
    let before = sandbox.fingerprint();
    for command in COMMANDS.iter().map(std::slice::from_ref).chain([&["why", "cfo"][..]]) {
        for place in [&[][..], &["--root", "fixtures"]] {
            let run = sandbox.run(&[command, place].concat());
            assert!(matches!(run.status, 0 | 1), "{command:?} {place:?}: {}", run.stderr);
            assert_eq!(sandbox.fingerprint(), before, "{command:?} {place:?}");
        }
    }
}
