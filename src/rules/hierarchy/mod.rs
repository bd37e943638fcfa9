//! The hierarchy convention: orchestrators, executors and utilities.

pub mod last_updated_missing;
pub mod parent_cycle;
pub mod parent_invalid;
pub mod parent_missing;
pub mod reference_one_way;
pub mod section_missing;
pub mod type_invalid;
pub mod type_missing;
pub mod version_missing;

pub static RULES: &[&super::Rule] = &[
    &type_missing::RULE,
    &type_invalid::RULE,
    &parent_missing::RULE,
    &parent_invalid::RULE,
    &parent_cycle::RULE,
    &section_missing::RULE,
    &version_missing::RULE,
    &last_updated_missing::RULE,
    &reference_one_way::RULE,
];

use super::Case;
use super::loading::field_misspelled::stands_in_for;
use crate::model::Entry;
use crate::text::frontmatter::bare_key;

/// Whether the convention applies and a key of its own is absent, as against misspelt or unreadable.
fn lacks(case: &Case, key: &str) -> bool {
    let frontmatter = case.entry.frontmatter();
    case.is_conventional
        && frontmatter.is_readable()
        && frontmatter.loose_text(&bare_key(key).collect::<String>()).is_none()
        && !stands_in_for(case, key)
}

/// The orchestrator that most likely owns the skill.
pub fn likely_parent<'a>(case: &Case<'a>) -> Option<&'a Entry> {
    case.role.listed_by.first().map(|&id| case.project.entry(id))
}

/// The likely parent, if it is the only declared orchestrator that names the skill.
fn settled_parent<'a>(case: &Case<'a>) -> Option<&'a Entry> {
    let is_declared = |parent: &&Entry| case.project.hierarchy.role(parent.id).declared_type().is_some();
    likely_parent(case)
        .filter(is_declared)
        .filter(|_| case.role.listed_by.len() == 1 && case.entry.frontmatter().loose("parent").is_none())
}
