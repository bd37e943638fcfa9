//! The items of one skill's checklist. Every finding about the skill unticks one.

use serde::Serialize;

use super::{Advised, stray_calls};
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::reports::View;
use crate::reports::page::Snippet;
use crate::resolve::hierarchy::{Role, Section, SkillType};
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

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Part {
    Structure,
    Content,
    References,
    Portability,
}

pub const PARTS: [(Part, &str); 4] = [
    (Part::Structure, "Structure"),
    (Part::Content, "Content"),
    (Part::References, "References"),
    (Part::Portability, "Portability"),
];

#[derive(Serialize)]
pub struct Check {
    pub section: Part,
    pub label: String,
    pub passed: bool,
    /// Asked for only by a convention that the skill has not adopted.
    pub optional: bool,
    pub note: Option<String>,
    pub severity: Option<Severity>,
    #[serde(skip)]
    pub snippet: Option<Snippet>,
}

/// The rules whose message would only repeat the item's label.
static ABSENCES: [&Rule; 6] = [
    &frontmatter_missing::RULE,
    &name_missing::RULE,
    &description_missing::RULE,
    &type_missing::RULE,
    &parent_missing::RULE,
    &version_missing::RULE,
];

pub fn of<'a>(view: &'a View, skill: &'a Entry, findings: &[Advised<'a>]) -> Vec<Check> {
    let role = view.hierarchy.role(skill.id);
    let mut builder = Builder { view, skill, role, unplaced: findings.to_vec(), checks: Vec::new() };
    builder.structure();
    builder.content();
    builder.referenced_skills();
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
    builder.checks
}

struct Builder<'a> {
    view: &'a View,
    skill: &'a Entry,
    role: &'a Role,
    /// Findings that no item has shown yet.
    unplaced: Vec<Advised<'a>>,
    checks: Vec<Check>,
}

impl<'a> Builder<'a> {
    fn take(&mut self, rules: &[&Rule]) -> Vec<Advised<'a>> {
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

    fn fail(&mut self, section: Part, label: &str, (finding, is_optional): Advised, note: Option<String>) {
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
            let is_absent = ABSENCES.iter().any(|rule| rule.is(finding.0.rule));
            let note = if is_absent { "MISSING".to_owned() } else { finding.0.fault.message.clone() };
            self.fail(section, label, finding, Some(note));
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
            (None, _) if role.inferred.other_type.is_some() && role.declared_type().is_none() => {
                (false, Some("needed if it is an executor"))
            }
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

    fn referenced_skills(&mut self) {
        const LABEL: &str = "All referenced skills exist";
        let strays: Vec<_> = stray_calls(self.view, self.skill).collect();
        if strays.is_empty()
            || self.unplaced.iter().any(|(finding, _)| finding.rule.is(&reference_missing::RULE))
        {
            self.add(Part::References, LABEL, &[&reference_missing::RULE]);
        }
        for finding in strays {
            let note = format!("{}: {}", code(&finding.subject), finding.fault.message);
            self.fail(Part::References, LABEL, (finding, false), Some(note));
        }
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
