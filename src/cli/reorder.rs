//! Lets flags stand on both sides of the command.

use std::ffi::OsString;

use clap::Parser;

use super::args::Cli;

/// Parses the arguments as if the command came first.
///
/// clap keeps only one side's values of a global flag, so `--root a audit --root b` would lose `a`.
pub fn parse(mut arguments: Vec<OsString>) -> Cli {
    let cli = Cli::parse_from(&arguments);
    let Some(name) = cli.command.as_ref().map(|command| command.name()) else { return cli };
    // The word may also be a flag's value, in which case what comes before it is incomplete.
    let is_command = |&at: &usize| arguments[at] == name && Cli::try_parse_from(&arguments[..at]).is_ok();
    match (1..arguments.len()).find(is_command) {
        Some(position @ 2..) => {
            arguments[1..=position].rotate_right(1);
            Cli::parse_from(arguments)
        }
        _ => cli,
    }
}
