//! References that resolved at a revision. That they did is proof that they were meant, so one that no longer
//! resolves is High, however little its wording says and whether or not its file changed.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::revision::Relocation;
use crate::audit::Audit;
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::disk::Files;
use crate::model::bundle::{FileLink, Target};
use crate::model::names::INVOCABLE;
use crate::model::{Entry, EntryId, Kind};
use crate::resolve::Project;
use crate::resolve::graph::EdgeKind;
use crate::resolve::intent::Reason;
use crate::rules::finding::{Basis, Fault, Finding};
use crate::rules::references::{file_missing, reference_missing};
use crate::rules::{Rule, agents, hierarchy, pai};
use crate::scan::uses::home;
use crate::text::source::{Location, Source, lines};
use crate::text::words::slug;

/// The rules whose value is a name that does not resolve, and those whose value is such a path.
static NAME_RULES: [&Rule; 3] =
    [&reference_missing::RULE, &hierarchy::parent_invalid::RULE, &agents::agent_skill_missing::RULE];
static PATH_RULES: [&Rule; 2] = [&file_missing::RULE, &pai::route_dead::RULE];

#[derive(Default)]
pub struct Resolved {
    /// For each file, the lines that named an entry.
    lines: BTreeMap<PathBuf, Vec<Naming>>,
    /// Each file with each path in it that led somewhere.
    paths: FxHashSet<(PathBuf, String)>,
    /// Every entry's names, as slugs.
    names: FxHashSet<String>,
}

struct Naming {
    /// Of the line's text, by which it is found again wherever it has moved.
    hash: u64,
    name: String,
    kind: Kind,
}

impl Resolved {
    pub(super) fn of(earlier: &Audit, back: &Relocation) -> Self {
        let project = &earlier.project;
        let mut named = BTreeMap::<Arc<Path>, Vec<(u32, &Entry)>>::new();
        let edges = project.audited().flat_map(|entry| project.graph.from(entry.id));
        for edge in edges.filter(|edge| edge.kind != EdgeKind::Data) {
            named.entry(edge.location(project).path).or_default().push((edge.line, project.entry(edge.to)));
        }
        let lines = named.iter().map(|(path, named)| (back.of(path), namings(&earlier.files, path, named)));
        let paths = project
            .audited()
            .flat_map(working_links)
            .map(|(file, link)| (back.of(&file), link.path.to_string()));
        let names = project.entries.iter().flat_map(|entry| names(project, entry));
        Self { lines: lines.collect(), paths: paths.collect(), names: names.collect() }
    }

    /// Raises today's findings about such references, and adds one where no rule saw a reference.
    pub fn raise(&self, audit: &mut Audit, revision: &str) {
        let Audit { files, project, findings, .. } = audit;
        let raise = |fault: &mut Fault| {
            (fault.severity, fault.basis) = (Severity::High, Basis::Fact);
            fault.intent = Some(Reason::ResolvedBefore.into());
            fault.message.push_str(&format!("; it resolved at {}", code(revision)));
        };
        let mut unreported = self.broken(files, project);
        for finding in findings.iter_mut() {
            let is_by = |rules: &[&Rule]| rules.iter().any(|rule| rule.is(finding.rule));
            let (is_name, is_path) = (is_by(&NAME_RULES), is_by(&PATH_RULES));
            let Some(value) = finding.fault.value.as_deref().filter(|_| is_name || is_path) else { continue };
            let mut reports = |step: &str| unreported.remove(&(finding.entry?, slug(step)));
            let was_named = value.split([':', '/']).filter_map(&mut reports).count() > 0;
            let resolved = if is_name {
                // A Low one may be a line such as "formerly `name`" that the change itself has added.
                finding.severity() > Severity::Low
                    && self.names.contains(&slug(value))
                    && project.names.all(value).is_empty()
            } else {
                self.paths.contains(&(finding.fault.location.path.to_path_buf(), value.to_owned()))
            };
            if was_named || resolved {
                raise(&mut finding.fault);
            }
        }
        unreported.values_mut().for_each(|finding| raise(&mut finding.fault));
        findings.extend(unreported.into_values());
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
    }

    /// A finding for each entry and name, where a line that named an entry is still there and that entry is not.
    fn broken(&self, files: &Files, project: &Project) -> BTreeMap<(EntryId, String), Finding> {
        let owners: FxHashMap<&Path, &Entry> = project.audited().map(|entry| (home(entry), entry)).collect();
        let mut found = BTreeMap::<_, Finding>::new();
        for (path, namings) in &self.lines {
            let Some(owner) = path.ancestors().find_map(|place| owners.get(place)) else { continue };
            let gone: Vec<&Naming> = namings.iter().filter(|naming| naming.is_gone(project, owner)).collect();
            let Some(Ok(file)) = (!gone.is_empty()).then(|| files.text(path)) else { continue };
            let source = Source::new(path.as_path().into(), file.text);
            let now: FxHashMap<u64, Span> =
                lines(&source.text, 0).map(|(start, line)| (hash(line), Span::at(start, line))).collect();
            for (naming, line) in
                gone.into_iter().filter_map(|naming| Some((naming, *now.get(&naming.hash)?)))
            {
                let at = line.of(&source.text).find(&naming.name);
                let location = source.locate(at.map_or(line, |at| Span::at(line.start() + at, &naming.name)));
                (found.entry((owner.id, slug(&naming.name))))
                    .and_modify(|finding| finding.fault.add_repeat(location.clone()))
                    .or_insert_with(|| missing(project, owner, naming, location));
            }
        }
        found
    }
}

impl Naming {
    fn is_gone(&self, project: &Project, from: &Entry) -> bool {
        let kinds = if self.kind == Kind::Agent { &[Kind::Agent] } else { INVOCABLE };
        project.resolve(from, &self.name, kinds).target().is_none()
            && !project.options.known_skills.iter().any(|known| slug(known) == slug(&self.name))
    }
}

fn names(project: &Project, entry: &Entry) -> Vec<String> {
    let plugin = project.root_of(entry).plugin.as_ref();
    let own = [&entry.name, &entry.folder_name].map(|name| slug(name));
    let qualified = plugin.map(|plugin| own.each_ref().map(|name| format!("{}:{name}", slug(&plugin.name))));
    qualified.into_iter().flatten().chain(own).collect()
}

fn hash(line: &str) -> u64 {
    FxBuildHasher.hash_one(line.trim())
}

/// Each of these lines with the entry's name as the line has it: its `name`, else its folder's.
fn namings(files: &Files, path: &Path, named: &[(u32, &Entry)]) -> Vec<Naming> {
    let text = Source::new(path.into(), files.text(path).unwrap_or_default().text).text;
    let lines: Vec<&str> = text.lines().collect();
    let naming = |&(number, entry): &(u32, &Entry)| {
        let line = lines.get((number as usize).checked_sub(1)?)?;
        let is_written = |name: &&String| slug(line).contains(&slug(name));
        let name = [&entry.name, &entry.folder_name].into_iter().find(is_written)?;
        Some(Naming { hash: hash(line), name: name.clone(), kind: entry.kind })
    };
    named.iter().filter_map(naming).collect()
}

fn working_links(entry: &Entry) -> impl Iterator<Item = (PathBuf, &FileLink)> {
    let own = entry.bundle.links.iter().map(|link| (entry.path().to_owned(), link));
    let supporting = (entry.bundle.files.iter())
        .flat_map(|file| file.links.iter().map(|link| (entry.folder().join(&file.path), link)));
    own.chain(supporting)
        .filter(|(_, link)| matches!(link.target, Target::File(_) | Target::Folder(_) | Target::Outside))
}

fn missing(project: &Project, owner: &Entry, naming: &Naming, location: Location) -> Finding {
    let noun = naming.kind.noun();
    let message = format!("There is no {noun} {}", code(&naming.name));
    let fix = format!("Write the {noun}'s new name, or remove the reference");
    Finding {
        rule: &reference_missing::RULE,
        subject: owner.name.clone(),
        entry: Some(owner.id),
        is_third_party: project.is_third_party(owner),
        fault: Fault::fact(Severity::High, location, message, fix).about(&naming.name),
    }
}
