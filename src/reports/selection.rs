//! Which skills a command's arguments name.

use std::path::Path;

use anyhow::{Result, bail};

use crate::base::paths::file_name;
use crate::model::Entry;
use crate::model::layout::Stray;
use crate::reports::View;
use crate::scan::arguments::{as_path, enclosing_skill};
use crate::text::words::{slug, suggestion};

/// The named skills. With no names: the skill that the working folder is in, else all of them.
pub fn skills<'a>(view: &'a View, arguments: &[String]) -> Result<Vec<&'a Entry>> {
    let mut chosen = Vec::new();
    for argument in arguments {
        let found = matching(view, argument);
        if found.is_empty() {
            bail!(unknown(view, argument));
        }
        chosen.extend(found);
    }
    if arguments.is_empty() {
        chosen = enclosing_skill(&view.audit.files, &view.options.environment)
            .map(|folder| at_path(view, folder))
            .unwrap_or_default();
    }
    if chosen.is_empty() {
        chosen = view.skills().collect();
    }
    if chosen.is_empty() {
        bail!("found agents or commands, but no skills");
    }
    let mut seen = rustc_hash::FxHashSet::default();
    chosen.retain(|skill| seen.insert(skill.id));
    Ok(chosen)
}

/// Every skill that answers to a name or lies at a path.
pub fn matching<'a>(view: &'a View, argument: &str) -> Vec<&'a Entry> {
    let by_path = as_path(&view.audit.files, &view.options.environment, argument)
        .map(|path| at_path(view, &path))
        .unwrap_or_default();
    if !by_path.is_empty() {
        return by_path;
    }
    let named = view
        .names
        .all(argument.trim_start_matches('$').trim_end_matches('/'))
        .iter()
        .map(|&id| view.entry(id));
    named.filter(|entry| entry.is_skill() && entry.is_audited).collect()
}

/// What lies in a root under a name, or at a path, without being a skill.
pub fn strays<'a>(view: &'a View, argument: &str) -> Vec<&'a Stray> {
    let environment = &view.options.environment;
    let (path, name) =
        (environment.absolute(&environment.expand(argument)), slug(argument.trim_end_matches('/')));
    let is_named =
        |stray: &&Stray| stray.path == path || slug(file_name(&stray.path).trim_end_matches(".md")) == name;
    view.strays.iter().filter(is_named).collect()
}

/// The skill at a path or, failing that, the skills below it.
fn at_path<'a>(view: &'a View, path: &Path) -> Vec<&'a Entry> {
    let is_at = |skill: &Entry, path: &Path| {
        let mut places = skill
            .placements
            .iter()
            .map(|placement| view.layout.root(placement.root).path.join(&placement.relative));
        skill.folder() == path
            || skill.path() == path
            || places.any(|place| place == path || place.join("SKILL.md") == path)
    };
    let exact: Vec<_> = view.skills().filter(|skill| is_at(skill, path)).collect();
    if exact.is_empty() {
        view.skills().filter(|skill| skill.path().starts_with(path)).collect()
    } else {
        exact
    }
}

pub fn unknown(view: &View, argument: &str) -> String {
    let set_aside = view.names.inactive(argument).map(|id| view.entry(id));
    if let Some((entry, inactive)) = set_aside.and_then(|entry| Some((entry, entry.inactive.as_ref()?))) {
        let (path, why) = (view.display(entry.path()), inactive.reason.label());
        return format!(
            "`{argument}` is only at {path}, which is inactive ({why}). Give its path, or --include-inactive"
        );
    }
    let is_other_kind =
        |entry: &&Entry| entry.is_audited && !entry.is_skill() && slug(&entry.name) == slug(argument);
    if let Some(entry) = view.entries.iter().find(is_other_kind) {
        let (kind, path) = (entry.kind.noun(), view.display(entry.path()));
        return format!(
            "there is no skill `{argument}`, only the {kind} {path}. `skills-audit why {argument}` gives its findings"
        );
    }
    let nearest = suggestion(argument, view.skills().map(|skill| skill.name.as_str()));
    let hint = match (nearest, view.options.is_installed()) {
        (Some(name), _) => format!("Did you mean `{name}`?"),
        (None, true) => {
            "`skills-audit hierarchy` lists the installed skills; `--root DIR` looks in another folder"
                .to_owned()
        }
        (None, false) => "`skills-audit hierarchy` on the same folder lists its skills".to_owned(),
    };
    format!("there is no skill `{argument}`. {hint}")
}
