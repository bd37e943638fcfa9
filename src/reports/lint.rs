//! `lint`: one skill's checklist, and its fixes.

use rayon::prelude::*;
use serde::Serialize;

use super::{Report, findings_by_entry, names, places};
use crate::base::phrase::{code, count};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::{Item, Marker, Page, Snippet, Text, Tone};
use crate::resolve::hierarchy::{Role, Section, SkillType};
use crate::rules::engine::convention_advice;
use crate::rules::finding::Finding;
use crate::rules::hierarchy::{
    parent_cycle, parent_invalid, parent_missing, reference_one_way, section_missing, type_invalid,
    type_missing, version_missing,
};
use crate::rules::loading::{
    body_empty, body_too_long, command_runs_on_load, description_missing, dollar_substituted,
    frontmatter_invalid, frontmatter_misplaced, frontmatter_missing, name_mismatch, name_missing,
    placeholder_left,
};
use crate::rules::portability::{hardcoded_name, hardcoded_path, hardcoded_url};
use crate::rules::references::{data_path_inconsistent, file_missing, reference_missing};
use crate::rules::{Family, Rule};

/// Of more skills than this, only those with something to mend get a checklist.
const MOST_CHECKLISTS: usize = 20;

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
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
enum Part {
    Structure,
    Content,
    References,
    Portability,
}

const PARTS: [(Part, &str); 4] = [
    (Part::Structure, "Structure"),
    (Part::Content, "Content"),
    (Part::References, "References"),
    (Part::Portability, "Portability"),
];

#[derive(Serialize)]
struct Check {
    section: Part,
    label: String,
    passed: bool,
    /// Asked for only by a convention that the skill has not adopted.
    optional: bool,
    note: Option<String>,
    severity: Option<Severity>,
    #[serde(skip)]
    snippet: Option<Snippet>,
}

pub fn build<'a>(view: &'a View, skills: &[&'a Entry]) -> Report<'a> {
    let by_entry = findings_by_entry(view);
    let is_folded = skills.len() > MOST_CHECKLISTS && !view.lists_all && !view.shows_data;
    let is_notable = |skill: &&Entry| {
        !is_folded || by_entry[skill.id.index()].iter().any(|finding| finding.severity() > Severity::Low)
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
        page.heading(3, "Fix Suggestions");
        page.numbered(&checklist.fix_suggestions);
    }
    if !sound.is_empty() {
        page.heading(2, "Lint: the other skills");
        let labels = names(view, sound.iter().map(|skill| code(view.label(skill))));
        page.paragraph(format!(
            "No High or Medium finding in {}: {labels}. `--all` shows their checklists.",
            count(sound.len(), "skill")
        ));
    }
    Report::new(view, page, &data).about(skills)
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
    let all = || {
        findings.iter().map(|finding| (*finding, false)).chain(advice.iter().map(|finding| (finding, true)))
    };
    let mut builder = Builder { view, skill, role, unplaced: all().collect(), checks: Vec::new() };
    builder.structure();
    builder.content();
    builder.add(Part::References, "All referenced skills exist", &[&reference_missing::RULE]);
    builder.add(Part::References, "All referenced files exist", &[&file_missing::RULE]);
    builder.add(Part::References, "Bidirectional links present", &[&reference_one_way::RULE]);
    builder.add(Part::References, "Data paths consistent", &[&data_path_inconsistent::RULE]);
    builder.add(Part::Portability, "No hardcoded project names", &[&hardcoded_name::RULE]);
    builder.add(
        Part::Portability,
        "No hardcoded paths or URLs",
        &[&hardcoded_path::RULE, &hardcoded_url::RULE],
    );
    builder.add(Part::Portability, "No secrets or hidden instructions", crate::rules::safety::RULES);
    builder.others();
    let likely_parent = role
        .listed_by
        .first()
        .filter(|_| role.skill_type == SkillType::Executor)
        .map(|&id| view.entry(id).name.as_str());
    Checklist {
        name: view.label(skill),
        path: view.options.environment.portable(skill.path()),
        skill_type: role.skill_type,
        parent: role.parent.as_ref().map(|parent| parent.name.as_str()).or(likely_parent),
        follows_convention: role.follows_convention,
        checks: builder.checks,
        fix_suggestions: all().map(|(finding, is_optional)| suggestion(view, finding, is_optional)).collect(),
    }
}

/// The fix, with what it applies to and where, unless it says so itself.
fn suggestion(view: &View, finding: &Finding, is_optional: bool) -> String {
    let fault = &finding.fault;
    let value = fault
        .value
        .as_ref()
        .filter(|value| fault.message.contains(*value) && !fault.fix.contains(*value))
        .map(code);
    let place = fault.location.line.filter(|&line| line > 1).map(|_| places(view, finding));
    let details: Vec<_> = value.into_iter().chain(place).collect();
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(" in ")) };
    format!("{}{}{details}", if is_optional { "Optional: " } else { "" }, fault.fix)
}

struct Builder<'a> {
    view: &'a View,
    skill: &'a Entry,
    role: &'a Role,
    /// Findings that no item has shown yet, each with whether it is only advice.
    unplaced: Vec<(&'a Finding, bool)>,
    checks: Vec<Check>,
}

impl<'a> Builder<'a> {
    fn take(&mut self, rules: &[&Rule]) -> Vec<(&'a Finding, bool)> {
        self.unplaced.extract_if(.., |(finding, _)| rules.iter().any(|rule| rule.is(finding.rule))).collect()
    }

    fn push(&mut self, section: Part, label: &str, passed: bool, note: Option<String>) -> &mut Check {
        self.checks.push_mut(Check {
            section,
            label: label.to_owned(),
            passed,
            optional: false,
            note,
            severity: None,
            snippet: None,
        })
    }

    fn fail(
        &mut self,
        section: Part,
        label: &str,
        (finding, is_optional): (&Finding, bool),
        note: Option<String>,
    ) {
        let location = &finding.fault.location;
        let path = self.view.display(&location.path);
        let check = self.push(section, label, false, note);
        check.optional = is_optional;
        check.severity = (!is_optional).then_some(finding.severity());
        check.snippet = location.line.zip(location.excerpt.clone()).map(|(line, excerpt)| Snippet {
            path,
            line,
            excerpt: *excerpt,
        });
    }

    /// One ticked item, or an unticked one for each finding of these rules.
    fn add(&mut self, section: Part, label: &str, rules: &[&Rule]) {
        self.add_or(
            section,
            label,
            rules,
            self.skill.is_legible(),
            (!self.skill.is_legible()).then_some("not checked: the file was not read"),
        );
    }

    /// As [`Self::add`], with the item to show if there is no finding.
    fn add_or(&mut self, section: Part, label: &str, rules: &[&Rule], passed: bool, note: Option<&str>) {
        let found = self.take(rules);
        if found.is_empty() {
            self.push(section, label, passed, note.map(str::to_owned));
        }
        for finding in found {
            let is_absent = finding.0.rule.id.ends_with("-missing") && section == Part::Structure;
            self.fail(
                section,
                label,
                finding,
                Some(if is_absent { "MISSING".to_owned() } else { finding.0.fault.message.clone() }),
            );
        }
    }

    /// An item about a field, which has no finding of its own while the frontmatter is broken.
    fn add_field(&mut self, label: &str, rules: &[&Rule], is_present: bool) {
        let note =
            if self.skill.frontmatter().is_readable() { "MISSING" } else { "mend the frontmatter first" };
        let passed = is_present && self.skill.frontmatter().is_readable();
        self.add_or(Part::Structure, label, rules, passed, (!passed).then_some(note));
    }

    fn structure(&mut self) {
        let (frontmatter, role) = (self.skill.frontmatter(), self.role);
        self.add_or(
            Part::Structure,
            "Frontmatter present",
            &[&frontmatter_missing::RULE, &frontmatter_misplaced::RULE, &frontmatter_invalid::RULE],
            frontmatter.is_readable(),
            None,
        );
        self.add_field(
            "Name matches folder",
            &[&name_missing::RULE, &name_mismatch::RULE],
            frontmatter.text("name").is_some(),
        );
        if let Some(check) = self.checks.last_mut().filter(|check| check.passed && self.skill.is_template()) {
            check.note = Some("not needed: it is a template".to_owned());
        }
        self.add_field(
            "Description present",
            &[&description_missing::RULE],
            self.skill.description().is_some(),
        );
        self.add_field(
            "Type metadata",
            &[&type_missing::RULE, &type_invalid::RULE],
            role.declared_type().is_some(),
        );
        let (passed, note) = match (&role.parent, role.skill_type) {
            (Some(_), _) => (true, None),
            (None, SkillType::Executor) => (false, Some("MISSING - skill appears to be executor")),
            (None, _) => (true, Some("not needed: only an executor has one")),
        };
        self.add_or(
            Part::Structure,
            "Parent specified",
            &[&parent_missing::RULE, &parent_invalid::RULE, &parent_cycle::RULE],
            passed,
            note,
        );
        if let Some(check) = self.checks.last_mut().filter(|check| !check.passed) {
            check.optional |= !role.follows_convention;
        }
        self.add_field("Version", &[&version_missing::RULE], frontmatter.loose_text("version").is_some());
    }

    fn content(&mut self) {
        const LABELS: [&str; 5] = [
            "Context loading section",
            "Output requirements",
            "Key principles",
            "JSON schemas",
            "Relationship to other skills",
        ];
        let finding = self.take(&[&section_missing::RULE]).pop();
        for (section, label) in Section::ALL.into_iter().zip(LABELS) {
            match (section.is_in(self.skill), section.exemption(self.skill, self.role), finding) {
                (true, ..) => _ = self.push(Part::Content, label, true, None),
                (_, Some(reason), _) => {
                    _ = self.push(Part::Content, label, true, Some(format!("not needed: {reason}")))
                }
                (_, None, Some(finding)) => {
                    self.fail(Part::Content, label, finding, Some("MISSING".to_owned()))
                }
                (_, None, None) => _ = self.push(Part::Content, label, false, Some("MISSING".to_owned())),
            }
        }
    }

    /// The findings that the fixed checklist has no item for.
    fn others(&mut self) {
        let about_content = [
            &body_empty::RULE,
            &body_too_long::RULE,
            &placeholder_left::RULE,
            &dollar_substituted::RULE,
            &command_runs_on_load::RULE,
        ];
        for (finding, is_optional) in std::mem::take(&mut self.unplaced) {
            let section = match finding.rule.family {
                _ if about_content.iter().any(|rule| rule.is(finding.rule)) => Part::Content,
                Family::Loading | Family::Hierarchy => Part::Structure,
                Family::References | Family::Agents | Family::Plugins => Part::References,
                Family::Portability | Family::Safety => Part::Portability,
                Family::Upkeep | Family::Pai => Part::Content,
            };
            self.fail(section, &finding.fault.message, (finding, is_optional), None);
        }
    }
}
