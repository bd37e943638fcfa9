//! What the argument of `why` names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::base::phrase::count;
use crate::hosts::records::list_archive;
use crate::model::layout::{Realm, RealmId, Stray};
use crate::model::{Entry, EntryId, Kind};
use crate::reports::{View, selection};

pub struct Target<'a> {
    pub name: String,
    /// Every file that answers to the name, whether or not it loads. Empty for a missing name.
    pub copies: Vec<&'a Entry>,
    /// What lies in a root under the name without being a skill.
    pub strays: Vec<&'a Stray>,
    /// The folders of that name in Hermes's archives.
    pub archived: Vec<(RealmId, PathBuf)>,
}

impl<'a> Target<'a> {
    pub fn find(view: &'a View, argument: &str) -> Result<Self> {
        let name = argument.trim().trim_start_matches(['/', '$']).trim_end_matches('/');
        if name.is_empty() {
            let example = view.skills().next().map_or("NAME", |skill| &skill.name);
            bail!("`why` needs the name of a skill, as in `skills-audit why {example}`");
        }
        let path = crate::scan::arguments::as_path(&view.audit.files, &view.options.environment, argument);
        let mut copies = match &path {
            Some(path) => at_path(view, argument, path)?,
            None => Vec::new(),
        };
        if copies.is_empty() {
            copies = named(view, name);
        }
        let strays = selection::strays(view, argument);
        let in_archive = |(index, realm): (usize, &Realm)| {
            let mut archive =
                realm.host?.facts().has_archive.then(|| list_archive(&view.audit.files, &realm.home))?;
            Some((RealmId(index), archive.remove(name)?))
        };
        let archived = view.layout.realms.iter().enumerate().filter_map(in_archive).collect();
        Ok(Self { name: copies.first().map_or(name, |copy| &copy.name).to_owned(), copies, strays, archived })
    }

    pub fn has(&self, id: EntryId) -> bool {
        self.copies.iter().any(|copy| copy.id == id)
    }
}

fn at_path<'a>(view: &'a View, argument: &str, path: &Path) -> Result<Vec<&'a Entry>> {
    let mut found = selection::matching(view, argument);
    if found.is_empty() {
        found.extend(view.entries.iter().filter(|entry| entry.path() == path || entry.folder() == path));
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
fn named<'a>(view: &'a View, name: &str) -> Vec<&'a Entry> {
    let all = view.names.all(name).iter().map(|&id| view.entry(id));
    let (agents, others): (Vec<_>, Vec<_>) = all.partition(|entry| entry.kind == Kind::Agent);
    if others.is_empty() { agents } else { others }
}
