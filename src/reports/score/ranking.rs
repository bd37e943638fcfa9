//! What the two scorecard reports share: which skills get a full review, and how a long ranking is cut.

use rayon::prelude::*;

use crate::base::phrase::{code, count, list};
use crate::model::Entry;
use crate::model::layout::Unverified;
use crate::reports::page::Page;
use crate::reports::{View, findings_by_entry};
use crate::score::rubric::scorecard::{Found, Part, not_judged};

/// Without `--all`, more skills than this get the ranking alone.
const MOST_REVIEWS: usize = 3;
const BEST_SHOWN: usize = 10;
const WORST_SHOWN: usize = 40;
/// Without `--all`, a list of faults stops here.
const MOST_ITEMS: usize = 12;

/// Judges the skills in parallel, in their order.
pub fn judge_each<T: Send>(view: &View, skills: &[&Entry], judge: impl Fn(Found) -> T + Sync) -> Vec<T> {
    let by_entry = findings_by_entry(view);
    skills
        .par_iter()
        .map(|&skill| judge(Found { files: &view.audit.files, skill, findings: &by_entry[skill.id.index()] }))
        .collect()
}

pub fn shows_reviews(view: &View, skills: usize) -> bool {
    view.lists_all || skills <= MOST_REVIEWS
}

/// Each row to print, with its rank: all of them, or both ends of a long ranking.
pub fn shown<'a, T>(view: &View, rows: &'a [T]) -> Vec<(usize, &'a T)> {
    let is_shown = |rank: usize| view.lists_all || rank <= BEST_SHOWN || rank + WORST_SHOWN > rows.len();
    (1..).zip(rows).filter(|(rank, _)| is_shown(*rank)).collect()
}

/// Says what the ranking leaves out, and how to see it.
pub fn add_note(page: &mut Page, view: &View, command: &str, skills: usize) {
    if shows_reviews(view, skills) {
        return;
    }
    let cut = match skills.saturating_sub(BEST_SHOWN + WORST_SHOWN) {
        0 => String::new(),
        hidden => format!(
            "The best {BEST_SHOWN} and the worst {WORST_SHOWN} are shown, and {} left out. ",
            count(hidden, "skill")
        ),
    };
    page.paragraph(format!(
        "{cut}`skills-audit {command} SKILL` gives one skill's full report, and `--all` every skill's."
    ));
}

/// The items, cut short unless `--all` was given.
pub fn capped(view: &View, items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST_ITEMS + 1 && !view.lists_all {
        let rest = items.split_off(MOST_ITEMS).len();
        items.push(format!("… and {rest} more; `--all` lists them"));
    }
    items
}

/// The checks that could not be judged, as lines for Not Verified.
pub fn unverified(label: &str, parts: &[Part]) -> Vec<Unverified> {
    let unjudged = not_judged(parts);
    let item = |same: &[(&str, &str)]| {
        let checks = list(same.iter().map(|(name, _)| *name));
        Unverified::check(code(label), format!("no point was taken for {checks}, as {}", same[0].1))
    };
    unjudged.chunk_by(|a, b| a.1 == b.1).map(item).collect()
}
