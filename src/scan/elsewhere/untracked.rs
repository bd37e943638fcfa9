//! The places that a checkout leaves empty on purpose.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::disk::Files;
use crate::disk::ignored::GitIgnores;
use crate::disk::walk::Folder;
use crate::model::layout::{Layout, Scope};
use crate::model::{Host, Kind};
use crate::text::words::Pattern;

/// Made-up paths, to ask `.gitignore` about.
const NEW_ENTRIES: [(Kind, &str); 2] = [(Kind::Skill, "skills/any/SKILL.md"), (Kind::Agent, "agents/any.md")];

static SUBMODULE: Pattern = Pattern::new(r"(?mR)^[ \t]*path *= *(.+?) *$");

pub struct Untracked<'a> {
    files: &'a Files,
    folders: &'a [Folder],
    ignores: GitIgnores<'a>,
    /// Looked for on first need, since it takes a pass over every folder.
    submodules: OnceLock<Vec<PathBuf>>,
}

impl<'a> Untracked<'a> {
    pub fn new(files: &'a Files, folders: &'a [Folder]) -> Self {
        Self { files, folders, ignores: GitIgnores::new(files), submodules: OnceLock::new() }
    }

    /// A fetched one shows what it holds.
    fn unfetched_submodules(&self) -> Vec<PathBuf> {
        let mut submodules = Vec::new();
        let mut pending: Vec<_> = self.folders.iter().collect();
        while let Some(folder) = pending.pop() {
            pending.extend(&folder.folders);
            let list =
                folder.file(".gitmodules").and_then(|file| self.files.text(&file.path_in(&folder.path)).ok());
            for module in list.iter().flat_map(|list| SUBMODULE.captures_iter(&list.text)) {
                submodules.push(folder.real().join(&module[1]));
            }
        }
        submodules.retain(|module| self.files.children(module).is_empty());
        submodules
    }

    /// The kinds of which git would leave out a new entry, in each host's folder that the project has. If it has
    /// none, they may be left out whole.
    pub fn kinds(&self, layout: &Layout) -> Vec<Kind> {
        let is_ignored = |top: &Folder, new: &str| {
            let roots = layout.roots.iter().filter(|root| root.scope == Scope::Project);
            let folders = roots.filter_map(|root| root.path.parent());
            let mut own = folders.filter(|folder| folder.parent() == Some(&top.path)).peekable();
            let covers = |folder: &Path| self.ignores.covering(&top.path, &folder.join(new)).is_some();
            let mut usual = Host::MAJOR.into_iter().flat_map(|host| host.facts().folder_names);
            if own.peek().is_some() {
                own.all(covers)
            } else {
                usual.any(|name| covers(&top.path.join(name)))
            }
        };
        let is_left_out = |(_, new): &(Kind, &str)| self.folders.iter().any(|top| is_ignored(top, new));
        NEW_ENTRIES.into_iter().filter(is_left_out).map(|(kind, _)| kind).collect()
    }

    /// Whether git would leave out the file that an entry in `folder` names.
    pub fn covers(&self, folder: &Path, file: &Path) -> bool {
        let Some(top) = folder.ancestors().find(|above| file.starts_with(above)) else { return false };
        let is_ignored = |path: &Path| self.ignores.covering(top, path).is_some();
        // A rule that ignores everything, as in a repository of dotfiles, says nothing of this file.
        self.submodules
            .get_or_init(|| self.unfetched_submodules())
            .iter()
            .any(|module| file.starts_with(module))
            || (is_ignored(file) && !is_ignored(&folder.join("any-document.md")))
    }
}
