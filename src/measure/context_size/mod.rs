//! How much of its context an agent spends before it starts work.

pub mod preload;

use preload::{Outcome, Preload};
use serde::Serialize;

use crate::base::phrase::{count, thousands};
use crate::hosts::listing::BYTES_PER_TOKEN;
use crate::model::{Entry, EntryId};
use crate::resolve::Project;

const KB: u64 = 1024;
/// Above this, a context is heavy.
pub const HEAVY_BYTES: u64 = 50 * KB;
/// Above this, it is too much.
pub const MOST_BYTES: u64 = 100 * KB;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Good,
    Moderate,
    Heavy,
    TooMuch,
}

impl Band {
    pub fn of(bytes: u64) -> Self {
        match bytes {
            _ if bytes < 20 * KB => Self::Good,
            _ if bytes <= HEAVY_BYTES => Self::Moderate,
            _ if bytes <= MOST_BYTES => Self::Heavy,
            _ => Self::TooMuch,
        }
    }
}

#[derive(Debug)]
pub struct ContextSize {
    pub own_bytes: u64,
    /// Each preloaded skill that exists, once.
    pub skills: Vec<SkillSize>,
}

#[derive(Debug)]
pub struct SkillSize {
    pub entry: EntryId,
    /// Every `*.md` file directly in the skill's folder.
    pub bytes: u64,
    /// Its `SKILL.md`, if the host can preload it.
    pub bytes_at_start: u64,
}

impl ContextSize {
    pub fn of(project: &Project, agent: &Entry, preloads: &[Preload]) -> Self {
        let size = |preload: &Preload| {
            let skill = project.entry(preload.outcome.entry()?);
            let beside = skill.bundle.files.iter().filter(|file| {
                file.path.ends_with(".md") && !file.path.contains('/') && !file.path.starts_with('.')
            });
            Some(SkillSize {
                entry: skill.id,
                bytes: own_bytes(skill) + beside.map(|file| file.bytes).sum::<u64>(),
                bytes_at_start: if matches!(preload.outcome, Outcome::Loads(_)) {
                    own_bytes(skill)
                } else {
                    0
                },
            })
        };
        Self { own_bytes: own_bytes(agent), skills: preloads.iter().filter_map(size).collect() }
    }

    /// The agent's file and all the Markdown at the top of its skills.
    pub fn bytes(&self) -> u64 {
        self.own_bytes + self.skills.iter().map(|skill| skill.bytes).sum::<u64>()
    }

    /// What the host puts in the context before the agent reads anything.
    pub fn bytes_at_start(&self) -> u64 {
        self.own_bytes + self.skills.iter().map(|skill| skill.bytes_at_start).sum::<u64>()
    }
}

/// The size of an entry's own file, even one too large to read.
pub fn own_bytes(entry: &Entry) -> u64 {
    let oversized = entry.bundle.oversized.iter().find(|(path, _)| path == entry.path());
    oversized.map_or(entry.bytes, |(_, bytes)| *bytes)
}

/// The sizes of the Markdown files that a skill keeps at any depth, to be read when needed.
pub fn documents(skill: &Entry) -> impl Iterator<Item = u64> {
    skill.bundle.files.iter().filter(|file| file.is_markdown()).map(|file| file.bytes)
}

pub fn estimated_tokens(bytes: u64) -> usize {
    (bytes as usize).div_ceil(BYTES_PER_TOKEN)
}

/// `0.4KB`, `45.0KB`, `1,200KB`.
pub fn kilobytes(bytes: u64) -> String {
    match bytes {
        0 => "0KB".to_owned(),
        _ if bytes < 999 * KB => format!("{:.1}KB", (bytes as f64 / KB as f64).max(0.1)),
        _ => format!("{}KB", thousands((bytes / KB) as usize)),
    }
}

/// `45.0KB (~12K tokens)`.
pub fn with_tokens(bytes: u64) -> String {
    let tokens = match estimated_tokens(bytes) {
        few @ 0..1000 => count(few, "token"),
        some @ 1000..9950 => format!("{:.1}K tokens", some as f64 / 1000.0),
        many => format!("{}K tokens", thousands((many + 500) / 1000)),
    };
    format!("{} (~{tokens})", kilobytes(bytes))
}
