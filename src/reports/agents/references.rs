//! The skills that an agent names, and where each one is.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::measure::context_size::preload::{Outcome, Preload};
use crate::model::layout::Scope;
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::resolve::graph::EdgeKind;
use crate::text::mentions::Form;
use crate::text::words::slug;

#[derive(Clone, Serialize)]
pub struct Reference {
    #[serde(skip)]
    pub id: Option<EntryId>,
    pub name: String,
    pub scope: Option<Scope>,
    pub plugin: Option<String>,
    pub status: Status,
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Found,
    Disabled,
    NotPreloadable,
    Missing,
}

impl Reference {
    fn to(view: &View, agent: &Entry, id: EntryId, status: Status) -> Self {
        let skill = view.entry(id);
        let mut roots = skill.placements.iter().map(|placement| view.layout.root(placement.root));
        let root = roots.find(|root| root.realm == view.root_of(agent).realm).unwrap_or(view.root_of(skill));
        let plugin = root.plugin.as_ref().map(|plugin| plugin.name.clone());
        Self { id: Some(id), name: skill.name.clone(), scope: Some(root.scope), plugin, status }
    }

    fn named(name: &str, scope: Option<Scope>, status: Status) -> Self {
        Self { id: None, name: name.to_owned(), scope, plugin: None, status }
    }

    /// Whether it loads from somewhere that cannot be measured.
    pub fn is_off_disk(&self) -> bool {
        self.id.is_none() && self.status == Status::Found
    }

    /// Equal for two references to one skill.
    pub fn key(&self) -> (String, Option<EntryId>) {
        (slug(&self.name), self.id)
    }
}

pub fn preloaded(view: &View, agent: &Entry, preloads: &[Preload]) -> Vec<Reference> {
    let reference = |preload: &Preload| match preload.outcome {
        Outcome::Loads(id) => Reference::to(view, agent, id, Status::Found),
        Outcome::Unloadable { entry: Some(id), .. } => Reference::to(view, agent, id, Status::NotPreloadable),
        Outcome::Unloadable { entry: None, .. } => {
            Reference::named(preload.name, Some(Scope::BuiltIn), Status::NotPreloadable)
        }
        Outcome::Bundled => Reference::named(preload.name, Some(Scope::BuiltIn), Status::Found),
        Outcome::Known => Reference::named(preload.name, Some(Scope::External), Status::Found),
        Outcome::Elsewhere(_) | Outcome::Misspelt(_) | Outcome::Missing => {
            Reference::named(preload.name, None, Status::Missing)
        }
    };
    preloads.iter().map(reference).collect()
}

/// The skills that the agent's text names and that it does not preload.
pub fn by_context(view: &View, agent: &Entry, preloaded: &[Reference]) -> Vec<Reference> {
    let edges = view.graph.from(agent.id).iter();
    let found =
        edges.filter(|edge| edge.kind == EdgeKind::Mention && view.entry(edge.to).is_skill()).map(|edge| {
            let status = if view.entry(edge.to).is_disabled() { Status::Disabled } else { Status::Found };
            Reference::to(view, agent, edge.to, status)
        });
    let missing = (view.graph.dangling(agent.id).iter())
        .filter(|dangling| dangling.form != Form::Agent && dangling.resolution.target().is_none())
        .map(|dangling| Reference::named(&dangling.name, None, Status::Missing));
    let mut seen: FxHashSet<_> = preloaded.iter().map(Reference::key).collect();
    found.chain(missing).filter(|reference| seen.insert(reference.key())).collect()
}
