//! Not built yet.

pub mod prose;
