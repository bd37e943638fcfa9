//! Not built yet.

use crate::model::{Collection, EntryId};

/// Skills that do the same job.
#[derive(Debug)]
pub struct Cluster {
    pub members: Vec<EntryId>,
    /// Most of their text is the same.
    pub is_near_copy: bool,
    /// What they share, quoted; backticks mark code.
    pub evidence: String,
}

/// Computed once for a collection.
pub fn clusters<'a>(collection: &'a Collection) -> &'a [Cluster] {
    collection.overlap.get_or_init(Vec::new)
}
