//! Which entries a host's settings switch off, and which of several namesakes it takes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Clash, Identity};
use crate::model::bundle::BundledFile;
use crate::model::layout::{RootId, Visibility};
use crate::model::{Collection, Entry, EntryId, Kind, LoadState, Placement};

impl Collection {
    /// Each name that one host knows different files by, with those files in order of precedence.
    pub fn clashes(&self) -> Vec<(&str, Vec<(&Entry, &Placement)>)> {
        let is_shared = |name: &str| self.names.all(name).len() > 1;
        let mut groups = BTreeMap::<_, Vec<(&Entry, &Placement)>>::new();
        for entry in
            self.entries.iter().filter(|entry| is_shared(&entry.name) || is_shared(&entry.folder_name))
        {
            for placement in entry
                .placements
                .iter()
                .filter(|place| matches!(place.state, LoadState::Found | LoadState::Shadowed { .. }))
            {
                let root = self.layout.root(placement.root);
                // A plugin's agent goes by `plugin:subfolder:name`.
                let subfolder = Some(entry.folder()).filter(|_| entry.kind == Kind::Agent);
                let plugin = root.plugin.as_ref().map(|plugin| (&plugin.folder, subfolder));
                let host = self.layout.host_of(root);
                if host.is_some_and(|host| self.reading(entry, placement, host).refusal().is_some()) {
                    continue;
                }
                let is_a_skill =
                    entry.kind == Kind::Command && host.is_some_and(|host| host.facts().commands_are_skills);
                let kind = if is_a_skill { Kind::Skill } else { entry.kind };
                let declared = Some(entry.name.as_str()).filter(|_| entry.kind != Kind::Command);
                for name in declared.into_iter().chain([self.identity(entry, placement)]) {
                    let group = groups.entry((root.realm, plugin, kind, name)).or_default();
                    if group.last().is_none_or(|(last, _)| last.id != entry.id) {
                        group.push((entry, placement));
                    }
                }
            }
        }
        let mut clashes: Vec<_> = groups
            .into_iter()
            .filter(|(_, group)| group.len() > 1)
            .map(|((.., name), group)| (name, group))
            .collect();
        for (name, group) in &mut clashes {
            group.sort_by_key(|(entry, placement)| {
                let agents = self
                    .host_of(placement)
                    .and_then(|host| host.facts().agents)
                    .filter(|_| entry.kind == Kind::Agent);
                let later = agents.is_some_and(|agents| agents.later_file_wins).then_some(Reverse(entry.id));
                // A skill hides a command of its name, but in a plugin it is the other way round.
                let is_in_plugin = self.layout.root(placement.root).plugin.is_some();
                let gives_way = entry.is_skill() == is_in_plugin;
                (self.identity(entry, placement) != *name, gives_way, placement.root, later, entry.id)
            });
        }
        clashes
    }

    /// The skill's documents that its host would also take for skills, each with the name that it answers to.
    pub fn documents_taken_for_skills<'e>(
        &self,
        skill: &'e Entry,
        placement: &Placement,
    ) -> impl Iterator<Item = (&'e str, &'e BundledFile)> + use<'e> {
        let search = self
            .host_of(placement)
            .map(|host| &host.facts().search)
            .filter(|search| search.takes_any_markdown);
        search.into_iter().flat_map(|search| {
            let is_sample = |file: &BundledFile| {
                file.path.split_once('/').is_some_and(|(top, _)| search.sample_folders.contains(&top))
            };
            let others = skill.bundle.files.iter().filter(move |file| !is_sample(file));
            others.filter_map(|file| Some((file.name().strip_suffix(".md")?, file)))
        })
    }

    /// Whether the place is in another host's folder, and this host has an entry of that name in its own.
    pub fn has_own_copy(&self, entry: &Entry, placement: &Placement) -> bool {
        let root = self.layout.root(placement.root);
        let is_own = |place: &Placement| {
            let other = self.layout.root(place.root);
            other.realm == root.realm && !other.is_borrowed && place.state.is_reached()
        };
        let namesakes = self.namesakes(&entry.name);
        root.is_borrowed
            && namesakes
                .filter(|other| other.kind == entry.kind)
                .any(|other| other.placements.iter().any(is_own))
    }

    /// The name by which the host decides that one entry replaces another.
    fn identity<'e>(&self, entry: &'e Entry, placement: &'e Placement) -> &'e str {
        let goes_by_folder =
            self.host_of(placement).is_some_and(|host| host.facts().identity == Identity::Folder);
        match entry.kind {
            Kind::Command => &placement.relative,
            Kind::Skill if goes_by_folder && self.layout.root(placement.root).plugin.is_none() => {
                &placement.relative
            }
            _ => &entry.name,
        }
    }
}

/// Marks what the hosts' settings switch off, then what a same-named entry hides.
pub fn settle_states(collection: &mut Collection) {
    super::layout::claim_plain_agents(collection);
    for step in [disabled, shadowed] {
        for (id, root, state) in step(collection) {
            let placements = &mut collection.entries[id.index()].placements;
            placements
                .iter_mut()
                .filter(|placement| placement.root == root)
                .for_each(|placement| placement.state = state.clone());
        }
    }
}

type Change = (EntryId, RootId, LoadState);

fn disabled(collection: &Collection) -> Vec<Change> {
    let placements = collection
        .entries
        .iter()
        .flat_map(|entry| entry.placements.iter().map(move |placement| (entry, placement)));
    let change = |(entry, placement): (&Entry, &Placement)| {
        let switch =
            collection.switch_for(entry, placement).filter(|switch| switch.visibility == Visibility::Off);
        let by = collection
            .layout
            .root(placement.root)
            .disabled_by
            .as_ref()
            .or(switch.map(|switch| &switch.source))?;
        Some((entry.id, placement.root, LoadState::Disabled { by: by.clone() }))
    };
    placements.filter(|(_, placement)| placement.state == LoadState::Found).filter_map(change).collect()
}

fn shadowed(collection: &Collection) -> Vec<Change> {
    let mut changes = Vec::new();
    for (name, group) in collection.clashes() {
        let (winner, placement) = group[0];
        if collection
            .host_of(placement)
            .is_some_and(|host| host.facts().clash_for(winner.kind) == Clash::FirstWins)
        {
            let hidden =
                group[1..].iter().filter(|(entry, placement)| collection.identity(entry, placement) == name);
            changes.extend(
                hidden.map(|(entry, placement)| {
                    (entry.id, placement.root, LoadState::Shadowed { by: winner.id })
                }),
            );
        }
    }
    changes
}
