//! What becomes of each name in an agent's `skills` field.

use rustc_hash::FxHashSet;

use crate::base::phrase::code;
use crate::base::span::Span;
use crate::hosts::agents::Preloading;
use crate::hosts::listing::OptOut;
use crate::measure::loading::obstacle;
use crate::model::names::INVOCABLE;
use crate::model::names::Resolution;
use crate::model::{Entry, EntryId, Host, LoadState};
use crate::resolve::{Project, graph};
use crate::text::frontmatter::State;
use crate::text::words::slug;

/// The host whose agent this is.
pub fn host_of(project: &Project, agent: &Entry) -> Host {
    project.host_of(agent.placement()).unwrap_or(Host::DEFAULT)
}

#[derive(Debug)]
pub struct Preload<'a> {
    pub name: &'a str,
    pub span: Span,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Loads(EntryId),
    /// It comes with the host, so its size is unknown.
    Bundled,
    /// The config says that it lives elsewhere.
    Known,
    Unloadable {
        entry: Option<EntryId>,
        cause: String,
        fix: String,
    },
    /// Only another host has it.
    Elsewhere(EntryId),
    /// It differs from this skill's name only in letter case or separators.
    Misspelt(EntryId),
    Missing,
}

impl Outcome {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Elsewhere(_) | Self::Misspelt(_) | Self::Missing)
    }

    /// The skill that the name means to the agent's host.
    pub fn entry(&self) -> Option<EntryId> {
        match self {
            Self::Loads(id) => Some(*id),
            Self::Unloadable { entry, .. } => *entry,
            _ => None,
        }
    }
}

/// Whether an agent's fields were parsed, and not pieced together from broken YAML.
pub fn has_parsed_fields(agent: &Entry) -> bool {
    agent.frontmatter().is_readable() || agent.frontmatter().state == State::Misplaced
}

/// The agent's preloads in order, each skill once.
pub fn preloads<'a>(project: &Project, agent: &'a Entry) -> Vec<Preload<'a>> {
    let (mut names, mut skills) = (FxHashSet::default(), FxHashSet::default());
    let mut preloads = Vec::new();
    let host = host_of(project, agent);
    let Some(rules) = host.facts().agents.and_then(|agents| agents.preloading.as_ref()) else {
        return preloads;
    };
    let most = rules.most;
    for (name, span) in graph::preloads(agent).into_iter().filter(|_| has_parsed_fields(agent)) {
        if name.is_empty() || !names.insert(name) {
            continue;
        }
        let outcome = match outcome(project, agent, rules, name.trim_start_matches('/')) {
            Outcome::Loads(id) if names.len() > most => Outcome::Unloadable {
                entry: Some(id),
                cause: format!("Only the first {most} names are preloaded"),
                fix: format!("Cut `skills` to {most} names"),
            },
            outcome => outcome,
        };
        if outcome.entry().is_none_or(|id| skills.insert(id)) {
            preloads.push(Preload { name, span, outcome });
        }
    }
    preloads
}

fn outcome(project: &Project, agent: &Entry, rules: &Preloading, name: &str) -> Outcome {
    let of_skill = |skill| of_skill(project, skill, host_of(project, agent));
    let is_known = || project.options.known_skills.iter().any(|known| slug(known) == slug(name));
    match project.resolve(agent, name, INVOCABLE) {
        Resolution::Found(id) | Resolution::Disabled(id) if is_spelt_exactly(project.entry(id), name) => {
            of_skill(project.entry(id))
        }
        _ if rules.manual.contains(&name) => Outcome::Unloadable {
            entry: None,
            cause: "It is a bundled skill that only the user can call".to_owned(),
            fix: "Remove it from `skills`".to_owned(),
        },
        _ if rules.bundled.contains(name) => Outcome::Bundled,
        _ if is_known() => Outcome::Known,
        Resolution::Found(id) | Resolution::Disabled(id) => {
            exact_twin(project, agent, name).map_or(Outcome::Misspelt(id), of_skill)
        }
        Resolution::Elsewhere(id) => Outcome::Elsewhere(id),
        Resolution::Missing => Outcome::Missing,
    }
}

/// Prose may write a name loosely, but a host looks a field's value up as it stands.
fn is_spelt_exactly(skill: &Entry, name: &str) -> bool {
    let is_qualified = |own: &str| name.strip_suffix(own).is_some_and(|rest| rest.ends_with([':', '/']));
    [&skill.name, &skill.folder_name].into_iter().any(|own| own == name || is_qualified(own))
}

/// Names resolve in any letter case, so `Notes` may have been taken for `notes` where both exist.
fn exact_twin<'a>(project: &'a Project, agent: &Entry, name: &str) -> Option<&'a Entry> {
    let mut twins = project.names.all(name).iter().map(|&id| project.entry(id));
    twins.find(|twin| {
        INVOCABLE.contains(&twin.kind)
            && is_spelt_exactly(twin, name)
            && project.root_of(twin).realm == project.root_of(agent).realm
    })
}

fn of_skill(project: &Project, skill: &Entry, host: Host) -> Outcome {
    let unloadable = |cause, fix| Outcome::Unloadable { entry: Some(skill.id), cause, fix };
    let placement = (skill.placements.iter())
        .min_by_key(|place| {
            let is_foreign = project.host_of(place).is_some_and(|other| other != host);
            (is_foreign, place.state != LoadState::Found)
        })
        .unwrap_or(skill.placement());
    let file = || code(project.display(skill.path()));
    if let Some(cause) = obstacle(project, skill, placement, host) {
        let remedy = match placement.state {
            LoadState::Disabled { .. } => "Enable the skill".to_owned(),
            LoadState::TooDeep | LoadState::Nested | LoadState::Loose => {
                let home = project.layout.root(placement.root).path.join(&skill.folder_name);
                format!("Move the skill to {}", code(project.display(&home.join("SKILL.md"))))
            }
            LoadState::Shadowed { .. } => "Rename one of the two".to_owned(),
            _ => format!("Correct that in {}", file()),
        };
        return unloadable(cause, format!("{remedy}, or remove it from `skills`"));
    }
    match (host.facts().listing.opt_out)(&project.reading(skill, placement, host)) {
        Some(OptOut::Until(condition)) => unloadable(
            format!("It is absent until {condition}"),
            format!("Remove that field from {}, or the skill from `skills`", file()),
        ),
        Some(OptOut::Manual(setting)) => unloadable(
            format!("It has {setting}"),
            format!("Remove that line from {}, or the skill from `skills`", file()),
        ),
        None => Outcome::Loads(skill.id),
    }
}
