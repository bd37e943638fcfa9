//! Turns the command line, the environment and the config file into [`Settings`].

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use globset::GlobSet;

use super::args::{Command, Options};
use crate::config::{Config, ConfigFile, Origin};
use crate::date::Date;
use crate::environment::Environment;
use crate::model::layout::Scope;
use crate::render::Format;
use crate::rules::{self, Rule};
use crate::scan::arguments;
use crate::scan::installed_layout;
use crate::settings::{Convention, Evidence, Settings};
use crate::suppress::{Ignore, Means};

pub fn settings(command: &Command, options: &Options) -> Result<Settings> {
    let environment = Environment::from_process()?;
    let mut config = config(&environment, options)?;
    let trees = Trees::choose(&environment, command, options, &config)?;
    let own_trees = if trees.is_configured { &[] } else { &trees.roots[..] };
    config.is_untrusted =
        config.file.as_ref().is_some_and(|file| file.could_be_downloaded(&environment, own_trees));
    config.compile_excludes(&trees.named)?;

    let (selected, ignored) =
        (named_rules("--select", &options.select)?, named_rules("--ignore", &options.ignore)?);
    yield_to_selection(&mut config, &selected);
    let ignore_flags = ignored.into_iter().map(|rule| Ignore::of(vec![rule], Means::IgnoreFlag, None));
    let mut settings = Settings {
        roots: trees.roots,
        host: options.host,
        convention: match command {
            Command::Validate(_) => Some(Convention::Pai),
            _ => options.convention.or(config.convention),
        },
        lists_all: options.all || (!selected.is_empty() && command.lists_findings()),
        shows_data: options.format == Some(Format::Json),
        today: options.today.unwrap_or_else(Date::today),
        context_window: options.context_window.map(|tokens| tokens as usize),
        evidence: evidence(&environment, command, options),
        rule_flags: Ignore::all_but(&selected, Means::SelectFlag, None)
            .into_iter()
            .chain(ignore_flags)
            .collect(),
        unrestricted: None,
        config,
        environment,
    };
    settings.unrestricted = unrestricted(&settings, trees.is_configured).map(Box::new);
    Ok(settings)
}

fn config(environment: &Environment, options: &Options) -> Result<Config> {
    let file = match &options.config {
        Some(path) => Some(ConfigFile { path: environment.absolute(path), origin: Origin::Flag }),
        None if options.no_config => None,
        None => ConfigFile::find(environment),
    };
    file.map_or_else(|| Ok(Config::default()), |file| Config::load(environment, file))
}

fn named_rules(flag: &'static str, ids: &[String]) -> Result<Vec<&'static Rule>> {
    ids.iter().map(|id| rules::named(id.trim()).context(flag)).collect()
}

/// A rule that `--select` asks for is reported even if the config turns it off.
fn yield_to_selection(config: &mut Config, selected: &[&Rule]) {
    config.ignores.retain_mut(|ignore| {
        if !matches!(ignore.means, Means::Off | Means::Select) {
            return true;
        }
        ignore.rules.retain(|rule| !selected.iter().any(|chosen| chosen.is(rule)));
        !ignore.rules.is_empty()
    });
}

fn evidence(environment: &Environment, command: &Command, options: &Options) -> Evidence {
    let is_inventory = matches!(command, Command::Inventory(_));
    Evidence {
        usage: is_inventory || matches!(command, Command::Why { .. }),
        inventory: is_inventory,
        upstream: options.upstream.iter().map(|path| environment.absolute(path)).collect(),
        may_fetch: options.fetch,
    }
}

/// The settings without the limits that an untrusted config puts on what is read, if it puts any.
fn unrestricted(settings: &Settings, has_configured_roots: bool) -> Option<Settings> {
    let config = &settings.config;
    let file = config.file.as_ref().filter(|_| config.is_untrusted)?;
    let mut wide = settings.clone();
    wide.config.excludes = GlobSet::empty();
    if has_configured_roots {
        let installed = installed_layout(&settings.environment, settings.host).roots.into_iter();
        let of_project = installed.filter(|root| root.scope == Scope::Project).map(|root| root.path);
        for path in [file.folder().to_owned()].into_iter().chain(of_project) {
            if path.is_dir() && !wide.roots.iter().any(|root| path.starts_with(root)) {
                wide.roots.push(path);
            }
        }
    }
    (wide.roots != settings.roots || !config.excludes.is_empty()).then_some(wide)
}

struct Trees {
    /// What to audit.
    roots: Vec<PathBuf>,
    /// The folders and skills that the user pointed at.
    named: Vec<PathBuf>,
    /// Whether the config chose the roots.
    is_configured: bool,
}

impl Trees {
    fn choose(
        environment: &Environment,
        command: &Command,
        options: &Options,
        config: &Config,
    ) -> Result<Self> {
        let given: Vec<_> =
            command.paths().iter().chain(&options.roots).map(|path| environment.absolute(path)).collect();
        let mut skills = skill_paths(environment, command, given.is_empty());
        let named = [&given[..], &skills[..]].concat();
        let is_configured = given.is_empty() && !config.roots.is_empty();
        let mut roots = if is_configured { configured_roots(environment, config)? } else { given };
        if !roots.is_empty() || !are_installed(environment, options, &skills) {
            // A skill that would not be read anyway is audited as a tree.
            skills.retain(|path| !roots.iter().any(|root| path.starts_with(root)));
            roots.extend(skills);
        }
        Ok(Self { roots, named, is_configured })
    }
}

fn configured_roots(environment: &Environment, config: &Config) -> Result<Vec<PathBuf>> {
    if let (Some(file), Some(root)) = (&config.file, config.roots.iter().find(|root| !root.exists())) {
        let (file, root) = (environment.display(&file.path), environment.display(root));
        bail!("{file}: the root {root} does not exist. Paths are relative to the config file");
    }
    Ok(config.roots.clone())
}

/// The skills named by path or, with neither names nor trees, by being the working folder.
fn skill_paths(environment: &Environment, command: &Command, has_no_trees: bool) -> Vec<PathBuf> {
    match command.skills() {
        Some([]) if has_no_trees => {
            Vec::from_iter(arguments::enclosing_skill(environment).map(PathBuf::from))
        }
        Some(skills) => skills.iter().filter_map(|skill| arguments::as_path(environment, skill)).collect(),
        None => Vec::new(),
    }
}

fn are_installed(environment: &Environment, options: &Options, skills: &[PathBuf]) -> bool {
    if skills.is_empty() {
        return true;
    }
    let installed = installed_layout(environment, options.host);
    skills.iter().all(|path| installed.roots.iter().any(|root| path.starts_with(&root.path)))
}
