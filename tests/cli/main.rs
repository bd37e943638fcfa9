//! Tests through the built binary, each in a scratch home and project.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod agents;
#[cfg(unix)]
mod browser;
mod cases;
mod config;
mod delivery;
mod docs;
mod focus;
mod formats;
mod hierarchy;
mod history;
mod hosts;
mod inactive;
mod inventory;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod letter_case;
mod overlap;
#[cfg(unix)]
mod page;
mod patch;
mod plugins;
#[cfg(unix)]
mod programs;
mod reading;
mod references;
mod reports;
mod sandbox;
mod scores;
mod secrets;
mod tables;
mod vet;
