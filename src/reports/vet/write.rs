//! The report's sections. Each is printed even when empty, since "none found" is a fact too.

use super::clashes::{Clash, Listing};
use super::runs::Run;
use super::{Approval, Named, Place, Script, VetData};
use crate::audit::download::{Context, Download};
use crate::base::phrase::{code, code_span, count, list, thousands};
use crate::model::Kind;
use crate::reports::page::{Page, Text, Tone};
use crate::reports::{MOST_PLACES, View, in_groups, names, some_places};
use crate::rules::finding::Finding;

/// Without `--all`, a list of scripts, hosts, paths or variables stops here.
/// What runs unasked, what is pre-approved and the hosts that programs name are never cut.
const MOST_ROWS: usize = 25;

struct Writer<'a> {
    view: &'a View,
    page: Page,
}

pub fn page(view: &View, download: &Download, data: &VetData, findings: &[&Finding]) -> Page {
    let mut writer = Writer { view, page: Page::default() };
    writer.page.heading(1, format!("Vet: {}", code(&data.path)));
    writer.page.paragraph(format!(
        "{} read{}. Nothing was run. This is what the text shows; a program can do more than its text shows.",
        count(data.files_read, "file"),
        holding(view)
    ));
    let finding = |finding: &&Finding| finding_row(download, finding);
    writer.section("Findings", ["Severity", "Issue", "Where"], findings.iter().map(finding).collect());
    let runs = in_groups(&data.runs_unasked, |run| (&run.when, &run.what));
    let runs = runs.iter().map(|same| run_row(same[0], writer.places(same.iter().map(|run| &run.place))));
    writer.section("Runs Unasked", ["When", "What", "Where"], runs.collect());
    let scripts = data.scripts.iter().map(script_row).collect();
    writer.long_section("Scripts", ["Script", "Lines", "Note"], scripts, MOST_ROWS);
    let in_programs = data.hosts.iter().filter(|host| host.named_in == Context::Program).count();
    writer.named("Hosts", "Host", &data.hosts, MOST_ROWS.max(in_programs));
    writer.named("Private Paths", "Path", &data.private_paths, MOST_ROWS);
    writer.named("Environment Variables", "Variable", &data.variables, MOST_ROWS);
    let approvals = in_groups(&data.pre_approved, |approval| (&approval.setting, &approval.value));
    let approvals =
        approvals.iter().map(|same| approval_row(same[0], writer.places(same.iter().map(|one| &one.place))));
    writer.section("Pre-approved", ["Setting", "Value", "Where"], approvals.collect());
    let clashes = data.clashes.iter().map(|clash| clash_row(view, clash)).collect();
    writer.long_section(
        "Clashes with Installed Skills",
        ["New", "Installed", "What they share"],
        clashes,
        MOST_ROWS,
    );
    writer.page.heading(2, "Listing");
    writer.page.bullets(data.listings.iter().map(listing_line));
    writer.page
}

fn holding(view: &View) -> String {
    let number = |kind| view.audited().filter(|entry| entry.kind == kind).count();
    let kinds = [Kind::Skill, Kind::Agent, Kind::Command].into_iter().filter(|&kind| number(kind) > 0);
    let held = list(kinds.map(|kind| count(number(kind), kind.noun())));
    if held.is_empty() { held } else { format!(", holding {held}") }
}

impl Writer<'_> {
    fn section(&mut self, title: &str, headers: [&'static str; 3], rows: Vec<[Text; 3]>) {
        self.page.heading(2, title);
        if rows.is_empty() { self.page.paragraph("None found.") } else { self.page.table(headers, rows) }
    }

    fn long_section(
        &mut self,
        title: &str,
        headers: [&'static str; 3],
        mut rows: Vec<[Text; 3]>,
        most: usize,
    ) {
        let rest = rows.split_off(rows.len().min(self.view.limit(most))).len();
        self.section(title, headers, rows);
        self.page.rows_left_out(rest);
    }

    fn named(&mut self, title: &str, noun: &'static str, all: &[Named], most: usize) {
        let row = |named: &Named| {
            let context = match named.named_in {
                Context::Program => "program",
                Context::Snippet => "snippet",
                Context::Text => "text",
            };
            [code_span(&named.name).into(), context.into(), self.places(named.places.iter())]
        };
        self.long_section(title, [noun, "Named in", "Where"], all.iter().map(row).collect(), most);
    }

    fn places<'p>(&self, places: impl Iterator<Item = &'p Place>) -> Text {
        let places: Vec<_> = places.map(Place::to_string).collect();
        some_places(&places, self.view.limit(MOST_PLACES)).into()
    }
}

fn place(place: &Place) -> String {
    code_span(&place.to_string())
}

fn finding_row(download: &Download, finding: &Finding) -> [Text; 3] {
    let fault = &finding.fault;
    let places = [&fault.location].into_iter().chain(&fault.repeats).chain(&fault.related);
    let places = list(places.map(|location| place(&Place::of(download, location))));
    [finding.severity().into(), format!("{} ({})", fault.message, finding.rule.id).into(), places.into()]
}

fn noted(text: String, note: Option<&str>) -> Text {
    match note {
        Some(note) => Text::from(format!("{text} ({note})")).toned(Tone::Warning),
        None => text.into(),
    }
}

fn run_row(run: &Run, places: Text) -> [Text; 3] {
    let what =
        run.what.as_deref().map_or_else(|| "a prompt for a model, or an MCP tool".to_owned(), code_span);
    [(&run.when).into(), noted(what, run.runs_download.then_some("runs a download")), places]
}

fn script_row(script: &Script) -> [Text; 3] {
    let downloads = script.runs_download_at.iter().map(|line| format!("line {line} runs a download"));
    let notes =
        script.is_named_by_run.then(|| "named under Runs Unasked".to_owned()).into_iter().chain(downloads);
    [code_span(&script.file), thousands(script.lines), list(notes)].map(Text::from)
}

fn approval_row(approval: &Approval, places: Text) -> [Text; 3] {
    let value = noted(code_span(&approval.value), approval.covers_any_command.then_some("any shell command"));
    [code(&approval.setting).into(), value, places]
}

fn clash_row(view: &View, clash: &Clash) -> [Text; 3] {
    [
        names(view, clash.names.iter().map(code)),
        names(view, clash.installed.iter().map(code)),
        clash.detail.clone(),
    ]
    .map(Text::from)
}

fn listing_line(listing: &Listing) -> Text {
    let mut line = format!("adds {} to every conversation", count(listing.added, listing.unit.noun()));
    if let Some(after) = listing.before.map(|before| before + listing.added) {
        line += &format!(", making {}", thousands(after));
        if let Some(limit) = listing.limit {
            line += &format!(
                ", {} the limit of {}",
                if after > limit { "over" } else { "within" },
                thousands(limit)
            );
        }
    }
    Text::labelled(&listing.host, line)
}
