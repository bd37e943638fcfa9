//! Rules of the agents family.

pub static RULES: &[&super::Rule] = &[];
