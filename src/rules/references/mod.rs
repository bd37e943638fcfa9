//! Whether what a skill names exists.

pub mod data_path_inconsistent;
pub mod file_missing;
pub mod file_unlinked;
pub mod reference_missing;

pub static RULES: &[&super::Rule] =
    &[&reference_missing::RULE, &file_missing::RULE, &file_unlinked::RULE, &data_path_inconsistent::RULE];
