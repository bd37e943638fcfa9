//! Each command's `--help` lists the flags that bear on it. Every flag is still accepted everywhere.

use clap::{Arg, CommandFactory};

use super::args::Cli;

/// The flags that bear on some commands only. Any other is listed for every command that audits.
const NARROW_FLAGS: &[(&str, &[&str])] = &[
    ("record", &["audit", "health", "inventory"]),
    ("context-window", &["audit", "health", "agents", "inventory", "why", "budget", "vet"]),
    ("convention", &["audit", "lint", "hierarchy", "health", "inventory", "score", "why", "patch"]),
    ("upstream", &["inventory"]),
    ("fetch", &["inventory"]),
    ("idle-days", &["inventory"]),
    ("rename", &["patch"]),
    ("since", &["audit", "lint", "agents"]),
];
/// The commands that audit nothing, with all their flags.
const REFERENCE_COMMANDS: &[(&str, &[&str])] = &[
    ("rules", &["format", "all", "output", "copy"]),
    ("skill", &["output", "copy"]),
    ("completions", &["output"]),
    ("man", &["output"]),
];
/// `patch` prints a diff, and never fails on findings.
const NOT_FOR_PATCH: &[&str] = &["format", "fail-on", "baseline"];

/// The parser. A command's hidden copy of a flag takes the place of the one that it would inherit.
pub fn parser() -> clap::Command {
    let parser = Cli::command();
    let flags: Vec<Arg> = parser.get_arguments().filter(|flag| flag.is_global_set()).cloned().collect();
    parser.mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        let foreign = flags.iter().filter(|flag| !bears_on(flag.get_long().unwrap_or_default(), &name));
        command.args(foreign.map(|flag| flag.clone().hide(true)))
    })
}

fn bears_on(flag: &str, command: &str) -> bool {
    if let Some((_, flags)) = REFERENCE_COMMANDS.iter().find(|(name, _)| *name == command) {
        return flags.contains(&flag);
    }
    match NARROW_FLAGS.iter().find(|(name, _)| *name == flag) {
        Some((_, commands)) => commands.contains(&command),
        None => command != "patch" || !NOT_FOR_PATCH.contains(&flag),
    }
}
