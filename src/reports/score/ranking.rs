//! What the two scorecard reports share: which skills get a full review, and how a long ranking is cut.

use rayon::prelude::*;

use crate::analysis::rubric::scorecard::{Found, Part, not_judged};
use crate::document::Document;
use crate::model::layout::Gap;
use crate::model::{Collection, Entry};
use crate::phrase::{code, count, list};
use crate::pipeline::Audit;
use crate::reports::findings_by_entry;

/// Without `--all`, more skills than this get the ranking alone.
const MOST_REVIEWS: usize = 3;
const BEST_SHOWN: usize = 10;
const WORST_SHOWN: usize = 40;
/// Without `--all`, a list of faults stops here.
const MOST_ITEMS: usize = 12;

/// Judges the skills in parallel, in their order.
pub fn judge_each<T: Send>(audit: &Audit, skills: &[&Entry], judge: impl Fn(Found) -> T + Sync) -> Vec<T> {
    let by_entry = findings_by_entry(audit);
    skills.par_iter().map(|&skill| judge(Found { skill, findings: &by_entry[skill.id.index()] })).collect()
}

pub fn shows_reviews(collection: &Collection, skills: usize) -> bool {
    collection.settings.lists_all || skills <= MOST_REVIEWS
}

/// Each row to print, with its rank: all of them, or both ends of a long ranking.
pub fn shown<'a, T>(collection: &Collection, rows: &'a [T]) -> Vec<(usize, &'a T)> {
    let is_shown =
        |rank: usize| collection.settings.lists_all || rank <= BEST_SHOWN || rank + WORST_SHOWN > rows.len();
    (1..).zip(rows).filter(|(rank, _)| is_shown(*rank)).collect()
}

/// Says what the ranking leaves out, and how to see it.
pub fn add_note(document: &mut Document, collection: &Collection, command: &str, skills: usize) {
    if shows_reviews(collection, skills) {
        return;
    }
    let cut = match skills.saturating_sub(BEST_SHOWN + WORST_SHOWN) {
        0 => String::new(),
        hidden => format!(
            "The best {BEST_SHOWN} and the worst {WORST_SHOWN} are shown, and {} left out. ",
            count(hidden, "skill")
        ),
    };
    document.paragraph(format!(
        "{cut}`skills-audit {command} SKILL` gives one skill's full report, and `--all` every skill's."
    ));
}

/// The items, cut short unless `--all` was given.
pub fn capped(collection: &Collection, items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST_ITEMS + 1 && !collection.settings.lists_all {
        let rest = items.split_off(MOST_ITEMS).len();
        items.push(format!("… and {rest} more; `--all` lists them"));
    }
    items
}

/// The checks that could not be judged, as lines for Not Verified.
pub fn gaps(label: &str, parts: &[Part]) -> Vec<Gap> {
    let unjudged = not_judged(parts);
    let gap = |same: &[(&str, &str)]| {
        let checks = list(same.iter().map(|(name, _)| *name));
        Gap::check(code(label), format!("no point was taken for {checks}, as {}", same[0].1))
    };
    unjudged.chunk_by(|a, b| a.1 == b.1).map(gap).collect()
}
