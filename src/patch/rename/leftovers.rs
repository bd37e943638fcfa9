//! The uses that a rename leaves for a person.

use std::collections::BTreeMap;

use crate::base::phrase::list;
use crate::patch::fix::Obstacle;
use crate::resolve::Project;
use crate::scan::uses::{Doubt, Use};

#[derive(Default)]
pub struct Leftovers<'a> {
    blocked: BTreeMap<Obstacle, Vec<&'a Use>>,
    doubtful: BTreeMap<Doubt, Vec<&'a Use>>,
}

impl<'a> Leftovers<'a> {
    pub fn add_blocked(&mut self, found: &'a Use, obstacle: Obstacle) {
        self.blocked.entry(obstacle).or_default().push(found);
    }

    pub fn add_doubtful(&mut self, found: &'a Use, doubt: Doubt) {
        self.doubtful.entry(doubt).or_default().push(found);
    }

    pub fn count(&self) -> usize {
        self.blocked.values().chain(self.doubtful.values()).map(Vec::len).sum()
    }

    /// Each reason, then a line for each file. It quotes no text, so it needs no masking.
    pub fn describe(&self, project: &Project) -> Vec<String> {
        let blocked = self
            .blocked
            .iter()
            .map(|(obstacle, uses)| (format!("Change these by hand, since {obstacle}:"), uses));
        let doubtful = self
            .doubtful
            .iter()
            .map(|(doubt, uses)| (format!("Left for you to judge, since {}:", doubt.reason()), uses));
        let of_file = |uses: &[&Use]| {
            let mut lines: Vec<u32> = uses.iter().filter_map(|found| found.location.line).collect();
            lines.dedup();
            let lines = list(lines.iter().map(|line| format!(":{line}")));
            format!("  {}{lines}", project.display(&uses[0].location.path))
        };
        let mut remarks = Vec::new();
        for (heading, uses) in blocked.chain(doubtful) {
            remarks.push(heading);
            remarks.extend(uses.chunk_by(|a, b| a.location.path == b.location.path).map(of_file));
        }
        remarks
    }
}
