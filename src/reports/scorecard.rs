//! What `score` and `validate` share: judging each skill, the ranking, and which skills get a full report.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use super::page::{Page, Text, Tone};
use super::{Report, View, findings_by_entry};
use crate::base::phrase::{code, count, list, thousands};
use crate::model::Entry;
use crate::model::layout::Unverified;
use crate::score::scorecard::{Found, Part, not_judged};

/// Without `--all`, more skills than this get the ranking alone.
const MOST_REPORTS: usize = 3;
const MOST_ROWS: usize = 50;
/// Without `--all`, a list of faults stops here.
const MOST_ITEMS: usize = 12;

/// A scorecard's verdicts, ordered from worst to best.
pub trait Verdict: Copy + Ord {
    /// The one that makes the command fail.
    const FAILING: Self;

    fn label(self) -> &'static str;
    fn tone(self) -> Tone;
}

/// A skill's row in a ranking.
pub trait Rank: Serialize + Send {
    type Verdict: Verdict;
    const TITLE: &str;

    fn skill(&self) -> &str;
    /// The verdict and the score, by which it is ranked.
    fn result(&self) -> (Self::Verdict, u8);
    fn add_table(page: &mut Page, ranks: &[&Self]);
}

pub trait Scorecard: Sync {
    type Judgement;
    type Rank: Rank;
    /// One skill's full report.
    type Detail: Send;
    const COMMAND: &str;

    fn judge(&self, view: &View, found: Found) -> Self::Judgement;
    fn parts(judgement: &Self::Judgement) -> &[Part];
    fn rank(view: &View, found: Found, judgement: &Self::Judgement) -> Self::Rank;
    fn detail(view: &View, skill: &Entry, judgement: Self::Judgement) -> Self::Detail;
    fn add_detail(page: &mut Page, view: &View, detail: &Self::Detail, level: usize);
    /// Ends the page, and pairs it with the JSON. Both lists are best first.
    fn finish<'a>(
        view: &'a View,
        page: Page,
        ranking: Vec<Self::Rank>,
        details: Vec<Self::Detail>,
    ) -> Report<'a>;
}

pub fn build<'a, S: Scorecard>(scorecard: &S, view: &'a View, skills: &[&'a Entry]) -> Report<'a> {
    let by_entry = findings_by_entry(view);
    let keeps_details = view.lists_all || skills.len() <= MOST_REPORTS;
    let judge = |&skill: &&Entry| {
        let found = Found { files: &view.audit.files, skill, findings: &by_entry[skill.id.index()] };
        let judgement = scorecard.judge(view, found);
        let rank = S::rank(view, found, &judgement);
        let unjudged = unverified(rank.skill(), S::parts(&judgement));
        (rank, keeps_details.then(|| Box::new(S::detail(view, skill, judgement))), unjudged)
    };
    let mut judged: Vec<_> = skills.par_iter().map(judge).collect();
    judged.sort_by_key(|(rank, ..)| Reverse(rank.result()));
    let (mut ranking, mut details, mut not_verified) = (Vec::new(), Vec::new(), Vec::new());
    for (rank, detail, unjudged) in judged {
        ranking.push(rank);
        details.extend(detail.map(|detail| *detail));
        not_verified.extend(unjudged);
    }

    let mut weakest_first: Vec<usize> = (0..ranking.len()).collect();
    weakest_first.sort_by_key(|&index| ranking[index].result());
    let mut page = Page::default();
    if skills.len() > 1 {
        add_ranking(&mut page, view, &weakest_first.iter().map(|&index| &ranking[index]).collect::<Vec<_>>());
    }
    if !keeps_details {
        let command = S::COMMAND;
        page.paragraph(format!(
            "`skills-audit {command} SKILL` gives one skill's full report, and `--all` every skill's."
        ));
    }
    for detail in weakest_first.iter().filter_map(|&index| details.get(index)) {
        S::add_detail(&mut page, view, detail, if skills.len() > 1 { 2 } else { 1 });
    }
    let failing = ranking.iter().filter(|rank| rank.result().0 == Verdict::FAILING);
    let failing = failing.map(|rank| rank.skill().to_owned()).collect();
    let mut report = S::finish(view, page, ranking, details).about(skills);
    report.not_verified.extend(not_verified);
    Report { failing, ..report }
}

fn add_ranking<R: Rank>(page: &mut Page, view: &View, ranks: &[&R]) {
    page.heading(1, format!("{} - {}", R::TITLE, view.options.today));
    let tally = ranks.chunk_by(|a, b| a.result().0 == b.result().0);
    let tally = tally.map(|same| format!("{} {}", thousands(same.len()), same[0].result().0.label()));
    page.paragraph(format!("{}: {}.", count(ranks.len(), "skill"), list(tally)));
    page.heading(2, "Ranking");
    let shown = ranks.len().min(view.limit(MOST_ROWS));
    page.paragraph(match ranks.len() - shown {
        0 => "Weakest first.".to_owned(),
        hidden => format!("The weakest {shown} are shown, and {} left out.", count(hidden, "skill")),
    });
    R::add_table(page, &ranks[..shown]);
}

pub fn shown(verdict: impl Verdict) -> Text {
    Text::from(verdict.label()).toned(verdict.tone())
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
fn unverified(label: &str, parts: &[Part]) -> Vec<Unverified> {
    let unjudged = not_judged(parts);
    let item = |same: &[(&str, &str)]| {
        let checks = list(same.iter().map(|(name, _)| *name));
        Unverified::check(code(label), format!("no point was taken for {checks}, as {}", same[0].1))
    };
    unjudged.chunk_by(|a, b| a.1 == b.1).map(item).collect()
}
