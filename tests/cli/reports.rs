//! The four main reports, as a user sees them.

use std::fs;
use std::process::Stdio;

use crate::sandbox::{Run, Sandbox, checkout, skill};

#[test]
fn the_example_collection() {
    let sandbox = Sandbox::with_fixtures();
    for (name, arguments) in [
        ("audit", &["audit", "fixtures"][..]),
        ("lint", &["lint", "gtm-icp", "--root", "fixtures"]),
        ("hierarchy", &["hierarchy", "fixtures"]),
        ("dot", &["hierarchy", "fixtures", "--format", "dot"]),
        ("health", &["health", "fixtures"]),
    ] {
        insta::assert_snapshot!(name, sandbox.run(arguments).stdout);
    }
}

#[test]
fn the_threshold_sets_the_exit_status() {
    let sandbox = Sandbox::with_fixtures();
    let status = |arguments: &[&str]| sandbox.run(&[arguments, &["--root", "fixtures"]].concat()).status;
    assert_eq!(status(&["audit"]), 1);
    assert_eq!(status(&["--fail-on", "never", "audit"]), 0);
    assert_eq!(status(&["lint", "cfo"]), 0);
    assert_eq!(status(&["lint", "cfo", "--fail-on", "medium"]), 1);
    assert_eq!(status(&["health"]), 0);
    assert_eq!(status(&["health", "--fail-on", "high"]), 1);
}

pub fn in_terminal(columns: &str, colour: (&str, &str), arguments: &[&str]) -> Run {
    let mut sandbox = Sandbox::with_fixtures();
    sandbox.set_variable("COLUMNS", columns);
    sandbox.set_variable(colour.0, colour.1);
    sandbox.run(&[arguments, &["--root", "fixtures", "--format", "terminal"]].concat())
}

#[test]
fn the_terminal_shows_colour_and_the_source_line() {
    assert!(in_terminal("100", ("CLICOLOR_FORCE", "1"), &["audit"]).stdout.contains("\u{1b}["));
    insta::assert_snapshot!(in_terminal("100", ("NO_COLOR", "1"), &["lint", "cap-table"]).stdout);
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let report = in_terminal("110", ("CLICOLOR_FORCE", "1"), &["audit"]).stdout;
    let picture = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE).render_svg(&report);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(checkout("docs/report.svg"), &picture).unwrap();
    }
    assert!(
        fs::read_to_string(checkout("docs/report.svg")).unwrap() == picture,
        "run `UPDATE_DOCS=1 cargo test`"
    );
}

pub fn two_hundred_skills() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..200 {
        let fault = match number % 10 {
            0 => format!("Read [the notes](references/notes-{number}.md)."),
            1..4 => format!("Open /Users/mbrandt/bed-{number}."),
            _ => format!("Run `/crop-{}`.", number / 2),
        };
        sandbox.add_skill(&format!("crop-{number}"), "", &fault);
    }
    sandbox
}

#[test]
fn a_large_diagram_is_cut_and_says_so() {
    let sandbox = two_hundred_skills();
    let hierarchy = sandbox.run(&["hierarchy"]).stdout;
    assert!((10..=60).contains(&hierarchy.matches("-->").count()));
    assert!(hierarchy.contains("`--all` draws everything"));
    assert_eq!(
        sandbox.run(&["hierarchy", "--all", "--format", "mermaid"]).stdout.matches("-->").count(),
        120
    );
}

#[test]
fn a_collection_with_no_types_is_grouped_by_folder() {
    let sandbox = Sandbox::new();
    for (group, name, body) in
        [("garden", "sow", "Run `/water`."), ("garden", "water", "Pour."), ("office", "file", "Run `/sow`.")]
    {
        sandbox.write(&format!("home/.hermes/skills/{group}/{name}/SKILL.md"), skill(name, "", body));
    }
    insta::assert_snapshot!(sandbox.run(&["hierarchy"]).stdout);
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let sandbox = two_hundred_skills();
    let run = |threads: &str| {
        let mut command = sandbox.command(&["audit", "--format", "json"]);
        command.env("RAYON_NUM_THREADS", threads);
        Run::of(command).stdout
    };
    assert_eq!(run("1"), run("7"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = two_hundred_skills();
    let mut child = sandbox
        .command(&["lint", "--fail-on", "never"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn with_no_name_lint_takes_the_skill_that_you_are_in() {
    let sandbox = Sandbox::with_fixtures();
    let mut command = sandbox.command(&["lint"]);
    command.current_dir(sandbox.path("project/fixtures/skills/cfo/references"));
    let report = Run::of(command).stdout;
    assert_eq!(report.matches("## Lint: ").count(), 1);
    assert!(
        report.starts_with("## Lint: /cfo")
            && report.contains("/investor-update")
            && !report.contains("/cap-table")
    );
}

#[test]
fn an_agent_given_as_a_skill_is_named_for_what_it_is() {
    let run = Sandbox::with_fixtures().run(&["lint", "analyst", "--root", "fixtures"]);
    assert!(run.status == 2 && run.stderr.contains("only the agent fixtures/agents/analyst.md"), "{run:?}");
}
