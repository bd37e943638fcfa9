//! The PAI convention: which skills have adopted it, and in which style.

use super::{Collection, Entry};

/// Whether the PAI rules apply to the skill.
pub fn applies(collection: &Collection, skill: &Entry) -> bool {
    skill.is_skill() && collection.settings.convention == Some(crate::settings::Convention::Pai)
}

/// Whether `path`, as the skill's own file writes it, is a route that `route-dead` reports.
pub fn is_dead_route(collection: &Collection, skill: &Entry, path: &str) -> bool {
    applies(collection, skill) && path.to_lowercase().contains("workflows/")
}
