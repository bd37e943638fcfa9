//! Which hosts are asked for roots, and whose each root is.

use clap::ValueEnum;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Claim;
use super::audience::is_built_for;
use crate::base::environment::Environment;
use crate::disk::Files;
use crate::disk::walk::Folder;
use crate::model::layout::{Layout, Root, Scope};
use crate::model::options::Options;
use crate::model::{Collection, Host, Kind};

/// The roots that the chosen host, or else each host in use, would read from here.
pub fn installed(files: &Files, environment: &Environment, chosen: Option<Host>) -> Layout {
    let mut layout = Layout::default();
    for host in Host::running() {
        let facts = host.facts();
        let is_wanted = match chosen.filter(|chosen| !chosen.facts().is_validator) {
            Some(chosen) => host == chosen,
            None => {
                Host::MAJOR.contains(&host) || super::places::are_in_use(facts.places, files, environment)
            }
        };
        if is_wanted {
            (facts.discover)(files, environment, &mut layout);
        }
    }
    layout
}

/// Adds the roots of a folder in a tree, for each host that it is laid out for.
pub fn recognise(files: &Files, folder: &Folder, options: &Options, layout: &mut Layout) -> Claim {
    // To a validator every folder is just a folder of skills.
    let hosts = Host::running().filter(|_| !options.host.is_some_and(|host| host.facts().is_validator));
    let claims = hosts.map(|host| (host.facts().recognise)(files, folder, &options.environment, layout));
    claims.max().unwrap_or(Claim::Roots)
}

/// Gives every realm to the chosen host, and agents and commands of no one host to the default one.
pub fn assign_hosts(layout: &mut Layout, chosen: Option<Host>) {
    if let Some(chosen) = chosen {
        let own = layout.roots.iter().filter(|root| layout.host_of(root) == Some(chosen));
        let own_paths: FxHashSet<_> = own.map(|root| root.path.clone()).collect();
        let mut owners = FxHashMap::default();
        let realms = &layout.realms;
        layout.roots.retain(|root| match (realms[root.realm.0].host, root.kind) {
            (Some(host), _) if host == chosen => true,
            (Some(host), Kind::Skill) if !root.is_borrowed && !own_paths.contains(&root.path) => {
                // A folder that several hosts read is judged once.
                *owners.entry(root.path.clone()).or_insert(host) == host
            }
            (None, kind) => chosen.facts().reads_markdown(kind),
            _ => false,
        });
    }
    for root in &layout.roots {
        let host = &mut layout.realms[root.realm.0].host;
        *host = chosen.or(*host).or((root.kind != Kind::Skill).then_some(Host::DEFAULT));
    }
}

/// Gives a plain folder of agents to the host that its parent is named after, or whose marks most of them bear.
pub fn claim_plain_agents(collection: &mut Collection) {
    if collection.options.host.is_some() {
        return;
    }
    let is_plain = |root: &Root| root.kind == Kind::Agent && root.scope == Scope::Folder;
    let agents: Vec<_> =
        collection.entries.iter().filter(|entry| is_plain(collection.root_of(entry))).collect();
    let mut claims = Vec::new();
    for folder in agents.chunk_by(|a, b| a.placement().root == b.placement().root) {
        let owns_most = |host: &Host| {
            let is_own = |agent| host.facts().agents.is_some_and(|agents| (agents.is_own)(agent));
            2 * folder.iter().filter(|&&agent| is_own(agent)).count() > folder.len()
        };
        let root = collection.root_of(folder[0]);
        let is_its_build =
            |host: &Host| is_built_for(root, *host) && host.facts().reads_markdown(Kind::Agent);
        let host = Host::running().find(is_its_build).or_else(|| Host::running().find(owns_most));
        claims.extend(host.map(|host| (root.realm, host)));
    }
    for (realm, host) in claims {
        collection.layout.realms[realm.0].host = Some(host);
    }
}

impl Host {
    /// The hosts that run skills.
    pub fn running() -> impl Iterator<Item = Self> + Clone {
        Self::value_variants().iter().copied().filter(|host| !host.facts().is_validator)
    }
}
