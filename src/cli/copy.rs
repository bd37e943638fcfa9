//! `--copy`: finds the way to the clipboard of the machine that the user sits at.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::disk::clipboard::Program;

/// Returns what to tell the user.
pub fn to_clipboard(text: &str) -> Result<String> {
    let is_remote = is_set("SSH_CONNECTION") || is_set("SSH_TTY");
    let mut failures = Vec::new();
    for program in programs(is_remote) {
        match program.copy(text) {
            Ok(()) => return Ok(format!("Copied to the clipboard with {}.", program.name())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => failures.push(format!("{} failed ({error})", program.name())),
        }
    }
    if io::stderr().is_terminal() {
        write!(io::stderr(), "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))?;
        return Ok("Asked the terminal to copy it (OSC 52). If nothing pastes, use --output FILE.".to_owned());
    }
    if !failures.is_empty() {
        bail!("{}", failures.join("; "));
    }
    if is_remote {
        bail!("over SSH it needs a terminal; connect with `ssh -t`");
    }
    bail!("none of pbcopy, wl-copy, xclip, xsel and clip.exe is installed")
}

/// The programs to try, those that the surroundings speak for first.
fn programs(is_remote: bool) -> Vec<Program> {
    // Over SSH, only a forwarded display leads to the user's own clipboard.
    let mut programs = [
        (Program::Pbcopy, !is_remote && cfg!(target_os = "macos")),
        (Program::Clip, !is_remote && (cfg!(windows) || is_set("WSL_DISTRO_NAME"))),
        (Program::WlCopy, !is_remote && is_set("WAYLAND_DISPLAY")),
        (Program::Xclip, is_set("DISPLAY")),
        (Program::Xsel, is_set("DISPLAY")),
    ];
    programs.sort_by_key(|(_, is_likely)| !is_likely);
    programs
        .into_iter()
        .filter(|(_, is_likely)| *is_likely || !is_remote)
        .map(|(program, _)| program)
        .collect()
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}
