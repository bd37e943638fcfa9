//! Near-copies: skills whose bodies are the same, or mostly so once the template is set aside.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Key;
use super::passages::{MOST_PURPOSES, Passage, Passages};
use super::{Cluster, purpose, quote, terms};
use crate::model::Entry;
use crate::text::outline::list_item;

/// With fewer terms than this, two bodies may be the same by chance.
const FEWEST_TERMS: usize = 20;
/// A shorter body still counts with this many steps, if it has this many terms of a description.
const FEWEST_STEPS: usize = 4;
const FEWEST_PROMISED_TERMS: usize = 2;
/// Beside a template, a body needs this much text of its own, or a third of its length.
const ENOUGH_BYTES: usize = 300;
/// Of two bodies' text, the share that makes them near-copies when their descriptions agree.
const MOSTLY: f32 = 0.7;
/// The share that does so whatever the descriptions say.
const WHOLLY: f32 = 0.95;
const LEAST_AGREEMENT: f32 = 0.35;
/// Below this agreement, one body under two descriptions may be a template.
const SAME_PURPOSE: f32 = 0.9;
/// Shared code alone is a translation, or two uses of one tool.
const LEAST_PROSE: f32 = 0.5;
const RUN_TERMS: usize = 3;
/// Two bodies are compared if they share this many lines, or a quarter of them.
const ENOUGH_LINES: usize = 12;
const MOST_TRIES: usize = 3;

/// A skill with all its copies.
pub struct Family<'a> {
    /// The first is the head.
    members: Vec<&'a Entry>,
    /// A member that differs from the head, and the least share by which a member joined.
    edited: Option<(&'a Entry, f32)>,
}

impl<'a> Family<'a> {
    pub fn head(&self) -> &'a Entry {
        self.members[0]
    }

    pub fn cluster(&self, passages: &Passages) -> Option<Cluster<&'a Entry>> {
        let (other, share) = self.edited.or(self.members.get(1).map(|&twin| (twin, 1.0)))?;
        Some(Cluster {
            members: self.members.clone(),
            is_near_copy: true,
            evidence: quote::copy(self.head(), other, share, passages),
        })
    }
}

/// Groups skills by their whole bodies, so that all later work is done once for each text.
pub fn identical<'a>(skills: &[&'a Entry]) -> Vec<Vec<&'a Entry>> {
    let body_of = |skill: &'a Entry| skill.parsed.body().trim_ascii();
    let mut short_bodies: FxHashMap<&str, usize> = FxHashMap::default();
    for body in skills.iter().map(|skill| body_of(skill)).filter(|body| body.len() < ENOUGH_BYTES) {
        *short_bodies.entry(body).or_default() += 1;
    }
    let mut groups: Vec<Vec<&Entry>> = Vec::new();
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    places.reserve(skills.len());
    for &skill in skills {
        let body = body_of(skill);
        let place = *places.entry(body).or_insert(groups.len());
        let is_twin = |group: &&mut Vec<&Entry>| {
            let is_short_and_rare = short_bodies.get(body).is_some_and(|&holders| holders <= MOST_PURPOSES);
            let is_long = terms::all(body).nth(FEWEST_TERMS - 1).is_some();
            (is_long && have_one_purpose(group[0], skill))
                || (is_short_and_rare && is_pasted_procedure(group[0], skill, body))
        };
        match groups.get_mut(place).filter(is_twin) {
            Some(group) => group.push(skill),
            None => groups.push(vec![skill]),
        }
    }
    groups
}

fn have_one_purpose(a: &Entry, b: &Entry) -> bool {
    a.description() == b.description() || purpose::agreement(a, b) >= SAME_PURPOSE
}

/// Whether a short body that both skills have is one skill's own steps, and not filler.
fn is_pasted_procedure(a: &Entry, b: &Entry, body: &str) -> bool {
    let is_about = |skill: &Entry| {
        let promised = terms::telling_keys(&purpose::claim(skill));
        promised.intersection(&terms::telling_keys(body)).count() >= FEWEST_PROMISED_TERMS
    };
    body.lines().filter_map(list_item).count() >= FEWEST_STEPS
        && (is_about(a) || is_about(b))
        && !(purpose::agreement(a, b) >= LEAST_AGREEMENT && purpose::are_counterparts(a, b))
}

/// Joins each group of identical skills to the first earlier one that it nearly copies.
pub fn families<'a>(twins: Vec<Vec<&'a Entry>>, passages: &Passages) -> Vec<Family<'a>> {
    let original_of = |number: usize| {
        let is_likely = |&(other, shared): &(usize, usize)| {
            shared >= ENOUGH_LINES || shared * 4 >= passages.sizes[number].max(passages.sizes[other])
        };
        let mut likely = passages.index.partners(number, 1).into_iter().filter(is_likely).take(MOST_TRIES);
        likely
            .find_map(|(other, _)| Some((other, copied_share(twins[other][0], twins[number][0], passages)?)))
    };
    let originals: Vec<Option<(usize, f32)>> = (0..twins.len()).into_par_iter().map(original_of).collect();

    let mut families: Vec<Family> = Vec::new();
    let mut family_of: Vec<usize> = Vec::with_capacity(twins.len());
    for (members, original) in twins.into_iter().zip(originals) {
        family_of.push(original.map_or(families.len(), |(other, _)| family_of[other]));
        let Some((other, share)) = original else {
            families.push(Family { members, edited: None });
            continue;
        };
        let family = &mut families[family_of[other]];
        let (first, least) = family.edited.unwrap_or((members[0], share));
        family.edited = Some((first, least.min(share)));
        family.members.extend(members);
    }
    families
}

/// The share of their text that is the same, if that makes them near-copies.
pub fn copied_share(a: &Entry, b: &Entry, passages: &Passages) -> Option<f32> {
    let texts = [a, b].map(|skill| passages.own(skill).collect::<Vec<_>>());
    let do_agree = purpose::agreement(a, b) >= LEAST_AGREEMENT;
    let needed = if do_agree { MOSTLY } else { WHOLLY };
    let measure = |split: fn(&[Passage]) -> Vec<Piece>| {
        let pieces = [split(&texts[0]), split(&texts[1])];
        let is_prose_shared =
            shared_weight(&pieces, |piece| !piece.is_code).is_none_or(|share| share >= LEAST_PROSE);
        shared_weight(&pieces, |_| true).filter(|&share| share >= needed && is_prose_shared)
    };
    // Whole lines are quick to compare; runs of words also survive rewrapping and small edits.
    let share = measure(whole_lines).or_else(|| measure(word_runs))?;
    // With nothing changed in the text and no pattern in the descriptions, no subject was filled in.
    let is_pasted = !do_agree && share >= 1.0;
    let is_one_job = (do_agree || purpose::is_carried_out(a) || purpose::is_carried_out(b))
        && (is_pasted || !purpose::are_counterparts(a, b));
    (is_substantial(a, &texts[0]) && is_substantial(b, &texts[1]) && is_one_job).then_some(share)
}

/// Whether the lines left beside the template are enough to speak for the skill.
fn is_substantial(skill: &Entry, own: &[Passage]) -> bool {
    let bytes: usize = own.iter().map(|passage| passage.text.len()).sum();
    (bytes >= ENOUGH_BYTES || bytes * 3 >= skill.parsed.body().len())
        && own.iter().flat_map(|passage| terms::all(passage.text)).nth(FEWEST_TERMS - 1).is_some()
}

struct Piece {
    key: Key,
    weight: usize,
    is_code: bool,
}

fn whole_lines(text: &[Passage]) -> Vec<Piece> {
    text.iter()
        .map(|line| Piece { key: line.key(), weight: line.text.len(), is_code: line.is_code })
        .collect()
}

fn word_runs(text: &[Passage]) -> Vec<Piece> {
    let words = text.iter().flat_map(|line| terms::all(line.text).map(|term| (term, line.is_code)));
    let (words, in_code): (Vec<_>, Vec<_>) = words.unzip();
    let runs = words.windows(RUN_TERMS).zip(in_code);
    runs.map(|(run, is_code)| Piece { key: terms::run_key(run), weight: 1, is_code }).collect()
}

/// Of the counted pieces of both texts, the share by weight that the other text also has.
fn shared_weight(texts: &[Vec<Piece>; 2], counts: impl Fn(&Piece) -> bool) -> Option<f32> {
    let (mut shared, mut total) = (0, 0);
    for (own, other) in [(&texts[0], &texts[1]), (&texts[1], &texts[0])] {
        let others: FxHashSet<Key> = other.iter().map(|piece| piece.key).collect();
        for piece in own.iter().filter(|piece| counts(piece)) {
            total += piece.weight;
            shared += if others.contains(&piece.key) { piece.weight } else { 0 };
        }
    }
    (total > 0).then(|| shared as f32 / total as f32)
}
