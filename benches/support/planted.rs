//! What the two benchmarks of planted faults share: the audit, and the count of what it found.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support;

pub const MOST_PER_TREE: usize = 40;

#[derive(Deserialize, PartialEq)]
pub struct Finding {
    pub rule: String,
    pub severity: String,
    pub path: PathBuf,
    pub message: String,
}

pub fn audit<Report: DeserializeOwned>(tree: &Path, home: &Path) -> Result<Report> {
    let output = support::isolated(support::binary(), tree, home)
        .args(["audit", ".", "--format", "json", "--no-config"])
        .output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// For each kind of fault, how many were found and how many planted.
pub fn print_totals(totals: BTreeMap<impl Debug, (usize, usize)>) {
    println!("\n| Fault | Planted | Found |\n|---|---|---|");
    for (kind, (found, planted)) in totals {
        println!("| {kind:?} | {planted} | {found} ({:.1}%) |", 100.0 * found as f64 / planted as f64);
    }
}
