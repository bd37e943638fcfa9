//! Whether an agent gets the skills and tools that its file asks for, and what they cost.

pub mod listing_over_budget;

pub static RULES: &[&super::Rule] = &[&listing_over_budget::RULE];
