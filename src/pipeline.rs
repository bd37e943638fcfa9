//! The one way from files to findings. Every command is a view of its result.

use anyhow::Result;

use crate::analysis;
use crate::finding::Finding;
use crate::model::Collection;
use crate::progress::Progress;
use crate::rules::engine;
use crate::scan::{self, Scan};
use crate::settings::Settings;

pub struct Audit<'a> {
    pub collection: Collection<'a>,
    /// Worst first.
    pub findings: Vec<Finding>,
}

pub fn run(settings: &Settings) -> Result<Audit<'_>> {
    let progress = Progress::start();
    let Scan { mut collection, inspected } = scan::scan(settings, &engine::inspect, &progress)?;
    analysis::upkeep::gather(&mut collection);
    collection.link();
    let findings = engine::run(&collection, inspected);
    Ok(Audit { collection, findings })
}
