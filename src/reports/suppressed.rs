//! "Suppressed": what was hidden, what could not be, and the ignores that do nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Report, names};
use crate::audit::suppress::inline::Comment;
use crate::audit::suppress::{Attempt, idle};
use crate::base::phrase::{code, count, list, thousands};
use crate::config::{Ignore, Means};
use crate::reports::View;
use crate::reports::page::{Page, Text, Tone};
use crate::rules;
use crate::rules::finding::Finding;
use crate::text::source::Location;

const MOST_LINES: usize = 8;

#[derive(Default, Serialize)]
struct SuppressedData<'a> {
    total: usize,
    by: Vec<Tally<'a>>,
    excluded: Vec<&'a str>,
    disregarded: Vec<Disregarded>,
    unmatched: Vec<Unmatched<'a>>,
}

#[derive(Serialize)]
struct Place {
    path: String,
    line: Option<u32>,
    #[serde(skip)]
    shown: String,
}

#[derive(Serialize)]
struct Described<'a> {
    source: Means,
    #[serde(flatten)]
    place: Option<Place>,
    /// Empty for a selection, which hides all but the chosen.
    rules: Vec<&'a str>,
    skills: &'a [String],
    paths: Vec<&'a str>,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct Tally<'a> {
    #[serde(flatten)]
    ignore: Described<'a>,
    findings: usize,
}

#[derive(Serialize)]
struct Disregarded {
    attempt: Attempt,
    #[serde(flatten)]
    place: Place,
    rule: &'static str,
    findings: usize,
}

#[derive(Serialize)]
struct Unmatched<'a> {
    #[serde(flatten)]
    ignore: Described<'a>,
    /// What is wrong with it, if it could never match.
    problem: Option<String>,
}

/// Adds nothing where nothing was asked to be hidden. Only a report with every rule's findings can tell
/// that an ignore has nothing to hide.
pub fn add(report: &mut Report, view: &View, has_every_rule: bool) {
    let is_in_scope = |finding: &Finding| report.is_about(view, finding);
    let by = tallies(view, &is_in_scope);
    let patterns = view.options.excludes.patterns.iter().filter(|_| report.chosen.is_none());
    let data = SuppressedData {
        total: by.iter().map(|tally| tally.findings).sum(),
        by,
        excluded: patterns.map(|pattern| pattern.written.as_str()).collect(),
        disregarded: disregarded(view, &is_in_scope),
        unmatched: if has_every_rule { unmatched(report, view) } else { Vec::new() },
    };
    if data.total + data.excluded.len() + data.disregarded.len() + data.unmatched.len() > 0 {
        add_section(&mut report.page, view, &data);
        report.add_data("suppressed", &data);
    }
}

fn tallies<'a>(view: &'a View, is_in_scope: &dyn Fn(&Finding) -> bool) -> Vec<Tally<'a>> {
    let mut counts = BTreeMap::<usize, usize>::new();
    for (_, position) in view.audit.suppression.hidden.iter().filter(|(finding, _)| is_in_scope(finding)) {
        *counts.entry(*position).or_default() += 1;
    }
    let tally = |(position, findings): (usize, usize)| Tally {
        ignore: describe(view, &view.audit.suppression.ignores[position].ignore),
        findings,
    };
    let mut tallies: Vec<_> = counts.into_iter().map(tally).collect();
    tallies.sort_by_key(|tally| Reverse(tally.findings));
    tallies
}

fn disregarded(view: &View, is_in_scope: &dyn Fn(&Finding) -> bool) -> Vec<Disregarded> {
    let mut groups = BTreeMap::<_, Disregarded>::new();
    for refusal in view.audit.suppression.refusals.iter().filter(|refusal| is_in_scope(&refusal.finding)) {
        let (attempt, rule) = (refusal.attempt, refusal.finding.rule.id);
        let first = || Disregarded { attempt, place: place(view, &refusal.place), rule, findings: 0 };
        groups
            .entry((&refusal.place.path, refusal.place.line, attempt, rule))
            .or_insert_with(first)
            .findings += 1;
    }
    groups.into_values().collect()
}

fn unmatched<'a>(report: &Report, view: &'a View) -> Vec<Unmatched<'a>> {
    let is_chosen = |id| report.chosen.as_ref().is_none_or(|chosen| chosen.contains(&id));
    let idle = idle::ignores(&view.audit, report.chosen.is_some().then_some(&is_chosen));
    let idle = idle.into_iter().map(|ignore| Unmatched { ignore: describe(view, ignore), problem: None });
    let faulty = view.audit.suppression.faulty_comments.iter().filter(|(id, _)| {
        let entry = view.entry(*id);
        is_chosen(*id) && entry.is_audited && !view.is_third_party(entry)
    });
    faulty.map(|(_, comment)| faulty_comment(view, comment)).chain(idle).collect()
}

fn faulty_comment<'a>(view: &View, comment: &'a Comment) -> Unmatched<'a> {
    let problem = match comment.id.as_str() {
        "" => Some("it names no rule. Write `ignore RULE`".to_owned()),
        id => rules::named(id).err().map(|error| error.to_string()),
    };
    let ignore = Described {
        source: Means::Inline,
        place: Some(place(view, &comment.place)),
        rules: Vec::from_iter(Some(comment.id.as_str()).filter(|id| !id.is_empty())),
        skills: &[],
        paths: Vec::new(),
        reason: comment.reason.as_deref(),
    };
    Unmatched { ignore, problem }
}

fn describe<'a>(view: &View, ignore: &'a Ignore) -> Described<'a> {
    let is_selection = matches!(ignore.means, Means::Select | Means::SelectFlag);
    Described {
        source: ignore.means,
        place: ignore.place.as_ref().map(|location| place(view, location)),
        rules: ignore.rules.iter().filter(|_| !is_selection).map(|rule| rule.id).collect(),
        skills: &ignore.skills.written,
        paths: ignore.paths.iter().map(|pattern| pattern.written.as_str()).collect(),
        reason: ignore.reason.as_deref(),
    }
}

fn place(view: &View, location: &Location) -> Place {
    let line = location.line.map(|line| format!(":{line}")).unwrap_or_default();
    Place {
        path: view.options.environment.portable(&location.path),
        line: location.line,
        shown: code(format!("{}{line}", view.display(&location.path))),
    }
}

fn add_section(page: &mut Page, view: &View, data: &SuppressedData) {
    page.heading(page.section_level(), "Suppressed");
    if !data.disregarded.is_empty() {
        let rule = "nothing that comes with the audited files can hide or lower a safety finding. \
            If the files are yours, use a config and name it with `--config`.";
        page.paragraph(Text::labelled("Disregarded", rule).toned(Tone::Warning));
        add_lines(page, view, &data.disregarded, disregarded_line);
    }
    if data.total > 0 {
        page.paragraph(format!("{} suppressed:", count(data.total, "finding")));
        add_lines(page, view, &data.by, tally_line);
    }
    if !data.excluded.is_empty() {
        let patterns = names(view, data.excluded.iter().map(code));
        page.paragraph(format!("Excluded by the config: {patterns}."));
    }
    if !data.unmatched.is_empty() {
        page.paragraph("Ignores that match nothing:");
        add_lines(page, view, &data.unmatched, unmatched_line);
    }
}

fn add_lines<T>(page: &mut Page, view: &View, items: &[T], line: fn(&T) -> Text) {
    let limit = view.limit(MOST_LINES);
    let left_out = items.len().saturating_sub(limit);
    let more = (left_out > 0).then(|| format!("{} more, which `--all` lists", thousands(left_out)).into());
    page.bullets(items.iter().take(limit).map(line).chain(more));
}

fn tally_line(tally: &Tally) -> Text {
    let ignore = &tally.ignore;
    let line =
        Text::from(format!("{} by {}: {}", thousands(tally.findings), ignore.origin(), ignore.scope()));
    match ignore.reason {
        Some(reason) => line.then(Text::verbatim(format!(" ({reason})"))),
        None => line,
    }
}

fn disregarded_line(disregarded: &Disregarded) -> Text {
    let verb = match disregarded.attempt {
        Attempt::Ignore => "hide",
        Attempt::Lower => "lower",
        Attempt::LeaveOut => "exclude, or leave outside its roots,",
    };
    let findings = count(disregarded.findings, &format!("`{}` finding", disregarded.rule));
    format!("{} would {verb} {findings}", disregarded.place.shown).into()
}

fn unmatched_line(unmatched: &Unmatched) -> Text {
    let what = unmatched.problem.clone().unwrap_or_else(|| unmatched.ignore.scope());
    format!("{}: {what}", unmatched.ignore.origin()).into()
}

impl Described<'_> {
    fn origin(&self) -> &str {
        match (&self.place, self.source) {
            (Some(place), _) => &place.shown,
            (None, Means::SelectFlag) => "`--select`",
            (None, _) => "`--ignore`",
        }
    }

    fn scope(&self) -> String {
        let mut scope = match self.source {
            Means::Select | Means::SelectFlag => "the rules not selected".to_owned(),
            _ if self.rules.is_empty() => "every rule".to_owned(),
            _ => list(self.rules.iter().map(code)),
        };
        if !self.skills.is_empty() {
            scope += &format!(" in {}", list(self.skills.iter().map(code)));
        }
        if !self.paths.is_empty() {
            scope += &format!(" at {}", list(self.paths.iter().map(code)));
        }
        scope
    }
}
