//! A scratch home, system root and project, and the binary run in them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use tempfile::TempDir;

pub const TODAY: &str = "2026-12-25";

/// Holds `home/`, `system/` and `project/`, which is the working folder and a repository root.
pub struct Sandbox {
    _folder: TempDir,
    pub top: PathBuf,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug, Deserialize)]
pub struct Report {
    pub skills: Vec<serde_json::Value>,
    pub edges: Vec<Edge>,
    pub findings: Vec<Finding>,
    pub not_verified: Vec<serde_json::Value>,
    pub report: serde_json::Value,
}

#[derive(Debug, Deserialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Finding {
    pub rule: String,
    pub severity: String,
    pub subject: String,
    pub line: Option<u32>,
    pub message: String,
    pub fix: String,
}

/// A sound `SKILL.md`. `fields` are more frontmatter lines, each with its line end.
pub fn skill(name: &str, fields: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Handles {name} work.\n{fields}---\n\n{body}\n")
}

/// Built from parts, so that no scanner takes this file for a leak.
pub fn github_token() -> String {
    ["ghp", "Q7vK2mXp9LtR4bWz8NcY3hJd6FsA1eGu5TqB"].join("_")
}

pub fn checkout(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        for name in ["home", "system", "project/.git"] {
            fs::create_dir_all(top.join(name)).unwrap();
        }
        Self { _folder: folder, top, variables: Vec::new() }
    }

    /// With the example collection at `project/fixtures`.
    pub fn with_fixtures() -> Self {
        let sandbox = Self::new();
        sandbox.copy(&checkout("fixtures"), "project/fixtures");
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.top.join(relative)
    }

    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.variables.push((name.to_owned(), value.to_owned()));
    }

    /// The path, with the folders above it made.
    pub fn prepare(&self, relative: &str) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        fs::write(self.prepare(relative), content).unwrap();
    }

    /// Adds one of the user's Claude Code skills.
    pub fn add_skill(&self, name: &str, fields: &str, body: &str) {
        self.write(&format!("home/.claude/skills/{name}/SKILL.md"), skill(name, fields, body));
    }

    #[cfg(unix)]
    pub fn link(&self, relative: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.prepare(relative)).unwrap();
    }

    #[cfg(unix)]
    pub fn set_mode(&self, relative: &str, mode: u32) {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn copy(&self, source: &Path, relative: &str) {
        // Reports show file times, so these are fixed: noon UTC on 2026-12-29.
        let copied_at = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_798_545_600);
        for entry in
            walkdir::WalkDir::new(source).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            let below = entry.path().strip_prefix(source).unwrap().to_str().unwrap();
            let copy = format!("{relative}/{below}");
            self.write(&copy, fs::read(entry.path()).unwrap());
            fs::File::options().write(true).open(self.path(&copy)).unwrap().set_modified(copied_at).unwrap();
        }
    }

    /// The binary, with nothing of this machine in its environment but `PATH`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skills-audit"));
        command.args(arguments).current_dir(self.path("project")).stdin(Stdio::null()).env_clear();
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("TZ", "UTC");
        command.env("HOME", self.path("home")).env("SKILLS_AUDIT_SYSTEM_ROOT", self.path("system"));
        command.envs(self.variables.iter().cloned());
        if !arguments.contains(&"--today") {
            command.args(["--today", TODAY]);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments))
    }

    pub fn json(&self, arguments: &[&str]) -> Report {
        let run = self.run(&[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {run:?}"))
    }

    /// Every path with its size and time, to show that nothing was written.
    pub fn fingerprint(&self) -> Vec<(PathBuf, u64, std::time::SystemTime)> {
        let entries = walkdir::WalkDir::new(&self.top).sort_by_file_name().into_iter().flatten();
        let stamp = |entry: walkdir::DirEntry| {
            let metadata = entry.metadata().unwrap();
            (entry.into_path(), metadata.len(), metadata.modified().unwrap())
        };
        entries.map(stamp).collect()
    }
}

impl Run {
    pub fn of(command: Command) -> Self {
        // The limit only turns a hang into a failure.
        let output = assert_cmd::Command::from_std(command)
            .timeout(std::time::Duration::from_secs(120))
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Report {
    pub fn of_rule(&self, rule: &str) -> Vec<&Finding> {
        self.findings.iter().filter(|finding| finding.rule == rule).collect()
    }

    /// The High and Medium findings, each as `severity rule subject`.
    pub fn loud(&self) -> Vec<String> {
        let loud = self.findings.iter().filter(|finding| finding.severity != "low");
        loud.map(|finding| format!("{} {} {}", finding.severity, finding.rule, finding.subject)).collect()
    }
}
