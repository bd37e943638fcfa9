//! Sorts skills that no parent claims into groups.

use std::collections::BTreeMap;

use crate::base::paths::file_name;
use crate::model::layout::Scope;
use crate::model::{Entry, Kind};
use crate::reports::View;

/// A name and its members.
type Group<'a> = (String, Vec<&'a Entry>);

fn configured_group<'a>(view: &'a View, skill: &Entry) -> Option<&'a String> {
    view.audit.config.groups.iter().find(|(_, members)| members.is_match(&skill.name)).map(|(name, _)| name)
}

/// A skill's group: from the config, else its plugin, its `category` or its folder.
pub fn group_of(view: &View, skill: &Entry) -> Option<String> {
    let root = view.root_of(skill);
    let has_several_roots = view.layout.roots.iter().filter(|root| root.kind == Kind::Skill).nth(1).is_some();
    // A manifest may name each skill's own folder as a root.
    let below_plugin = || {
        let below = skill.folder().strip_prefix(root.plugin.as_ref()?.folder.join("skills")).ok()?;
        Some(file_name(below.parent()?)).filter(|category| !category.is_empty())
    };
    let has_several_plugins = || {
        view.layout.roots.iter().any(|other| {
            other.kind == Kind::Skill
                && other.plugin.as_ref().map(|plugin| &plugin.name)
                    != root.plugin.as_ref().map(|plugin| &plugin.name)
        })
    };
    let folder = || {
        let category = skill
            .placement()
            .relative
            .split_once('/')
            .map(|(first, _)| first.to_owned())
            .or_else(below_plugin);
        category.or_else(|| (root.scope == Scope::Folder && has_several_roots).then(|| root.short_name()))
    };
    let group = (configured_group(view, skill).cloned())
        .or_else(|| root.plugin.as_ref().filter(|_| has_several_plugins()).map(|plugin| plugin.name.clone()))
        .or_else(folder)
        .or_else(|| skill.frontmatter().loose_text("category").map(|(category, _)| category.to_owned()));
    match (&view.realm_of(skill).profile, group) {
        (Some(profile), Some(group)) => Some(format!("{profile}: {group}")),
        (profile, group) => group.or(profile.clone()),
    }
}

/// The groups, and the skills in none. A lone skill makes a group only if the config says so.
pub(super) fn partition<'a>(
    view: &View,
    skills: impl Iterator<Item = &'a Entry>,
) -> (Vec<Group<'a>>, Vec<&'a Entry>) {
    let mut by_group = BTreeMap::<Option<String>, Vec<&Entry>>::new();
    skills.for_each(|skill| by_group.entry(group_of(view, skill)).or_default().push(skill));
    let has_few_groups = by_group.len() <= 12;
    let (mut groups, mut loose) = (Vec::new(), Vec::new());
    for (name, members) in by_group {
        match name
            .filter(|_| has_few_groups || members.len() > 1 || configured_group(view, members[0]).is_some())
        {
            Some(name) => groups.push((name, members)),
            None => loose.extend(members),
        }
    }
    loose.sort_by_key(|skill| &skill.name);
    (groups, loose)
}
