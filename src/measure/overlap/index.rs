//! An inverted index that proposes a few likely partners for each skill, at a bounded cost for each.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// A skill is looked up by at most this many of the keys that it shares.
const MOST_KEYS: usize = 48;
/// Under a key that many hold, a skill meets only this many of them.
const MOST_HOLDERS: usize = 24;

/// The hash of a passage or a term. A collision only proposes a pair that is then turned down.
pub type Key = u32;

pub fn key(bytes: &[u8]) -> Key {
    FxBuildHasher.hash_one(bytes) as Key
}

/// A key in the high half and a skill's number in the low half, so that postings sort as integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting(u64);

impl Posting {
    pub fn new(key: Key, skill: usize) -> Self {
        Self(u64::from(key) << 32 | skill as u64)
    }

    pub fn key(self) -> Key {
        (self.0 >> 32) as Key
    }

    pub fn skill(self) -> usize {
        self.0 as u32 as usize
    }
}

pub struct Index {
    /// For each key that several skills hold, the holders in order.
    postings: Vec<Posting>,
    /// For each skill, its postings that follow another holder's.
    places: Vec<Vec<u32>>,
}

impl Index {
    /// `is_telling` sees the holders of each shared key, and decides whether the key is kept.
    pub fn new(skills: usize, mut all: Vec<Posting>, mut is_telling: impl FnMut(&[Posting]) -> bool) -> Self {
        all.par_sort_unstable();
        all.dedup();
        let mut index = Self { postings: Vec::new(), places: vec![Vec::new(); skills] };
        for holders in all.chunk_by(|a, b| a.key() == b.key()) {
            if holders.len() > 1 && is_telling(holders) {
                index.add(holders);
            }
        }
        index
    }

    fn add(&mut self, holders: &[Posting]) {
        let mut is_needed = false;
        for (offset, holder) in holders.iter().enumerate().skip(1) {
            let places = &mut self.places[holder.skill()];
            if places.len() < MOST_KEYS {
                places.push((self.postings.len() + offset) as u32);
                is_needed = true;
            }
        }
        if is_needed {
            self.postings.extend(holders);
        }
    }

    /// The earlier skills that share at least `least` keys with this one, with that count, most first.
    pub fn partners(&self, skill: usize, least: usize) -> Vec<(usize, usize)> {
        let mut met = Vec::new();
        for &place in &self.places[skill] {
            let key = self.postings[place as usize].key();
            let earlier = self.postings[..place as usize].iter().rev().take(MOST_HOLDERS);
            met.extend(earlier.take_while(|other| other.key() == key).map(|other| other.skill()));
        }
        met.sort_unstable();
        let counted = met.chunk_by(|a, b| a == b).map(|meetings| (meetings[0], meetings.len()));
        let mut partners: Vec<_> = counted.filter(|&(_, shared)| shared >= least).collect();
        partners.sort_by_key(|&(_, shared)| Reverse(shared));
        partners
    }
}
