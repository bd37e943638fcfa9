//! Turns the command line, the environment and the config file into [`Settings`].

use std::path::PathBuf;

use anyhow::Result;

use super::args::{Command, Options};
use crate::config::Config;
use crate::date::Date;
use crate::environment::Environment;
use crate::reports::selection;
use crate::scan::installed_layout;
use crate::settings::{Convention, Evidence, Settings};

pub fn settings(command: &Command, options: &Options) -> Result<Settings> {
    let environment = Environment::from_process()?;
    let absolute = |path: &PathBuf| environment.absolute(path);
    let mut roots: Vec<_> = command.paths().iter().chain(&options.roots).map(absolute).collect();
    if let Some(skills) = command.skills() {
        roots.extend(skill_paths(&environment, options, skills, &roots));
    }
    let is_inventory = matches!(command, Command::Inventory(_));
    let evidence = Evidence {
        usage: is_inventory || matches!(command, Command::Why { .. }),
        inventory: is_inventory,
        upstream: options.upstream.iter().map(absolute).collect(),
        may_fetch: options.fetch,
    };
    Ok(Settings {
        roots,
        host: options.host,
        convention: if matches!(command, Command::Validate(_)) {
            Some(Convention::Pai)
        } else {
            options.convention
        },
        lists_all: options.all,
        today: options.today.unwrap_or_else(Date::today),
        context_window: options.context_window.map(|tokens| tokens as usize),
        evidence,
        config: Config::default(),
        environment,
    })
}

/// The skills named by path that would not be read anyway. Each is then audited as a tree.
fn skill_paths(
    environment: &Environment,
    options: &Options,
    skills: &[String],
    roots: &[PathBuf],
) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        skills.iter().filter_map(|skill| selection::as_path(environment, skill)).collect();
    if skills.is_empty() && roots.is_empty() {
        paths.extend(selection::enclosing_skill(environment).map(PathBuf::from));
    }
    if roots.is_empty() && !paths.is_empty() {
        let installed = installed_layout(environment, options.host);
        if paths.iter().all(|path| installed.roots.iter().any(|root| path.starts_with(&root.path))) {
            return Vec::new();
        }
    }
    paths.retain(|path| !roots.iter().any(|root| path.starts_with(root)));
    paths
}
