//! The `skills-audit` command. Its interface is the command line; [`run`] is all that this library exports.
//!
//! `docs/architecture.md` gives the order in which these modules may import each other.

mod audit;
mod base;
mod cli;
mod config;
mod disk;
mod history;
mod hosts;
mod measure;
mod model;
mod patch;
mod render;
mod reports;
mod resolve;
mod rules;
mod scan;
mod score;
mod text;

pub use cli::run;
