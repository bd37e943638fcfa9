//! What a checkout may lack through no fault of its author: file modes and submodules.

use std::path::Path;

use super::Files;

impl Files {
    /// `None` where files have no execute bit.
    #[cfg(unix)]
    pub fn is_executable(&self, path: &Path) -> Option<bool> {
        use std::os::unix::fs::PermissionsExt;
        // Git tries the bit when it makes a repository, and notes a file system that does not keep it.
        let repository = self.repository_of(path);
        let config = repository.and_then(|top| self.text(&top.join(".git/config")).ok());
        if config.is_some_and(|config| values(&config.text, "filemode").any(|value| value == "false")) {
            return None;
        }
        Some(std::fs::metadata(path).ok()?.permissions().mode() & 0o111 != 0)
    }

    #[cfg(not(unix))]
    pub fn is_executable(&self, _: &Path) -> Option<bool> {
        None
    }

    /// Whether the path is in a submodule that was not checked out.
    pub fn is_in_absent_submodule(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|top| {
            self.text(&top.join(".gitmodules")).is_ok_and(|modules| {
                let mut folders = values(&modules.text, "path").map(|folder| top.join(folder));
                folders.any(|folder| path.starts_with(&folder) && self.children(&folder).is_empty())
            })
        })
    }
}

/// The values of a key in one of git's own files.
fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs.filter(move |(name, _)| name.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}
