//! A skill's routes, in whatever syntax it writes them, set against its workflow files.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::base::span::{Span, covering};
use crate::model::Entry;
use crate::model::bundle::{BundledFile, FileLink, Target, is_markdown};
use crate::resolve::Project;
use crate::text::outline::Heading;
use crate::text::paths::{PathForm, is_pattern};
use crate::text::source::lines;
use crate::text::split::words;
use crate::text::words::{Cues, nearest};

/// How many unrouted workflows are searched for the one that a dead route meant.
const MOST_CANDIDATES: usize = 50;

static POINTERS: Cues = Cues::new("read|route to|routes to|file|load|follow|workflow");
static TRIGGER_COLUMNS: Cues = Cues::new("trigger|triggers");
static ROUTE_COLUMNS: Cues = Cues::new("workflow|workflow file|file|path|route|route to");

#[derive(Debug)]
pub struct Routing<'a> {
    /// The first Workflow Routing section.
    pub section: Option<&'a Heading>,
    pub position: Position,
    /// In the order of the text. A file may have several.
    pub routes: Vec<Route<'a>>,
    pub workflows: usize,
    /// The workflows that no route leads to.
    pub orphans: Vec<&'a BundledFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Position {
    First,
    Middle,
    End,
    Missing,
}

#[derive(Debug)]
pub struct Route<'a> {
    /// As written, without its anchor. In a table of names, the name.
    pub path: &'a str,
    pub span: Span,
    pub destination: Destination<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination<'a> {
    /// An index into the bundle's files.
    Workflow(usize),
    /// Another skill, or a document that is not a workflow.
    Elsewhere,
    WrongCase {
        correct: &'a str,
        file: usize,
    },
    /// No file has that name, and this workflow, which no other route leads to, has nearly that.
    Misspelt(usize),
    Nowhere,
}

/// The Workflow Routing headings, however they are decorated.
pub fn headings(skill: &Entry) -> impl Iterator<Item = &Heading> {
    fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
        text.split_at_checked(word.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(word))
            .map(|(_, rest)| rest)
    }
    skill.parsed.outline.sections().filter(|heading| {
        let title = heading.title.of(skill.text());
        memchr::memchr2_iter(b'w', b'W', title.as_bytes())
            .filter_map(|at| after("workflow", &title[at..]))
            .any(|rest| after("routing", rest.trim_start()).is_some())
    })
}

impl<'a> Routing<'a> {
    pub fn of(project: &Project, skill: &'a Entry) -> Self {
        let areas = areas(skill);
        let mut routes = Vec::new();
        if !areas.is_empty() {
            routes = by_path(skill, &areas);
            routes.extend(by_name(project, skill, &areas));
            routes.retain(|route| !is_illustration(skill, route.span.start()));
            routes.sort_by_key(|route| route.span);
            match_misspelt(skill, &mut routes);
        }
        let routed: FxHashSet<usize> = routes.iter().filter_map(Route::file).collect();
        let unrouted = super::workflows(skill).filter(|(index, _)| !routed.contains(index));
        let section = headings(skill).next();
        Self {
            section,
            position: section.map_or(Position::Missing, |section| position(skill, section)),
            routes,
            workflows: super::workflows(skill).count(),
            orphans: unrouted.map(|(_, file)| file).collect(),
        }
    }

    /// The first route to each file that is not there.
    pub fn dead(&self) -> impl Iterator<Item = &Route<'a>> {
        let mut seen = FxHashSet::default();
        self.routes.iter().filter(move |route| {
            matches!(
                route.destination,
                Destination::Nowhere | Destination::Misspelt(_) | Destination::WrongCase { .. }
            ) && seen.insert(route.path)
        })
    }
}

impl Route<'_> {
    fn file(&self) -> Option<usize> {
        match self.destination {
            Destination::Workflow(file)
            | Destination::Misspelt(file)
            | Destination::WrongCase { file, .. } => Some(file),
            Destination::Elsewhere | Destination::Nowhere => None,
        }
    }
}

/// Pairs each route that leads nowhere with the unrouted workflow that it meant, so that the two are one fault.
fn match_misspelt(skill: &Entry, routes: &mut [Route]) {
    let letters = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or_default();
        words(name.strip_suffix(".md").unwrap_or(name)).collect::<String>().to_lowercase()
    };
    let routed: FxHashSet<usize> = routes.iter().filter_map(Route::file).collect();
    let unrouted = super::workflows(skill).filter(|(index, _)| !routed.contains(index));
    let candidates: Vec<_> =
        unrouted.take(MOST_CANDIDATES).map(|(index, file)| (index, letters(&file.path))).collect();
    for route in routes.iter_mut().filter(|route| route.destination == Destination::Nowhere) {
        let meant = nearest(&letters(route.path), candidates.iter().map(|(_, name)| name.as_str()));
        if let Some((index, _)) = candidates.iter().find(|(_, name)| Some(name.as_str()) == meant) {
            route.destination = Destination::Misspelt(*index);
        }
    }
}

/// The headings that divide the body: all but its title.
pub fn sections(skill: &Entry) -> impl Iterator<Item = &Heading> {
    let all = skill.parsed.outline.sections().enumerate();
    all.filter(|(index, heading)| *index > 0 || heading.level > 1).map(|(_, heading)| heading)
}

fn position(skill: &Entry, section: &Heading) -> Position {
    if sections(skill).next().is_none_or(|first| first.title >= section.title) {
        Position::First
    } else if section.content.end() >= skill.text().len() {
        Position::End
    } else {
        Position::Middle
    }
}

/// Where routes stand, in order. A skill that is always loaded keeps them in its frontmatter.
fn areas(skill: &Entry) -> Vec<Span> {
    let frontmatter = skill.frontmatter();
    let block = frontmatter.span;
    let listed = frontmatter.get("workflows").map(|field| field.key_span.start());
    let described = block.of(skill.text()).find("WORKFLOW ROUTING").map(|at| block.start() + at);
    let mut areas: Vec<Span> =
        Vec::from_iter(listed.or(described).map(|start| Span::new(start, block.end())));
    let mut in_body: Vec<Span> = headings(skill).map(|heading| heading.content).collect();
    if !in_body.is_empty() {
        in_body.extend(trigger_tables(skill));
        in_body.sort();
    }
    for area in in_body {
        if areas.last().is_none_or(|outer| outer.end() <= area.start()) {
            areas.push(area);
        }
    }
    areas
}

/// A table of triggers and workflows routes requests, under whatever heading it has strayed.
fn trigger_tables(skill: &Entry) -> Vec<Span> {
    let mut tables: Vec<Span> = Vec::new();
    let (mut is_in_table, mut is_routing) = (false, false);
    for (start, line) in lines(skill.text(), skill.frontmatter().body_start) {
        let is_row = line.starts_with('|');
        if is_row && !is_in_table {
            is_routing = TRIGGER_COLUMNS.any_in(line)
                && route_column(line).is_some()
                && line.to_lowercase().contains("workflow")
                && skill.parsed.outline.fence_at(start).is_none();
            tables.extend(is_routing.then(|| Span::at(start, line)));
        } else if let Some(table) = tables.last_mut().filter(|_| is_row && is_routing) {
            *table = Span::new(table.start(), start + line.len());
        }
        is_in_table = is_row;
    }
    tables
}

fn is_illustration(skill: &Entry, offset: usize) -> bool {
    let outline = &skill.parsed.outline;
    outline.is_in_comment(offset)
        || outline.fence_at(offset).is_some_and(|fence| fence.is_markdown(skill.text()))
}

fn by_path<'a>(skill: &'a Entry, areas: &[Span]) -> Vec<Route<'a>> {
    let route = |link: &'a FileLink| {
        let destination = match &link.target {
            Target::File(file) if skill.bundle.files[*file].is_workflow() => Destination::Workflow(*file),
            Target::File(_) | Target::Outside => Destination::Elsewhere,
            Target::WrongCase { correct, file } if is_meant_as_route(skill, link) => {
                Destination::WrongCase { correct, file: *file }
            }
            Target::Missing if is_meant_as_route(skill, link) => Destination::Nowhere,
            _ => return None,
        };
        Some(Route { path: &link.path, span: link.span, destination })
    };
    let is_candidate = |link: &&FileLink| {
        is_markdown(&link.path)
            && !is_pattern(&link.path)
            && covering(areas, link.span.start(), |area| *area).is_some()
    };
    skill.bundle.links.iter().filter(is_candidate).filter_map(route).collect()
}

/// A routing section also names what a workflow writes, which need not exist yet.
fn is_meant_as_route(skill: &Entry, link: &FileLink) -> bool {
    let before = skill.parsed.source.before(link.span.start());
    let follows_arrow =
        ["→", "->"].iter().any(|arrow| before.trim_end_matches([' ', '`', '*']).ends_with(arrow));
    let is_pointed_at = POINTERS.ends(before) || (follows_arrow && !before.contains("EXECUTE"));
    link.path.to_lowercase().contains("workflows/")
        || (link.path.ends_with("SKILL.md") && link.form != PathForm::Bare)
        || is_pointed_at
}

/// Routes that give a workflow's name and no path: a table cell, or a name in bold or backticks.
fn by_name<'a>(project: &Project, skill: &'a Entry, areas: &[Span]) -> Vec<Route<'a>> {
    let names = workflow_names(skill);
    let mut routes = Vec::new();
    for area in areas.iter().filter(|_| !names.is_empty()) {
        let mut table_column: Option<Option<usize>> = None;
        for (start, line) in lines(&skill.text()[..area.end()], area.start()) {
            if !line.trim_start().starts_with('|') {
                table_column = None;
            } else if table_column.is_none() {
                table_column = Some(route_column(line));
                continue;
            }
            if line.contains(".md") {
                continue;
            }
            for (index, (span, name)) in marked_names(start, line, table_column.is_some()).enumerate() {
                let is_in_column = table_column == Some(Some(index));
                let destination = match names.get(&name.to_lowercase()) {
                    Some(&file) => Destination::Workflow(file),
                    None if is_in_column && is_unknown_name(project, line, name) => Destination::Nowhere,
                    None => continue,
                };
                routes.push(Route { path: name, span, destination });
            }
        }
    }
    routes
}

/// Each workflow by its path, by its path below the folder, and by its name, in lower case with no `.md`.
fn workflow_names(skill: &Entry) -> FxHashMap<String, usize> {
    let mut names = FxHashMap::default();
    for (index, file) in super::workflows(skill) {
        let path = file.path[..file.path.len() - ".md".len()].to_lowercase();
        names.entry(super::stem(file).to_lowercase()).or_insert(index);
        names.extend(path.split_once('/').map(|(_, below)| (below.to_owned(), index)));
        names.insert(path, index);
    }
    names
}

/// The column that names the workflow, counted as [`marked_names`] counts cells.
fn route_column(header: &str) -> Option<usize> {
    marked_names(0, header, true)
        .position(|(_, title)| ROUTE_COLUMNS.find_in(title).any(|at| at == (0, title.len())))
}

/// A row's cells, or what any other line puts in bold or backticks or after an arrow.
fn marked_names(start: usize, line: &str, is_row: bool) -> impl Iterator<Item = (Span, &str)> {
    let marks: &[char] = if is_row { &['|'] } else { &['*', '`', '→', '>'] };
    let mut offset = start;
    let pieces = line.split_inclusive(marks).map(move |piece| {
        let padding = [' ', '\t', '*', '`', '|', '→', '>'];
        let name = piece.trim_matches(padding);
        let span = Span::at(offset + piece.len() - piece.trim_start_matches(padding).len(), name);
        offset += piece.len();
        (span, name)
    });
    pieces.skip(1)
}

/// Whether a cell reads as a file's name that is neither a skill's nor a tool's.
fn is_unknown_name(project: &Project, row: &str, name: &str) -> bool {
    let is_compound = name.contains(['-', '/']) || name.chars().skip(1).any(char::is_uppercase);
    let is_marked = ["`", "**"].iter().any(|mark| row.contains(&format!("{mark}{name}{mark}")));
    name.starts_with(char::is_alphabetic)
        && name.contains(char::is_lowercase)
        && name.chars().all(|c| c.is_alphanumeric() || "-/".contains(c))
        && (is_compound || is_marked)
        && !row.to_lowercase().contains("tools/")
        && project.names.all(name).is_empty()
}
