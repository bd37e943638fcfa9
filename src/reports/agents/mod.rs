//! `agents`: each agent, the skills that it loads, and the context that they take.

mod data;
mod references;
mod sections;

use std::collections::BTreeSet;
use std::path::Path;

use data::AgentsData;
use rustc_hash::FxHashSet;

use super::{Report, tally};
use crate::base::phrase::{code, count, list, thousands};
use crate::base::severity::Severity;
use crate::model::layout::Unverified;
use crate::model::{EntryId, Kind};
use crate::reports::View;
use crate::reports::page::Page;
use crate::rules::Family;
use crate::rules::finding::Finding;
use crate::rules::references::reference_missing;
use crate::text::mentions::Form;

pub fn build<'a>(view: &'a View) -> Report<'a> {
    let data = AgentsData::gather(view);
    let preloaded: FxHashSet<EntryId> =
        data.agents.iter().flat_map(|agent| &agent.breakdown).map(|part| part.id).collect();
    let scope = scope(view, preloaded.clone());
    let findings: Vec<_> = view.audit.findings.iter().filter(|finding| scope(finding)).collect();

    let mut page = Page::default();
    page.heading(1, format!("Agent Audit - {}", view.options.today));
    page.paragraph(headline(&data, &findings));
    sections::add_all(&mut page, view, &data);
    add_issues(&mut page, view, &findings);

    let mut report = Report::new(view, page, &data).within(scope);
    let is_in_scope = |id| view.entry(id).kind == Kind::Agent || preloaded.contains(&id);
    report.not_verified.retain(|item| item.entry.is_none_or(is_in_scope));
    report.not_verified.extend(unverified(view, &data, &preloaded));
    report
}

/// The tables can run to hundreds of lines, so the top says what waits below them.
fn headline(data: &AgentsData, findings: &[&Finding]) -> String {
    let agents = count(data.agents.len(), "agent");
    if data.agents.is_empty() && findings.is_empty() {
        return "No subagents were found.".to_owned();
    }
    if findings.is_empty() {
        return format!("{agents}, and no findings.");
    }
    let present = tally(findings).into_iter().zip(Severity::DESCENDING).filter(|&(number, _)| number > 0);
    format!(
        "{agents}, and {} ({}): see Issues, near the end.",
        count(findings.len(), "finding"),
        list(present.map(|(number, severity)| format!("{} {}", thousands(number), severity.label())))
    )
}

/// The findings about agents, present or absent, and about the files that they are given at start.
fn scope<'a>(view: &'a View, preloaded: FxHashSet<EntryId>) -> impl Fn(&Finding) -> bool + 'a {
    let strays = view.strays.iter().filter(|stray| view.layout.root(stray.root).kind == Kind::Agent);
    let stray_paths: FxHashSet<&Path> = strays.map(|stray| stray.path.as_path()).collect();
    move |finding| {
        let path = &*finding.fault.location.path;
        let Some(entry) = finding.entry.map(|id| view.entry(id)) else {
            return stray_paths.contains(path);
        };
        let is_loaded =
            preloaded.contains(&entry.id) && (path == entry.path() || finding.rule.family == Family::Safety);
        entry.kind == Kind::Agent || is_loaded || names_absent_agent(view, entry.id, finding)
    }
}

fn names_absent_agent(view: &View, id: EntryId, finding: &Finding) -> bool {
    let mut dangling = view.graph.dangling(id).iter();
    finding.rule.is(&reference_missing::RULE)
        && dangling
            .any(|found| found.form == Form::Agent && finding.fault.value.as_ref() == Some(&found.name))
}

fn add_issues(page: &mut Page, view: &View, findings: &[&Finding]) {
    let lists_all = view.lists_all;
    let (shown, apart): (Vec<&Finding>, Vec<_>) =
        findings.iter().partition(|finding| lists_all || finding.affects_exit_status());
    page.heading(2, "Issues");
    super::issues::add_table(page, view, "Agent or Skill", &shown);

    if !apart.is_empty() {
        page.paragraph(format!(
            "Installed plugins have {}; `--all` lists them.",
            count(apart.len(), "finding")
        ));
    }
}

fn unverified(view: &View, data: &AgentsData, preloaded: &FxHashSet<EntryId>) -> Vec<Unverified> {
    let mut unverified = Vec::new();
    if !view.options.is_installed() && !data.summary.missing_skills.is_empty() {
        unverified.push(Unverified::check(
            "User skills",
            "the home folder is not read for a tree, so a missing skill may be installed there",
        ));
    }
    let mut unread: Vec<_> = preloaded.iter().map(|&id| view.entry(id)).collect();
    unread.retain(|skill| !skill.is_audited && !skill.bundle.files.is_empty());
    unread.sort_by_key(|skill| skill.id);
    unverified.extend(unread.iter().map(|skill| {
        Unverified::file(
            skill.folder(),
            "it is outside what was audited, so only its `SKILL.md` counts towards sizes",
        )
    }));
    let mut unmeasured: Vec<_> = data.agents.iter().flat_map(|agent| &agent.preloaded).collect();
    unmeasured.retain(|skill| skill.is_off_disk());
    let names: BTreeSet<_> = unmeasured.iter().map(|skill| code(&skill.name)).collect();
    unverified.extend(names.into_iter().map(|name| {
        Unverified::check(
            name,
            format!("it is in none of {}'s roots, so its size is not counted", data::main_host(view).title()),
        )
    }));
    unverified
}
