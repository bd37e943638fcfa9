//! Reads what the hosts record about skills: origins, jobs, usage and upstream copies.

mod drift;
mod job_skills;
mod ledger;
mod sources;

use crate::model::Collection;
pub use job_skills::list_archive;
use ledger::Ledger;

/// Origins and jobs are cheap, and always gathered. The rest waits for a command that shows it.
pub fn gather(collection: &mut Collection) {
    let mut ledger = Ledger::new(collection);
    let evidence = &collection.settings.evidence;
    sources::read_origins(&mut ledger);
    sources::read_jobs(&mut ledger);
    if evidence.usage {
        sources::read_usage(&mut ledger);
    }
    if evidence.inventory {
        drift::measure(&mut ledger);
    }
    let Ledger { upkeep, gaps, .. } = ledger;
    collection.upkeep = upkeep;
    gaps.into_iter().for_each(|gap| collection.add_gap(gap));
}
