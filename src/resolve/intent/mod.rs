//! Whether a name that resolves to nothing was meant as a skill. Most are routes, flags and prose.

mod context;
mod exceptions;
mod forms;
mod likeness;
mod path_sentence;
pub mod path_wording;

pub use context::MentionContext;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use crate::base::span::Span;
use crate::model::Entry;
use crate::model::names::Resolution;
use crate::text::mentions::Form;

/// One entry's mentions, with what they resolve to.
pub struct EntryMentions<'a> {
    project: &'a Project,
    entry: &'a Entry,
    /// One for each of the entry's mentions.
    resolutions: &'a [Resolution],
    /// Its sections of related skills.
    related: &'a [Span],
    /// How many of the different hyphenated names in it exist, and how many there are.
    known_names: usize,
    names: usize,
    /// How many different one-word slash commands in it are not found.
    unknown_commands: usize,
}

impl<'a> EntryMentions<'a> {
    pub fn new(
        project: &'a Project,
        entry: &'a Entry,
        resolutions: &'a [Resolution],
        related: &'a [Span],
    ) -> Self {
        let (mut exists, mut unknown) = (FxHashMap::default(), FxHashSet::default());
        for (mention, resolution) in entry.mentions.iter().zip(resolutions) {
            if mention.form == Form::Slash && !is_compound(&mention.name) && resolution.target().is_none() {
                unknown.insert(&mention.name);
            }
            if mention.form != Form::Word && is_skill_shaped(&mention.name) && *mention.name != entry.name {
                exists.insert(&mention.name, resolution.target().is_some());
            }
        }
        let known_names = exists.values().filter(|&&exists| exists).count();
        Self {
            project,
            entry,
            resolutions,
            related,
            known_names,
            names: exists.len(),
            unknown_commands: unknown.len(),
        }
    }

    /// The mention at `index`.
    pub fn context(&self, index: usize) -> MentionContext<'_> {
        MentionContext::new(self, index)
    }
}

fn is_compound(name: &str) -> bool {
    name.contains(['-', ':'])
}

fn is_skill_shaped(name: &str) -> bool {
    is_compound(name) && !name.contains(|c: char| c.is_uppercase() || c == '_')
}
