//! `skills-audit.toml`.

use std::collections::BTreeMap;

use globset::GlobSet;

#[derive(Debug, Default)]
pub struct Config {
    /// Matched against absolute paths while walking.
    pub excludes: GlobSet,
    pub hardcoded_names: Vec<String>,
    /// Names that count as existing although no scanned root holds them.
    pub known_skills: Vec<String>,
    /// The skills of each group in `hierarchy`.
    pub groups: BTreeMap<String, GlobSet>,
}
