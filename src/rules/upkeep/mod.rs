//! Rules of the upkeep family.

pub mod job_skill_missing;
mod overlap;
mod unused;
pub mod upstream_drift;

pub static RULES: &[&super::Rule] =
    &[&job_skill_missing::RULE, &overlap::RULE, &upstream_drift::RULE, &unused::RULE];
