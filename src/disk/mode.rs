//! File modes.

use std::path::Path;

use super::Files;

impl Files {
    /// `None` where files have no execute bit.
    #[cfg(unix)]
    pub fn is_executable(&self, path: &Path) -> Option<bool> {
        use std::os::unix::fs::PermissionsExt;
        Some(std::fs::metadata(path).ok()?.permissions().mode() & 0o111 != 0)
    }

    #[cfg(not(unix))]
    pub fn is_executable(&self, _: &Path) -> Option<bool> {
        None
    }
}
