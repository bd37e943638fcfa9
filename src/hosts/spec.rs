//! The Agent Skills specification, as its reference validator, `skills-ref`, applies it.

use unicode_normalization::UnicodeNormalization;

use super::Facts;
use super::SearchRules;
use super::fields::{Shape, field, strict};
use super::format::{Flaw, Format, Reaction};
use super::reading::{Problem, Reading};
use crate::base::severity::Severity::{Low, Medium};
use crate::base::span::Span;
use crate::text::yaml::Oddity;

pub static FACTS: Facts = Facts {
    source: "agentskills.io and skills-ref 0.1 (August 2026)",
    is_validator: true,
    search: SearchRules { sample_folders: &[], ..SearchRules::ANYWHERE },
    skills: Format {
        reaction,
        fields: &[
            strict("name", Shape::Text),
            strict("description", Shape::Text),
            field("license", Shape::Any),
            strict("compatibility", Shape::ShortText(500)),
            field("metadata", Shape::Any),
            field("allowed-tools", Shape::Any),
        ],
        refuses_name,
        check: |skill| Vec::from_iter(refusal(skill)),
        ..Format::PLAIN
    },
    description_limit: DESCRIPTION_LIMIT,
    // The validator counts a block's final line end; the hosts trim it.
    description_length: |frontmatter| {
        frontmatter
            .get("description")
            .and_then(|field| field.node.text())
            .map_or(0, |text| text.chars().count())
    },
    built_in_commands: &super::claude::BUILT_IN_COMMANDS,
    // The validator never reads the body, so High keeps its meaning: it fails validation.
    ceiling: Medium,
    ..Facts::PLAIN
};

pub const DESCRIPTION_LIMIT: usize = 1024;
const REJECTS: Reaction = Reaction::skips("does not allow it");

fn reaction(flaw: Flaw) -> Option<Reaction> {
    match flaw {
        Flaw::FileCase => {
            Some(Reaction::loads(Low, "asks for `SKILL.md`, though its validator accepts `skill.md`"))
        }
        Flaw::LongFence | Flaw::CarriageReturns => Some(Reaction::ACCEPTS),
        Flaw::NameConflict => Some(Reaction::loads(Medium, "leaves the choice to the host")),
        Flaw::NoLineEnd | Flaw::DashesInBlock | Flaw::Substitution => None,
        _ => Some(REJECTS),
    }
}

fn refusal(reading: &Reading) -> Option<Problem> {
    let skill = reading.entry;
    let frontmatter = Some(skill.frontmatter()).filter(|frontmatter| frontmatter.is_readable())?;
    let refusal = |span, cause: &str, fix: &str| {
        Problem::at(Flaw::RefusedYaml, REJECTS, span, format!("its frontmatter is refused ({cause})"), fix)
    };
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
