//! Which entry a name means, to whom.

use std::cmp::Reverse;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layout, RealmId, Switch, SwitchTarget};
use super::{Collection, Entry, EntryId, Kind, LoadState, Placement};
use crate::text::words::{differ_by_a_word, nearest, slug};

const MOST_NAMESAKES: usize = 256;

pub const INVOCABLE: &[Kind] = &[Kind::Skill, Kind::Command];

/// Every name of every entry, as slugs.
#[derive(Debug, Default)]
pub struct Names {
    entries: FxHashMap<String, Vec<EntryId>>,
    /// Skill names by their length and one end: a slip seldom changes both ends.
    by_end: FxHashMap<(usize, [u8; 4]), Vec<String>>,
    /// Skill names by their first word.
    families: FxHashMap<String, Vec<EntryId>>,
    /// Skills by the title of their text, where that is not their name. A rename seldom reaches the title.
    by_title: FxHashMap<String, EntryId>,
    plugins: FxHashSet<String>,
    /// Names that no root holds, and that the tree still accounts for.
    pub unloaded: FxHashMap<String, Unloaded>,
    /// The documents, scripts and folders with names of several words, without their extensions.
    pub other_things: FxHashSet<String>,
    /// The plugins that a tree's settings switch on, and that it does not hold.
    pub borrowed_plugins: FxHashSet<String>,
    /// The kinds for which git ignores a whole root of the project.
    pub untracked_kinds: Vec<Kind>,
    inactive: FxHashMap<String, EntryId>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Unloaded {
    /// A workflow has the name, or a lock file, a submodule or `.gitignore` says that it is installed apart.
    Supplied,
    /// This file would define it, if a host read it.
    At(PathBuf, Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Found(EntryId),
    Disabled(EntryId),
    /// Only another host or profile has it.
    Elsewhere(EntryId),
    Missing,
}

impl Resolution {
    /// The entry in the same realm, whether or not it is switched on.
    pub fn target(self) -> Option<EntryId> {
        match self {
            Self::Found(id) | Self::Disabled(id) => Some(id),
            Self::Elsewhere(_) | Self::Missing => None,
        }
    }
}

impl Names {
    pub(super) fn index(layout: &Layout, entries: &[Entry]) -> Self {
        let mut names = Self::default();
        let given: FxHashMap<_, _> = layout.named_commands().map(|(names, file)| (file, names)).collect();
        for entry in entries {
            let mut keys = vec![slug(&entry.name), slug(&entry.folder_name)];
            if entry.inactive.is_some() {
                keys.into_iter().for_each(|key| _ = names.inactive.entry(key).or_insert(entry.id));
                continue;
            }
            keys.extend(given.get(&Some(entry.path())).map(|[name, _]| slug(name)));
            if entry.kind != Kind::Agent {
                names.add_spelling(&keys[0], entry.id);
            }
            if let Some(title) = title_as_name(entry).filter(|title| !keys.contains(title)) {
                names.by_title.entry(title).or_insert(entry.id);
            }
            for placement in &entry.placements {
                keys.push(slug(&placement.relative));
                keys.push(slug(&placement.relative.replace('/', ":")));
                if let Some(plugin) = &layout.root(placement.root).plugin {
                    // A plugin's agent goes by its subfolder and its `name`, whatever its file is called.
                    let subfolder = placement.relative.rsplit_once('/').filter(|_| entry.kind == Kind::Agent);
                    keys.extend(
                        subfolder
                            .map(|(folder, _)| slug(&format!("{}:{}", folder.replace('/', ":"), entry.name))),
                    );
                    let plugin = slug(&plugin.name);
                    let qualified: Vec<_> = keys.iter().map(|key| format!("{plugin}:{key}")).collect();
                    keys.extend(qualified);
                    names.plugins.insert(plugin);
                }
                let namespace =
                    placement.namespace.as_deref().or(layout.root(placement.root).namespace.as_deref());
                keys.extend(namespace.map(|namespace| format!("{namespace}:{}", slug(&entry.name))));
                keys.sort();
                keys.dedup();
                keys.truncate(32);
            }
            for key in keys.into_iter().filter(|key| !key.is_empty()) {
                names.entries.entry(key).or_default().push(entry.id);
            }
        }
        names
    }

    fn add_spelling(&mut self, name: &str, id: EntryId) {
        for end in ends(name, name.len()) {
            self.by_end.entry((name.len(), end)).or_default().push(name.to_owned());
        }
        if let Some((first, _)) = name.split_once('-') {
            self.families.entry(first.to_owned()).or_default().push(id);
        }
    }

    /// Every entry that answers to the name, for any host.
    pub fn all(&self, name: &str) -> &[EntryId] {
        let is_slug = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b':'));
        let found = if is_slug { self.entries.get(name) } else { self.entries.get(&slug(name)) };
        found.map_or(&[], Vec::as_slice)
    }

    /// The skill or command name that `name` is most likely a slip for. `nosql` is no slip for `sql`.
    pub fn near_miss(&self, name: &str) -> Option<&str> {
        let name = slug(name);
        let lengths = name.len().saturating_sub(2)..=name.len() + 2;
        let keys = lengths.flat_map(|length| ends(&name, length).map(|end| (length, end)));
        let candidates = keys.filter_map(|key| self.by_end.get(&key)).flat_map(|names| names.iter().take(64));
        nearest(&name, candidates.map(String::as_str))
            .filter(|near| !name.ends_with(near) && !differ_by_a_word(&name, near))
    }

    /// The skills and commands whose names start with the same word.
    pub fn family(&self, name: &str) -> &[EntryId] {
        let first = name.split_once('-').and_then(|(first, _)| self.families.get(first));
        first.map_or(&[], Vec::as_slice)
    }

    /// An inactive entry of this name. No name resolves to one.
    pub fn inactive(&self, name: &str) -> Option<EntryId> {
        self.inactive.get(&slug(name)).copied()
    }

    pub fn titled(&self, name: &str) -> Option<EntryId> {
        self.by_title.get(name).copied()
    }

    pub fn has_plugin(&self, name: &str) -> bool {
        self.plugins.contains(&slug(name))
    }
}

/// `seed-sorter` for "# Seed Sorter Skill" or "# Skill: seed-sorter (v2)".
fn title_as_name(entry: &Entry) -> Option<String> {
    let heading = entry.parsed.outline.title().filter(|_| entry.is_skill())?;
    let title = heading.title.of(entry.text()).trim_start_matches("Skill:");
    let opening = title.split([':', '(', '—', '·']).next()?.trim();
    // "Seed Sorter: a study" is about that subject, not named after it.
    let title = slug(if opening.contains(' ') { title } else { opening });
    Some(title.trim_end_matches("-skill").to_owned()).filter(|title| title.contains('-'))
}

/// The first and last bytes of a name; fewer for names of a short `length`.
fn ends(name: &str, length: usize) -> [[u8; 4]; 2] {
    let taken = (length / 3).clamp(1, 4);
    let key = |bytes: &mut dyn Iterator<Item = u8>| {
        std::array::from_fn(|at| bytes.next().filter(|_| at < taken).unwrap_or(0))
    };
    [key(&mut name.bytes()), key(&mut name.bytes().rev())]
}

impl Collection {
    /// What a name written in `from` means.
    pub fn resolve(&self, from: &Entry, name: &str, kinds: &[Kind]) -> Resolution {
        if self.names.all(name).is_empty() {
            return Resolution::Missing;
        }
        let in_realm = |placement: &Placement| {
            self.look_up(self.layout.root(placement.root).realm, Some(from), name, kinds)
        };
        let first = in_realm(from.placement());
        let mut others = from.placements[1..].iter().map(in_realm);
        others.find(|found| first.target().is_none() && found.target().is_some()).unwrap_or(first)
    }

    /// What a name means to a realm's host.
    pub fn resolve_in(&self, realm: RealmId, name: &str, kinds: &[Kind]) -> Resolution {
        self.look_up(realm, None, name, kinds)
    }

    fn look_up(&self, realm_id: RealmId, from: Option<&Entry>, name: &str, kinds: &[Kind]) -> Resolution {
        let realm = self.layout.realm(realm_id);
        let own_plugin =
            from.and_then(|from| self.root_of(from).plugin.as_ref()).map(|plugin| &plugin.folder);
        let rank = |entry: &Entry, placement: &Placement| {
            let root = self.layout.root(placement.root);
            let other = self.layout.realm(root.realm);
            let is_same_host = realm.host.is_none() || other.host.is_none() || realm.host == other.host;
            // `agents/` beside `commands/` is installed with it, whichever host each looks written for.
            let is_beside =
                || from.is_some_and(|from| self.root_of(from).path.parent() == root.path.parent());
            let is_visible = root.realm == realm_id || (!realm.is_complete && (is_same_host || is_beside()));
            let is_foreign_plugin =
                root.plugin.as_ref().is_some_and(|plugin| Some(&plugin.folder) != own_plugin);
            let is_disabled = matches!(placement.state, LoadState::Disabled { .. });
            let order =
                (entry.kind, placement.state != LoadState::Found, root.realm != realm_id, is_foreign_plugin);
            (!is_visible, is_disabled, order)
        };
        // Entries are in the order of their roots, so among very many namesakes these are the nearest.
        let all = self.names.all(name);
        let middle = from.map_or(0, |from| all.partition_point(|id| *id < from.id));
        let nearest = all.iter().skip(middle.saturating_sub(MOST_NAMESAKES / 2)).take(MOST_NAMESAKES);
        let candidates = nearest.map(|&id| self.entry(id)).filter(|entry| kinds.contains(&entry.kind));
        // Comparing paths is slow, so it only breaks ties.
        let nearness = |entry: &Entry| Reverse(from.map_or(0, |from| shared_length(from, entry)));
        let best = candidates
            .flat_map(|entry| entry.placements.iter().map(move |placement| (rank(entry, placement), entry)))
            .min_by(|(one_rank, one), (other_rank, other)| {
                one_rank
                    .cmp(other_rank)
                    .then_with(|| (nearness(one), one.id).cmp(&(nearness(other), other.id)))
            });
        match best {
            None => Resolution::Missing,
            Some(((true, ..), entry)) => Resolution::Elsewhere(entry.id),
            Some(((_, true, _), entry)) => Resolution::Disabled(entry.id),
            Some((_, entry)) => Resolution::Found(entry.id),
        }
    }

    /// The name of a neighbour of `from` that is `bare` with a prefix. One plain word may gain only one more.
    pub fn with_prefix(&self, from: &Entry, bare: &str) -> Option<&str> {
        let is_prefix =
            |rest: &str| rest.ends_with('-') && (bare.contains('-') || rest.matches('-').count() == 1);
        let mut names = self.neighbours(from).map(|other| other.name.as_str());
        names.find(|name| name.strip_suffix(bare).is_some_and(is_prefix))
    }

    /// The last setting that applies to a skill in this place.
    pub fn switch_for(&self, entry: &Entry, placement: &Placement) -> Option<&Switch> {
        let root = self.layout.root(placement.root);
        let applies = |switch: &&Switch| match &switch.target {
            SwitchTarget::Name(name) => {
                root.plugin.is_none() && (*name == entry.name || *name == entry.folder_name)
            }
            SwitchTarget::NameInAnyCase(name) => name.eq_ignore_ascii_case(&entry.name),
            SwitchTarget::Folder(name) => root.plugin.is_none() && *name == entry.folder_name,
            SwitchTarget::File(path) => {
                path == entry.path() || *path == root.path.join(&placement.relative).join("SKILL.md")
            }
        };
        self.layout.realm(root.realm).switches.iter().rfind(applies).filter(|_| entry.kind != Kind::Agent)
    }
}

fn shared_length(one: &Entry, other: &Entry) -> usize {
    if one.placement().root == other.placement().root {
        return usize::MAX;
    }
    // Comparing bytes is many times faster than comparing components.
    let [one, other] = [one, other].map(|entry| entry.path().as_os_str().as_encoded_bytes());
    let shared = one.iter().zip(other).take_while(|(a, b)| a == b);
    shared.filter(|(byte, _)| std::path::is_separator(char::from(**byte))).count()
}
