//! Rules of the pai family.

pub static RULES: &[&super::Rule] = &[];
