//! The Agent Skills specification, as its reference validator, `skills-ref`, applies it.

use unicode_normalization::UnicodeNormalization;

use super::listing::{Listing, Unit, plain_description, plain_line};
use super::{Claim, Clash, Facts, Flaw, Identity, Reaction, Refusal, SearchRules, Shape, field, reacts};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::base::span::Span;
use crate::model::Entry;
use crate::text::yaml::Oddity;

pub static FACTS: Facts = Facts {
    source: "agentskills.io and skills-ref 0.1 (August 2026)",
    discover: |_, _, _| {},
    recognise: |_, _, _, _| Claim::Roots,
    folder_names: &[],
    skill_variables: &[],
    plugin_variables: &[],
    sidecar: None,
    instruction_files: &[],
    search: SearchRules { sample_folders: &[], ..SearchRules::ANYWHERE },
    identity: Identity::Name,
    clash: Clash::BothLoad,
    reaction,
    refusal,
    refuses_name,
    skips: |skill, _| {
        (!skill.has_proper_frontmatter())
            .then(|| "it needs valid frontmatter with a name and a description".to_owned())
    },
    listing: Listing {
        unit: Unit::Tokens,
        line: plain_line,
        description: plain_description,
        cut_mark: "",
        opt_out: |_| None,
        cap: None,
    },
    skill_fields: &[
        field("name", Shape::Text),
        field("description", Shape::Text),
        field("license", Shape::Any),
        field("compatibility", Shape::ShortText(500)),
        field("metadata", Shape::Any),
        field("allowed-tools", Shape::Any),
    ],
    description_limit: 1024,
    description_fields: &["description"],
    built_in_commands: &super::claude::BUILT_IN_COMMANDS,
    // The validator never reads the body, so High keeps its meaning: it fails validation.
    ceiling: Medium,
};

fn reaction(flaw: Flaw) -> Option<Reaction> {
    match flaw {
        Flaw::FileCase => reacts(Low, "asks for `SKILL.md`, though its validator accepts `skill.md`"),
        Flaw::NameConflict => reacts(Medium, "leaves the choice to the host"),
        Flaw::Substitution => None,
        _ => reacts(High, "does not allow it"),
    }
}

fn refusal(skill: &Entry) -> Option<Refusal> {
    let frontmatter = skill.frontmatter();
    let refusal =
        |span, cause: &str, fix: &str| Refusal { span, cause: cause.to_owned(), fix: fix.to_owned() };
    // The validator ends the frontmatter at any `---`, which leaves a quoted value open.
    let cut = frontmatter
        .span
        .of(skill.text())
        .find("---")
        .filter(|&at| crate::text::yaml::parse(&frontmatter.span.of(skill.text())[..at], 0).is_err());
    let cut = cut.map(|at| {
        refusal(
            Span::at(frontmatter.span.start() + at, "---"),
            "`---` inside a quoted value",
            "Reword the value without `---`",
        )
    });
    cut.or_else(|| {
        frontmatter.oddities.iter().find_map(|(oddity, span)| match oddity {
            Oddity::FlowStyle => Some(refusal(
                *span,
                "a list or map in brackets",
                "Write one `- item` a line, or quote the value",
            )),
            Oddity::AnchorOrTag => Some(refusal(*span, "a YAML anchor or tag", "Write the value out")),
            Oddity::RepeatedKey(_) => None,
        })
    })
}

/// Names are compared after trimming and NFKC, so that a full-width letter equals its plain form.
pub fn normalized(name: &str) -> String {
    name.trim().nfkc().collect()
}

pub fn refuses_name(name: &str) -> Option<&'static str> {
    let name = normalized(name);
    if name.chars().count() > 64 {
        Some("is over 64 characters")
    } else if name != name.to_lowercase() {
        Some("has capital letters")
    } else if name.starts_with('-') || name.ends_with('-') || name.contains("--") {
        Some("has a hyphen at one end, or two in a row")
    } else {
        name.contains(|c: char| c != '-' && !c.is_alphanumeric())
            .then_some("has characters other than letters, digits and hyphens")
    }
}
