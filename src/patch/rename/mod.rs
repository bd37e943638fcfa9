//! `patch --rename`: one diff that moves an entry and changes every sure use of its name.

mod leftovers;
mod moves;
mod target;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use leftovers::Leftovers;
use moves::Moves;

use super::diff::{self, Change};
use super::draft::Draft;
use super::fix::Obstacle;
use super::splice::{self, Splice};
use super::{Patch, base};
use crate::audit::Audit;
use crate::base::phrase::{code, count};
use crate::model::Entry;
use crate::scan::uses::{Scope, Search, Use};
use crate::text::frontmatter::scalar;

pub fn build(audit: &Audit, old: &str, new: &str) -> Result<Patch> {
    let Audit { files, project, .. } = audit;
    let entries = target::find(audit, old)?;
    let new = target::check_name(audit, &entries, new)?;
    let search = Search::new(files, project, &entries[0].name, &entries);
    let (audited, around) = (Scope::audited(files, project), Scope::around(files, project));
    let moves = Moves::plan(audit, &entries, search.places(), new)?;

    let mut searched: Vec<PathBuf> = audited.files.iter().chain(&around.files).cloned().collect();
    searched.sort();
    searched.dedup();
    let uses = search.find(&searched)?;
    let mut leftovers = Leftovers::default();
    let mut drafts = Vec::new();
    for in_file in uses.chunk_by(|a, b| a.location.path == b.location.path) {
        let is_audited =
            audited.files.binary_search_by(|path| path.as_path().cmp(&in_file[0].location.path)).is_ok();
        drafts.extend(rewrite(audit, &entries, in_file, new, is_audited, &mut leftovers)?);
    }
    let edited = drafts.len();
    let changes = moves.changes(audit, drafts, audited.links.iter().chain(&around.links))?;

    let paths = changes.iter().flat_map(Change::paths);
    let mut patch = Patch::new(audit, base::for_git(audit, paths), &changes);
    patch.remarks.extend(leftovers.describe(project));
    patch.remarks.extend(moves.left_to_move(project));
    patch.remarks.push(format!(
        "Renaming {} to {} changes {} in {}, and leaves {}.",
        code(&entries[0].name),
        code(new),
        count(uses.len() - leftovers.count(), "use"),
        count(edited, "file"),
        leftovers.count()
    ));
    Ok(patch)
}

/// One file with its sure uses changed. The others go to `leftovers`.
fn rewrite<'a>(
    audit: &Audit,
    entries: &[&Entry],
    uses: &'a [Use],
    new: &str,
    is_audited: bool,
    leftovers: &mut Leftovers<'a>,
) -> Result<Option<Draft>> {
    let path: &Path = &uses[0].location.path;
    let entry = entries.iter().find(|entry| audit.files.real(entry.path()) == path);
    let name_field = entry.and_then(|entry| entry.frontmatter().get("name")).map(|field| field.node.span);
    let draft = if is_audited { Draft::open(audit, path) } else { Err(Obstacle::NotAudited) };
    let blocked = draft.as_ref().map(|draft| diff::unchangeable_lines(&draft.content())).map_err(|why| *why);
    let mut splices = Vec::new();
    for found in uses {
        let obstacle = match &blocked {
            Ok(lines) => {
                found.location.line.filter(|line| lines.contains(line)).map(|_| Obstacle::Unprintable)
            }
            Err(obstacle) => Some(*obstacle),
        };
        match (name_field.filter(|field| field.contains(found.span.start())), found.doubt, obstacle) {
            (Some(_), _, Some(obstacle)) => {
                bail!("cannot change `name` in {}: {obstacle}", audit.project.display(path))
            }
            (Some(field), ..) if field == found.span => {
                splices.push(Splice { span: field, text: scalar(new) })
            }
            (Some(_), ..) | (None, None, None) => {
                splices.push(Splice { span: found.span, text: new.to_owned() })
            }
            (None, Some(doubt), _) => leftovers.add_doubtful(found, doubt),
            (None, None, Some(obstacle)) => leftovers.add_blocked(found, obstacle),
        }
    }
    let Ok(mut draft) = draft else { return Ok(None) };
    draft.text = splice::apply(&draft.text, &splices);
    Ok(draft.is_changed().then_some(draft))
}
