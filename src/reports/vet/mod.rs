//! `vet`: what a download would do once installed. It states facts and gives no verdict.

mod clashes;
mod runs;
mod write;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Report, View};
use crate::audit::download::{Context, Download, Uses};
use crate::base::paths::{file_name, slashed};
use crate::hosts::unasked;
use crate::rules::Family;
use crate::text::source::Location;
use crate::text::{access, secrets};

#[derive(Serialize)]
struct VetData {
    path: String,
    files_read: usize,
    runs_unasked: Vec<runs::Run>,
    scripts: Vec<Script>,
    hosts: Vec<Named>,
    private_paths: Vec<Named>,
    variables: Vec<Named>,
    pre_approved: Vec<Approval>,
    clashes: Vec<clashes::Clash>,
    listings: Vec<clashes::Listing>,
}

/// Its file is relative to the download.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Place {
    file: String,
    line: Option<u32>,
}

#[derive(Serialize)]
struct Script {
    file: String,
    lines: usize,
    /// Whether a command that runs unasked has its file name.
    is_named_by_run: bool,
    runs_download_at: Vec<u32>,
}

/// A host, a path or a variable.
#[derive(Serialize)]
struct Named {
    name: String,
    /// That of its first place.
    named_in: Context,
    /// The most telling first.
    places: Vec<Place>,
}

#[derive(Serialize)]
struct Approval {
    setting: String,
    value: String,
    covers_any_command: bool,
    place: Place,
}

pub fn build<'a>(view: &'a View, download: &Download) -> Report<'a> {
    let approval = |(setting, location): &(unasked::Setting, Location)| Approval {
        setting: setting.key.clone(),
        value: secrets::mask_suspects(&setting.value),
        covers_any_command: unasked::approves_any_command(&setting.value),
        place: Place::of(download, location),
    };
    let runs_unasked = runs::all(view, download);
    let commands = runs_unasked.iter().filter_map(|run| run.what.as_deref());
    let run_words: FxHashSet<&str> =
        commands.flat_map(|what| what.split(['/', ' ', '"', '\'', ';', ')'])).collect();
    let script = |(location, lines): &(Location, usize)| {
        let own = download.downloads_run.iter().filter(|run| run.path == location.path);
        Script {
            file: Place::of(download, location).file,
            lines: *lines,
            is_named_by_run: run_words.contains(file_name(&location.path).as_str()),
            runs_download_at: own.filter_map(|run| run.line).collect(),
        }
    };
    let mut scripts: Vec<_> = download.scripts.iter().map(script).collect();
    scripts.sort_by_key(|script| (script.runs_download_at.is_empty(), !script.is_named_by_run));
    let mut pre_approved: Vec<_> = download.approvals.iter().map(approval).collect();
    pre_approved.sort_by_key(|approval| !approval.covers_any_command);
    let data = VetData {
        path: view.display(&download.top),
        files_read: download.files_read,
        runs_unasked,
        scripts,
        hosts: named(download, &download.hosts, |_| false),
        private_paths: named(download, &download.private_paths, access::holds_credentials),
        variables: named(download, &download.variables, access::names_credential),
        pre_approved,
        clashes: clashes::all(view, download),
        listings: clashes::listings(view, download),
    };
    let mut report =
        Report::new(view, Default::default(), &data).within(|finding| finding.rule.family == Family::Safety);
    report.page = write::page(view, download, &data, &report.findings);
    report.not_verified.extend(download.unverified.iter().cloned());
    report.not_verified.sort_by(|a, b| a.what.cmp(&b.what));
    report.not_verified.dedup_by(|a, b| a.what == b.what);
    report
}

/// The most telling first, since a long list is cut.
fn named(download: &Download, all: &Uses, is_sensitive: fn(&str) -> bool) -> Vec<Named> {
    let mut rows = Vec::new();
    for (name, uses) in all {
        let mut places: Vec<_> =
            uses.iter().map(|found| (found.context, Place::of(download, &found.location))).collect();
        places.sort();
        places.dedup_by(|a, b| a.1 == b.1);
        let named_in = places.first().map_or(Context::Text, |(context, _)| *context);
        rows.push(Named {
            name: name.clone(),
            named_in,
            places: places.into_iter().map(|(_, place)| place).collect(),
        });
    }
    rows.sort_by_cached_key(|row| (!is_sensitive(&row.name), row.named_in));
    rows
}

impl Place {
    fn of(download: &Download, location: &Location) -> Self {
        let relative =
            location.path.strip_prefix(&download.top).map_or_else(|_| slashed(&location.path), slashed);
        Self {
            file: if relative.is_empty() { file_name(&download.top) } else { relative },
            line: location.line,
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}", self.file)?;
        self.line.map_or(Ok(()), |line| write!(formatter, ":{line}"))
    }
}
