//! The two scorecards, made from a skill and its findings.

mod body;
mod line;
pub mod pai;
pub mod rubric;
pub mod scorecard;
