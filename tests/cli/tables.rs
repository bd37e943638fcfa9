//! How findings are folded into rows, and how the rows are fitted to a window.

use crate::reports::{in_terminal, two_hundred_skills};
use crate::sandbox::{Sandbox, skill};

fn rows(report: &str) -> Vec<&str> {
    report
        .lines()
        .filter(|line| ["| High", "| Medium", "| Low"].iter().any(|start| line.starts_with(start)))
        .collect()
}

#[test]
fn a_large_collection_gets_a_short_row_for_each_cause() {
    let sandbox = two_hundred_skills();
    for number in 0..30 {
        sandbox.write(
            &format!("home/.claude/skills/barn-{number}/SKILL.md"),
            skill(&format!("barn-{number}"), "", "Read [the rules](../shared/rules.md)."),
        );
    }
    let report = sandbox.run(&["audit"]).stdout;
    let loud: Vec<_> =
        rows(&report).into_iter().filter(|row| row.contains("-missing)") || row.contains("-path)")).collect();
    insta::assert_snapshot!(loud.join("\n"));
    let unfolded = sandbox.run(&["audit", "--all"]).stdout;
    assert_eq!((unfolded.matches("| High |").count(), unfolded.matches("hardcoded-path)").count()), (50, 60));
}

#[test]
fn in_a_small_collection_each_skill_is_named_with_its_own_fix() {
    let sandbox = Sandbox::new();
    for number in 10..40 {
        sandbox.write(&format!("project/skills/bed-{number}/SKILL.md"), format!("Dig bed {number}.\n"));
    }
    for number in 40..52 {
        let text = format!("---\nname: bed-{number}\n---\nDig bed {number}.\n");
        sandbox.write(&format!("project/skills/bed-{number}/SKILL.md"), text);
    }
    let report = sandbox.run(&["audit", "."]).stdout;
    let rows = rows(&report);
    assert!(
        (10..40).all(|number| rows.iter().any(|row| row.contains(&format!("`name: bed-{number}`")))),
        "{report}"
    );
    let shared: Vec<_> = rows.iter().filter(|row| row.contains("description-missing")).collect();
    assert_eq!(shared.len(), 3, "{report}");
    assert!(
        (40..52).all(|number| shared.iter().any(|row| row.contains(&format!("bed-{number}")))),
        "{report}"
    );
}

#[test]
#[cfg(unix)]
fn links_that_broke_together_share_a_row() {
    let sandbox = Sandbox::new();
    for name in ["dig", "hoe", "mow", "reap", "sow", "weed"] {
        sandbox.write(
            &format!("project/garden/skills/{name}/SKILL.md"),
            skill(name, "", &format!("Go and {name}.")),
        );
        sandbox.link(&format!("project/.codex/skills/{name}"), format!("../../{name}"));
    }
    insta::assert_snapshot!(rows(&sandbox.run(&["audit", "."]).stdout).join("\n"));
}

#[test]
fn no_text_makes_a_row_long() {
    let sandbox = Sandbox::new();
    for (index, filler) in ["a", "*_", "|", "种", "\\u200b", "`x"].iter().enumerate() {
        let long = filler.repeat(300);
        let links = format!("Read [it](<{}/{long}.md>).", "deep/".repeat(40));
        sandbox
            .write(&format!("project/skills/s{index}/SKILL.md"), skill(&format!("\"{long}\""), "", &links));
    }
    let report = sandbox.run(&["audit", "."]).stdout;
    assert!(rows(&report).len() >= 6 && report.contains("`--all` lists every finding in full"), "{report}");
    assert!(rows(&report).iter().all(|row| row.chars().count() < 400), "{report}");
}

#[test]
fn the_report_says_where_findings_gather_and_where_to_start() {
    let sandbox = Sandbox::new();
    for number in 0..20 {
        let (folder, body) = match number {
            0..4 => ("attic", format!("Read [a](a{number}.md).\n\nRead [b](b{number}.md).")),
            4 => ("house", "Read [c](c.md).".to_owned()),
            _ => ("house", format!("Sweep room {number}.")),
        };
        sandbox
            .write(&format!("project/{folder}/s{number}/SKILL.md"), skill(&format!("s{number}"), "", &body));
    }
    insta::assert_snapshot!(sandbox.run(&["audit", "."]).stdout);
}

#[test]
fn audit_counts_what_patch_mends() {
    let sandbox = Sandbox::new();
    for name in ["sow", "reap"] {
        sandbox
            .write(&format!("project/skills/{name}/SKILL.md"), "---\ndescription: Use to dig.\n---\nDig.\n");
    }
    let report = sandbox.run(&["audit", "skills"]).stdout;
    assert!(report.contains("`skills-audit patch` prints a diff that can mend 2 findings"), "{report}");
    assert_eq!(sandbox.run(&["patch", "skills"]).stdout.matches("\n+name: ").count(), 2);
}

#[test]
fn a_narrow_window_cuts_no_word() {
    for arguments in [&["audit"][..], &["health"], &["lint", "cfo"], &["agents"], &["inventory"]] {
        let [narrow, wide] = ["80", "2000"].map(|columns| in_terminal(columns, ("NO_COLOR", "1"), arguments));
        assert!(narrow.stdout.lines().all(|line| line.chars().count() <= 80), "{}", narrow.stdout);
        let words = wide.stdout.split_whitespace().filter(|word| word.len() <= 40 && !word.starts_with("|-"));
        words.for_each(|word| assert!(narrow.stdout.contains(word), "{word} in {}", narrow.stdout));
        assert_eq!(wide.stderr, "");
    }
    let narrow = in_terminal("80", ("NO_COLOR", "1"), &["audit"]);
    assert!(narrow.stderr.contains("--copy"));
    insta::assert_snapshot!(narrow.stdout);
}
