//! Chooses the fixes. One is kept only if a rehearsal shows its finding gone and no new one raised, and the
//! search ends only when no more can be kept, so a second patch is empty.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::fix::{self, Fix, Obstacle, Wanted};
use super::old_names;
use super::rehearsal::{self, Drafts};
use crate::audit::Audit;

/// Each step and each try audits the collection again, so both are bounded. Most patches take one.
const MOST_STEPS: usize = 40;
const MOST_TRIES: usize = 4;

#[derive(Default)]
pub struct Plan {
    pub drafts: Drafts,
    /// The fixes that were left out, by file and rule.
    pub left_out: BTreeMap<(Arc<Path>, &'static str), Obstacle>,
    /// The files whose `name` must stay.
    names_in_use: FxHashSet<Arc<Path>>,
}

pub fn make(audit: &Audit) -> Result<Plan> {
    let mut plan = Plan::default();
    if super::mendable(audit) == 0 {
        return Ok(plan);
    }
    plan.names_in_use = old_names::in_use(audit)?;
    let wanted = Wanted::of(audit);
    let mut now = rehearsal::run(audit, &plan.drafts)?;
    for _ in 0..MOST_STEPS {
        match plan.step(&now, &wanted)? {
            Some(next) => now = next,
            None => break,
        }
    }
    Ok(plan)
}

impl Plan {
    /// Takes on every fix at once if that is sound, else those of one rule, where blame is easier to place.
    fn step(&mut self, now: &Audit, wanted: &Wanted) -> Result<Option<Audit>> {
        self.left_out.clear();
        let rules: BTreeSet<_> = fix::all(now, wanted).iter().map(|fix| fix.finding.rule.id).collect();
        if rules.len() > 1
            && let Some(next) = self.attempt(now, fix::all(now, wanted), 1)?
        {
            return Ok(Some(next));
        }
        self.left_out.clear();
        for rule in rules {
            let fixes = fix::all(now, wanted).into_iter().filter(|fix| fix.finding.rule.id == rule).collect();
            if let Some(next) = self.attempt(now, fixes, MOST_TRIES)? {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// Rehearses the fixes, without the faulty ones at each new try. Returns the state after those it kept.
    fn attempt(&mut self, now: &Audit, mut fixes: Vec<Fix>, tries: usize) -> Result<Option<Audit>> {
        for _ in 0..tries {
            let drafts = self.draft(now, &mut fixes);
            if fixes.is_empty() {
                break;
            }
            let next = rehearsal::run(now, &drafts)?;
            let obstacles = rehearsal::judge(&fixes, now, &next);
            if obstacles.iter().all(Option::is_none) {
                self.drafts = drafts;
                return Ok(Some(next));
            }
            let mut obstacles = obstacles.into_iter();
            fixes.retain(|fix| {
                obstacles.next().flatten().map(|obstacle| self.leave_out(fix, obstacle)).is_none()
            });
        }
        Ok(None)
    }

    /// The drafts with these fixes added. Drops the fixes that a diff cannot carry, or not in this step.
    fn draft(&mut self, now: &Audit, fixes: &mut Vec<Fix>) -> Drafts {
        let mut drafts = self.drafts.clone();
        let mut real_paths: FxHashSet<_> = drafts.values().map(|draft| draft.real_path.clone()).collect();
        let mut by_file = BTreeMap::<_, Vec<Fix>>::new();
        for fix in fixes.drain(..) {
            if old_names::is_renaming(fix.finding) && self.names_in_use.contains(fix.path()) {
                self.leave_out(&fix, Obstacle::NameInUse);
            } else {
                by_file.entry(fix.path()).or_default().push(fix);
            }
        }
        for (path, wanted) in by_file {
            let start = match drafts.get(path) {
                Some(draft) => draft.clone(),
                None => match Draft::open(now, path) {
                    Ok(draft) if real_paths.insert(draft.real_path.clone()) => draft,
                    // One file under two names is patched under the first.
                    Ok(_) => continue,
                    Err(obstacle) => {
                        wanted.iter().for_each(|fix| self.leave_out(fix, obstacle));
                        continue;
                    }
                },
            };
            let kept = self.printable(&start, apart(wanted));
            if !kept.is_empty() {
                drafts.insert(path.clone(), start.after(&kept));
                fixes.extend(kept);
            }
        }
        drafts
    }

    fn printable<'f>(&mut self, draft: &Draft, fixes: Vec<Fix<'f>>) -> Vec<Fix<'f>> {
        if draft.after(&fixes).hunks().is_some() {
            return fixes;
        }
        let mut kept = Vec::new();
        for fix in fixes {
            kept.push(fix);
            if let Some(fix) = draft.after(&kept).hunks().is_none().then(|| kept.pop()).flatten() {
                self.leave_out(&fix, Obstacle::Unprintable);
            }
        }
        kept
    }

    fn leave_out(&mut self, fix: &Fix, obstacle: Obstacle) {
        self.left_out.insert((fix.path().clone(), fix.finding.rule.id), obstacle);
    }
}

/// Of two fixes that overlap, the second waits for a later step.
fn apart(fixes: Vec<Fix>) -> Vec<Fix> {
    let mut kept: Vec<Fix> = Vec::new();
    for fix in fixes {
        if !kept.iter().any(|earlier| earlier.overlaps(&fix)) {
            kept.push(fix);
        }
    }
    kept
}
