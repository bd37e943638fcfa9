//! All that the agent report shows.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::references::{self, Reference, Status};
use crate::hosts::agents::BuiltInAgent;
use crate::measure::context_size::preload::{has_parsed_fields, host_of, preloads};
use crate::measure::context_size::{Band, ContextSize, estimated_tokens};
use crate::measure::loading::obstacle;
use crate::model::layout::Scope;
use crate::model::{Entry, EntryId, Host, Kind, LoadState};
use crate::reports::View;

#[derive(Serialize)]
pub struct AgentsData {
    pub built_in_agents: &'static [BuiltInAgent],
    pub built_in_source: &'static str,
    /// Those of the other hosts that have agents here.
    pub other_built_in_agents: BTreeMap<Host, &'static [BuiltInAgent]>,
    pub agents: Vec<Agent>,
    /// Each skill once, with the worst status that any agent finds it in.
    pub referenced_skills: Vec<Reference>,
    pub available_skills: Vec<Available>,
    pub summary: Summary,
}

#[derive(Serialize)]
pub struct Agent {
    pub name: String,
    /// The name, told apart from other agents of that name.
    pub label: String,
    pub path: String,
    pub host: Host,
    pub scope: Scope,
    pub description: Option<String>,
    pub model: Option<String>,
    /// `None` if it inherits every tool.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub preloaded: Vec<Reference>,
    pub by_context: Vec<Reference>,
    pub context_bytes: u64,
    pub estimated_tokens: usize,
    pub bytes_at_start: u64,
    pub band: Band,
    pub own_bytes: u64,
    pub breakdown: Vec<Part>,
    /// Why the host does not offer it.
    pub not_loaded: Option<String>,
    pub replaces_built_in: bool,
}

#[derive(Serialize)]
pub struct Part {
    #[serde(skip)]
    pub id: EntryId,
    pub skill: String,
    pub bytes: u64,
    pub bytes_at_start: u64,
}

#[derive(Serialize)]
pub struct Available {
    pub scope: Scope,
    pub folders: Vec<String>,
    pub skills: Vec<String>,
}

#[derive(Serialize)]
pub struct Summary {
    pub agents_by_scope: BTreeMap<Scope, usize>,
    pub skills_referenced: usize,
    pub unique_skills_referenced: usize,
    pub missing_skills: Vec<String>,
    pub skills_never_referenced: Vec<String>,
    pub heavy_agents: Vec<String>,
}

impl AgentsData {
    pub fn gather(view: &View) -> Self {
        let entries: Vec<_> = view.agents().collect();
        let mut agents: Vec<_> = entries.par_iter().map(|agent| Agent::of(view, agent)).collect();
        agents.sort_by(|a, b| (a.scope, &a.label).cmp(&(b.scope, &b.label)));

        let mut referenced: Vec<Reference> = agents.iter().flat_map(Agent::references).cloned().collect();
        referenced.sort_by_cached_key(|reference| (reference.key(), std::cmp::Reverse(reference.status)));
        referenced.dedup_by_key(|reference| reference.key());

        let host = main_host(view);
        let others = agents.iter().map(|agent| agent.host).filter(|other| *other != host);
        let available = available(view);
        Self {
            built_in_agents: built_in(host),
            built_in_source: host.facts().source,
            other_built_in_agents: others.map(|other| (other, built_in(other))).collect(),
            summary: Summary::of(view, &agents, &referenced, &available),
            available_skills: available
                .iter()
                .map(|(scope, skills)| Available::of(view, *scope, skills))
                .collect(),
            referenced_skills: referenced,
            agents,
        }
    }
}

impl Agent {
    fn of(view: &View, agent: &Entry) -> Self {
        let preloads = preloads(view, agent);
        let size = ContextSize::of(view, agent, &preloads);
        let preloaded = references::preloaded(view, agent, &preloads);
        let items = |key| {
            let field = agent.frontmatter().get(key).filter(|_| has_parsed_fields(agent))?;
            Some(field.node.items().into_iter().map(|(item, _)| item.to_owned()).collect())
        };
        let breakdown = size.skills.iter().map(|skill| Part {
            id: skill.entry,
            skill: view.entry(skill.entry).name.clone(),
            bytes: skill.bytes,
            bytes_at_start: skill.bytes_at_start,
        });
        let root = view.root_of(agent);
        let host = host_of(view, agent);
        let not_loaded = obstacle(view, agent, agent.placement(), host);
        let has_built_in_name = built_in(host).iter().any(|built_in| built_in.name == agent.name);
        Self {
            name: agent.name.clone(),
            label: view.label(agent),
            path: view.options.environment.portable(agent.path()),
            host,
            scope: as_project(root.scope),
            description: agent.description().map(str::to_owned),
            model: agent.frontmatter().text("model").map(str::to_owned),
            tools: items("tools"),
            disallowed_tools: items("disallowedTools").unwrap_or_default(),
            by_context: references::by_context(view, agent, &preloaded),
            preloaded,
            context_bytes: size.bytes(),
            estimated_tokens: estimated_tokens(size.bytes()),
            bytes_at_start: size.bytes_at_start(),
            band: Band::of(size.bytes()),
            own_bytes: size.own_bytes,
            breakdown: breakdown.collect(),
            replaces_built_in: has_built_in_name && root.plugin.is_none() && not_loaded.is_none(),
            not_loaded,
        }
    }

    fn references(&self) -> impl Iterator<Item = &Reference> {
        self.preloaded.iter().chain(&self.by_context)
    }
}

/// The host that the report is written for: the chosen one, or else the default one unless only others have agents.
pub fn main_host(view: &View) -> Host {
    let hosts = view.agents().map(|agent| host_of(view, agent));
    view.options.host.or(hosts.min_by_key(|host| (*host != Host::DEFAULT, *host))).unwrap_or(Host::DEFAULT)
}

fn built_in(host: Host) -> &'static [BuiltInAgent] {
    host.facts().agents.map_or(&[], |agents| agents.built_in)
}

/// A plain folder in an audited tree is that project's.
pub fn as_project(scope: Scope) -> Scope {
    if scope == Scope::Folder { Scope::Project } else { scope }
}

type ByScope<'a> = BTreeMap<Scope, Vec<&'a Entry>>;

/// The skills that an agent could load. The project's and the user's are there even when empty.
fn available<'a>(view: &'a View) -> ByScope<'a> {
    let mut by_scope = ByScope::from([(Scope::Project, Vec::new()), (Scope::User, Vec::new())]);
    let main = main_host(view);
    for skill in view.skills() {
        let placement = skill.placements.iter().find(|placement| {
            placement.state == LoadState::Found && view.host_of(placement).is_none_or(|host| host == main)
        });
        if let Some(placement) = placement {
            by_scope.entry(as_project(view.layout.root(placement.root).scope)).or_default().push(skill);
        }
    }
    by_scope
}

impl Available {
    fn of(view: &View, scope: Scope, skills: &[&Entry]) -> Self {
        let main = main_host(view);
        let roots = view.layout.roots.iter().filter(|root| {
            root.kind == Kind::Skill
                && as_project(root.scope) == scope
                && view.layout.host_of(root).is_none_or(|host| host == main)
        });
        let mut skills: Vec<_> = skills.iter().map(|skill| view.label(skill)).collect();
        skills.sort();
        Self { scope, folders: roots.map(|root| view.display(&root.path)).collect(), skills }
    }
}

impl Summary {
    fn of(view: &View, agents: &[Agent], referenced: &[Reference], available: &ByScope) -> Self {
        let mut agents_by_scope = BTreeMap::from([(Scope::Project, 0)]);
        agents.iter().for_each(|agent| *agents_by_scope.entry(agent.scope).or_default() += 1);
        let ids: FxHashSet<_> = referenced.iter().filter_map(|reference| reference.id).collect();
        let never = available.values().flatten().filter(|skill| !ids.contains(&skill.id));
        let missing = referenced.iter().filter(|reference| reference.status == Status::Missing);
        let heavy = agents.iter().filter(|agent| agent.band >= Band::Heavy);
        Self {
            agents_by_scope,
            skills_referenced: agents.iter().flat_map(Agent::references).count(),
            unique_skills_referenced: referenced.len(),
            missing_skills: missing.map(|reference| reference.name.clone()).collect(),
            skills_never_referenced: never.map(|skill| view.label(skill)).collect(),
            heavy_agents: heavy.map(|agent| agent.label.clone()).collect(),
        }
    }
}
