//! Texts as vectors of terms, in which the terms that few skills use count most (TF-IDF).

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::Key;

/// Terms in order of key, with weights that make a vector of length one.
pub struct Profile(Vec<(Key, f32)>);

#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub cosine: f32,
    shared_terms: usize,
}

impl Likeness {
    pub fn reaches(self, cosine: f32, shared_terms: usize) -> bool {
        self.cosine >= cosine && self.shared_terms >= shared_terms
    }
}

impl Profile {
    pub fn of_each(texts: impl IndexedParallelIterator<Item = Vec<Key>>) -> Vec<Self> {
        let mut profiles: Vec<Self> = texts.map(Self::count).collect();
        let mut holders: FxHashMap<Key, u32> = FxHashMap::default();
        profiles.iter().flat_map(Self::keys).for_each(|key| *holders.entry(key).or_default() += 1);
        // Smoothed so that in a collection of two or three, what they share still has weight.
        let total = (profiles.len() + 4) as f32;
        let rarity = |key: Key| (total / holders[&key].max(2) as f32).ln();
        profiles.par_iter_mut().for_each(|profile| profile.weigh(rarity));
        profiles
    }

    fn count(mut keys: Vec<Key>) -> Self {
        keys.sort_unstable();
        let mut terms: Vec<_> =
            keys.chunk_by(|a, b| a == b).map(|uses| (uses[0], uses.len() as f32)).collect();
        terms.shrink_to_fit();
        Self(terms)
    }

    fn weigh(&mut self, rarity: impl Fn(Key) -> f32) {
        self.0.iter_mut().for_each(|(key, weight)| *weight = weight.sqrt() * rarity(*key));
        let length = self.0.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        self.0.iter_mut().for_each(|(_, weight)| *weight /= length);
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.iter().map(|&(key, _)| key)
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        let mut others = other.0.iter().peekable();
        let mut likeness = Likeness::default();
        for (key, weight) in &self.0 {
            while others.next_if(|(other, _)| other < key).is_some() {}
            if let Some((_, other_weight)) = others.next_if(|(other, _)| other == key) {
                likeness.cosine += weight * other_weight;
                likeness.shared_terms += 1;
            }
        }
        likeness
    }
}
