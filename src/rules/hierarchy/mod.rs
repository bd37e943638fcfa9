//! The hierarchy convention: orchestrators, executors and utilities.

pub mod advice;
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
use crate::text::frontmatter::bare_key;

/// Whether the convention applies and a key of its own is absent, as against misspelt or unreadable.
fn lacks(case: &Case, key: &str) -> bool {
    let frontmatter = case.entry.frontmatter();
    case.is_conventional
        && frontmatter.is_readable()
        && frontmatter.loose_text(&bare_key(key).collect::<String>()).is_none()
        && !stands_in_for(case, key)
}
