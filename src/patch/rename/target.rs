//! What is to be renamed, and whether it may have the new name.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::audit::Audit;
use crate::base::phrase::{code, list};
use crate::model::{Entry, Kind};
use crate::scan::arguments::as_path;
use crate::scan::uses::home;
use crate::text::words::suggestion;

/// The entry at a path, or every copy of a name: its skills and command files, else its agents. Never empty.
pub fn find<'a>(audit: &'a Audit, old: &str) -> Result<Vec<&'a Entry>> {
    let Audit { files, project, .. } = audit;
    let path = as_path(files, &project.options.environment, old).map(|path| files.real(&path));
    let is_at_path = |entry: &&Entry| {
        path.as_ref()
            .is_some_and(|path| [home(entry), entry.path()].iter().any(|own| files.real(own) == *path))
    };
    // A bare name means every copy, even from the folder that holds one.
    let is_path = old.contains(['/', '\\', '.']);
    let mut found: Vec<&Entry> = project.audited().filter(|_| is_path).filter(is_at_path).collect();
    if found.is_empty() {
        let named = project.names.all(old.trim_start_matches('$')).iter().map(|&id| project.entry(id));
        let (agents, others): (Vec<_>, Vec<_>) =
            named.filter(|entry| entry.is_audited).partition(|entry| entry.kind == Kind::Agent);
        found = if others.is_empty() { agents } else { others };
    }
    if found.is_empty() {
        let nearest = suggestion(old, project.audited().map(|entry| entry.name.as_str()));
        let hint = nearest.map(|name| format!(". Did you mean {}?", code(name))).unwrap_or_default();
        bail!("there is no skill or agent {} to rename{hint}", code(old));
    }
    found.retain(|entry| !project.is_third_party(entry));
    if found.is_empty() {
        bail!("{} belongs to an installed plugin, whose next update would undo the rename", code(old));
    }
    let plugins: BTreeSet<&str> = found
        .iter()
        .filter_map(|entry| Some(project.root_of(entry).plugin.as_ref()?.name.as_str()))
        .collect();
    if plugins.len() > 1 {
        let choices = plugins.iter().map(|plugin| code(format!("{plugin}:{}", found[0].name)));
        bail!("several plugins have {}. Name one of {}", code(old), list(choices));
    }
    Ok(found)
}

/// The new name without a leading `/`, if it is valid and free.
pub fn check_name<'a>(audit: &Audit, entries: &[&Entry], new: &'a str) -> Result<&'a str> {
    let project = &audit.project;
    let new = new.strip_prefix('/').unwrap_or(new);
    // A collection that is named in PAI's TitleCase may stay so.
    let is_title_case = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(|c| c.is_ascii_alphanumeric())
    };
    let spelt =
        if is_title_case(new) && is_title_case(&entries[0].name) { new.to_lowercase() } else { new.into() };
    let is_number = !new.is_empty() && new.bytes().all(|byte| byte.is_ascii_digit());
    let refusal = crate::hosts::spec::refuses_name(&spelt).or(is_number.then_some("is a number"));
    if let Some(cause) = new.is_empty().then_some("is empty").or(refusal) {
        bail!("{} is not a valid name: it {cause}", code(new));
    }
    if entries.iter().all(|entry| entry.name == new && entry.folder_name == new) {
        bail!("it is already called {}", code(new));
    }
    let is_agent = entries[0].kind == Kind::Agent;
    let mut bearers = project.names.all(new).iter().map(|&id| project.entry(id));
    let is_rival = |other: &&Entry| {
        (other.kind == Kind::Agent) == is_agent && !entries.iter().any(|own| own.id == other.id)
    };
    if let Some(other) = bearers.find(is_rival) {
        bail!("the name {} is taken by {}", code(new), project.display(other.path()));
    }
    let mut hosts = entries
        .iter()
        .filter(|_| !is_agent)
        .flat_map(|entry| entry.placements.iter().filter_map(|placement| project.host_of(placement)));
    if let Some(host) = hosts.find(|host| host.facts().built_in_commands.contains(new)) {
        bail!("the name {} is taken by a command of {}", code(new), host.title());
    }
    Ok(new)
}
