//! The sections that the convention asks for, and the headings that count as them.

use super::{Role, SkillType};
use crate::model::Entry;
use crate::text::data_paths::Access;
use crate::text::outline::Heading;
use crate::text::related::is_related_title;
use crate::text::words::Cues;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    ContextLoading,
    OutputRequirements,
    KeyPrinciples,
    JsonSchemas,
    Relationship,
}

impl Section {
    pub const ALL: [Self; 5] = [
        Self::ContextLoading,
        Self::OutputRequirements,
        Self::KeyPrinciples,
        Self::JsonSchemas,
        Self::Relationship,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::ContextLoading => "Context Loading",
            Self::OutputRequirements => "Output Requirements",
            Self::KeyPrinciples => "Key Principles",
            Self::JsonSchemas => "JSON Schemas",
            Self::Relationship => "Relationship to Other Skills",
        }
    }

    /// Why the skill does not need the section, if it does not.
    pub fn exemption(self, skill: &Entry, role: &Role) -> Option<&'static str> {
        let writes_json = || {
            skill.data_paths.iter().any(|data| data.access == Access::Writes && data.path.ends_with(".json"))
        };
        match self {
            Self::ContextLoading if role.skill_type == SkillType::Utility => Some("a utility needs none"),
            Self::JsonSchemas if !writes_json() => Some("it writes no JSON data"),
            _ => None,
        }
    }

    pub fn is_in(self, skill: &Entry) -> bool {
        static LOADING: Cues = Cues::new("load*|gather*|setup|initial*|startup|required|read*");
        static CONTEXT: Cues = Cues::new("context");
        static OPENING: Cues = Cues::new(
            "on every invocation|on invocation|on start|before starting|before you start|before you begin",
        );
        static OUTPUT: Cues =
            Cues::new("output*|deliverable*|response format|to produce|you produce|you deliver|to return");
        static PRINCIPLES: Cues =
            Cues::new("principle*|tenets|guidelines|ground rules|house rules|golden rules");
        static SCHEMAS: Cues = Cues::new("schema*|data format*|json format*|data model*|json structure*");
        let is_bare = |title: &str, word: &str| {
            title.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case(word)
        };
        skill.parsed.outline.sections().map(|heading| heading.title.of(skill.text())).any(
            |title| match self {
                Self::ContextLoading => {
                    CONTEXT.any_in(title) && (LOADING.any_in(title) || is_bare(title, "context"))
                        || OPENING.any_in(title)
                }
                Self::OutputRequirements => OUTPUT.any_in(title),
                Self::KeyPrinciples => PRINCIPLES.any_in(title),
                Self::JsonSchemas => SCHEMAS.any_in(title),
                Self::Relationship => is_about_relationships(title),
            },
        )
    }
}

/// The sections in which a skill says how it stands to the others.
pub(super) fn relationship_sections(skill: &Entry) -> impl Iterator<Item = &Heading> {
    let is_about_them =
        |heading: &&Heading| heading.level > 1 && is_about_relationships(heading.title.of(skill.text()));
    skill.parsed.outline.headings.iter().filter(is_about_them)
}

fn is_about_relationships(title: &str) -> bool {
    static WHOLE_TITLES: Cues = Cues::new(
        "integration|integrations|integration points|connections|handoffs|hand-offs|delegation|execution skills|executors|\
         where this fits|how this fits|who does what",
    );
    let words = title.trim_matches(|c: char| !c.is_alphabetic());
    is_related_title(title)
        || named_in_title(title).is_some()
        || WHOLE_TITLES.openings(words).any(|end| end == words.len())
}

/// `cfo`, of "Relationship to /cfo" or "Relationship to the CFO". Other openings need the slash.
pub(super) fn named_in_title(title: &str) -> Option<&str> {
    static OPENINGS: Cues = Cues::new("relationship to|relationship with|relation to");
    static LOOSE_OPENINGS: Cues = Cues::new("working with|works with|integration with|reporting to");
    let title = title.trim_start_matches(|c: char| !c.is_alphabetic());
    let after = |cues: &Cues| cues.openings(title).min().map(|end| &title[end..]);
    let rest = after(&OPENINGS)
        .or_else(|| after(&LOOSE_OPENINGS).filter(|rest| rest.contains(" /") || rest.contains("`/")))?;
    let name = rest.split('(').next()?.trim().trim_start_matches("the ");
    Some(name.trim_end_matches(" skill").trim_end_matches(" Skill").trim_matches(['`', '*', '/']))
}

/// Whether it has the convention's relationship section beside another of its sections, in its own words.
pub(super) fn has_own_headings(skill: &Entry) -> bool {
    let titles = || skill.parsed.outline.sections().map(|heading| heading.title.of(skill.text()));
    let is_named =
        |title: &str, section: Section| title.to_lowercase().contains(&section.title().to_lowercase());
    let is_relationship = |title: &str| {
        title.contains("elationship to /")
            || (is_related_title(title) && is_named(title, Section::Relationship))
    };
    let others = || Section::ALL.into_iter().filter(|section| *section != Section::Relationship);
    titles().any(is_relationship) && titles().any(|title| others().any(|section| is_named(title, section)))
}
