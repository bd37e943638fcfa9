//! What the argument of `why` names.

use anyhow::{Result, bail};

use crate::environment::file_name;
use crate::model::layout::Stray;
use crate::model::{Collection, Entry, EntryId, Kind};
use crate::parse::words::slug;
use crate::phrase::count;
use crate::reports::selection;

pub struct Target<'a> {
    pub name: String,
    /// Every file that answers to the name, whether or not it loads. Empty for a missing name.
    pub copies: Vec<&'a Entry>,
    /// What lies in a root under the name without being a skill.
    pub strays: Vec<&'a Stray>,
}

impl<'a> Target<'a> {
    pub fn find(collection: &'a Collection, argument: &str) -> Result<Self> {
        let name = argument.trim().trim_start_matches(['/', '$']).trim_end_matches('/');
        if name.is_empty() {
            let example = collection.skills().next().map_or("NAME", |skill| &skill.name);
            bail!("`why` needs the name of a skill, as in `skills-audit why {example}`");
        }
        let path = selection::as_path(&collection.settings.environment, argument);
        let mut copies = match &path {
            Some(path) => at_path(collection, argument, path)?,
            None => Vec::new(),
        };
        if copies.is_empty() {
            copies = named(collection, name);
        }
        let is_named = |stray: &&Stray| {
            Some(&stray.path) == path.as_ref()
                || slug(file_name(&stray.path).trim_end_matches(".md")) == slug(name)
        };
        let strays = collection.strays.iter().filter(is_named).collect();
        Ok(Self { name: copies.first().map_or(name, |copy| &copy.name).to_owned(), copies, strays })
    }

    pub fn has(&self, id: EntryId) -> bool {
        self.copies.iter().any(|copy| copy.id == id)
    }
}

fn at_path<'a>(collection: &'a Collection, argument: &str, path: &std::path::Path) -> Result<Vec<&'a Entry>> {
    let mut found = selection::matching(collection, argument);
    if found.is_empty() {
        found
            .extend(collection.entries.iter().filter(|entry| entry.path() == path || entry.folder() == path));
    }
    if let Some(other) = found.iter().find(|entry| entry.name != found[0].name) {
        bail!(
            "`{argument}` holds {}. Name one, as in `skills-audit why {} --root {argument}`",
            count(found.len(), other.kind.noun()),
            found[0].name
        );
    }
    Ok(found)
}

/// The skills and command files of a name, those of disabled plugins too; failing those, the agents.
fn named<'a>(collection: &'a Collection, name: &str) -> Vec<&'a Entry> {
    let all = collection.names.all(name).iter().map(|&id| collection.entry(id));
    let (agents, others): (Vec<_>, Vec<_>) = all.partition(|entry| entry.kind == Kind::Agent);
    if others.is_empty() { agents } else { others }
}
