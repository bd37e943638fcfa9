//! The process's surroundings, read once, and how paths are shown relative to them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::paths::{normalize, slashed};

#[derive(Clone, Debug)]
pub struct Environment {
    pub working_folder: PathBuf,
    pub home: PathBuf,
    repository_root: Option<PathBuf>,
    variables: HashMap<OsString, OsString>,
}

impl Environment {
    pub fn from_process(is_repository: impl Fn(&Path) -> bool) -> Result<Self> {
        let working_folder = std::env::current_dir().context("cannot read the working folder")?;
        let variables = std::env::vars_os().collect();
        let repository_root =
            working_folder.ancestors().find(|folder| is_repository(folder)).map(PathBuf::from);
        let mut environment = Self { home: PathBuf::new(), working_folder, repository_root, variables };
        environment.home = (environment.variable("HOME").map(PathBuf::from))
            .or_else(std::env::home_dir)
            .map_or_else(|| environment.working_folder.clone(), |home| environment.absolute(&home));
        Ok(environment)
    }

    /// The same surroundings, in a copy of the repository.
    pub fn relocated(&self, in_copy: impl Fn(&Path) -> PathBuf) -> Self {
        let repository_root = self.repository_root().map(&in_copy);
        Self { working_folder: in_copy(&self.working_folder), repository_root, ..self.clone() }
    }

    /// An empty variable counts as unset.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let value = self.variables.get(&OsString::from(name))?;
        value.to_str().filter(|value| !value.is_empty())
    }

    pub fn path_variable(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(|value| self.absolute(&self.expand(value)))
    }

    /// Expands a leading `~`, and `$NAME` or `${NAME}` where it is a whole path component.
    pub fn expand(&self, path: &str) -> PathBuf {
        let expand = |(index, part): (usize, Component)| {
            let text = part.as_os_str().to_string_lossy();
            let name = text.strip_prefix('$').map(|name| name.trim_matches(['{', '}']));
            match name.and_then(|name| self.variable(name)) {
                Some(value) => PathBuf::from(value),
                None if index == 0 && text == "~" => self.home.clone(),
                None => PathBuf::from(part.as_os_str()),
            }
        };
        Path::new(path).components().enumerate().map(expand).collect()
    }

    /// An XDG base folder. As that specification asks, a relative path in the variable is disregarded.
    pub fn xdg_folder(&self, variable: &str, in_home: &str) -> PathBuf {
        let set = self.variable(variable).map(|value| self.expand(value));
        set.filter(|path| path.is_absolute()).unwrap_or_else(|| self.home.join(in_home))
    }

    /// A system-wide path such as `etc/codex`, under `SKILLS_AUDIT_SYSTEM_ROOT` if that is set.
    pub fn system_path(&self, relative: &str) -> PathBuf {
        let root = self.path_variable("SKILLS_AUDIT_SYSTEM_ROOT");
        root.unwrap_or_else(|| self.absolute(Path::new("/"))).join(relative)
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        normalize(&self.working_folder.join(path))
    }

    pub fn repository_root(&self) -> Option<&Path> {
        self.repository_root.as_deref()
    }

    /// The working folder and its parents up to the repository root, nearest first.
    pub fn project_folders(&self) -> Vec<&Path> {
        let top = self.repository_root().unwrap_or(&self.working_folder);
        self.working_folder.ancestors().take_while(|folder| folder.starts_with(top)).collect()
    }

    /// For programs: relative to the working folder when below it, else absolute.
    pub fn portable(&self, path: &Path) -> String {
        match path.strip_prefix(&self.working_folder) {
            Ok(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
            Ok(relative) => slashed(relative),
            Err(_) => slashed(path),
        }
    }

    /// For people: as [`Self::portable`], with the home folder shortened to `~`.
    pub fn display(&self, path: &Path) -> String {
        let is_nearer =
            path.starts_with(&self.working_folder) && !self.home.starts_with(&self.working_folder);
        match path.strip_prefix(&self.home) {
            Ok(relative) if !is_nearer => slashed(&Path::new("~").join(relative)),
            _ => self.portable(path),
        }
    }
}
