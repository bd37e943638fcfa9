//! Who names whom.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Project;
use super::intent::{Dangling, Document, Doubt, Writer};
use crate::base::span::Span;
use crate::hosts::ANCHORS;
use crate::model::names::INVOCABLE;
use crate::model::names::Resolution;
use crate::model::{Entry, EntryId, Kind};
use crate::text::data_paths::Access;
use crate::text::mentions::Form;
use crate::text::references::References;
use crate::text::source::Location;

/// A data file that more skills than this write is a common name, not a dependency.
const MOST_WRITERS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    Mention,
    Parent,
    /// It reads a data file that the other writes.
    Data,
    /// An agent's `skills` field.
    Preload,
    /// It hands work to an agent.
    Agent,
}

/// One place where an entry names another. A pair has one edge for each such line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: EntryId,
    pub to: EntryId,
    pub kind: EdgeKind,
    /// The supporting file that holds the line; `None` for the entry's own file.
    pub file: Option<usize>,
    pub line: u32,
    /// It stands in a list of related skills, so it may be only a pointer.
    pub is_listed: bool,
}

#[derive(Debug, Default)]
pub struct Graph {
    outgoing: Vec<Vec<Edge>>,
    incoming: Vec<Vec<Edge>>,
    dangling: Vec<Vec<Dangling>>,
    written_data: Vec<(EntryId, String)>,
}

impl Graph {
    pub(super) fn build(project: &Project) -> Self {
        let writers = data_writers(project);
        let link = |entry| {
            let mut linker = Linker { project, entry, edges: Vec::new() };
            let dangling = linker.mentions();
            linker.supporting_files();
            linker.fields();
            linker.data(&writers);
            linker.edges.sort();
            linker.edges.dedup_by_key(|edge| (edge.to, edge.kind, edge.file, edge.line));
            (linker.edges, dangling)
        };
        let (outgoing, mut dangling): (Vec<_>, Vec<_>) = project.entries.par_iter().map(link).unzip();
        share_doubts(&mut dangling);
        let mut incoming = vec![Vec::new(); outgoing.len()];
        outgoing.iter().flatten().for_each(|edge| incoming[edge.to.index()].push(*edge));
        let files = writers.iter().filter(|(path, _)| !path.ends_with('/'));
        let mut written_data: Vec<_> = files
            .flat_map(|(path, ids)| ids.iter().take(MOST_WRITERS).map(|id| (*id, (*path).to_owned())))
            .collect();
        written_data.sort();
        Self { outgoing, incoming, dangling, written_data }
    }

    /// Sorted by target.
    pub fn from(&self, id: EntryId) -> &[Edge] {
        &self.outgoing[id.index()]
    }

    /// Sorted by source.
    pub fn to(&self, id: EntryId) -> &[Edge] {
        &self.incoming[id.index()]
    }

    /// The names in the entry's own file that are faults.
    pub fn dangling(&self, id: EntryId) -> &[Dangling] {
        let all = self.all_dangling(id);
        &all[..all.partition_point(is_own_fault)]
    }

    /// Those, then the mere possibilities and the names in its supporting documents.
    pub fn all_dangling(&self, id: EntryId) -> &[Dangling] {
        &self.dangling[id.index()]
    }

    /// The files under `data/` that skills write.
    pub fn written_data(&self) -> impl Iterator<Item = (EntryId, &str)> + Clone {
        self.written_data.iter().map(|(id, path)| (*id, path.as_str()))
    }

    pub fn connects(&self, from: EntryId, to: EntryId) -> bool {
        self.from(from).binary_search_by_key(&to, |edge| edge.to).is_ok()
    }
}

/// A skill that one file says comes from elsewhere does so for all of them.
fn share_doubts(dangling: &mut [Vec<Dangling>]) {
    let is_foreign =
        |found: &&Dangling| found.intent.doubt == Some(Doubt::Elsewhere) && found.nearest.is_none();
    let foreign: FxHashSet<_> =
        dangling.iter().flatten().filter(is_foreign).map(|found| found.name.clone()).collect();
    for names in dangling.iter_mut().filter(|_| !foreign.is_empty()) {
        for found in names.iter_mut().filter(|found| found.intent.is_fault() && foreign.contains(&found.name))
        {
            found.intent.doubt = Some(Doubt::Elsewhere);
        }
        names.sort_by_key(|found| !is_own_fault(found));
    }
}

fn is_own_fault(dangling: &Dangling) -> bool {
    dangling.file.is_none() && dangling.intent.is_fault()
}

impl Edge {
    pub fn location(&self, project: &Project) -> Location {
        let entry = project.entry(self.from);
        match self.file {
            Some(file) => {
                Location::line(&entry.folder().join(&entry.bundle.files[file].path).into(), self.line)
            }
            None => Location::line(&entry.parsed.source.path, self.line),
        }
    }
}

/// The names in an agent's `skills` field, each with its place.
pub fn preloads(agent: &Entry) -> Vec<(&str, Span)> {
    let field = agent.frontmatter().get("skills").filter(|_| agent.kind == Kind::Agent);
    field.map(|field| field.node.items()).unwrap_or_default()
}

type Writers<'a> = FxHashMap<&'a str, Vec<EntryId>>;

/// The skills that write each data file, and each folder of such files.
fn data_writers<'a>(project: &'a Project) -> Writers<'a> {
    let mut writers = Writers::default();
    for entry in project.entries.iter().filter(|entry| entry.is_skill()) {
        for data in
            entry.data_paths.iter().filter(|data| data.access == Access::Writes && data.is_under_data())
        {
            let folder =
                data.path.rfind('/').map(|end| &data.path[..=end]).filter(|folder| *folder != "data/");
            for key in folder.into_iter().chain([data.path.as_str()]) {
                let ids = writers.entry(key).or_default();
                if ids.last() != Some(&entry.id) {
                    ids.push(entry.id);
                }
            }
        }
    }
    writers
}

struct Linker<'a> {
    project: &'a Project,
    entry: &'a Entry,
    edges: Vec<Edge>,
}

impl Linker<'_> {
    fn add(&mut self, to: EntryId, kind: EdgeKind, file: Option<usize>, line: u32, is_listed: bool) {
        let kind = if self.project.entry(to).kind == Kind::Agent { EdgeKind::Agent } else { kind };
        if to != self.entry.id {
            self.edges.push(Edge { from: self.entry.id, to, kind, file, line, is_listed });
        }
    }

    fn line(&self, span: Span) -> u32 {
        self.entry.parsed.source.line(span.start())
    }

    fn resolve(&self, name: &str, form: Form) -> Resolution {
        Writer::Entry(self.entry).resolve(self.project, name, form)
    }

    fn mentions(&mut self) -> Vec<Dangling> {
        let Self { project, entry, .. } = *self;
        let document = Document::new(project, Writer::Entry(entry), &entry.parsed, &entry.mentions);
        for (mention, target) in document.resolved() {
            let is_listed =
                mention.form == Form::Declared || document.related_section_at(mention.span).is_some();
            self.add(target, EdgeKind::Mention, None, self.line(mention.span), is_listed);
        }
        if !entry.is_audited || entry.is_skimmed {
            return Vec::new();
        }
        let mut dangling = document.dangling();
        let files = entry
            .bundle
            .files
            .iter()
            .enumerate()
            .filter(|(_, file)| file.is_reachable && !file.is_template());
        for (index, parsed) in files.filter_map(|(index, file)| Some((index, file.parsed.as_deref()?))) {
            let mentions = References::find(parsed, &ANCHORS, false).mentions;
            dangling.extend(
                Document::new(project, Writer::Supporting(entry, index), parsed, &mentions).dangling(),
            );
        }
        dangling.sort_by_key(|dangling| !is_own_fault(dangling));
        dangling
    }

    fn supporting_files(&mut self) {
        let bundle = &self.entry.bundle;
        for name in &bundle.linked_neighbours {
            if let Some(target) = self.resolve(name, Form::Path).target() {
                self.add(target, EdgeKind::Mention, None, 1, false);
            }
        }
        // Scripts call each other in ways that are not traced, so all of them count.
        let in_use =
            bundle.files.iter().enumerate().filter(|(_, file)| file.is_reachable || !file.is_markdown());
        for (index, file) in in_use {
            for mention in &file.mentions {
                if let Some(target) = self.resolve(&mention.name, mention.form).target() {
                    self.add(target, EdgeKind::Mention, Some(index), mention.line, false);
                }
            }
        }
    }

    fn fields(&mut self) {
        let parent = self.entry.frontmatter().loose_text("parent").filter(|_| self.entry.is_skill());
        let preloads = preloads(self.entry).into_iter().map(|named| (named, EdgeKind::Preload));
        for ((name, span), kind) in parent.map(|named| (named, EdgeKind::Parent)).into_iter().chain(preloads)
        {
            if let Some(target) = self.project.resolve(self.entry, name, INVOCABLE).target() {
                self.add(target, kind, None, self.line(span), false);
            }
        }
    }

    fn data(&mut self, writers: &Writers) {
        let realm = |entry| self.project.root_of(entry).realm;
        for data in self.entry.data_paths.iter().filter(|data| data.access == Access::Reads) {
            let ids = writers
                .get(data.path.as_str())
                .filter(|ids| ids.len() <= MOST_WRITERS || data.path.ends_with('/'));
            for &id in ids
                .into_iter()
                .flatten()
                .take(32)
                .filter(|&&id| realm(self.project.entry(id)) == realm(self.entry))
            {
                self.add(id, EdgeKind::Data, None, self.line(data.span), false);
            }
        }
    }
}
