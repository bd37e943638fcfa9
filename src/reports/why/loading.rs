//! What each host makes of each copy, and what the copies that load cost.

use serde::Serialize;

use super::target::Target;
use crate::analysis::budget::{self, Share};
use crate::analysis::context_size::{documents, own_bytes};
use crate::analysis::loading::{Exposure, exposure, obstacle};
use crate::hosts::listing::Unit;
use crate::hosts::{Clash, Flaw, Host};
use crate::model::layout::{RealmId, Stray, StrayKind};
use crate::model::{Collection, Entry, Kind, Placement, Standing};
use crate::parse::frontmatter::State;
use crate::phrase::{code, some_of};
use crate::rules::loading::skill_misplaced;

#[derive(Serialize)]
pub struct Verdict {
    pub host: Host,
    pub title: String,
    /// `None` if the host's roots hold no copy.
    pub copy: Option<String>,
    pub loads: bool,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Cost {
    pub title: String,
    pub copy: String,
    /// Its line in the listing; `None` if it has none.
    pub always: Option<usize>,
    pub unit: Unit,
    pub on_use_bytes: u64,
    pub on_demand_files: usize,
    pub on_demand_bytes: u64,
}

/// One copy, in one place, before one host.
struct Sighting<'a> {
    entry: &'a Entry,
    placement: &'a Placement,
    realm: RealmId,
    host: Host,
    obstacle: Option<String>,
}

impl Sighting<'_> {
    fn title(&self, collection: &Collection) -> String {
        match collection.host_of(self.placement) {
            Some(_) => budget::title(collection, self.host, &[self.realm]),
            None => format!("{} (if installed)", self.host.title()),
        }
    }
}

/// By host, what loads first. A file that one host reaches by several links is seen once.
fn sightings<'a>(collection: &Collection, copies: &[&'a Entry]) -> Vec<Sighting<'a>> {
    let mut sightings = Vec::new();
    for &entry in copies {
        for placement in &entry.placements {
            let realm = collection.layout.root(placement.root).realm;
            let hosts = collection.host_of(placement).map_or(Host::MAJOR.to_vec(), |host| vec![host]);
            sightings.extend(hosts.into_iter().map(|host| Sighting {
                entry,
                placement,
                realm,
                host,
                obstacle: obstacle(collection, entry, placement, host),
            }));
        }
    }
    sightings.sort_by_key(|seen| (seen.host, seen.realm, seen.obstacle.is_some()));
    let mut known = rustc_hash::FxHashSet::default();
    sightings.retain(|seen| known.insert((seen.host, seen.realm, seen.entry.id)));
    sightings
}

pub fn verdicts(collection: &Collection, target: &Target) -> Vec<Verdict> {
    let sightings = sightings(collection, &target.copies);
    let mut verdicts = Vec::new();
    for rivals in sightings.chunk_by(|a, b| (a.host, a.realm) == (b.host, b.realm)) {
        verdicts.extend(rivals.iter().map(|seen| Verdict {
            host: seen.host,
            title: seen.title(collection),
            copy: Some(collection.display(seen.entry.path())),
            loads: seen.obstacle.is_none(),
            reason: reason(collection, seen, rivals),
        }));
    }
    verdicts.extend(target.strays.iter().map(|stray| of_stray(collection, stray)));
    if collection.settings.is_installed() && !verdicts.is_empty() {
        let strays = target.strays.iter().map(|stray| collection.layout.root(stray.root).realm);
        let holding: Vec<_> = sightings.iter().map(|seen| seen.realm).chain(strays).collect();
        let others =
            (0..collection.layout.realms.len()).map(RealmId).filter(|realm| !holding.contains(realm));
        verdicts.extend(others.filter_map(|realm| out_of_sight(collection, target, realm)));
    }
    verdicts.extend(target.archived.iter().map(|(realm, folder)| Verdict {
        host: Host::Hermes,
        title: budget::title(collection, Host::Hermes, &[*realm]),
        copy: Some(collection.display(folder)),
        loads: false,
        reason: "It is archived, and loads if it is moved back into `skills`".to_owned(),
    }));
    verdicts.sort_by_key(|verdict| verdict.host);
    verdicts
}

fn reason(collection: &Collection, seen: &Sighting, rivals: &[Sighting]) -> String {
    let Sighting { entry, placement, host, .. } = *seen;
    if let Some(obstacle) = &seen.obstacle {
        let addition = match placement.standing {
            Standing::Shadowed { .. } => ", and loads if that is removed",
            Standing::Nested if skill_misplaced::is_pointed_to(collection, entry) => {
                "; the skill above points to it, so it is read on demand"
            }
            _ => "",
        };
        return format!("{obstacle}{addition}");
    }
    let root = collection.layout.root(placement.root);
    let mut reason = match &root.plugin {
        Some(plugin) => format!("It is in the plugin {}", code(&plugin.name)),
        None => format!("It is in {}", code(collection.display(&root.path))),
    };
    let effect =
        |flaw| (host.facts().reaction)(flaw).map(|reaction| format!("{} {}", host.title(), reaction.effect));
    let has_namesake = rivals.iter().any(|other| {
        other.entry.id != entry.id && other.obstacle.is_none() && other.entry.name == entry.name
    });
    if let Some(effect) =
        effect(Flaw::NameConflict).filter(|_| has_namesake && host.facts().clash == Clash::BothLoad)
    {
        reason += &format!(". Another copy has its name, so {effect}");
    }
    if let Some(effect) = frontmatter_flaw(entry).and_then(effect) {
        reason += &format!(". Its frontmatter is missing or broken, so {effect}");
    }
    if let Some(gate) = host.facts().gate(entry).filter(|_| !collection.settings.is_installed()) {
        let values = gate.node.items().into_iter().map(|(value, _)| code(value));
        reason += &format!(". Its {} field limits it to {}", code(&gate.key), some_of(values, 3));
    }
    match exposure(collection, entry, placement, host) {
        Exposure::Hidden(by) if entry.kind != Kind::Agent => {
            format!("{reason}. Only the user can call it, because of {by}")
        }
        Exposure::NameOnly => format!("{reason}. It is listed by name only"),
        _ => reason,
    }
}

fn frontmatter_flaw(entry: &Entry) -> Option<Flaw> {
    match entry.frontmatter().state {
        State::Valid | State::Unquoted(_) => None,
        State::Missing if entry.kind == Kind::Command => None,
        State::Missing | State::Misplaced | State::BadFence(_) | State::Unclosed => Some(Flaw::NoFrontmatter),
        State::TooLarge | State::TooDeep | State::Invalid { .. } => Some(Flaw::BrokenYaml),
    }
}

fn of_stray(collection: &Collection, stray: &Stray) -> Verdict {
    let root = collection.layout.root(stray.root);
    let host = collection.layout.host_of(root).unwrap_or(budget::ASSUMED_HOST);
    let reason = match &stray.kind {
        StrayKind::BrokenLink { loops: true, .. } => "It is a link that loops".to_owned(),
        StrayKind::BrokenLink { target, .. } => {
            format!("It is a link to {}, which does not exist", code(collection.display(target)))
        }
        StrayKind::LinkAsText { .. } => "It is a link that was checked out as a text file".to_owned(),
        StrayKind::NoSkillFile { instructions } => {
            format!("It holds {}, but no `SKILL.md`", code(instructions))
        }
        StrayKind::TooDeep => "It is too deep to be listed".to_owned(),
    };
    let title = budget::title(collection, host, &[root.realm]);
    Verdict { host, title, copy: Some(collection.display(&stray.path)), loads: false, reason }
}

/// The verdict of a host or profile whose roots hold no copy.
fn out_of_sight(collection: &Collection, target: &Target, realm: RealmId) -> Option<Verdict> {
    let host = collection.layout.realm(realm).host?;
    let title = budget::title(collection, host, &[realm]);
    let of_strays = target.strays.iter().map(|stray| collection.layout.root(stray.root));
    let roots = target.copies.iter().map(|copy| collection.root_of(copy)).chain(of_strays);
    let places: std::collections::BTreeSet<_> =
        roots.map(|root| code(collection.display(&root.path))).collect();
    let reason = format!("It is only in {}, which this host does not read", some_of(places, 3));
    Some(Verdict { host, title, copy: None, loads: false, reason })
}

pub fn costs(collection: &Collection, copies: &[&Entry]) -> Vec<Cost> {
    let cost = |seen: Sighting| {
        let share = Share::of(collection, seen.entry, seen.placement, seen.host);
        Cost {
            title: seen.title(collection),
            copy: collection.display(seen.entry.path()),
            always: share.map(|share| share.size),
            unit: seen.host.facts().listing.unit,
            on_use_bytes: own_bytes(seen.entry),
            on_demand_files: documents(seen.entry).count(),
            on_demand_bytes: documents(seen.entry).sum(),
        }
    };
    sightings(collection, copies).into_iter().filter(|seen| seen.obstacle.is_none()).map(cost).collect()
}
