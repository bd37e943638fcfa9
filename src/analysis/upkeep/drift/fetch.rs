//! `--fetch`: clones declared sources into temporary folders. The only code that uses the network.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use tempfile::TempDir;

use super::Remote;
use super::shelf::Shelf;
use crate::model::Entry;
use crate::phrase::code;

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

type Address = (String, Option<String>);

/// Each repository once, or why it could not be had. Dropping this deletes them.
pub struct Clones(BTreeMap<Address, Result<(TempDir, Shelf), String>>);

fn address(remote: &Remote) -> Address {
    (remote.url.clone(), remote.branch.clone())
}

impl Clones {
    pub fn fetch<'a>(remotes: impl Iterator<Item = &'a Remote>) -> Self {
        let addresses: BTreeSet<Address> = remotes.map(address).collect();
        Self(addresses.into_par_iter().map(|address| (address.clone(), clone(&address))).collect())
    }

    /// The skill's folder in its source.
    pub fn find(&self, remote: &Remote, skill: &Entry) -> Result<PathBuf, String> {
        let url = code(&remote.url);
        let (temporary, shelf) = match self.0.get(&address(remote)) {
            Some(Ok(clone)) => clone,
            Some(Err(why)) => return Err(format!("{url} could not be fetched: {why}")),
            None => return Err(format!("{url} was not fetched")),
        };
        let declared = remote.folder.as_ref().map(|folder| temporary.path().join(CHECKOUT).join(folder));
        match declared.filter(|folder| folder.join("SKILL.md").is_file()) {
            Some(folder) => Ok(folder),
            None => shelf
                .find(skill)?
                .map(Path::to_owned)
                .ok_or_else(|| format!("{url} has no skill of this name")),
        }
    }
}

fn clone((url, branch): &Address) -> Result<(TempDir, Shelf), String> {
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
    let shelf = Shelf::index(&temporary.path().join(CHECKOUT));
    Ok((temporary, shelf))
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
