//! Copies a revision's files out of a repository, with commands that read only its objects. A checkout or an
//! archive would run the filters that the repository's configuration names.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::TempDir;

use super::read::MAX_TEXT_BYTES;
use crate::base::paths::normalize;
use crate::base::phrase::code;

/// Set inside a Git hook, where they may name another repository than the audited one.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// A revision's files in a temporary folder. Dropping it deletes them.
pub struct Export {
    _folder: TempDir,
    /// It has the repository's own name, which may be a skill's or a plugin's.
    pub top: PathBuf,
    pub commit: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    File { is_executable: bool },
    Link,
    Submodule,
}

struct Item {
    kind: Kind,
    object: String,
    /// Relative, with no `..`.
    path: PathBuf,
}

pub fn export(repository: &Path, revision: &str) -> Result<Export> {
    let commit = resolve(repository, revision)?;
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let top = dunce::canonicalize(folder.path())?.join(repository.file_name().unwrap_or("top".as_ref()));
    let mut links = Vec::new();
    copy(repository, &commit, &top, &mut links).with_context(|| format!("cannot read {}", code(revision)))?;
    // Links come last, so that nothing is ever written through one.
    for (path, target) in links {
        let stays_inside = normalize(&path.with_file_name(&target)).starts_with(&top);
        let original = repository.join(path.strip_prefix(&top)?).with_file_name(&target);
        link(&if stays_inside { target } else { normalize(&original) }, &path)?;
    }
    Ok(Export { _folder: folder, top, commit })
}

fn git(repository: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(repository).args(["--no-pager", "-c", "core.fsmonitor=false"]).stdin(Stdio::null());
    // A partial clone would fetch what it lacks, through a transport that its configuration chooses.
    git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("GIT_OPTIONAL_LOCKS", "0")]);
    for name in REPOSITORY_VARIABLES {
        git.env_remove(name);
    }
    git
}

fn ask(repository: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = git(repository).args(arguments).output();
    let output = output.map_err(|error| anyhow!("`git` did not start: {}", error.kind()))?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

fn resolve(repository: &Path, revision: &str) -> Result<String> {
    let is_shallow = ask(repository, &["rev-parse", "--is-shallow-repository"])?.starts_with(b"true");
    match ask(repository, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]) {
        Ok(commit) => Ok(String::from_utf8_lossy(&commit).trim().to_owned()),
        Err(_) if is_shallow => bail!(
            "this clone is shallow, and has no revision {}. Run `git fetch --unshallow`, or in GitHub Actions \
             check out with `fetch-depth: 0`",
            code(revision)
        ),
        Err(_) => bail!("git knows no revision {}. Name a branch, a tag or a commit", code(revision)),
    }
}

/// Writes the commit's files below `top`, and adds its links to `links`.
fn copy(repository: &Path, commit: &str, top: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
    fs::create_dir_all(top.join(".git"))?;
    let listing = ask(repository, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
    let items = listing.split(|&byte| byte == 0).filter_map(Item::parse);
    let (submodules, blobs): (Vec<_>, Vec<_>) = items.partition(|item| item.kind == Kind::Submodule);

    let mut command = git(repository);
    command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    let (mut requests, answers) = child.stdin.take().zip(child.stdout.take()).context("no pipe to git")?;
    let objects: String = blobs.iter().map(|item| format!("{}\n", item.object)).collect();
    let written = std::thread::scope(|scope| {
        scope.spawn(move || requests.write_all(objects.as_bytes()));
        let mut answers = BufReader::new(answers);
        blobs.iter().try_for_each(|item| item.write(&mut answers, top, links))
    });
    child.wait()?;
    written?;

    for item in submodules {
        let (inner, place) = (repository.join(&item.path), top.join(&item.path));
        fs::create_dir_all(&place)?;
        if inner.join(".git").exists() {
            let name = item.path.display();
            copy(&inner, &item.object, &place, links).with_context(|| format!("in the submodule {name}"))?;
        }
    }
    Ok(())
}

impl Item {
    /// From `MODE TYPE OBJECT\tPATH`. `None` for a path that a checkout would refuse too.
    fn parse(record: &[u8]) -> Option<Self> {
        let record = String::from_utf8_lossy(record);
        let (facts, path) = record.split_once('\t')?;
        let (mode, object) = (facts.split(' ').next()?, facts.rsplit(' ').next()?);
        let kind = match mode {
            "120000" => Kind::Link,
            "160000" => Kind::Submodule,
            _ => Kind::File { is_executable: mode == "100755" },
        };
        let is_plain = |step| matches!(step, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        Path::new(path).components().all(is_plain).then(|| Self {
            kind,
            object: object.into(),
            path: path.into(),
        })
    }

    /// Takes its content from git's next answer: `OBJECT blob SIZE`, the bytes and a line end.
    fn write(
        &self,
        answers: &mut impl BufRead,
        top: &Path,
        links: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<()> {
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let Some(size) = header.split(' ').nth(2).and_then(|size| size.trim().parse::<u64>().ok()) else {
            bail!("this clone lacks the content of {}. Clone it without `--filter`", self.path.display());
        };
        let path = top.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(top))?;
        // Of a file that is too large to audit, only the size matters.
        let mut content = Vec::new();
        answers.take(if size <= MAX_TEXT_BYTES { size } else { 0 }).read_to_end(&mut content)?;
        io::copy(&mut answers.take(size + 1 - content.len() as u64), &mut io::sink())?;
        match self.kind {
            Kind::File { is_executable } => {
                let mut file = create(&path, is_executable)?;
                file.write_all(&content)?;
                file.set_len(size)?;
            }
            _ => links.push((path, String::from_utf8_lossy(&content).into_owned().into())),
        }
        Ok(())
    }
}

#[cfg(unix)]
fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(if is_executable { 0o700 } else { 0o600 })
        .open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _is_executable: bool) -> io::Result<File> {
    File::create(path)
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// As git does where it has no links.
#[cfg(not(unix))]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    fs::write(path, crate::base::paths::slashed(target))
}
