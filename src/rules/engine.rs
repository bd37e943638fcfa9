//! Runs the rules and turns their faults into findings.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::safety::secret;
use super::{Case, Check, Family, Rule, Subject};
use crate::base::phrase::{code, some_of};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::model::host_file::{HostFile, HostFileKind};
use crate::resolve::Project;
use crate::rules::finding::{Fault, Finding};
use crate::text::FileText;

pub type Raised = (&'static Rule, Fault);

pub fn inspect(text: &FileText, rules: impl Iterator<Item = &'static Rule>) -> Vec<Raised> {
    let mut raised = Vec::new();
    for (rule, check) in parts(rules) {
        if let Check::Text(check) = check {
            raised.extend(check(text).into_iter().map(|fault| (rule, fault)));
        }
    }
    raised
}

/// All findings, worst first. `inspected` holds what [`inspect`] raised for each entry, then each host file.
pub fn run(project: &Project, mut inspected: Vec<Vec<Raised>>) -> Vec<Finding> {
    let in_host_files = inspected.split_off(project.entries.len());
    let of_entry = |(entry, mut raised): (&Entry, Vec<Raised>)| {
        if entry.is_audited && !entry.is_skimmed {
            raised.extend(check_entry(&Case::new(project, entry)));
        } else {
            raised.retain(|(rule, _)| rule.family == Family::Safety);
        }
        thin(raised)
            .into_iter()
            .map(|(rule, fault)| finding(project, rule, Subject::Entry(entry.id), fault))
            .collect::<Vec<_>>()
    };
    let of_collection = |(rule, check): (&'static Rule, &Check)| match check {
        Check::Collection(check) => check(project)
            .into_iter()
            .map(|(subject, fault)| finding(project, rule, subject, fault))
            .collect(),
        _ => Vec::new(),
    };
    let (mut findings, wider): (Vec<_>, Vec<_>) = rayon::join(
        || project.entries.par_iter().zip(inspected).flat_map_iter(of_entry).collect(),
        || parts(super::all()).flat_map(of_collection).collect(),
    );
    findings.extend(wider);
    let host_files = project.host_files.par_iter().zip(in_host_files);
    findings.par_extend(host_files.flat_map_iter(|(file, raised)| of_host_file(project, file, raised)));
    findings.par_sort_by(|a, b| order(a).cmp(&order(b)));
    findings
}

fn parts(
    rules: impl Iterator<Item = &'static Rule>,
) -> impl Iterator<Item = (&'static Rule, &'static Check)> {
    rules.flat_map(|rule| rule.check.parts().map(move |check| (rule, check)))
}

fn of_host_file(project: &Project, file: &HostFile, mut raised: Vec<Raised>) -> Vec<Finding> {
    raised.retain(|(rule, _)| {
        rule.family == Family::Safety && !(file.owner.is_private && rule.is(&secret::RULE))
    });
    let applies = |rule: &&Rule| match rule.family {
        Family::Safety => file.is_audited,
        Family::Plugins => file.is_audited && file.is_active && file.owner.host.is_some(),
        _ => file.is_audited && file.is_active,
    };
    for (rule, check) in parts(super::all().filter(applies)) {
        if let Check::HostFile(check) = check {
            raised.extend(check(project, file).into_iter().map(|fault| (rule, fault)));
        }
    }
    let subject = match file.kind {
        HostFileKind::Frontmatter(entry) => Subject::Entry(entry),
        _ => Subject::Named(file.subject.clone()),
    };
    let is_third_party = file.owner.is_third_party;
    let report = |(rule, fault)| Finding { is_third_party, ..finding(project, rule, subject.clone(), fault) };
    thin(raised).into_iter().map(report).collect()
}

fn order(finding: &Finding) -> impl Ord {
    let location = &finding.fault.location;
    (Reverse(finding.severity()), &finding.subject, location.path.as_os_str(), location.line, finding.rule.id)
}

/// What the hierarchy convention would ask of a skill that has not adopted it.
pub fn convention_advice(project: &Project, skill: &Entry) -> Vec<Finding> {
    let case = Case::new(project, skill);
    if case.is_conventional {
        return Vec::new();
    }
    let raised = thin(check_entry(&case));
    let is_new = |(rule, fault): &Raised| {
        !raised.iter().any(|(other, same)| other.is(rule) && same.message == fault.message)
    };
    let advice = thin(check_entry(&Case { is_conventional: true, ..case })).into_iter().filter(is_new);
    advice.map(|(rule, fault)| finding(project, rule, Subject::Entry(skill.id), fault)).collect()
}

fn check_entry(case: &Case) -> Vec<Raised> {
    let mut raised = Vec::new();
    for (rule, check) in parts(super::all()) {
        match *check {
            Check::Once(kinds, check) if kinds.contains(&case.entry.kind) => {
                raised.extend(check(case).map(|fault| (rule, fault)))
            }
            Check::Each(kinds, check) if kinds.contains(&case.entry.kind) => {
                raised.extend(check(case).into_iter().map(|fault| (rule, fault)))
            }
            _ => {}
        }
    }
    raised
}

/// A rule fires once for a value, at its worst, and once a line, naming the line's other values.
fn thin(mut raised: Vec<Raised>) -> Vec<Raised> {
    if raised.len() < 2 {
        return raised;
    }
    raised.sort_by_key(|(_, fault)| Reverse(fault.severity));
    let mut values = FxHashMap::<_, usize>::default();
    let mut lines = FxHashMap::default();
    let mut kept: Vec<(Raised, Vec<(String, Severity)>)> = Vec::new();
    for (rule, fault) in raised {
        let value = fault.value.clone().map(|value| (rule.id, value));
        if let Some(&index) = value.as_ref().and_then(|value| values.get(value)) {
            let ((_, first), _) = &mut kept[index];
            if fault.location.path == first.location.path {
                first.edits.extend(fault.edits);
            }
            [fault.location].into_iter().chain(fault.repeats).for_each(|place| first.add_repeat(place));
            continue;
        }
        let place = fault.location.line.map(|line| (rule.id, fault.location.path.clone(), line));
        let index = place.map_or(kept.len(), |place| *lines.entry(place).or_insert(kept.len()));
        values.extend(value.map(|value| (value, index)));
        match kept.get_mut(index) {
            Some(((_, first), others)) => {
                others.extend(fault.value.map(|value| (value, fault.severity)));
                first.edits.extend(fault.edits);
            }
            None => kept.push(((rule, fault), Vec::new())),
        }
    }
    let name_others = |((rule, mut fault), others): (Raised, Vec<(String, Severity)>)| {
        // The fix is not for a value that is only in doubt.
        let (alike, doubtful): (Vec<_>, Vec<_>) = others
            .iter()
            .partition(|(_, severity)| *severity > Severity::Low || fault.severity == Severity::Low);
        for (opening, values) in [("likewise", alike), ("possibly also", doubtful)] {
            if !values.is_empty() {
                let values = some_of(values.iter().map(|(value, _)| code(value)), 8);
                fault.message.push_str(&format!("; {opening} {values}"));
            }
        }
        (rule, fault)
    };
    kept.into_iter().map(name_others).collect()
}

fn finding(project: &Project, rule: &'static Rule, subject: Subject, mut fault: Fault) -> Finding {
    let (subject, entry) = match subject {
        Subject::Entry(id) => (project.entry(id).name.clone(), Some(project.entry(id))),
        Subject::Named(name) => (name, None),
    };
    if let Some(host) =
        project.options.host.filter(|_| !matches!(rule.family, Family::Loading | Family::Safety))
    {
        fault.severity = fault.severity.min(host.facts().ceiling);
    }
    // These rules speak for a host that will not read the file.
    if matches!(rule.family, Family::Loading | Family::Agents)
        && entry.is_some_and(|entry| project.is_for_another_host(entry))
    {
        fault.severity = Severity::Low;
    }
    let is_third_party = entry.is_some_and(|entry| project.is_third_party(entry));
    Finding { rule, subject, entry: entry.map(|entry| entry.id), is_third_party, fault }
}
