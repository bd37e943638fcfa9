//! Turns the command line, the environment and the config file into [`Settings`].

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::args::{Command, Flags};
use crate::audit::download;
use crate::base::date::Date;
use crate::base::environment::Environment;
use crate::base::paths::file_name;
use crate::base::pattern::Excludes;
use crate::config::{Config, ConfigFile, Ignore, Means, Origin};
use crate::disk::Files;
use crate::model::options::{Convention, Evidence, Options};
use crate::render::Format;
use crate::rules::{self, Rule};
use crate::scan::{arguments, installed_layout};

pub struct Settings {
    pub options: Options,
    pub config: Config,
}

impl Settings {
    pub fn resolve(files: &Files, command: &Command, flags: &Flags, format: Format) -> Result<Self> {
        let environment = Environment::from_process(|folder| files.is_repository(folder))?;
        let mut config = config(files, &environment, command, flags)?;
        let trees = Trees::choose(files, &environment, command, flags, &config)?;
        let own_trees = if trees.is_configured { &[] } else { &trees.roots[..] };
        config.chose_roots = trees.is_configured;
        config.is_untrusted =
            config.file.as_ref().is_some_and(|file| file.could_be_downloaded(files, &environment, own_trees));
        // An exclude gives way to a path that the user named.
        let mut excludes = config.excludes.clone();
        excludes.retain(|pattern| !trees.named.iter().any(|path| pattern.covers(path)));

        let (selected, ignored) =
            (named_rules("--select", &flags.select)?, named_rules("--ignore", &flags.ignore)?);
        yield_to_selection(&mut config, &selected);
        config.flags.extend(Ignore::all_but(&selected, Means::SelectFlag, None));
        config.flags.extend(ignored.into_iter().map(|rule| Ignore::of(vec![rule], Means::IgnoreFlag, None)));
        let options = Options {
            roots: trees.roots,
            named: trees.named,
            focus: focus(files, &environment, command, flags, format).unwrap_or_default(),
            includes_inactive: flags.include_inactive || matches!(command, Command::Vet { .. }),
            excludes: Excludes::new(excludes)?,
            host: flags.host,
            convention: match command {
                Command::Validate(_) => Some(Convention::Pai),
                _ => flags.convention.or(config.convention),
            },
            today: flags.today.unwrap_or_else(Date::today),
            context_window: flags.context_window.map(|tokens| tokens as usize),
            evidence: evidence(&environment, command, flags),
            known_skills: config.known_skills.clone(),
            hardcoded_names: config.hardcoded_names.clone(),
            environment,
        };
        Ok(Self { options, config })
    }
}

fn config(files: &Files, environment: &Environment, command: &Command, flags: &Flags) -> Result<Config> {
    let file = match &flags.config {
        Some(path) => Some(ConfigFile { path: environment.absolute(path), origin: Origin::Flag }),
        // The nearest config may be the download's own.
        None if flags.no_config || matches!(command, Command::Vet { .. }) => None,
        None => ConfigFile::find(files, environment),
    };
    file.map_or_else(|| Ok(Config::default()), |file| Config::load(files, environment, file))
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

/// The names of the skills to lint. Other formats, and comparisons, also tell of the rest of the collection.
fn focus(
    files: &Files,
    environment: &Environment,
    command: &Command,
    flags: &Flags,
    format: Format,
) -> Option<Vec<String>> {
    let is_narrow = matches!(command, Command::Lint(_))
        && matches!(format, Format::Terminal | Format::Markdown)
        && flags.baseline.is_none()
        && flags.since.is_none();
    let name = |argument: &String| match arguments::as_path(files, environment, argument) {
        None => Some(argument.clone()),
        Some(path) if path.ends_with("SKILL.md") => path.parent().map(file_name),
        Some(path) => files.is_file(&path.join("SKILL.md")).then(|| file_name(&path)),
    };
    command.skills().filter(|_| is_narrow)?.iter().map(name).collect()
}

fn evidence(environment: &Environment, command: &Command, flags: &Flags) -> Evidence {
    let is_inventory = matches!(command, Command::Inventory(_));
    Evidence {
        usage: is_inventory || matches!(command, Command::Why { .. }),
        inventory: is_inventory,
        idle_days: flags.idle_days,
        upstream: flags.upstream.iter().map(|path| environment.absolute(path)).collect(),
        may_fetch: flags.fetch,
    }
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
        files: &Files,
        environment: &Environment,
        command: &Command,
        flags: &Flags,
        config: &Config,
    ) -> Result<Self> {
        if let Command::Vet { path } = command {
            ensure!(flags.roots.is_empty(), "`vet` reads one folder; leave out --root");
            let roots = vec![download::folder(files, environment, path)?];
            return Ok(Self { named: roots.clone(), roots, is_configured: false });
        }
        let given: Vec<_> =
            command.paths().iter().chain(&flags.roots).map(|path| environment.absolute(path)).collect();
        let mut skills = skill_paths(files, environment, command, given.is_empty());
        let named = [&given[..], &skills[..]].concat();
        let is_configured = given.is_empty() && !config.roots.is_empty();
        let mut roots = if is_configured { configured_roots(files, environment, config)? } else { given };
        if roots.is_empty() && flags.since.is_some() {
            roots.push(environment.repository_root().unwrap_or(&environment.working_folder).to_owned());
        }
        if !roots.is_empty() || !are_installed(files, environment, flags, &skills) {
            // A skill that would not be read anyway is audited as a tree.
            skills.retain(|path| !roots.iter().any(|root| path.starts_with(root)));
            roots.extend(skills);
        }
        Ok(Self { roots, named, is_configured })
    }
}

fn configured_roots(files: &Files, environment: &Environment, config: &Config) -> Result<Vec<PathBuf>> {
    if let (Some(file), Some(root)) = (&config.file, config.roots.iter().find(|root| !files.exists(root))) {
        let (file, root) = (environment.display(&file.path), environment.display(root));
        bail!("{file}: the root {root} does not exist. Paths are relative to the config file");
    }
    Ok(config.roots.clone())
}

/// The skills named by path or, with neither names nor trees, by being the working folder.
fn skill_paths(
    files: &Files,
    environment: &Environment,
    command: &Command,
    has_no_trees: bool,
) -> Vec<PathBuf> {
    match command.skills() {
        Some([]) if has_no_trees => {
            Vec::from_iter(arguments::enclosing_skill(files, environment).map(PathBuf::from))
        }
        Some(skills) => {
            skills.iter().filter_map(|skill| arguments::as_path(files, environment, skill)).collect()
        }
        None => Vec::new(),
    }
}

fn are_installed(files: &Files, environment: &Environment, flags: &Flags, skills: &[PathBuf]) -> bool {
    if skills.is_empty() {
        return true;
    }
    let installed = installed_layout(files, environment, flags.host);
    skills.iter().all(|path| installed.roots.iter().any(|root| path.starts_with(&root.path)))
}
