//! Hands text to the system's clipboard program.

use std::io::{self, Write};
use std::process::{Command, Stdio};

#[derive(Clone, Copy, Debug)]
pub enum Program {
    Pbcopy,
    WlCopy,
    Xclip,
    Xsel,
    /// On Windows, and from WSL.
    Clip,
}

impl Program {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pbcopy => "pbcopy",
            Self::WlCopy => "wl-copy",
            Self::Xclip => "xclip",
            Self::Xsel => "xsel",
            Self::Clip => "clip.exe",
        }
    }

    /// The error is `NotFound` if the program is not installed.
    pub fn copy(self, text: &str) -> io::Result<()> {
        let mut command = Command::new(self.name());
        match self {
            // It takes its input to be in the locale's encoding.
            Self::Pbcopy => command.env("LC_ALL", "en_US.UTF-8"),
            Self::WlCopy => command.args(["--type", "text/plain;charset=utf-8"]),
            Self::Xclip => command.args(["-selection", "clipboard"]),
            Self::Xsel => command.args(["--clipboard", "--input"]),
            Self::Clip => &mut command,
        };
        let bytes = match self {
            // It reads bytes in the console's code page, and would paste a byte order mark as text.
            Self::Clip => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        };
        // Some stay behind to serve the text, and would hold a pipe of ours open.
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let written = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(&bytes));
        let status = child.wait()?;
        if status.success() { written } else { Err(io::Error::other(status.to_string())) }
    }
}
