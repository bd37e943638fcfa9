//! Finds the command among the arguments, where flags may stand on both sides of it.

use std::ffi::OsString;
use std::path::Path;

use clap::{FromArgMatches, Parser};

use super::args::Cli;
use super::help;
use crate::base::pattern::Excludes;
use crate::disk::walk::Walker;

/// The first release took these words for paths, and folders of skills do have such names.
const LATER_COMMANDS: [&str; 2] = ["skill", "vet"];

/// Parses the arguments as if the command came first.
///
/// clap keeps only one side's values of a global flag, so `--root a audit --root b` would lose `a`.
pub fn parse(mut arguments: Vec<OsString>) -> Cli {
    if let Some(cli) = LATER_COMMANDS.iter().find_map(|word| as_folder(word, &arguments)) {
        return cli;
    }
    let cli = parse_or_exit(&arguments);
    match cli.command.as_ref().and_then(|command| position(command.name(), &arguments)) {
        Some(position @ 2..) => {
            arguments[1..=position].rotate_right(1);
            parse_or_exit(&arguments)
        }
        _ => cli,
    }
}

fn parse_or_exit(arguments: &[OsString]) -> Cli {
    Cli::from_arg_matches(&help::parser().get_matches_from(arguments)).unwrap_or_else(|error| error.exit())
}

/// Where the word stands as the command. Before a flag's value, the arguments would be incomplete.
fn position(word: &str, arguments: &[OsString]) -> Option<usize> {
    let could_follow = |at| Cli::try_parse_from(&arguments[..at]).is_ok_and(|cli| cli.command.is_none());
    (1..arguments.len()).find(|&at| arguments[at] == word && could_follow(at))
}

/// The arguments with the word as a path, if such a folder holds skills and nothing follows that the command takes.
fn as_folder(word: &str, arguments: &[OsString]) -> Option<Cli> {
    let at = position(word, arguments)?;
    let mut arguments = arguments.to_vec();
    arguments[at] = format!("./{word}").into();
    let cli = Cli::try_parse_from(arguments).ok()?;
    let takes_operand = help::parser().find_subcommand(word)?.get_positionals().next().is_some();
    if takes_operand && cli.trees.paths.len() > 1 {
        return None;
    }
    let folder = Walker { excludes: &Excludes::default() }.walk(Path::new(word))?;
    folder.holds_skills().then_some(cli)
}
