//! Finds the config file, and tells the user's own from one that came with the skills.

use std::path::{Path, PathBuf};

use crate::base::environment::Environment;
use crate::disk::Files;

const FILE_NAME: &str = "skills-audit.toml";

#[derive(Clone, Debug)]
pub struct ConfigFile {
    /// Absolute.
    pub path: PathBuf,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Named by `--config`.
    Flag,
    /// Found in the working folder or above it.
    Project,
    /// Found in the XDG config folder, or in the home folder itself.
    User,
}

impl ConfigFile {
    /// The nearest one up to the repository root, else the user's.
    pub fn find(files: &Files, environment: &Environment) -> Option<Self> {
        let in_project = environment.project_folders().into_iter().map(|folder| Self {
            path: folder.join(FILE_NAME),
            origin: if folder == environment.home { Origin::User } else { Origin::Project },
        });
        let base = environment.xdg_folder("XDG_CONFIG_HOME", ".config");
        let own = base.join("skills-audit");
        let of_user = [own.join(FILE_NAME), own.join("config.toml"), base.join(FILE_NAME)]
            .map(|path| Self { path, origin: Origin::User });
        // A broken link counts, so that it is reported instead of passed over.
        in_project.chain(of_user).find(|file| files.exists(&file.path) || files.is_link(&file.path))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Whether the author of the skills could have written it. `named` are the trees that the user gave.
    pub fn could_be_downloaded(&self, files: &Files, environment: &Environment, named: &[PathBuf]) -> bool {
        let project = environment.repository_root().unwrap_or(self.folder());
        let touches_project =
            |tree: &PathBuf| overlap(tree, project) || overlap(&files.real(tree), &files.real(project));
        // With no tree named, the project's own skills are among those audited.
        self.origin == Origin::Project && (named.is_empty() || named.iter().any(touches_project))
    }
}

fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}
