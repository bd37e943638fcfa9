//! `--output`, `--copy`, `--help`, `skill`, and what is said to someone at a terminal.

use std::fs;

use crate::sandbox::{Sandbox, checkout, skill};

fn with_broken_link() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Read [the guide](种子.md).");
    sandbox
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path(path)).unwrap()
}

#[test]
fn a_file_gets_what_would_be_printed_in_the_format_of_its_ending() {
    let sandbox = with_broken_link();
    for (file, format) in [("a.md", "markdown"), ("a.json", "json"), ("a.HTML", "html"), ("a.sarif", "sarif")]
    {
        let run = sandbox.run(&["--output", file]);
        assert_eq!((run.status, run.stdout.as_str()), (1, ""));
        assert_eq!(read(&sandbox, &format!("project/{file}")), sandbox.run(&["--format", format]).stdout);
    }
    sandbox.run(&["--output", "a.json", "--format", "github"]);
    assert!(read(&sandbox, "project/a.json").starts_with("::error "));
}

#[test]
fn a_run_that_fails_leaves_every_file_as_it_was() {
    let sandbox = with_broken_link();
    sandbox.write("project/notes.md", "Mine.");
    let before = sandbox.fingerprint();
    for (arguments, cause) in [
        (&["lint", "reap", "--output", "notes.md"][..], "reap"),
        (&["rules", "--format", "github", "--output", "notes.md"], "no findings to annotate"),
        (&["--output", "absent/notes.md"], "cannot write absent/notes.md"),
        (&["--output", "."], "cannot write ."),
        (&["--output", "../home/.claude/skills/sow/SKILL.md"], "one of the audited files"),
    ] {
        let run = sandbox.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(sandbox.fingerprint(), before);
}

#[test]
fn help_lists_a_commands_own_flags_and_every_flag_is_accepted() {
    let sandbox = with_broken_link();
    for (command, own, foreign) in [
        ("lint", "--root", "--record"),
        ("audit", "--record", "--fetch"),
        ("inventory", "--fetch", "--rename"),
        ("patch", "--output", "--format"),
        ("rules", "--format", "--host"),
    ] {
        let help = sandbox.run(&[command, "--help"]).stdout;
        let lists = |flag| help.lines().any(|line| line.trim_start().starts_with(flag));
        assert!(lists(own) && !lists(foreign), "{help}");
    }
    assert_eq!(sandbox.run(&["--fetch", "rules", "--host", "codex", "--no-config"]).status, 0);
}

#[test]
fn our_own_skill_passes_the_audit_on_any_host() {
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["skill"]).stdout;
    sandbox.write("project/skills/skills-audit/SKILL.md", &text);
    for host in ["claude", "codex", "hermes", "spec"] {
        let report = sandbox.json(&["audit", "skills", "--host", host, "--convention", "hierarchy"]);
        assert_eq!((report.skills.len(), report.findings), (1, Vec::new()), "{host}");
    }
    sandbox.copy(&checkout("fixtures/skills"), "home/.claude/skills");
    let rows = text.lines().filter_map(|line| line.split_once("| `skills-audit ")?.1.split_once('`'));
    let statuses = rows.map(|(command, _)| {
        let command = command.replace("NAME", "cfo").replace("PATH", "skills");
        sandbox.run(&command.split(' ').collect::<Vec<_>>()).status.max(1)
    });
    assert_eq!(Vec::from_iter(statuses), [1; 7]);
}

#[test]
fn a_folder_of_skills_with_a_commands_name_is_still_a_path() {
    let sandbox = Sandbox::new();
    sandbox.write("project/skill/notes.txt", "No skills here.");
    assert!(sandbox.run(&["skill"]).stdout.starts_with("---\nname: skills-audit\n"));
    for folder in ["skill", "vet", "other"] {
        sandbox.write(&format!("project/{folder}/{folder}-sow/SKILL.md"), skill("sow", "", "Dig."));
    }
    for (arguments, skills) in [(&["skill"][..], 1), (&["--all", "vet"], 1), (&["skill", "other"], 2)] {
        let report = sandbox.json(arguments);
        assert_eq!(report.report["summary"]["total_skills"], skills, "{arguments:?}");
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};
    use std::process::Command;

    use super::*;
    use crate::programs;
    use crate::sandbox::Run;

    const PROGRAMS: [&str; 5] = ["pbcopy", "wl-copy", "xclip", "xsel", "clip.exe"];

    /// With only these programs on `PATH`. Each saves its input and its arguments under its own name.
    fn with_clipboards(programs: &[&str]) -> Sandbox {
        let mut sandbox = with_broken_link();
        let cat = programs::find(&["cat"]).unwrap();
        for program in programs {
            let script =
                format!("#!/bin/sh\n{} > \"$0.text\"\necho \"$@\" > \"$0.arguments\"\n", cat.display());
            sandbox.write(&format!("bin/{program}"), script);
            sandbox.set_mode(&format!("bin/{program}"), 0o755);
        }
        sandbox.set_variable("PATH", sandbox.path("bin").to_str().unwrap());
        sandbox
    }

    /// The sandbox's command, started by another program.
    fn through(mut starter: Command, command: &Command) -> Run {
        starter.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        starter.current_dir(command.get_current_dir().unwrap());
        Run::of(starter)
    }

    fn shell_line(command: &Command) -> String {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        shlex::try_join(words.map(|word| word.to_str().unwrap())).unwrap()
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn each_desktop_gets_the_markdown_from_its_own_program() {
        for (variable, installed, program, arguments) in [
            ("TERM_PROGRAM", &PROGRAMS[..1], "pbcopy", ""),
            ("WAYLAND_DISPLAY", &PROGRAMS[..], "wl-copy", "--type text/plain;charset=utf-8"),
            ("DISPLAY", &PROGRAMS[..], "xclip", "-selection clipboard"),
            ("DISPLAY", &PROGRAMS[3..], "xsel", "--clipboard --input"),
            ("WSL_DISTRO_NAME", &PROGRAMS[..], "clip.exe", ""),
        ] {
            let mut sandbox = with_clipboards(installed);
            sandbox.set_variable(variable, "stand-in");
            let run = sandbox.run(&["--copy", "--format", "json"]);
            assert!(run.status == 1 && run.stdout.starts_with('{'), "{run:?}");
            assert_eq!(run.stderr, format!("Copied to the clipboard with {program}.\n"));
            let encoding = if program == "clip.exe" { encoding_rs::UTF_16LE } else { encoding_rs::UTF_8 };
            let copied = fs::read(sandbox.path(&format!("bin/{program}.text"))).unwrap();
            assert_eq!(encoding.decode_without_bom_handling(&copied).0, sandbox.run(&[]).stdout);
            assert_eq!(read(&sandbox, &format!("bin/{program}.arguments")).trim(), arguments);
        }
    }

    #[test]
    fn a_failure_to_copy_is_explained_and_the_report_still_printed() {
        let mut sandbox = with_clipboards(&[]);
        let explains = |sandbox: &Sandbox, cause: &str| {
            let run = sandbox.run(&["--copy"]);
            assert!(
                run.status == 1 && run.stdout.contains("种子.md") && run.stderr.contains(cause),
                "{run:?}"
            );
        };
        explains(&sandbox, "could not copy: none of pbcopy");
        sandbox.write("bin/xclip", "#!/bin/sh\nexit 3\n");
        sandbox.set_mode("bin/xclip", 0o755);
        explains(&sandbox, "xclip failed (exit status: 3)");
        sandbox.set_variable("SSH_TTY", "stand-in");
        explains(&sandbox, "over SSH it needs a terminal");
    }

    /// All that a terminal would be sent.
    #[cfg(target_os = "linux")]
    fn on_terminal(sandbox: &Sandbox, arguments: &[&str]) -> Option<String> {
        let (command, mut script) = (sandbox.command(arguments), Command::new(programs::find(&["script"])?));
        script.args(["--quiet", "--command", &shell_line(&command), "/dev/null"]);
        Some(through(script, &command).stdout)
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn over_ssh_the_terminal_is_asked_to_copy() {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let mut sandbox = with_clipboards(&PROGRAMS);
        sandbox.set_variable("SSH_CONNECTION", "stand-in");
        let Some(sent) = on_terminal(&sandbox, &["--copy"]) else { return };
        let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(sandbox.run(&[]).stdout));
        assert!(sent.contains(&request) && sent.contains("Asked the terminal"), "{sent}");
        assert!(PROGRAMS.iter().all(|program| !sandbox.path(&format!("bin/{program}.text")).exists()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_terminal_is_told_of_record_until_there_is_a_snapshot() {
        let sandbox = with_broken_link();
        let mentions =
            |arguments| on_terminal(&sandbox, arguments).map(|sent| sent.matches("--record").count());
        let Some(first) = mentions(&["health"]) else { return };
        assert_eq!((first, mentions(&["lint", "sow"])), (1, Some(0)));
        assert_eq!(sandbox.run(&["health"]).stderr, "");
        sandbox.run(&["--record"]);
        assert_eq!(mentions(&["health"]), Some(0));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_run_that_is_killed_as_it_writes_leaves_the_old_file_and_no_other() {
        for arguments in [&["--record"][..], &["--output", "notes.md"]] {
            let sandbox = with_broken_link();
            sandbox.run(arguments);
            let files =
                || Vec::from_iter(sandbox.fingerprint().into_iter().filter(|(path, ..)| path.is_file()));
            let (before, command) = (files(), sandbox.command(arguments));
            // The first byte past this limit on a file's size brings a fatal signal.
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("ulimit -c 0; ulimit -f 0; exec {}", shell_line(&command))]);
            assert_eq!(through(shell, &command).status, -1);
            assert_eq!(files(), before);
        }
    }

    #[test]
    fn a_file_is_written_as_a_shell_would_write_it() {
        let sandbox = with_broken_link();
        sandbox.write("vault/notes.md", "Old.");
        sandbox.set_mode("vault/notes.md", 0o640);
        sandbox.link("project/notes.md", "../vault/notes.md");
        sandbox.run(&["--output", "notes.md"]);
        assert!(read(&sandbox, "vault/notes.md").starts_with("## Skills Audit"));
        assert_eq!(fs::metadata(sandbox.path("vault/notes.md")).unwrap().permissions().mode() & 0o777, 0o640);

        let pipe = sandbox.path("project/pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            || fs::read_to_string(pipe).unwrap()
        });
        sandbox.run(&["--output", "pipe"]);
        assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
        assert!(reader.join().unwrap().starts_with("## Skills Audit"));
    }
}
