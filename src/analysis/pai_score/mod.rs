//! Not built yet.

pub mod layout;
pub mod route_quality;
pub mod triggers;
