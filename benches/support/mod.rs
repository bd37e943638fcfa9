//! What the benchmarks share: their arguments, copies of trees, and commands run in a scratch home.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use walkdir::WalkDir;

/// The build to measure: `SKILLS_AUDIT_BINARY`, else this checkout's.
pub fn binary() -> String {
    std::env::var("SKILLS_AUDIT_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_skills-audit").to_owned())
}

/// Without the flag that Cargo adds.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect()
}

/// The trees named on the command line, else the example collection.
pub fn trees() -> Vec<PathBuf> {
    let named: Vec<_> = arguments().into_iter().map(PathBuf::from).collect();
    if named.is_empty() { vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")] } else { named }
}

pub fn files(tree: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(tree).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

pub fn copy_tree(source: &Path, target: &Path) -> Result<()> {
    for file in files(source) {
        let copy = target.join(file.strip_prefix(source)?);
        fs::create_dir_all(copy.parent().unwrap_or(target))?;
        fs::write(copy, fs::read(file)?)?;
    }
    Ok(())
}

/// A command that runs in `folder` and cannot see this machine's own configuration.
pub fn isolated(program: impl AsRef<OsStr>, folder: &Path, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null()).env_clear();
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("HOME", home).env("SKILLS_AUDIT_SYSTEM_ROOT", home);
    command
}

/// A `SKILL.md` with another `name`.
pub fn with_name(text: &str, name: &str) -> String {
    match text.lines().find(|line| line.starts_with("name:")) {
        Some(line) => text.replacen(line, &format!("name: {name}"), 1),
        None => text.to_owned(),
    }
}
