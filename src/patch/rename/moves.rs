//! The folders, files and links that take the new name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::audit::Audit;
use crate::base::paths::{file_name, normalize, slashed};
use crate::base::phrase::code;
use crate::disk::walk::MAX_DEPTH;
use crate::model::Entry;
use crate::patch::diff::{self, Change};
use crate::patch::draft::{self, Draft};
use crate::resolve::Project;

pub struct Moves {
    /// Each place, with no link above it, and what it becomes.
    by_diff: BTreeMap<PathBuf, PathBuf>,
    /// What no diff can move: a repository, the working folder, and what lies outside the audit.
    by_hand: BTreeMap<PathBuf, PathBuf>,
}

impl Moves {
    pub fn plan(audit: &Audit, entries: &[&Entry], places: &[PathBuf], new: &str) -> Result<Self> {
        let Audit { files, project, .. } = audit;
        let mut moves = Self { by_diff: BTreeMap::new(), by_hand: BTreeMap::new() };
        for place in places.iter().map(|place| files.real_place(place)) {
            let name = file_name(&place);
            let extension = if files.is_folder(&place) { "" } else { ".md" };
            let is_old = |old: &String| format!("{old}{extension}") == name;
            let to = place.with_file_name(format!("{new}{extension}"));
            if to == place || !entries.iter().any(|entry| is_old(&entry.name) || is_old(&entry.folder_name)) {
                continue;
            }
            // Where letter case is ignored, `Research` stands in the way of `research` only as itself.
            if (files.exists(&to) || files.is_link(&to)) && !name.eq_ignore_ascii_case(&file_name(&to)) {
                bail!("the name {} is taken by {}", code(new), project.display(&to));
            }
            let is_fixed = !files.is_link(&place)
                && (files.is_repository(&place)
                    || project.options.environment.working_folder.starts_with(&place)
                    || !draft::is_audited(audit, &place));
            if is_fixed { &mut moves.by_hand } else { &mut moves.by_diff }.insert(place, to);
        }
        Ok(moves)
    }

    /// Where a path is once the patch is applied.
    fn after(&self, path: &Path) -> PathBuf {
        let moved = path
            .ancestors()
            .find_map(|above| Some((self.by_diff.get(above)?, path.strip_prefix(above).ok()?)));
        moved.map_or_else(|| path.to_owned(), |(to, inside)| to.iter().chain(inside).collect())
    }

    /// The drafts, all that moves, and those of `links` that lead into it.
    pub fn changes<'a>(
        &self,
        audit: &Audit,
        drafts: Vec<Draft>,
        links: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Vec<Change>> {
        let Audit { files, project, .. } = audit;
        let mut hunks: BTreeMap<PathBuf, String> =
            drafts.into_iter().filter_map(|draft| Some((draft.real_path.clone(), draft.hunks()?))).collect();
        let mut links: BTreeSet<PathBuf> = links.cloned().collect();
        for place in self.by_diff.keys() {
            if files.is_link(place) {
                links.insert(place.clone());
                continue;
            }
            for found in files.below(place, MAX_DEPTH, &[]) {
                let found =
                    found.with_context(|| format!("cannot list all of {}", project.display(place)))?;
                if !diff::can_name(&found.path) {
                    bail!("a diff cannot name {}; rename that first", project.display(&found.path));
                } else if found.is_link {
                    links.insert(found.path);
                } else if found.is_file {
                    hunks.entry(found.path).or_default();
                }
            }
        }
        let texts =
            hunks.into_iter().map(|(from, hunks)| Change::Move { to: self.after(&from), from, hunks });
        Ok(texts.chain(links.into_iter().filter_map(|link| self.relink(audit, link))).collect())
    }

    fn relink(&self, audit: &Audit, link: PathBuf) -> Option<Change> {
        let target = audit.files.link_target(&link)?;
        let (mut reached, mut retargeted) = (link.parent()?.to_owned(), PathBuf::new());
        for step in &target {
            reached = audit.files.real_place(&normalize(&reached.join(step)));
            let renamed = self.by_diff.get(&reached).filter(|_| reached.file_name() == Some(step));
            retargeted.push(renamed.and_then(|to| to.file_name()).unwrap_or(step));
        }
        let to = self.after(&link);
        (to != link || retargeted != target)
            .then(|| Change::Link { from: (link, slashed(&target)), to: (to, slashed(&retargeted)) })
    }

    pub fn left_to_move(&self, project: &Project) -> impl Iterator<Item = String> {
        self.by_hand.iter().map(|(from, to)| {
            let (from, to) = (project.display(from), project.display(to));
            format!("A diff cannot move {}. Once it is applied, rename that to {}.", code(from), code(to))
        })
    }
}
