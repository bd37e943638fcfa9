//! Change over time: what identifies a finding, what is kept of a run, and how two runs differ.

pub mod baseline;
pub mod compare;
mod fingerprint;
mod references;
mod rematch;
mod renames;
pub mod revision;
pub mod snapshot;
pub mod store;

use std::fmt;
use std::path::Path;

pub use fingerprint::fingerprints;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::paths::slashed;
use crate::base::severity::Severity;
use crate::disk::Files;
use crate::disk::read::ReadError;
use crate::rules::finding::Finding;
use crate::text::secrets;

/// A report on 10,000 skills takes tens of megabytes.
const MAX_SAVED_BYTES: u64 = 512 * 1024 * 1024;

/// A finding as a snapshot or a JSON report holds it. Its rule may no longer exist.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFinding {
    pub fingerprint: String,
    pub rule: String,
    pub severity: Severity,
    pub subject: String,
    pub path: String,
    pub message: String,
    #[serde(default, skip_serializing)]
    pub third_party: bool,
}

impl SavedFinding {
    fn of(finding: &Finding, fingerprint: String) -> Self {
        let masked = |text: &str| secrets::mask(text).into_owned();
        Self {
            fingerprint,
            rule: finding.rule.id.to_owned(),
            severity: finding.severity(),
            subject: masked(&finding.subject),
            path: masked(&slashed(&finding.fault.location.path)),
            message: masked(&finding.fault.message),
            third_party: false,
        }
    }
}

/// Why a snapshot or a baseline could not be opened.
#[derive(Debug)]
pub enum OpenError {
    Read(ReadError),
    Damaged(String),
    Newer(u64),
}

impl fmt::Display for OpenError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read(error) if error.is_absent() => formatter.write_str("it does not exist"),
            Self::Read(error) => error.fmt(formatter),
            Self::Damaged(why) => formatter.write_str(why),
            Self::Newer(format) => write!(formatter, "it has format {format}, from a newer skills-audit"),
        }
    }
}

/// The version is read on its own first, because a newer format need not fit the rest.
#[derive(Deserialize)]
struct Version {
    #[serde(alias = "schema")]
    format: Option<u64>,
}

fn open<T: DeserializeOwned>(files: &Files, path: &Path, newest: u32) -> Result<T, OpenError> {
    let text = files.text_within(path, MAX_SAVED_BYTES).map_err(OpenError::Read)?.text;
    if !text.trim_start().starts_with('{') {
        let why = if text.trim().is_empty() { "it is empty" } else { "it is not a JSON object" };
        return Err(OpenError::Damaged(why.to_owned()));
    }
    let damaged = |error: serde_json::Error| OpenError::Damaged(format!("it is damaged ({error})"));
    match serde_json::from_str::<Version>(&text).map_err(damaged)?.format {
        None => Err(OpenError::Damaged("it is some other kind of JSON file".to_owned())),
        Some(format) if format > newest.into() => Err(OpenError::Newer(format)),
        Some(_) => serde_json::from_str(&text).map_err(damaged),
    }
}
