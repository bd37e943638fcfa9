//! Small types and helpers that know nothing of skills.

pub mod date;
pub mod environment;
pub mod paths;
pub mod pattern;
pub mod phrase;
pub mod progress;
pub mod severity;
pub mod span;
