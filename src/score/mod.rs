//! The two scorecards, made from a skill and its findings.

pub mod pai;
pub mod rubric;
