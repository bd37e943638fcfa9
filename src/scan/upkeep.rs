//! Gathers what the hosts record about skills: origins, jobs, usage and upstream copies.

use super::drift;
use crate::disk::Files;
use crate::hosts::records::reader::RecordReader;
use crate::hosts::records::{self};
use crate::model::Collection;

/// Origins and jobs are cheap, and always gathered. The rest waits for a command that shows it.
pub fn gather(files: &Files, collection: &mut Collection) {
    let mut reader = RecordReader::new(files, collection);
    let evidence = &collection.options.evidence;
    records::read_origins(&mut reader);
    records::read_jobs(&mut reader);
    if evidence.usage {
        records::read_usage(&mut reader);
    }
    if evidence.inventory {
        drift::measure(&mut reader);
    }
    let RecordReader { upkeep, unverified, .. } = reader;
    collection.upkeep = upkeep;
    collection.layout.unverified.extend(unverified);
}
