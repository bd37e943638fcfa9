//! What several rules and reports need to know, worked out in one place.

pub mod budget;
pub mod context_size;
pub mod loading;
pub mod overlap;
pub mod pai;
pub mod shipping;
