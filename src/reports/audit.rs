//! `audit`: the summary, the issues by severity, and what to do first.

use std::collections::BTreeMap;

use serde::Serialize;

use super::clusters::{self, Cluster};
use super::{Report, convention_note, issues, names, recommendations, tally};
use crate::base::phrase::{code, count, list, some_of, thousands};
use crate::model::{Host, Kind};
use crate::reports::View;
use crate::reports::page::{Page, Section, Text, Tone};
use crate::resolve::hierarchy::{DeclaredType, SkillType};
use crate::rules::agents::listing_over_budget;
use crate::rules::finding::Finding;

#[derive(Serialize)]
struct AuditData {
    summary: Summary,
    scanned: Scanned,
    third_party: Vec<ThirdParty>,
    recommendations: Vec<String>,
    clusters: Vec<Cluster>,
    /// How many findings `patch` has a fix for.
    mendable: usize,
}

#[derive(Serialize)]
struct Summary {
    total_skills: usize,
    orchestrators: usize,
    executors: usize,
    utilities: usize,
    missing_type: usize,
    /// Of those, how many have a `type` from some other vocabulary.
    other_type: usize,
    orphaned: usize,
    orphaned_by_inference: usize,
    high: usize,
    medium: usize,
    low: usize,
}

#[derive(Serialize)]
struct Scanned {
    skills: usize,
    agents: usize,
    commands: usize,
    supporting_files: usize,
    roots: Vec<ScannedRoot>,
    conventions: Vec<&'static str>,
}

#[derive(Serialize)]
struct ScannedRoot {
    path: String,
    host: Option<Host>,
    kind: Kind,
    entries: usize,
}

/// The findings in one installed plugin that do not affect the exit status.
#[derive(Serialize)]
struct ThirdParty {
    name: String,
    high: usize,
    medium: usize,
    low: usize,
    rules: Vec<&'static str>,
}

pub fn build<'a>(view: &'a View) -> Report<'a> {
    let (own, foreign): (Vec<&Finding>, Vec<&Finding>) =
        view.audit.findings.iter().partition(|finding| finding.affects_exit_status());
    let data = AuditData {
        summary: summarise(view, &own),
        scanned: scanned(view),
        third_party: third_parties(view, &foreign),
        recommendations: recommendations::choose(view, &own),
        clusters: clusters::find(view, &own),
        mendable: crate::patch::mendable(&view.audit),
    };

    let mut page = Page::default();
    page.heading(2, format!("Skills Audit - {}", view.options.today));
    page.paragraph(scanned_line(view, &data.scanned));
    for finding in own.iter().filter(|finding| finding.rule.is(&listing_over_budget::RULE)) {
        page.paragraph(
            Text::labelled(
                "Over budget",
                format!("{}. `skills-audit budget` shows what to cut.", finding.fault.message),
            )
            .toned(Tone::Warning),
        );
    }
    add_summary(&mut page, view, &data.summary);
    page.section(Section::Issues, 3, "Issues Found");
    if let Some(sentence) = clusters::sentence(&data.clusters, data.summary.high + data.summary.medium) {
        page.paragraph(sentence);
    }
    issues::add_table(&mut page, view, "Skill", &own);
    add_third_parties(&mut page, view, &data.third_party, &foreign);
    page.section(Section::Actions, 3, "Recommendations");
    page.numbered(&data.recommendations);
    if data.mendable > 0 {
        let findings = count(data.mendable, "finding");
        page.paragraph(format!(
            "With the same arguments, `skills-audit patch` prints a diff that can mend {findings}."
        ));
    }
    Report::new(view, page, &data)
}

fn summarise(view: &View, findings: &[&Finding]) -> Summary {
    let roles = || view.skills().map(|skill| view.hierarchy.role(skill.id));
    let declared = |skill_type| roles().filter(|role| role.declared_type() == Some(skill_type)).count();
    let [high, medium, low] = tally(findings);
    Summary {
        total_skills: roles().count(),
        orchestrators: declared(SkillType::Orchestrator),
        executors: declared(SkillType::Executor),
        utilities: declared(SkillType::Utility),
        missing_type: roles().filter(|role| !matches!(role.declared, DeclaredType::Known(_))).count(),
        other_type: roles().filter(|role| matches!(role.declared, DeclaredType::Foreign(_))).count(),
        orphaned: roles().filter(|role| role.is_orphan).count(),
        orphaned_by_inference: roles()
            .filter(|role| role.is_orphan && role.declared_type().is_none())
            .count(),
        high,
        medium,
        low,
    }
}

fn add_summary(page: &mut Page, view: &View, summary: &Summary) {
    let aside =
        |number: usize, words| if number == 0 { String::new() } else { format!(" ({number} {words})") };
    let other_type = aside(summary.other_type, "with another kind of `type`");
    let inferred = aside(summary.orphaned_by_inference, "inferred from links");
    let total = format!("Total skills: {}", summary.total_skills);
    let roles = [
        format!("Orchestrators: {}", summary.orchestrators),
        format!("Executors: {}", summary.executors),
        format!("Utilities: {}", summary.utilities),
        format!("Skills missing type metadata: {}{other_type}", summary.missing_type),
        format!("Orphaned skills: {}{inferred}", summary.orphaned),
    ];
    let [high, medium, low] = [summary.high, summary.medium, summary.low].map(thousands);
    let findings = format!("Findings: {high} High, {medium} Medium, {low} Low");
    page.heading(3, "Summary");
    if has_hierarchy(view) {
        page.bullets([total].iter().chain(&roles).chain([&findings]));
        return page.paragraph(convention_note(view));
    }
    page.bullets([total, findings]);
    if summary.total_skills > 0 {
        page.paragraph(convention_note(view).then(format!(" {}.", roles.join(". "))));
    }
}

fn has_hierarchy(view: &View) -> bool {
    view.skills().any(|skill| view.hierarchy.role(skill.id).follows_convention)
}

fn scanned(view: &View) -> Scanned {
    let mut by_root = BTreeMap::new();
    view.audited()
        .flat_map(|entry| &entry.placements)
        .for_each(|placement| *by_root.entry(placement.root).or_insert(0) += 1);
    let root = |(id, entries)| {
        let root = view.layout.root(id);
        ScannedRoot {
            path: view.display(&root.path),
            host: view.layout.host_of(root),
            kind: root.kind,
            entries,
        }
    };
    let of_kind = |kind| view.audited().filter(|entry| entry.kind == kind).count();
    let has_pai = view.skills().any(|skill| crate::resolve::pai::applies(view, skill));
    Scanned {
        skills: of_kind(Kind::Skill),
        agents: of_kind(Kind::Agent),
        commands: of_kind(Kind::Command),
        supporting_files: view.audited().map(|entry| entry.bundle.files.len()).sum(),
        roots: by_root.into_iter().map(root).collect(),
        conventions: [(has_hierarchy(view), "hierarchy"), (has_pai, "pai")]
            .into_iter()
            .filter_map(|(applies, name)| applies.then_some(name))
            .collect(),
    }
}

fn scanned_line(view: &View, scanned: &Scanned) -> String {
    let options = &view.options;
    let numbers = [
        (scanned.skills, "skill"),
        (scanned.agents, "agent"),
        (scanned.commands, "command"),
        (scanned.supporting_files, "supporting file"),
    ];
    let things = list(
        numbers
            .into_iter()
            .filter(|&(number, noun)| number > 0 || noun == "skill")
            .map(|(number, noun)| count(number, noun)),
    );
    let places = if options.is_installed() {
        some_of(scanned.roots.iter().map(|root| code(&root.path)), view.limit(4))
    } else {
        names(view, options.roots.iter().map(|path| code(view.display(path))))
    };
    let mut hosts: Vec<_> = scanned
        .roots
        .iter()
        .filter(|root| root.kind == Kind::Skill || scanned.skills == 0)
        .map(|root| root.host)
        .collect();
    hosts.sort();
    hosts.dedup();
    let judges = list(hosts.iter().rev().map(|host| host.map_or("any major host", Host::title)));
    if judges.is_empty() {
        format!("Scanned {things}.")
    } else {
        format!("Scanned {things} in {places}, judged for {judges}.")
    }
}

fn third_parties(view: &View, findings: &[&Finding]) -> Vec<ThirdParty> {
    let mut by_plugin = BTreeMap::<String, Vec<&Finding>>::new();
    for (finding, id) in findings.iter().filter_map(|finding| Some((finding, finding.entry?))) {
        by_plugin.entry(view.root_of(view.entry(id)).short_name()).or_default().push(finding);
    }
    let summarise = |(name, findings): (String, Vec<&Finding>)| {
        let [high, medium, low] = tally(&findings);
        let mut seen = rustc_hash::FxHashSet::default();
        let rules = findings.iter().map(|finding| finding.rule.id).filter(|id| seen.insert(*id)).collect();
        ThirdParty { name, high, medium, low, rules }
    };
    by_plugin.into_iter().map(summarise).collect()
}

fn add_third_parties(page: &mut Page, view: &View, plugins: &[ThirdParty], findings: &[&Finding]) {
    if plugins.is_empty() {
        return;
    }
    page.heading(3, "Third-Party Plugins");
    page.paragraph("These findings are for the plugins' authors to mend, and do not affect the exit status.");
    if view.lists_all {
        return issues::add_table(page, view, "Skill", findings);
    }
    let row = |plugin: &ThirdParty| {
        [
            Text::verbatim(&plugin.name),
            plugin.high.to_string().into(),
            plugin.medium.to_string().into(),
            plugin.low.to_string().into(),
            some_of(&plugin.rules, 3).into(),
        ]
    };
    page.table(["Plugin", "High", "Medium", "Low", "Rules"], plugins.iter().map(row));
}
