//! Rules of the upkeep family.

pub mod job_skill_missing;
mod overlap;
mod unused;
pub mod upstream_drift;

pub static RULES: &[&super::Rule] =
    &[&job_skill_missing::RULE, &overlap::RULE, &upstream_drift::RULE, &unused::RULE];

/// Those that only `inventory` gathers all the evidence for.
pub static INVENTORY_RULES: &[&super::Rule] = &[&overlap::RULE, &unused::RULE, &upstream_drift::RULE];
