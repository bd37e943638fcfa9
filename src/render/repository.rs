//! Paths as code hosts want them: from the top of the repository, wherever in it the audit ran.

use std::path::Path;

use crate::base::environment::Environment;
use crate::base::paths::slashed;

pub struct Repository<'a> {
    top: &'a Path,
}

impl<'a> Repository<'a> {
    /// Outside a repository, the working folder stands in for its top.
    pub fn around(environment: &'a Environment) -> Self {
        Self { top: environment.repository_root().unwrap_or(&environment.working_folder) }
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.top)
    }

    /// Relative to the top if the repository holds it, else absolute.
    pub fn path(&self, path: &Path) -> String {
        match path.strip_prefix(self.top) {
            Ok(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
            relative => slashed(relative.unwrap_or(path)),
        }
    }
}
