//! Rules of the upkeep family.

pub static RULES: &[&super::Rule] = &[];
