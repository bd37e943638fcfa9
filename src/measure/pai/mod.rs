//! What PAI's rules and its scorecard both look at.

pub mod layout;
pub mod route_quality;
pub mod triggers;
