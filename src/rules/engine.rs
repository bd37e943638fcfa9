//! Runs the rules and turns their faults into findings.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Case, Check, Family, Rule, Subject};
use crate::base::phrase::{code, some_of};
use crate::model::Entry;
use crate::resolve::Project;
use crate::rules::finding::{Fault, Finding};
use crate::text::FileText;

pub type Raised = (&'static Rule, Fault);

pub fn inspect(text: &FileText, rules: impl Iterator<Item = &'static Rule>) -> Vec<Raised> {
    let mut raised = Vec::new();
    for rule in rules {
        if let Check::Text(check) = rule.check {
            raised.extend(check(text).into_iter().map(|fault| (rule, fault)));
        }
    }
    raised
}

/// All findings, worst first. `inspected` holds what [`inspect`] raised for each entry.
pub fn run(project: &Project, inspected: Vec<Vec<Raised>>) -> Vec<Finding> {
    let of_entry = |(entry, mut raised): (&Entry, Vec<Raised>)| {
        if entry.is_audited {
            raised.extend(check_entry(&Case::new(project, entry)));
        } else {
            raised.retain(|(rule, _)| rule.family == Family::Safety);
        }
        thin(raised)
            .into_iter()
            .map(|(rule, fault)| finding(project, rule, Subject::Entry(entry.id), fault))
            .collect::<Vec<_>>()
    };
    let of_collection = |rule: &'static Rule| match rule.check {
        Check::Collection(check) => check(project)
            .into_iter()
            .map(|(subject, fault)| finding(project, rule, subject, fault))
            .collect(),
        _ => Vec::new(),
    };
    let (mut findings, wider): (Vec<_>, Vec<_>) = rayon::join(
        || project.entries.par_iter().zip(inspected).flat_map_iter(of_entry).collect(),
        || super::all().flat_map(of_collection).collect(),
    );
    findings.extend(wider);
    findings.par_sort_by(|a, b| order(a).cmp(&order(b)));
    findings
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
    for rule in super::all() {
        match rule.check {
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
    let mut kept: Vec<(Raised, Vec<String>)> = Vec::new();
    for (rule, fault) in raised {
        let value = fault.value.clone().map(|value| (rule.id, value));
        if let Some(&index) = value.as_ref().and_then(|value| values.get(value)) {
            let ((_, first), _) = &mut kept[index];
            [fault.location].into_iter().chain(fault.repeats).for_each(|place| first.add_repeat(place));
            continue;
        }
        let place = fault.location.line.map(|line| (rule.id, fault.location.path.clone(), line));
        let index = place.map_or(kept.len(), |place| *lines.entry(place).or_insert(kept.len()));
        values.extend(value.map(|value| (value, index)));
        match kept.get_mut(index) {
            Some(((_, first), others)) => {
                others.extend(fault.value);
                first.edits.extend(fault.edits);
            }
            None => kept.push(((rule, fault), Vec::new())),
        }
    }
    let name_others = |((rule, mut fault), others): (Raised, Vec<String>)| {
        if !others.is_empty() {
            fault.message.push_str(&format!("; likewise {}", some_of(others.iter().map(code), 8)));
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
    let is_third_party = entry.is_some_and(|entry| project.is_third_party(entry));
    Finding { rule, subject, entry: entry.map(|entry| entry.id), is_third_party, fault }
}
