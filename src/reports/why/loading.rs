//! What each host makes of each copy, and what the copies that load cost.

use serde::Serialize;

use super::target::Target;
use crate::base::phrase::{code, some_of};
use crate::base::severity::Severity;
use crate::hosts::listing::Unit;
use crate::hosts::{Clash, Flaw};
use crate::measure::budget;
use crate::measure::budget::Share;
use crate::measure::context_size::{documents, own_bytes};
use crate::measure::loading::{Exposure, exposure, obstacle};
use crate::model::layout::{RealmId, Stray, StrayKind};
use crate::model::{Entry, Host, LoadState, Placement};
use crate::reports::View;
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
pub struct Placed<'a> {
    pub entry: &'a Entry,
    pub placement: &'a Placement,
    pub realm: RealmId,
    pub host: Host,
    pub obstacle: Option<String>,
}

impl Placed<'_> {
    pub fn title(&self, view: &View) -> String {
        match view.host_of(self.placement) {
            Some(_) => budget::title(view, self.host, &[self.realm]),
            None => format!("{} (if installed)", self.host.title()),
        }
    }
}

/// By host, what loads first. A file that one host reaches by several links is seen once.
pub fn placed<'a>(view: &View, copies: &[&'a Entry]) -> Vec<Placed<'a>> {
    let mut placed = Vec::new();
    for &entry in copies {
        for placement in &entry.placements {
            let realm = view.layout.root(placement.root).realm;
            let hosts = view.host_of(placement).map_or(Host::MAJOR.to_vec(), |host| vec![host]);
            placed.extend(hosts.into_iter().map(|host| Placed {
                entry,
                placement,
                realm,
                host,
                obstacle: obstacle(view, entry, placement, host),
            }));
        }
    }
    placed.sort_by_key(|seen| (seen.host, seen.realm, seen.obstacle.is_some()));
    let mut known = rustc_hash::FxHashSet::default();
    placed.retain(|seen| known.insert((seen.host, seen.realm, seen.entry.id)));
    placed
}

pub fn verdicts(view: &View, target: &Target) -> Vec<Verdict> {
    let placed = placed(view, &target.copies);
    let mut verdicts = Vec::new();
    for rivals in placed.chunk_by(|a, b| (a.host, a.realm) == (b.host, b.realm)) {
        verdicts.extend(rivals.iter().map(|seen| Verdict {
            host: seen.host,
            title: seen.title(view),
            copy: Some(view.display(seen.entry.path())),
            loads: seen.obstacle.is_none(),
            reason: reason(view, seen, rivals),
        }));
    }
    verdicts.extend(target.strays.iter().map(|stray| of_stray(view, stray)));
    if view.options.is_installed() && !verdicts.is_empty() {
        let strays = target.strays.iter().map(|stray| view.layout.root(stray.root).realm);
        let holding: Vec<_> = placed.iter().map(|seen| seen.realm).chain(strays).collect();
        let others = (0..view.layout.realms.len()).map(RealmId).filter(|realm| !holding.contains(realm));
        verdicts.extend(others.filter_map(|realm| out_of_sight(view, target, realm)));
    }
    verdicts.extend(target.archived.iter().map(|(realm, folder)| {
        let host = view.layout.realm(*realm).host.unwrap_or(Host::DEFAULT);
        Verdict {
            host,
            title: budget::title(view, host, &[*realm]),
            copy: Some(view.display(folder)),
            loads: false,
            reason: "It is archived, and loads if it is moved back into `skills`".to_owned(),
        }
    }));
    verdicts.sort_by_key(|verdict| verdict.host);
    verdicts
}

fn reason(view: &View, seen: &Placed, rivals: &[Placed]) -> String {
    let Placed { entry, placement, host, .. } = *seen;
    if let Some(obstacle) = &seen.obstacle {
        let addition = match placement.state {
            LoadState::Shadowed { .. } => ", and loads if that is removed",
            LoadState::Nested if skill_misplaced::is_pointed_to(view, entry) => {
                "; the skill above points to it, so it is read on demand"
            }
            _ => "",
        };
        return format!("{obstacle}{addition}");
    }
    let root = view.layout.root(placement.root);
    let mut reason = match &root.plugin {
        Some(plugin) => format!("It is in the plugin {}", code(&plugin.name)),
        None => format!("It is in {}", code(view.display(&root.path))),
    };
    let reading = view.reading(entry, placement, host);
    let has_namesake = rivals.iter().any(|other| {
        other.entry.id != entry.id && other.obstacle.is_none() && other.entry.name == entry.name
    });
    if let Some(reaction) = (reading.format.reaction)(Flaw::NameConflict)
        .filter(|_| has_namesake && host.facts().clash != Clash::FirstWins)
    {
        reason += &format!(". Another copy has its name, so {} {}", host.title(), reaction.effect);
    }
    if let Some(problem) = reading.problems.iter().find(|problem| problem.reaction.severity == Severity::High)
    {
        reason += &format!(". But {}, so {} {}", problem.cause(), host.title(), problem.reaction.effect);
    }
    if let Some(gate) = host.facts().gate(entry).filter(|_| !view.options.is_installed()) {
        let values = gate.node.items().into_iter().map(|(value, _)| code(value));
        reason += &format!(". Its {} field limits it to {}", code(&gate.key), some_of(values, 3));
    }
    match exposure(view, entry, placement, host) {
        Exposure::Waiting(condition) => format!("{reason}. It is not listed until {condition}"),
        Exposure::Hidden(by) => {
            format!("{reason}. Only the user can call it, because of {by}")
        }
        Exposure::NameOnly => format!("{reason}. It is listed by name only"),
        Exposure::Full => reason,
    }
}

fn of_stray(view: &View, stray: &Stray) -> Verdict {
    let root = view.layout.root(stray.root);
    let host = view.layout.host_of(root).unwrap_or(Host::DEFAULT);
    let reason = match &stray.kind {
        StrayKind::BrokenLink { loops: true, .. } => "It is a link that loops".to_owned(),
        StrayKind::BrokenLink { target, .. } => {
            format!("It is a link to {}, which does not exist", code(view.display(target)))
        }
        StrayKind::LinkAsText { .. } => "It is a link that was checked out as a text file".to_owned(),
        StrayKind::NoSkillFile { instructions, .. } => {
            format!("It holds {}, but no `SKILL.md`", code(instructions))
        }
        StrayKind::SkillFileIsFolder => "Its `SKILL.md` is a folder".to_owned(),
        StrayKind::TooDeep => "It is too deep to be listed".to_owned(),
    };
    let title = budget::title(view, host, &[root.realm]);
    Verdict { host, title, copy: Some(view.display(&stray.path)), loads: false, reason }
}

/// The verdict of a host or profile whose roots hold no copy.
fn out_of_sight(view: &View, target: &Target, realm: RealmId) -> Option<Verdict> {
    let host = view.layout.realm(realm).host?;
    let title = budget::title(view, host, &[realm]);
    let of_strays = target.strays.iter().map(|stray| view.layout.root(stray.root));
    let roots = target.copies.iter().map(|copy| view.root_of(copy)).chain(of_strays);
    let places: std::collections::BTreeSet<_> = roots.map(|root| code(view.display(&root.path))).collect();
    let reason = format!("It is only in {}, which this host does not read", some_of(places, 3));
    Some(Verdict { host, title, copy: None, loads: false, reason })
}

pub fn costs(view: &View, copies: &[&Entry]) -> Vec<Cost> {
    let cost = |seen: Placed| {
        let share = Share::of(view, seen.entry, seen.placement, seen.host);
        Cost {
            title: seen.title(view),
            copy: view.display(seen.entry.path()),
            always: share.map(|share| share.size),
            unit: seen.host.facts().listing.unit,
            on_use_bytes: own_bytes(seen.entry),
            on_demand_files: documents(seen.entry).count(),
            on_demand_bytes: documents(seen.entry).sum(),
        }
    };
    placed(view, copies).into_iter().filter(|seen| seen.obstacle.is_none()).map(cost).collect()
}
