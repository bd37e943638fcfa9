//! The hosts by name. What each one does is in `hosts/`.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// Claude Code
    Claude,
    /// OpenAI Codex
    Codex,
    /// Hermes Agent
    Hermes,
    /// Gemini CLI
    Gemini,
    /// GitHub Copilot CLI
    Copilot,
    /// OpenCode
    Opencode,
    /// Cursor, from its documents
    Cursor,
    /// The Agent Skills specification, as its reference validator applies it
    Spec,
}

impl Host {
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Hermes => "Hermes",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot",
            Self::Opencode => "OpenCode",
            Self::Cursor => "Cursor",
            Self::Spec => "the specification",
        }
    }
}

/// The hosts that an entry is judged for. Empty for a folder of no one host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hosts(u16);

impl FromIterator<Host> for Hosts {
    fn from_iter<I: IntoIterator<Item = Host>>(hosts: I) -> Self {
        Self(hosts.into_iter().fold(0, |set, host| set | 1 << host as u8))
    }
}

impl Hosts {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, host: Host) -> bool {
        self.0 & 1 << host as u8 != 0
    }
}
