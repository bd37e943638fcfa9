//! Every place where any text file writes one skill's or agent's name, and whether it surely means that one.
//! The graph holds only what entries say of each other; a rename must also reach catalogues, manifests and scripts.

mod document;
mod path;
mod scope;

use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::Result;
use document::{Document, Occurrence, Shape};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use scope::Scope;
use serde::Serialize;

use crate::base::span::Span;
use crate::disk::Files;
use crate::model::{Collection, Entry, EntryId, Kind};
use crate::text::source::{Location, Source};

pub struct Use {
    /// In the real file, behind any link.
    pub location: Location,
    pub span: Span,
    /// The entry that the file belongs to.
    pub owner: Option<EntryId>,
    /// `None` if it is sure.
    pub doubt: Option<Doubt>,
}

/// Why only a person can say whether a use is to follow the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    Namesake,
    OtherHost,
    OtherPath,
    Address,
    Code,
    Record,
    Inactive,
    Spelling,
    Word,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Namesake => "something else has this name too",
            Self::OtherHost => "it is in an entry whose host does not see this one",
            Self::OtherPath => "the path or route may lead elsewhere",
            Self::Address => "it is in a web address",
            Self::Code => "in code or data it may mean something else",
            Self::Record => "it is in a record of the past",
            Self::Inactive => "it is in an entry that no host loads",
            Self::Spelling => "it is spelt another way",
            Self::Word => "it may be an ordinary word",
        }
    }
}

/// The name to look for, and what is known of who bears it.
pub struct Search<'a> {
    files: &'a Files,
    collection: &'a Collection,
    /// The copies that are meant. Empty for a name that nothing has.
    entries: &'a [&'a Entry],
    /// Their `name` fields and folder names.
    names: Vec<&'a str>,
    /// Their folders or files, and the links to those.
    places: Vec<PathBuf>,
    /// The other entries of that name.
    namesakes: Vec<&'a Entry>,
    /// Each entry by its real folder or file.
    owners: FxHashMap<PathBuf, &'a Entry>,
}

/// What moves when an entry is renamed: a skill's folder, else its file.
pub fn home(entry: &Entry) -> &Path {
    let has_folder = entry.is_skill() && entry.folder().ends_with(&entry.folder_name);
    if has_folder { entry.folder() } else { entry.path() }
}

impl<'a> Search<'a> {
    pub fn new(
        files: &'a Files,
        collection: &'a Collection,
        name: &'a str,
        entries: &'a [&'a Entry],
    ) -> Self {
        let mut names: Vec<&str> = entries
            .iter()
            .flat_map(|entry| [entry.name.as_str(), &entry.folder_name])
            .chain([name])
            .collect();
        names.sort_unstable();
        names.dedup();
        let others = names.iter().flat_map(|name| collection.names.all(name)).map(|&id| collection.entry(id));
        let namesakes = others.filter(|other| !entries.iter().any(|entry| entry.id == other.id)).collect();
        let places = entries.iter().flat_map(|entry| places(files, collection, entry)).collect();
        let owners = collection.entries.par_iter().map(|entry| (files.real(home(entry)), entry)).collect();
        Self { files, collection, entries, names, places, namesakes, owners }
    }

    pub fn places(&self) -> &[PathBuf] {
        &self.places
    }

    /// The uses in these files, in order.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Vec<Use>> {
        let spellings = self.names.iter().flat_map(|name| ["-", " ", "_"].map(|gap| name.replace('-', gap)));
        let needles = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .match_kind(MatchKind::LeftmostLongest)
            .build(spellings)?;
        let occurrences: Vec<Occurrence> =
            paths.par_iter().flat_map_iter(|path| self.read(path, &needles).unwrap_or_default()).collect();
        let count = |shape| occurrences.iter().filter(|seen| seen.shape == shape).count();
        let meanings = Meanings {
            is_ordinary: count(Shape::Ordinary) >= count(Shape::Bare).max(1),
            is_shared: count(Shape::Program) > 0 || self.is_shared(),
        };
        Ok(occurrences.into_iter().filter_map(|seen| self.judge(seen, meanings)).collect())
    }

    fn read(&self, path: &Path, needles: &AhoCorasick) -> Option<Vec<Occurrence>> {
        let file = self.files.text(path).ok().filter(|file| !file.text.contains('\0'))?;
        let spans = needles.find_iter(&file.text).map(|found| Span::new(found.start(), found.end()));
        let spans: Vec<Span> = spans.filter(|&span| stands_alone(&file.text, span)).collect();
        let owner = path.ancestors().find_map(|place| self.owners.get(place)).copied();
        (!spans.is_empty())
            .then(|| Document::new(self, Source::new(path.into(), file.text), owner).occurrences(&spans))
    }

    fn is_meant(&self, id: EntryId) -> bool {
        self.entries.iter().any(|entry| entry.id == id)
    }

    fn is_of_kind(&self, kinds: &[Kind]) -> bool {
        self.entries.is_empty() || self.entries.iter().any(|entry| kinds.contains(&entry.kind))
    }

    /// Whether a plugin, or an entry of another kind, has the name too.
    fn is_shared(&self) -> bool {
        self.names.iter().any(|name| self.collection.names.has_plugin(name))
            || self.namesakes.iter().any(|other| !self.is_of_kind(&[other.kind]))
    }

    /// `None` for what is no use of the name at all.
    fn judge(&self, seen: Occurrence, meanings: Meanings) -> Option<Use> {
        let doubt = match seen.shape {
            Shape::Sure => None,
            Shape::Doubtful(doubt) => Some(doubt),
            Shape::Program => Some(Doubt::Code),
            Shape::Ordinary => Some(seen.is_exact.then_some(Doubt::Word)?),
            Shape::Marked { .. } | Shape::Bare if meanings.is_shared => Some(Doubt::Namesake),
            Shape::Marked { is_telling: false } | Shape::Bare if meanings.is_ordinary => Some(Doubt::Word),
            Shape::Marked { .. } | Shape::Bare => None,
        };
        let is_inactive = seen.owner.is_some_and(|id| self.collection.entry(id).inactive.is_some());
        let doubt =
            doubt.or(seen.is_record.then_some(Doubt::Record)).or(is_inactive.then_some(Doubt::Inactive));
        Some(Use { location: seen.location, span: seen.span, owner: seen.owner, doubt })
    }
}

/// What else the name stands for, going by all the files.
#[derive(Clone, Copy)]
struct Meanings {
    /// Prose has it as plain language at least as often as it has it as a name.
    is_ordinary: bool,
    /// A plugin, a program or another kind of entry has it too.
    is_shared: bool,
}

fn places(files: &Files, collection: &Collection, entry: &Entry) -> Vec<PathBuf> {
    let extension = if home(entry) == entry.path() { ".md" } else { "" };
    let in_roots = entry.placements.iter().map(|placement| {
        collection.layout.root(placement.root).path.join(format!("{}{extension}", placement.relative))
    });
    let written = in_roots.filter(|place| files.exists(place)).chain([home(entry).to_owned()]);
    written.flat_map(|place| [files.real(&place), files.real_place(&place), place]).collect()
}

fn is_name_character(character: char) -> bool {
    // Chinese and Japanese prose puts no blank round a name.
    matches!(character, '-' | '_') || (character.is_alphanumeric() && character.len_utf8() <= 2)
}

/// Whether it is no part of some longer name, such as `.name`. An agent is also called as `@agent-name`.
pub fn stands_alone(text: &str, span: Span) -> bool {
    let before = &text[..span.start()];
    (!before.ends_with(|c| is_name_character(c) || c == '.') || before.ends_with("@agent-"))
        && !text[span.end()..].starts_with(is_name_character)
}
