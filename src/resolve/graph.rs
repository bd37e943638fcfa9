//! Who names whom.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Project;
use super::intent::EntryMentions;
use crate::base::span::Span;
use crate::model::names::INVOCABLE;
use crate::model::names::Resolution;
use crate::model::{Entry, EntryId, Kind};
use crate::text::data_paths::Access;
use crate::text::mentions::{Form, Mention};
use crate::text::related::{related_lines, related_sections};
use crate::text::source::Location;
use crate::text::words::slug;

/// A data file that more skills than this write is a common name, not a dependency.
const MOST_WRITERS: usize = 4;
const ANY_KIND: &[Kind] = &[Kind::Skill, Kind::Command, Kind::Agent];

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

/// A name that was meant as a skill or agent, and that the host will not find.
#[derive(Debug)]
pub struct Dangling {
    pub name: String,
    pub span: Span,
    pub form: Form,
    pub resolution: Resolution,
    /// The existing name that was most likely meant.
    pub nearest: Option<String>,
    /// Every place where the entry writes the name.
    pub places: Vec<Span>,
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
        let (outgoing, dangling): (Vec<_>, _) = project.entries.par_iter().map(link).unzip();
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

    pub fn dangling(&self, id: EntryId) -> &[Dangling] {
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
        let kinds = match form {
            Form::Agent => &[Kind::Agent],
            Form::Word | Form::Path => &[Kind::Skill],
            _ => ANY_KIND,
        };
        let resolution = self.project.resolve(self.entry, name, kinds);
        // Code is exact: `Research` the class is not `research` the skill, nor `run_tests` `run-tests`.
        let is_exact = |target: &Entry| {
            let is_plain_word = !name.contains(['-', ':']) && target.kind != Kind::Skill;
            (target.name == name || target.folder_name == name || name.contains(':'))
                && !is_plain_word
                && !target.is_template()
        };
        match resolution.target() {
            Some(id) if form == Form::Code && !is_exact(self.project.entry(id)) => Resolution::Missing,
            _ => resolution,
        }
    }

    fn mentions(&mut self) -> Vec<Dangling> {
        let entry = self.entry;
        let resolutions: Vec<_> =
            entry.mentions.iter().map(|mention| self.resolve(&mention.name, mention.form)).collect();
        let sections = related_sections(&entry.parsed).map(|heading| heading.content);
        let related: Vec<Span> = sections.chain(related_lines(&entry.parsed)).take(64).collect();
        let mentions = EntryMentions::new(self.project, entry, &resolutions, &related);
        let mut reported = FxHashSet::default();
        let mut dangling = Vec::new();
        for (index, (mention, &resolution)) in entry.mentions.iter().zip(&resolutions).enumerate() {
            let (context, Mention { name, span, form }) = (mentions.context(index), mention);
            if let Some(target) = resolution.target().filter(|_| context.means_its_target()) {
                let is_listed = *form == Form::Declared || context.is_in_related_section();
                self.add(target, EdgeKind::Mention, None, self.line(*span), is_listed);
            }
            let is_unresolved = entry.is_audited && !matches!(resolution, Resolution::Found(_));
            if is_unresolved && context.is_meant() && reported.insert(slug(name)) {
                dangling.push(Dangling {
                    name: name.to_string(),
                    span: *span,
                    form: *form,
                    resolution,
                    nearest: context.nearest(),
                    places: context.namesakes().map(|other| other.span).collect(),
                });
            }
        }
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
