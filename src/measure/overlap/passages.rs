//! The lines of skills' bodies, and which of them a shared template explains.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::index::{Index, Key, Posting, key};
use crate::model::Entry;
use crate::text::source::lines;

/// A shorter line, such as a heading or a brace, says nothing about where a text came from.
const SHORTEST_TELLING: usize = 24;
/// A line found under more different descriptions than this is boilerplate.
pub const MOST_PURPOSES: usize = 5;

/// One line of a body, without its bullet, number or indent.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub is_code: bool,
}

impl Passage<'_> {
    pub fn key(self) -> Key {
        key(self.text.as_bytes())
    }
}

pub struct Passages {
    pub index: Index,
    /// How many telling lines each skill has outside the template.
    pub sizes: Vec<usize>,
    template: FxHashSet<Key>,
}

impl Passages {
    pub fn index(skills: &[&Entry]) -> Self {
        let keys: Vec<Vec<Key>> = skills.par_iter().map(|skill| telling_keys(skill)).collect();
        let mut sizes: Vec<usize> = keys.iter().map(Vec::len).collect();
        let mut postings = Vec::with_capacity(sizes.iter().sum());
        for (skill, keys) in keys.into_iter().enumerate() {
            postings.extend(keys.into_iter().map(|key| Posting::new(key, skill)));
        }
        // Edited copies keep their description, so any number of them count as one purpose.
        let purposes: Vec<Key> =
            skills.iter().map(|skill| key(skill.description().unwrap_or(&skill.name).as_bytes())).collect();
        let mut template = FxHashSet::default();
        let index = Index::new(skills.len(), postings, |holders| {
            let is_template = has_many_purposes(holders, &purposes);
            if is_template {
                template.insert(holders[0].key());
                holders.iter().for_each(|holder| sizes[holder.skill()] -= 1);
            }
            !is_template
        });
        Self { index, sizes, template }
    }

    /// The skill's lines that no template explains.
    pub fn own<'a>(&self, skill: &'a Entry) -> impl Iterator<Item = Passage<'a>> {
        let parsed = &skill.parsed;
        let passages = lines(parsed.text(), parsed.frontmatter.body_start).map(|(start, line)| Passage {
            text: unmarked(line),
            is_code: parsed.outline.fence_at(start).is_some(),
        });
        passages.filter(|passage| !passage.text.is_empty() && !self.template.contains(&passage.key()))
    }
}

fn telling_keys(skill: &Entry) -> Vec<Key> {
    let body = skill.parsed.body();
    let mut keys = Vec::with_capacity(body.len() / 64);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', body.as_bytes()).chain([body.len()]) {
        if end - start >= SHORTEST_TELLING {
            let text = unmarked(&body[start..end]);
            if text.len() >= SHORTEST_TELLING {
                keys.push(key(text.as_bytes()));
            }
        }
        start = end + 1;
    }
    keys
}

fn unmarked(line: &str) -> &str {
    let is_mark =
        |byte: &u8| matches!(byte, b' ' | b'\t' | b'-' | b'+' | b'#' | b'>' | b'.' | b')' | b'0'..=b'9');
    let text = line[line.bytes().take_while(is_mark).count()..].trim_ascii_end();
    text.strip_prefix("* ").unwrap_or(text)
}

fn has_many_purposes(holders: &[Posting], purposes: &[Key]) -> bool {
    if holders.len() <= MOST_PURPOSES {
        return false;
    }
    let mut seen = Vec::new();
    holders.iter().map(|holder| purposes[holder.skill()]).any(|purpose| {
        if !seen.contains(&purpose) {
            seen.push(purpose);
        }
        seen.len() > MOST_PURPOSES
    })
}
