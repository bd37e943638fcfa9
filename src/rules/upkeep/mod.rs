//! Rules of the upkeep family.

mod overlap;

pub static RULES: &[&super::Rule] = &[&overlap::RULE];
