//! Finds skills that do the same job: near-copies always, and looser overlap for `inventory`.

mod audience;
mod copies;
mod index;
mod passages;
mod profile;
mod purpose;
mod quote;
mod rivals;
mod terms;

use std::cmp::Reverse;

use passages::Passages;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::upkeep::Cluster;
use crate::model::{Entry, EntryId};
use crate::resolve::Project;

/// Whether one of two skills names the other.
type Acquaintance<'a> = &'a (dyn Fn(&Entry, &Entry) -> bool + Sync);

/// Near-copies come first.
pub fn clusters(project: &Project) -> &[Cluster] {
    let all = || in_audiences(project, &audience::all(project), project.options.evidence.inventory);
    project.upkeep.clusters.get_or_init(|| without_repeats(all()))
}

/// The clusters of both kinds that hold any of these skills.
pub fn around(project: &Project, chosen: &[&Entry]) -> Vec<Cluster> {
    let is_chosen = |id: &EntryId| chosen.iter().any(|skill| skill.id == *id);
    let mut audiences = audience::all(project);
    audiences.retain(|skills| skills.iter().any(|skill| is_chosen(&skill.id)));
    let mut clusters = in_audiences(project, &audiences, true);
    clusters.retain(|cluster| cluster.members.iter().any(is_chosen));
    without_repeats(clusters)
}

fn in_audiences(project: &Project, audiences: &[Vec<&Entry>], wants_rivals: bool) -> Vec<Cluster> {
    let graph = &project.graph;
    let are_acquainted = |a: &Entry, b: &Entry| graph.connects(a.id, b.id) || graph.connects(b.id, a.id);
    let rivalry = wants_rivals.then_some(&are_acquainted as Acquaintance);
    let found = audiences.par_iter().flat_map_iter(|skills| among(skills, rivalry));
    let by_id = found.map(|Cluster { members, is_near_copy, evidence }| Cluster {
        members: members.iter().map(|member| member.id).collect(),
        is_near_copy,
        evidence,
    });
    by_id.collect()
}

/// Overlap of both kinds among skills that need not be of one collection.
pub fn among_strangers<'a>(skills: &[&'a Entry]) -> Vec<Cluster<&'a Entry>> {
    among(skills, Some(&|_, _| false))
}

/// With no `rivalry`, only near-copies are looked for.
fn among<'a>(skills: &[&'a Entry], rivalry: Option<Acquaintance>) -> Vec<Cluster<&'a Entry>> {
    let twins = copies::identical(skills);
    let distinct: Vec<&Entry> = twins.iter().map(|group| group[0]).collect();
    let passages = Passages::index(&distinct);
    let families = copies::families(twins, &passages);
    let mut clusters: Vec<_> = families.par_iter().filter_map(|family| family.cluster(&passages)).collect();
    if let Some(are_acquainted) = rivalry {
        let heads: Vec<&Entry> = families.iter().map(copies::Family::head).collect();
        clusters.extend(rivals::clusters(&heads, &passages, are_acquainted));
    }
    clusters
}

/// Skills that several hosts or profiles reach are clustered once for each; the largest cluster stays.
fn without_repeats(mut clusters: Vec<Cluster>) -> Vec<Cluster> {
    clusters.iter_mut().for_each(|cluster| cluster.members.sort_unstable());
    clusters.sort_by_key(|cluster| (Reverse(cluster.members.len()), !cluster.is_near_copy));
    let mut holders: FxHashMap<EntryId, Vec<usize>> = FxHashMap::default();
    let mut kept: Vec<Cluster> = Vec::new();
    for cluster in clusters {
        let covers = |&other: &usize| {
            cluster.members.iter().all(|member| kept[other].members.binary_search(member).is_ok())
        };
        if !holders.get(&cluster.members[0]).is_some_and(|others| others.iter().any(covers)) {
            cluster.members.iter().for_each(|&member| holders.entry(member).or_default().push(kept.len()));
            kept.push(cluster);
        }
    }
    kept.sort_by_key(|cluster| (!cluster.is_near_copy, cluster.members[0]));
    kept
}
