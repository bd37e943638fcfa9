//! Runs Git, in such a way that no repository can choose a program for it to run.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const CHECKOUT: &str = "checkout";

/// They override the user's own Git settings, of which proxies and mirrors still apply.
const GIT_SETTINGS: [&str; 9] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.symlinks=false",
    "core.autocrlf=false",
    "core.askPass=",
    "credential.helper=",
    // The empty tree: a repository's attributes could otherwise choose a filter to run.
    "attr.tree=4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    // Git's transport outlives a Git that is stopped, unless it gives up by itself.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

const GIT_VARIABLES: [(&str, &str); 5] = [
    // The address is always https. Only the user's own `insteadOf` can turn it into a local mirror.
    ("GIT_ALLOW_PROTOCOL", "https:file"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("GIT_LFS_SKIP_SMUDGE", "1"),
];

/// Set inside a Git hook, where they would point the clone at the user's repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// A copy of a repository's files. Dropping it deletes them.
pub struct Checkout(TempDir);

impl Checkout {
    pub fn path(&self) -> PathBuf {
        self.0.path().join(CHECKOUT)
    }
}

/// The only code that uses the network.
pub fn clone(url: &str, branch: Option<&str>) -> Result<Checkout, String> {
    let temporary = tempfile::tempdir().map_err(|error| format!("no temporary folder: {}", error.kind()))?;
    let mut git = Command::new("git");
    git.current_dir(temporary.path()).envs(GIT_VARIABLES);
    git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    for name in REPOSITORY_VARIABLES {
        git.env_remove(name);
    }
    git.args(GIT_SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    git.args(["clone", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--template="]);
    git.args(branch.iter().map(|branch| format!("--branch={branch}"))).args(["--", url, CHECKOUT]);
    run_within(git, TIME_LIMIT)?;
    Ok(Checkout(temporary))
}

fn run_within(mut git: Command, limit: Duration) -> Result<(), String> {
    let mut child = git.spawn().map_err(|error| format!("`git` did not start: {}", error.kind()))?;
    let started = Instant::now();
    while started.elapsed() < limit {
        match child.try_wait() {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(Some(_)) | Err(_) => {
                return Err("`git clone` failed; it may be private, moved or out of reach".to_owned());
            }
            Ok(None) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    // It may have ended by itself just now, which is as good.
    let _ = child.kill().and_then(|()| child.wait());
    Err(format!("`git clone` took over {} seconds", limit.as_secs()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn stops_a_command_at_the_limit() {
        let mut endless = Command::new("sleep");
        endless.arg("600");
        assert_eq!(run_within(endless, Duration::ZERO), Err("`git clone` took over 0 seconds".to_owned()));
    }
}
