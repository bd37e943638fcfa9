//! What a host does with subagents.

use super::SearchRules;
use super::format::Format;
use super::reading::Site;
use crate::model::Entry;
use crate::text::words::Words;

pub struct Agents {
    pub format: fn(Site) -> &'static Format,
    pub search: SearchRules,
    pub built_in: &'static [BuiltInAgent],
    /// Whether an agent in a folder of no one host has marks that only this host's have.
    pub is_own: fn(&Entry) -> bool,
    /// Of two files with one name in one folder.
    pub later_file_wins: bool,
    /// `None` if it does not read a `skills` field.
    pub preloading: Option<Preloading>,
    /// `None` if the names of its tools are not checked one by one.
    pub tools: Option<Tools>,
}

impl Agents {
    pub const PLAIN: Self = Self {
        format: |_| &Format::PLAIN,
        search: SearchRules::ANYWHERE,
        built_in: &[],
        is_own: |_| false,
        later_file_wins: false,
        preloading: None,
        tools: None,
    };
}

#[derive(Clone, Copy, serde::Serialize)]
pub struct BuiltInAgent {
    pub name: &'static str,
    pub model: &'static str,
    pub tools: &'static str,
    pub purpose: &'static str,
}

/// A built-in agent that runs on the session's model.
pub(super) const fn built_in(name: &'static str, tools: &'static str, purpose: &'static str) -> BuiltInAgent {
    BuiltInAgent { name, model: "Inherited", tools, purpose }
}

pub struct Preloading {
    /// An agent is given the first this many distinct names.
    pub most: usize,
    /// Skills that come with the program, and so are in no root.
    pub bundled: &'static Words,
    /// The bundled skills that cannot be preloaded.
    pub manual: &'static [&'static str],
}

pub struct Tools {
    /// What a name in a list of tools is, given without its `(pattern)`.
    pub look_up: fn(&str) -> Tool,
    /// Why an agent does not get a tool, as a clause, and what to do.
    pub withholds: fn(&Entry, &str) -> Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Known,
    Removed { release: &'static str, successor: Option<&'static str> },
    Unlisted,
    SlipFor(&'static str),
    Unknown,
}
