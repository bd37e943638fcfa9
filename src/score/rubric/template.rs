//! The text that a template put in a skill, and that says nothing about its task.

use std::hash::{BuildHasher, Hash, Hasher};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};

use crate::model::layout::Root;
use crate::model::{Collection, Entry};
use crate::score::body::Body;
use crate::score::line::Line;
use crate::score::scorecard::{Outcome, marks_missed};
use crate::text::prose::cite;
use crate::text::source::lines;
use crate::text::split::words;

/// A line in so many siblings came from a template.
const FEWEST_HOLDERS: usize = 5;
/// A shorter line may recur by chance.
const FEWEST_WORDS: usize = 4;

/// The lines that many siblings have in common, once each skill's own name is taken out.
pub struct SharedLines {
    /// For each root, a key that it shares with the roots of its siblings.
    families: Vec<u64>,
    lines: FxHashSet<(u64, u64)>,
}

impl SharedLines {
    /// Reads the siblings of these skills: those of the same root, or of the same marketplace's plugins.
    pub fn around(collection: &Collection, skills: &[&Entry]) -> Self {
        let families: Vec<_> = collection.layout.roots.iter().map(family).collect();
        let family_of = |skill: &Entry| families[skill.placement().root.0];
        let wanted: FxHashSet<_> = skills.iter().map(|skill| family_of(skill)).collect();
        let is_sibling = |entry: &&Entry| entry.is_skill() && wanted.contains(&family_of(entry));
        // Edited copies of one skill keep its description, and count once.
        let keys_of = |skill: &Entry| {
            let (name, purpose) =
                (Name::of(skill), FxBuildHasher.hash_one(skill.description().unwrap_or(&skill.name)));
            let body = lines(skill.text(), skill.frontmatter().body_start).map(|(_, line)| line);
            let keys = body.chain(skill.description()).filter_map(|line| name.key(line));
            keys.map(|key| ((family_of(skill), key), purpose)).collect::<Vec<_>>()
        };
        let mut held: Vec<_> =
            collection.entries.par_iter().filter(is_sibling).flat_map_iter(keys_of).collect();
        held.par_sort_unstable();
        held.dedup();
        let runs = held.chunk_by(|a, b| a.0 == b.0);
        let lines = runs.filter(|run| run.len() >= FEWEST_HOLDERS).map(|run| run[0].0).collect();
        Self { families, lines }
    }

    pub fn has(&self, name: &Name, text: &str) -> bool {
        let family = self.families[name.skill.placement().root.0];
        name.key(text).is_some_and(|key| self.lines.contains(&(family, key)))
    }
}

/// A generator often gives each skill a plugin of its own, so a marketplace counts as one root.
fn family(root: &Root) -> u64 {
    match root.plugin.as_ref().map(|plugin| (&plugin.marketplace, &plugin.listed_in)) {
        None | Some((None, None)) => FxBuildHasher.hash_one(&root.path),
        Some(marketplace) => FxBuildHasher.hash_one(marketplace),
    }
}

/// A skill's name, as the words that a generator sets into its sentences.
pub struct Name<'a> {
    skill: &'a Entry,
    words: Vec<&'a str>,
}

impl<'a> Name<'a> {
    pub fn of(skill: &'a Entry) -> Self {
        Self { skill, words: words(&skill.name).take(12).collect() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own.eq_ignore_ascii_case(word))
    }

    /// A name of one word is also the ordinary word for the subject, so it does not count.
    fn stands_in(&self, text: &str) -> bool {
        let is_name = |run: &[&str]| run.iter().zip(&self.words).all(|(a, b)| a.eq_ignore_ascii_case(b));
        self.words.len() > 1 && words(text).collect::<Vec<_>>().windows(self.words.len()).any(is_name)
    }

    /// The same for two lines that differ only in marks, numbers and their skills' names.
    fn key(&self, line: &str) -> Option<u64> {
        let mut hasher = FxHasher::default();
        let kept = words(line).filter(|word| word.starts_with(char::is_alphabetic) && !self.has(word));
        let count = kept.map(|word| word.hash(&mut hasher)).count();
        (count >= FEWEST_WORDS).then(|| hasher.finish())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Residue {
    /// Many siblings have the line too.
    Shared,
    /// It names or presents the skill where it should say what to do.
    SelfDescription,
    /// A code block holds only comments.
    Stub,
}

pub struct Template<'a> {
    /// Of the body's words.
    percent: usize,
    /// The kind that takes the most words, with its first line.
    main: Option<(Residue, &'a str)>,
}

impl<'a> Template<'a> {
    /// Takes the template's lines out of the body, so that they earn nothing.
    pub fn remove(body: &mut Body<'a>, skill: &Entry, shared: &SharedLines) -> Self {
        let name = Name::of(skill);
        let block = |line: &Line| line.block(&skill.parsed);
        let filled_blocks: FxHashSet<_> =
            body.lines.iter().filter(|line| !line.is_comment()).filter_map(block).collect();
        let residue = |line: &Line| {
            if line.is_comment() && block(line).is_some_and(|block| !filled_blocks.contains(&block)) {
                Some(Residue::Stub)
            } else if line.text.lines().all(|part| shared.has(&name, part)) {
                Some(Residue::Shared)
            } else {
                let is_about_itself = line.is_about_the_skill || name.stands_in(line.text);
                (is_about_itself && !line.is_specific()).then_some(Residue::SelfDescription)
            }
        };
        let all: usize = body.lines.iter().map(|line| line.length).sum();
        let mut kinds: FxHashMap<Residue, (usize, &str)> = FxHashMap::default();
        body.lines.retain(|line| {
            let Some(kind) = residue(line) else { return true };
            kinds.entry(kind).or_insert((0, line.text)).0 += line.length;
            false
        });
        let main = kinds.iter().max_by_key(|(kind, (length, _))| (*length, **kind));
        Self {
            percent: kinds.values().map(|(length, _)| length).sum::<usize>() * 100 / all.max(1),
            main: main.map(|(kind, (_, line))| (*kind, *line)),
        }
    }

    pub fn outcome(&self) -> Outcome {
        let points = marks_missed(100 - self.percent, &[90, 70, 50]);
        let Some((kind, line)) = self.main.filter(|_| points > 0) else {
            return Outcome::met("its text is its own");
        };
        let (fault, fix) = match kind {
            Residue::Shared => (
                "which many skills beside it have too",
                "Move the text that the skills share to one document, and write what is particular to this one",
            ),
            Residue::SelfDescription => (
                "which only describes the skill",
                "Replace what the body says about the skill with what the model should do",
            ),
            Residue::Stub => {
                ("in a code block of nothing but comments", "Write the code that each comment stands for")
            }
        };
        let evidence =
            format!("{}% of the body is boilerplate, such as {}, {fault}", self.percent, cite(line));
        Outcome::lost(evidence, fix).costing(points)
    }
}
