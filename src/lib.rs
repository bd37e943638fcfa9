//! The `skills-audit` command. Its interface is the command line; [`run`] is all that this library exports.

mod analysis;
mod cli;
mod config;
mod date;
mod document;
mod environment;
mod finding;
mod hosts;
mod model;
mod parse;
mod phrase;
mod pipeline;
mod progress;
mod render;
mod reports;
mod rules;
mod scan;
mod settings;
mod suppress;

pub use cli::run;
