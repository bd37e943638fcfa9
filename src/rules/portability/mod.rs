//! Whether the skill works for anyone but its author.

pub mod hardcoded_name;
pub mod hardcoded_path;
pub mod hardcoded_url;

pub static RULES: &[&super::Rule] = &[&hardcoded_path::RULE, &hardcoded_name::RULE, &hardcoded_url::RULE];
