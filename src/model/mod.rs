//! What was read, as plain data.

pub mod bundle;
pub mod deny_rule;
mod entry;
mod host;
pub mod host_file;
pub mod inactive;
pub mod layout;
pub mod names;
pub mod options;
pub mod upkeep;

pub use entry::{Entry, EntryId, Kind, LoadState, Placement};
pub use host::{Host, Hosts};
use host_file::{HostFile, StrandedPath};
use layout::{Layout, Realm, Root, Stray};
use names::Names;
use options::Options;
use rustc_hash::FxHashSet;
use upkeep::Upkeep;

#[derive(Debug)]
pub struct Collection {
    pub options: Options,
    pub layout: Layout,
    /// Indexed by [`EntryId`]. Includes the neighbours that are read only to resolve names.
    pub entries: Vec<Entry>,
    pub strays: Vec<Stray>,
    pub host_files: Vec<HostFile>,
    /// In the order of the entries.
    pub stranded_paths: Vec<StrandedPath>,
    pub names: Names,
    pub read_me: ReadMe,
    pub upkeep: Upkeep,
}

/// What the `README.md` at the top of a tree says.
#[derive(Debug, Default)]
pub struct ReadMe {
    /// The hosts that it leaves out. Empty if it names none, or is for any.
    pub unmeant_hosts: Hosts,
    /// `package.json` has a key for a host that is not audited, and the read-me does not name the default one.
    pub is_for_unknown_host: bool,
    /// The names that it gives beside a source outside the tree, and those in a list of dependencies beside it.
    pub borrowed: FxHashSet<String>,
}

impl Collection {
    pub fn new(options: Options, layout: Layout, entries: Vec<Entry>, strays: Vec<Stray>) -> Self {
        let names = Names::index(&layout, &entries);
        let (host_files, stranded_paths) = (Vec::new(), Vec::new());
        Self {
            options,
            layout,
            entries,
            strays,
            host_files,
            stranded_paths,
            names,
            read_me: ReadMe::default(),
            upkeep: Upkeep::default(),
        }
    }

    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id.index()]
    }

    pub fn audited(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_audited)
    }

    /// What was asked about, active or not.
    pub fn listed(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        let is_listed =
            move |entry: &&Entry| entry.kind == kind && (entry.is_audited || entry.inactive.is_some());
        self.entries.iter().filter(is_listed)
    }

    pub fn skills(&self) -> impl Iterator<Item = &Entry> {
        self.audited().filter(|entry| entry.kind == Kind::Skill)
    }

    pub fn agents(&self) -> impl Iterator<Item = &Entry> {
        self.audited().filter(|entry| entry.kind == Kind::Agent)
    }

    /// The entries nearest to this one in its realm. The bound keeps comparisons linear.
    pub fn neighbours(&self, entry: &Entry) -> impl Iterator<Item = &Entry> {
        const EACH_SIDE: usize = 100;
        let realm = self.root_of(entry).realm;
        let near = self.entries[entry.id.index().saturating_sub(EACH_SIDE)..].iter().take(2 * EACH_SIDE);
        near.filter(move |other| self.root_of(other).realm == realm)
    }

    /// The first entries that answer to a name, for any host. The bound keeps comparisons linear.
    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        const MOST: usize = 64;
        self.names.all(name).iter().take(MOST).map(|&id| self.entry(id))
    }

    /// The root of the entry's first placement.
    pub fn root_of(&self, entry: &Entry) -> &Root {
        self.layout.root(entry.placement().root)
    }

    pub fn realm_of(&self, entry: &Entry) -> &Realm {
        self.layout.realm(self.root_of(entry).realm)
    }

    /// The hosts that the entry is judged for.
    pub fn hosts_of(&self, entry: &Entry) -> Hosts {
        entry.placements.iter().filter_map(|placement| self.host_of(placement)).collect()
    }

    pub fn host_of(&self, placement: &Placement) -> Option<Host> {
        self.layout.host_of(self.layout.root(placement.root))
    }

    pub fn is_third_party(&self, entry: &Entry) -> bool {
        entry.placements.iter().all(|placement| self.layout.root(placement.root).is_third_party)
    }

    /// Whether somebody else wrote it, so that the user's house style does not bind it.
    pub fn is_imported(&self, entry: &Entry) -> bool {
        self.is_third_party(entry) || !self.upkeep.origin(entry.id).is_local()
    }

    /// The entry's name, with as much of its place as tells it from others of that name.
    pub fn label(&self, entry: &Entry) -> String {
        let (root, name) = (self.root_of(entry), &entry.name);
        let is_twin = |twin: &&Entry| {
            twin.id != entry.id && twin.kind == entry.kind && twin.name == *name && twin.is_audited
        };
        let mut twins = self.names.all(name).iter().map(|&id| self.entry(id)).filter(is_twin).peekable();
        if twins.peek().is_none() {
            return name.clone();
        }
        let host = self.realm_of(entry).host.filter(|_| root.plugin.is_none());
        if let Some(host) = host.filter(|&host| twins.all(|twin| self.realm_of(twin).host != Some(host))) {
            return format!("{name} ({})", host.title());
        }
        match (&root.plugin, &self.realm_of(entry).profile, entry.placement().relative.rsplit_once('/')) {
            (Some(plugin), ..) => format!("{}:{name}", plugin.name),
            (_, Some(profile), _) => format!("{name} ({profile})"),
            (_, _, Some((category, _))) => format!("{category}/{name}"),
            _ => format!("{name} ({})", root.short_name()),
        }
    }

    /// A path as people are shown it.
    pub fn display(&self, path: &std::path::Path) -> String {
        self.options.environment.display(path)
    }
}
