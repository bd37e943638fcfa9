//! `lint`: one skill's checklist, its fixes, and its frontmatter as it should be.

mod checks;
mod frontmatter;

use checks::{Check, PARTS};
use frontmatter::Mended;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Report, findings_by_entry, first_places, names};
use crate::base::phrase::{code, count};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::{Item, Marker, Page, Text, Tone};
use crate::reports::portability::Portability;
use crate::resolve::hierarchy::SkillType;
use crate::rules::Family;
use crate::rules::engine::convention_advice;
use crate::rules::finding::Finding;
use crate::rules::references::reference_missing;

/// Of more skills than this, only those with something to mend get a checklist.
const MOST_CHECKLISTS: usize = 20;

/// A finding, with whether it is only the advice of a convention that the skill has not adopted.
type Advised<'a> = (&'a Finding, bool);

#[derive(Serialize)]
struct LintData<'a> {
    skills: Vec<Checklist<'a>>,
}

#[derive(Serialize)]
struct Checklist<'a> {
    name: String,
    path: String,
    /// Declared, or else inferred from the graph.
    #[serde(rename = "type")]
    skill_type: SkillType,
    parent: Option<&'a str>,
    follows_convention: bool,
    checks: Vec<Check>,
    fix_suggestions: Vec<String>,
    /// `None` if no fix changes it.
    frontmatter: Option<Mended>,
    portability: Option<Portability>,
}

pub fn build<'a>(view: &'a View, skills: &[&'a Entry]) -> Report<'a> {
    let by_entry = findings_by_entry(view);
    let is_folded = skills.len() > MOST_CHECKLISTS && !view.lists_all && !view.shows_data;
    let is_notable = |skill: &&Entry| {
        !is_folded
            || stray_calls(view, skill).next().is_some()
            || by_entry[skill.id.index()].iter().any(|finding| finding.severity() > Severity::Low)
    };
    let (shown, sound): (Vec<&Entry>, Vec<&Entry>) = skills.iter().copied().partition(is_notable);
    let mut data = LintData {
        skills: shown.par_iter().map(|skill| checklist(view, skill, &by_entry[skill.id.index()])).collect(),
    };
    let mut page = Page::default();
    for (checklist, skill) in data.skills.iter_mut().zip(shown) {
        page.heading(2, Text::verbatim(format!("Lint: /{}", checklist.name)));
        let convention = if checklist.follows_convention {
            "The hierarchy convention applies."
        } else {
            "Optional items belong to the hierarchy convention, which this skill has not adopted."
        };
        page.paragraph(format!("{}. {convention}", code(view.display(skill.path()))));
        for (part, title) in PARTS {
            page.heading(3, title);
            page.list(checklist.checks.iter_mut().filter(|check| check.section == part).map(item));
        }
        checklist.portability.iter().for_each(|portability| portability.add_to(&mut page, 3));
        page.heading(3, "Fix Suggestions");
        page.numbered(&checklist.fix_suggestions);
        checklist.frontmatter.iter().for_each(|mended| mended.add_to(&mut page));
    }
    if !sound.is_empty() {
        page.heading(2, "Lint: the other skills");
        let labels = names(view, sound.iter().map(|skill| code(view.label(skill))));
        page.paragraph(format!(
            "No High or Medium finding in {}: {labels}. `--all` shows their checklists.",
            count(sound.len(), "skill")
        ));
    }
    let mut report = Report::new(view, page, &data).about(skills);
    let mut called = FxHashSet::default();
    let strays = skills.iter().flat_map(|skill| stray_calls(view, skill));
    report.findings.extend(strays.filter(|finding| called.insert(&finding.subject)));
    report
}

fn item(check: &mut Check) -> Item {
    let grade = if check.optional { Some("optional") } else { check.severity.map(Severity::label) };
    let remarks: Vec<&str> = grade.into_iter().chain(check.note.as_deref()).collect();
    let mut text = Text::from(if remarks.is_empty() {
        check.label.clone()
    } else {
        format!("{} ({})", check.label, remarks.join(": "))
    });
    text.tone = if check.optional {
        Some(Tone::Quiet)
    } else {
        check
            .severity
            .filter(|severity| *severity > Severity::Low)
            .and_then(|severity| Text::from(severity).tone)
    };
    Item { marker: Marker::Check(check.passed), text, snippet: check.snippet.take() }
}

fn checklist<'a>(view: &'a View, skill: &'a Entry, findings: &[&Finding]) -> Checklist<'a> {
    let role = view.hierarchy.role(skill.id);
    let advice = convention_advice(view, skill);
    let own = findings.iter().map(|finding| (*finding, false));
    let all: Vec<Advised> = own.chain(advice.iter().map(|finding| (finding, true))).collect();
    let likely_parent = role.inferred.lead().filter(|_| role.skill_type == SkillType::Executor);
    let likely_parent = likely_parent.map(|id| view.entry(id).name.as_str());
    let of_strays = stray_calls(view, skill)
        .map(|finding| format!("In {}: {}", code(&finding.subject), finding.fault.fix));
    Checklist {
        name: view.label(skill),
        path: view.options.environment.portable(skill.path()),
        skill_type: role.skill_type,
        parent: role.parent.as_ref().map(|parent| parent.name.as_str()).or(likely_parent),
        follows_convention: role.follows_convention,
        checks: checks::of(view, skill, &all),
        fix_suggestions: all.iter().map(|finding| suggestion(view, *finding)).chain(of_strays).collect(),
        frontmatter: frontmatter::mend(view, skill, &all),
        portability: Portability::of(view, skill),
    }
}

/// The findings about the folders that an entry calls and that are no skills. For the entry, each is a
/// broken reference, unless a finding of its own already says so.
pub(super) fn stray_calls<'a>(view: &'a View, entry: &'a Entry) -> impl Iterator<Item = &'a Finding> {
    let is_stray = |name: &&str| view.strays.iter().any(|stray| stray.path.ends_with(name));
    let names = view.graph.dangling(entry.id).iter().map(|call| call.name.as_str()).filter(is_stray);
    let is_reported = move |name: &str| {
        view.audit.findings.iter().any(|finding| {
            finding.entry == Some(entry.id)
                && finding.rule.is(&reference_missing::RULE)
                && finding.fault.value.as_deref() == Some(name)
        })
    };
    names.filter(move |name| !is_reported(name)).filter_map(|name| {
        view.audit.findings.iter().find(|finding| {
            finding.entry.is_none() && finding.subject == name && finding.rule.family == Family::Loading
        })
    })
}

/// The fix, with what it applies to and every line of it, unless it says so itself.
fn suggestion(view: &View, (finding, is_optional): Advised) -> String {
    let fault = &finding.fault;
    let value = fault
        .value
        .as_ref()
        .filter(|value| fault.message.contains(*value) && !fault.fix.contains(*value))
        .map(code);
    let place = fault.location.line.filter(|&line| line > 1).map(|_| first_places(view, finding, usize::MAX));
    let details: Vec<_> = value.into_iter().chain(place).collect();
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(" in ")) };
    format!("{}{}{details}", if is_optional { "Optional: " } else { "" }, fault.fix)
}
