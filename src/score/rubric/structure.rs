//! Whether the file is a well-formed skill.

use super::template::Template;
use crate::base::phrase::{code, some_of};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::resolve::Project;
use crate::rules::finding::Finding;
use crate::rules::loading::{
    body_empty, description_missing, description_too_long, encoding, field_type, field_unknown,
    file_unreadable, frontmatter_invalid, frontmatter_misplaced, frontmatter_missing, limit_exceeded,
    name_invalid, name_mismatch, name_missing, placeholder_left, sidecar_invalid, value_truncated,
};
use crate::rules::{Family, Rule};
use crate::score::scorecard::{Check, Found, Outcome};
use crate::text::frontmatter::bare_key;
use crate::text::words::Words;

pub const READABLE: &str = "Readable file and frontmatter";

static HIERARCHY_KEYS: Words = Words::new("type parent version lastupdated");
static UNREADABLE: [&Rule; 3] =
    [&frontmatter_missing::RULE, &frontmatter_misplaced::RULE, &frontmatter_invalid::RULE];
/// Loading rules that another check charges for.
static CHARGED_ELSEWHERE: [&Rule; 10] = [
    &name_missing::RULE,
    &name_invalid::RULE,
    &name_mismatch::RULE,
    &description_missing::RULE,
    &description_too_long::RULE,
    &value_truncated::RULE,
    &field_unknown::RULE,
    &placeholder_left::RULE,
    &body_empty::RULE,
    &sidecar_invalid::RULE,
];

pub fn checks(project: &Project, found: Found, template: &Template) -> Vec<Check> {
    let is_parsed = found.skill.frontmatter().is_readable();
    let is_loading_fault = |finding: &Finding| {
        finding.rule.family == Family::Loading
            && finding.severity() > Severity::Low
            && !CHARGED_ELSEWHERE.iter().any(|rule| finding.rule.is(rule))
    };
    vec![
        Check::new(
            READABLE,
            5,
            "`SKILL.md` cannot be read, or its frontmatter is missing or broken",
            readable(found),
        )
        .critical(),
        Check::new("Name and description", 3, "Either is missing or empty", required_fields(found))
            .critical(),
        Check::new(
            "Only known keys",
            1,
            "A key that neither the host, the specification nor the adopted convention defines",
            known_keys(project, found.skill).only_if(is_parsed),
        ),
        Check::new(
            "Valid name",
            2,
            "1 each: the name differs from the folder's, or breaks the naming rules",
            Outcome::unless(
                found.by(&[&name_mismatch::RULE, &name_invalid::RULE]),
                "the name matches its folder",
            )
            .costing(1)
            .only_if(found.skill.has_proper_frontmatter()),
        ),
        Check::new(
            "No scaffold text",
            2,
            "Template text such as `[TODO: …]` remains",
            Outcome::unless(found.by(&[&placeholder_left::RULE]), "no scaffold text remains"),
        )
        .critical(),
        Check::new(
            "Loads cleanly",
            2,
            "1 for each other High or Medium loading finding",
            Outcome::unless(found.matching(is_loading_fault), "it loads as written")
                .costing(1)
                .only_if(is_parsed),
        ),
        Check::new(
            "Written for its task",
            3,
            "1 each: over 10%, 30% and 50% of the body is boilerplate",
            template.outcome(),
        ),
    ]
}

pub fn readable(found: Found) -> Outcome {
    let skill = found.skill;
    if skill.is_legible() && skill.frontmatter().is_readable() {
        return Outcome::met("the frontmatter parses");
    }
    let mut causes = found.by(&UNREADABLE);
    if causes.is_empty() {
        causes = found.by(&[&limit_exceeded::RULE, &file_unreadable::RULE, &encoding::RULE]);
    }
    match (causes.is_empty(), skill.is_legible()) {
        (false, _) => Outcome::unless(causes, ""),
        (true, true) => Outcome::lost(
            "The frontmatter cannot be read",
            "Start the file with valid YAML between two `---` lines",
        ),
        (true, false) => Outcome::lost("`SKILL.md` cannot be read as text", "Save it as a UTF-8 text file"),
    }
}

pub fn required_fields(found: Found) -> Outcome {
    let frontmatter = found.skill.frontmatter();
    let absent: Vec<_> =
        ["name", "description"].into_iter().filter(|key| frontmatter.text(key).is_none()).collect();
    if absent.is_empty() || !frontmatter.is_readable() {
        return Outcome::met("it has a name and a description").only_if(frontmatter.is_readable());
    }
    let causes = found.by(&[&name_missing::RULE, &description_missing::RULE, &field_type::RULE]);
    if causes.is_empty() {
        let keys = some_of(absent.iter().map(code), 2);
        return Outcome::lost(format!("The frontmatter gives no text for {keys}"), format!("Add {keys}"));
    }
    Outcome::unless(causes, "")
}

fn known_keys(project: &Project, skill: &Entry) -> Outcome {
    let follows_hierarchy = project.hierarchy.role(skill.id).follows_convention;
    let is_known = |key: &str| {
        crate::hosts::is_defined_key(project.hosts_of(skill), key)
            || (follows_hierarchy && HIERARCHY_KEYS.contains(&bare_key(key).collect::<String>()))
    };
    let keys = skill.frontmatter().fields.iter().map(|field| &field.key);
    let unknown: Vec<_> = keys.filter(|key| !is_known(key)).collect();
    if unknown.is_empty() {
        return Outcome::met("every key is a known one");
    }
    let keys = |most| some_of(unknown.iter().map(code), most);
    Outcome::lost(
        format!("Its host does not read {}", keys(4)),
        format!("Move {} under `metadata`", keys(20)),
    )
}
