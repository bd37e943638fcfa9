//! Runs Git, in such a way that no repository can choose a program for it to run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use tempfile::TempDir;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const CHECKOUT: &str = "checkout";
/// Beside the files, so that no link among them leads into it.
const REPOSITORY: &str = "repository";

/// They override the user's own Git settings, of which proxies and mirrors still apply.
const GIT_SETTINGS: [&str; 8] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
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

/// The files of a branch, tag or commit. This is the only code that uses the network.
pub fn fetch(url: &str, revision: Option<&str>) -> Result<Checkout, String> {
    let temporary =
        tempfile::tempdir().and_then(|folder| fs::create_dir(folder.path().join(CHECKOUT)).map(|()| folder));
    let checkout = Checkout(temporary.map_err(|error| format!("no temporary folder: {}", error.kind()))?);
    let run = |arguments: &[&[&str]]| {
        let mut git = Command::new("git");
        git.current_dir(checkout.0.path()).envs(GIT_VARIABLES);
        git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        for name in REPOSITORY_VARIABLES {
            git.env_remove(name);
        }
        git.args(GIT_SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        git.args(["--git-dir", REPOSITORY, "--work-tree", CHECKOUT]).args(arguments.concat());
        run_within(git, TIME_LIMIT)
    };
    // A server gives a commit only by its whole id, so a short one is looked for in the history.
    let (depth, wanted, fetched): (&[&str], _, _) = match revision {
        Some(commit) if is_short_commit(commit) => (&[], "refs/heads/*:refs/remotes/origin/*", commit),
        _ => (&["--depth=1"], revision.unwrap_or("HEAD"), "FETCH_HEAD"),
    };
    run(&[&["init", "--quiet", "--template="]])?;
    run(&[&["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"], depth, &["--", url, wanted]])?;
    run(&[&["checkout", "--quiet", "--no-recurse-submodules", "--detach", fetched]])?;
    remove_outward_links(&checkout.path())
        .map_err(|error| format!("its links cannot be checked: {}", error.kind()))?;
    Ok(checkout)
}

/// Digits alone are more likely a tag, such as a date.
fn is_short_commit(revision: &str) -> bool {
    (7..40).contains(&revision.len())
        && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !revision.bytes().all(|byte| byte.is_ascii_digit())
}

/// A stranger's link may lead to any file on this machine.
fn remove_outward_links(top: &Path) -> io::Result<()> {
    let top = dunce::canonicalize(top)?;
    for entry in walkdir::WalkDir::new(&top) {
        let entry = entry?;
        let leads_inside = || dunce::canonicalize(entry.path()).is_ok_and(|real| real.starts_with(&top));
        if entry.path_is_symlink() && !leads_inside() {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn run_within(mut git: Command, limit: Duration) -> Result<(), String> {
    let mut child = git.spawn().map_err(|error| format!("`git` did not start: {}", error.kind()))?;
    let started = Instant::now();
    while started.elapsed() < limit {
        match child.try_wait() {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(Some(_)) | Err(_) => {
                return Err("`git` failed; it may be private, moved or out of reach, or lack that revision"
                    .to_owned());
            }
            Ok(None) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    // It may have ended by itself just now, which is as good.
    let _ = child.kill().and_then(|()| child.wait());
    Err(format!("`git` took over {} seconds", limit.as_secs()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn stops_a_command_at_the_limit() {
        let mut endless = Command::new("sleep");
        endless.arg("600");
        assert_eq!(run_within(endless, Duration::ZERO), Err("`git` took over 0 seconds".to_owned()));
    }
}
