//! What a skill needs, and what needs it.

use std::collections::VecDeque;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::target::Target;
use crate::base::span::Span;
use crate::measure::context_size::preload::preloads;
use crate::model::names::INVOCABLE;
use crate::model::names::Resolution;
use crate::model::upkeep::{Job, JobSkill};
use crate::model::{Entry, EntryId};
use crate::reports::View;
use crate::resolve::graph;
use crate::resolve::graph::{Edge, EdgeKind};
use crate::text::mentions::Form;
use crate::text::source::Location;
use crate::text::words::slug;

/// From the tightest tie to the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tie {
    Preloads,
    Loads,
    Parent,
    Data,
    Names,
    /// Only in a list of related skills, so nothing further breaks through it.
    Lists,
}

impl Tie {
    fn of(view: &View, edge: &Edge) -> Self {
        // An orchestrator lists its children among its related skills, and does rely on them.
        let is_to_child = || {
            view.graph.from(edge.to).iter().any(|back| back.kind == EdgeKind::Parent && back.to == edge.from)
        };
        match edge.kind {
            EdgeKind::Preload => Self::Preloads,
            EdgeKind::Parent => Self::Parent,
            EdgeKind::Data => Self::Data,
            _ if edge.is_listed && !is_to_child() => Self::Lists,
            EdgeKind::Agent | EdgeKind::Mention => Self::Names,
        }
    }
}

/// A skill, command, agent, job or other file that depends on the target.
#[derive(Serialize)]
pub struct Link {
    #[serde(skip)]
    pub id: Option<EntryId>,
    pub name: String,
    pub kind: String,
    pub tie: Tie,
    /// What it names on the way to the target; `None` if it names the target itself.
    pub through: Option<String>,
    pub steps: usize,
    /// Each as `file:line`.
    pub places: Vec<String>,
}

#[derive(Serialize)]
pub struct Need {
    pub name: String,
    /// `None` if it is missing.
    pub kind: Option<&'static str>,
    pub is_disabled: bool,
    pub tie: Tie,
    pub places: Vec<String>,
}

type Naming = (Tie, Location);

fn naming(view: &View, edge: &Edge) -> Naming {
    (Tie::of(view, edge), edge.location(view))
}

/// The tightest of the ties, and every place once, those of that tie first.
fn sum_up(view: &View, mut namings: Vec<Naming>) -> Option<(Tie, Vec<String>)> {
    namings.sort_by_key(|(tie, _)| *tie);
    let mut seen = FxHashSet::default();
    let places = namings.iter().filter(|(_, location)| seen.insert((&location.path, location.line)));
    Some((namings.first()?.0, places.map(|(_, location)| place(view, location)).collect()))
}

pub fn place(view: &View, location: &Location) -> String {
    let path = view.display(&location.path);
    location.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}"))
}

impl Link {
    fn of_entry(view: &View, entry: &Entry, namings: Vec<Naming>) -> Option<Self> {
        let (tie, places) = sum_up(view, namings)?;
        Some(Self { tie, places, ..Self::naming(view, Some(entry), entry.path()) })
    }

    /// A file that names the target, under its entry if it has one. It has no places yet.
    pub fn naming(view: &View, entry: Option<&Entry>, file: &Path) -> Self {
        let (name, kind) = match entry {
            Some(entry) if entry.is_disabled() => {
                (view.label(entry), format!("disabled {}", entry.kind.noun()))
            }
            Some(entry) => (view.label(entry), entry.kind.noun().to_owned()),
            None => (view.display(file), "file".to_owned()),
        };
        Self {
            id: entry.map(|entry| entry.id),
            name,
            kind,
            tie: Tie::Names,
            through: None,
            steps: 1,
            places: Vec::new(),
        }
    }

    fn of_job(view: &View, job: &Job, is_meant: impl Fn(&JobSkill) -> bool) -> Option<Self> {
        let skills = job.skills.iter().filter(|skill| is_meant(skill));
        let (tie, places) = sum_up(view, skills.map(|skill| (Tie::Loads, skill.location.clone())).collect())?;
        let kind = format!("{}{}", if job.is_active { "" } else { "paused " }, job.kind.noun());
        Some(Self { id: None, name: job.name.clone(), kind, tie, through: None, steps: 1, places })
    }
}

/// All that names the target itself, the tightest ties first.
pub fn direct(view: &View, target: &Target) -> Vec<Link> {
    let name = slug(&target.name);
    let mut by_source = FxHashMap::<EntryId, Vec<Naming>>::default();
    for edge in target.copies.iter().flat_map(|copy| view.graph.to(copy.id)) {
        by_source.entry(edge.from).or_default().push(naming(view, edge));
    }
    let of_entry = |entry: &Entry| {
        let mut namings = by_source.remove(&entry.id).unwrap_or_default();
        namings.extend(unresolved(view, entry, &name));
        Link::of_entry(view, entry, namings)
    };
    let mut links: Vec<_> =
        view.entries.iter().filter(|entry| !target.has(entry.id)).filter_map(of_entry).collect();
    let is_meant = |skill: &JobSkill| {
        skill.targets.iter().any(|&id| target.has(id))
            || (skill.targets.is_empty() && slug(&skill.name) == name)
    };
    links.extend(view.upkeep.jobs.iter().filter_map(|job| Link::of_job(view, job, is_meant)));
    links.sort_by(|a, b| (a.tie, &a.name).cmp(&(b.tie, &b.name)));
    links
}

/// Where an entry writes a name, given as a slug, that its host will not find.
fn unresolved(view: &View, entry: &Entry, name: &str) -> Vec<Naming> {
    let line = |span: Span| Location::line(&entry.parsed.source.path, entry.parsed.source.line(span.start()));
    let is_name = |written: &str| slug(written) == name;
    let parent = entry.frontmatter().loose_text("parent").filter(|_| entry.is_skill());
    let fields = (graph::preloads(entry).into_iter().map(|named| (Tie::Preloads, named)))
        .chain(parent.map(|named| (Tie::Parent, named)));
    let mut namings: Vec<_> = fields
        .filter(|(_, (written, _))| {
            is_name(written) && view.resolve(entry, written, INVOCABLE).target().is_none()
        })
        .map(|(tie, (_, span))| (tie, line(span)))
        .collect();
    // One telling use shows that the entry's other uses of the word mean the skill too.
    let mut dangling = view.graph.dangling(entry.id).iter();
    if !namings.is_empty()
        || dangling.any(|found| found.resolution == Resolution::Missing && is_name(&found.name))
    {
        let mentions = entry.mentions.iter().filter(|mention| is_name(&mention.name));
        namings.extend(mentions.map(|mention| (Tie::Names, line(mention.span))));
    }
    if (!namings.is_empty() || name.contains('-')) && view.names.all(name).is_empty() {
        namings.extend(in_supporting_files(entry, !namings.is_empty(), is_name));
    }
    namings
}

/// Without other evidence that a skill is meant, only a call or a slash command counts.
fn in_supporting_files(entry: &Entry, is_meant: bool, is_name: impl Fn(&str) -> bool) -> Vec<Naming> {
    let mut namings = Vec::new();
    for file in entry.bundle.files.iter().filter(|file| file.is_reachable) {
        let telling = file.mentions.iter().filter(|mention| is_meant || mention.form <= Form::Slash);
        for mention in telling.filter(|mention| is_name(&mention.name)) {
            namings.push((Tie::Names, Location::line(&entry.folder().join(&file.path).into(), mention.line)));
        }
    }
    namings
}

/// All that reaches the target only through a direct dependant, each once, by its shortest way.
pub fn indirect(view: &View, target: &Target, direct: &[Link]) -> Vec<Link> {
    let passes_on =
        |link: &Link| link.id.filter(|id| link.tie != Tie::Lists && !view.entry(*id).is_disabled());
    let mut seen: FxHashSet<_> = direct.iter().filter_map(|link| link.id).collect();
    seen.extend(target.copies.iter().map(|copy| copy.id));
    let mut queue: VecDeque<_> = direct.iter().filter_map(passes_on).map(|id| (id, 1)).collect();
    let mut broken = FxHashMap::default();
    let mut links = Vec::new();
    while let Some((id, steps)) = queue.pop_front() {
        broken.insert(id, steps);
        for edges in view.graph.to(id).chunk_by(|a, b| a.from == b.from) {
            // A child does not break because its parent has lost some other skill.
            let is_loose = |edge: &Edge| matches!(Tie::of(view, edge), Tie::Lists | Tie::Parent);
            if seen.contains(&edges[0].from) || edges.iter().all(is_loose) {
                continue;
            }
            seen.insert(edges[0].from);
            let namings = edges.iter().map(|edge| naming(view, edge)).collect();
            let Some(link) = Link::of_entry(view, view.entry(edges[0].from), namings) else {
                continue;
            };
            queue.extend(passes_on(&link).map(|next| (next, steps + 1)));
            links.push(Link { through: Some(view.label(view.entry(id))), steps: steps + 1, ..link });
        }
    }
    links.extend(view.upkeep.jobs.iter().filter_map(|job| through_job(view, target, job, &broken)));
    links.sort_by(|a, b| (a.steps, a.tie, &a.name).cmp(&(b.steps, b.tie, &b.name)));
    links
}

fn through_job(view: &View, target: &Target, job: &Job, broken: &FxHashMap<EntryId, usize>) -> Option<Link> {
    let loaded = job.skills.iter().flat_map(|skill| skill.targets.iter().copied());
    if loaded.clone().any(|id| target.has(id)) {
        return None;
    }
    let (steps, id) = loaded.filter_map(|id| Some((*broken.get(&id)?, id))).min()?;
    let link = Link::of_job(view, job, |skill| skill.targets.contains(&id))?;
    Some(Link { through: Some(view.label(view.entry(id))), steps: steps + 1, ..link })
}

/// What the copies name, the missing first.
pub fn needs(view: &View, copies: &[&Entry]) -> Vec<Need> {
    let mut edges: Vec<_> = copies.iter().flat_map(|copy| view.graph.from(copy.id)).collect();
    edges.sort_by_key(|edge| edge.to);
    let found = edges.chunk_by(|a, b| a.to == b.to).filter_map(|edges| {
        let other = view.entry(edges[0].to);
        let (tie, places) = sum_up(view, edges.iter().map(|edge| naming(view, edge)).collect())?;
        let (name, kind) = (view.label(other), Some(other.kind.noun()));
        Some(Need { name, kind, is_disabled: other.is_disabled(), tie, places })
    });
    let mut needs: Vec<_> = found.chain(copies.iter().flat_map(|copy| missing_needs(view, copy))).collect();
    needs.sort_by(|a, b| (a.kind.is_some(), a.tie, &a.name).cmp(&(b.kind.is_some(), b.tie, &b.name)));
    needs
}

fn missing_needs(view: &View, entry: &Entry) -> Vec<Need> {
    let in_text = (view.graph.dangling(entry.id).iter())
        .filter(|dangling| dangling.resolution.target().is_none())
        .map(|dangling| (dangling.name.as_str(), dangling.span, Tie::Names));
    let preloaded = (preloads(view, entry).into_iter())
        .filter(|preload| preload.outcome.is_missing())
        .map(|preload| (preload.name, preload.span, Tie::Preloads));
    let parent = (entry.frontmatter().loose_text("parent"))
        .filter(|(name, _)| entry.is_skill() && view.resolve(entry, name, INVOCABLE).target().is_none())
        .filter(|_| view.hierarchy.role(entry.id).follows_convention)
        .map(|(name, span)| (name, span, Tie::Parent));
    let need = |(name, span, tie): (&str, _, _)| {
        let places = vec![place(view, &entry.locate(span))];
        Need { name: name.to_owned(), kind: None, is_disabled: false, tie, places }
    };
    in_text.chain(preloaded).chain(parent).map(need).collect()
}
