//! Skills that are not copies, yet answer the same requests with the same steps, tools or outputs.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Index, Key, Posting};
use super::passages::Passages;
use super::profile::Profile;
use super::{Acquaintance, Cluster, copies, purpose, quote, terms};
use crate::model::Entry;

/// The least likeness of two descriptions, and of two bodies.
const LEAST_EACH: f32 = 0.2;
/// The least sum of the two.
const LEAST_TOGETHER: f32 = 0.85;
/// The same when one skill names the other: their author has divided the work on purpose.
const LEAST_IF_ACQUAINTED: f32 = 1.25;
/// Descriptions this alike compete for the same requests, whatever the bodies do.
const SAME_TRIGGERS: f32 = 0.9;
const FEWEST_SAME_TRIGGERS: usize = 5;
const FEWEST_SHARED_TRIGGERS: usize = 2;
const FEWEST_SHARED_STEPS: usize = 6;
const MOST_TRIES: usize = 16;

struct Link {
    pair: [usize; 2],
    strength: f32,
}

struct Comparison<'a> {
    are_acquainted: Acquaintance<'a>,
    skills: &'a [&'a Entry],
    triggers: Vec<Profile>,
    steps: Vec<Profile>,
}

pub fn clusters<'a>(
    skills: &[&'a Entry],
    passages: &Passages,
    are_acquainted: Acquaintance,
) -> Vec<Cluster<&'a Entry>> {
    let comparison = &Comparison {
        are_acquainted,
        skills,
        triggers: Profile::of_each(purpose::triggers(skills).into_par_iter()),
        steps: Profile::of_each(skills.par_iter().map(|skill| step_terms(skill, passages))),
    };
    let postings = (comparison.triggers.iter().enumerate())
        .flat_map(|(skill, profile)| profile.keys().map(move |key| Posting::new(key, skill)));
    let index = Index::new(skills.len(), postings.collect(), |_| true);
    let links_of = |skill: usize| {
        let partners = index.partners(skill, FEWEST_SHARED_TRIGGERS).into_iter().take(MOST_TRIES);
        partners.filter_map(move |(other, _)| comparison.link(other, skill))
    };
    let links = (0..skills.len()).into_par_iter().flat_map_iter(links_of).collect();
    let cluster = |group: Vec<usize>| describe(group.iter().map(|&skill| skills[skill]).collect(), passages);
    gather(links).into_par_iter().map(cluster).collect()
}

impl Comparison<'_> {
    fn link(&self, a: usize, b: usize) -> Option<Link> {
        let (first, second) = (self.skills[a], self.skills[b]);
        let asked = self.triggers[a].likeness(&self.triggers[b]);
        if !asked.reaches(LEAST_EACH, FEWEST_SHARED_TRIGGERS) {
            return None;
        }
        let done = self.steps[a].likeness(&self.steps[b]);
        let strength = asked.cosine + done.cosine;
        let are_acquainted = (self.are_acquainted)(first, second);
        let needed = if are_acquainted { LEAST_IF_ACQUAINTED } else { LEAST_TOGETHER };
        let is_alike = (strength >= needed && done.reaches(LEAST_EACH, FEWEST_SHARED_STEPS))
            || asked.reaches(SAME_TRIGGERS, FEWEST_SAME_TRIGGERS)
            || (!are_acquainted && purpose::share_quoted_requests(first, second));
        (is_alike && !purpose::are_counterparts(first, second)).then_some(Link { pair: [a, b], strength })
    }
}

fn describe<'a>(members: Vec<&'a Entry>, passages: &Passages) -> Cluster<&'a Entry> {
    let (a, b) = (members[0], members[1]);
    // A copy that was rewrapped shares no whole line, and so is first noticed here.
    let copied = if members.len() == 2 { copies::copied_share(a, b, passages) } else { None };
    let evidence = match copied {
        Some(share) => quote::copy(a, b, share, passages),
        None => quote::rivalry(&members, passages),
    };
    Cluster { members, is_near_copy: copied.is_some(), evidence }
}

fn step_terms(skill: &Entry, passages: &Passages) -> Vec<Key> {
    let mut keys = Vec::new();
    let mut bytes = 0;
    for passage in passages.own(skill) {
        let text = &passage.text[..passage.text.floor_char_boundary(purpose::BODY_BYTES - bytes)];
        keys.extend(terms::telling(text).map(|term| term.key));
        bytes += passage.text.len();
        if bytes >= purpose::BODY_BYTES {
            break;
        }
    }
    keys
}

/// Groups that start from their strongest pair. A skill joins only if it is linked to half the
/// members, so that a chain of neighbours does not become one cluster.
fn gather(mut links: Vec<Link>) -> Vec<Vec<usize>> {
    links.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let linked: FxHashSet<[usize; 2]> = links.iter().map(|link| link.pair).collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of: FxHashMap<usize, usize> = FxHashMap::default();
    for Link { pair: [a, b], .. } in links {
        let (group, newcomer) = match (group_of.get(&a), group_of.get(&b)) {
            (None, None) => {
                group_of.extend([(a, groups.len()), (b, groups.len())]);
                groups.push(vec![a, b]);
                continue;
            }
            (Some(&group), None) => (group, b),
            (None, Some(&group)) => (group, a),
            (Some(_), Some(_)) => continue,
        };
        let members = &mut groups[group];
        let is_linked = |&&member: &&usize| linked.contains(&[member.min(newcomer), member.max(newcomer)]);
        if members.iter().filter(is_linked).count() * 2 >= members.len() {
            members.push(newcomer);
            group_of.insert(newcomer, group);
        }
    }
    groups
}
