//! The budget report's headings, tables and chart.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::data::{Listed, ListingData, Load, Overrun};
use crate::base::phrase::{code, count, list, thousands};
use crate::hosts::listing::Overflow;
use crate::measure::budget::LimitSource;
use crate::measure::context_size::{kilobytes, with_tokens};
use crate::model::Host;
use crate::reports::page::{Page, Text, Tone};
use crate::reports::{View, names};
use crate::text::secrets::excerpt;

/// Without `--all`, a chart or table stops here.
const MOST_ROWS: usize = 10;
const BAR_WIDTH: usize = 30;
const LONGEST_LABEL: usize = 44;
/// Of a longer kept description, only the end is shown: that is where the cut falls.
const LONGEST_KEPT: usize = 100;
/// Descriptions shorter than this say too little to be worth suggesting.
const SHORTEST_DESCRIPTION: usize = 30;

pub fn add_overview(page: &mut Page, listings: &[ListingData]) {
    page.table(["Host", "Listed", "Listing", "Limit", "Status"], listings.iter().map(overview_row));
    let mut notes = vec!["Tokens are an estimate: bytes / 4.".to_owned()];
    let is_assumed = |listing: &ListingData| {
        listing
            .limit
            .is_some_and(|limit| matches!(limit.source, LimitSource::Window { is_assumed: true, .. }))
    };
    if listings.iter().any(is_assumed) {
        notes.push(
            "Each host's default model is assumed; `--context-window TOKENS` gives your model's window."
                .to_owned(),
        );
    }
    if listings.iter().any(|listing| listing.is_pooled) {
        notes.push(
            "A tree's plugins and plain folders are measured as if all were installed together.".to_owned(),
        );
    }
    if listings.iter().any(|listing| listing.is_host_assumed) {
        notes.push(format!(
            "{} is assumed for folders of no one host; `--host` picks another.",
            Host::DEFAULT.title()
        ));
    }
    page.paragraph(notes.join(" "));
}

fn overview_row(listing: &ListingData) -> [Text; 5] {
    let noun = listing.unit.noun();
    let status = match (listing.limit, &listing.overrun) {
        (_, Some(overrun)) => Text::from(format!("✗ Over by {}", thousands(overrun.excess))).toned(Tone::Bad),
        (Some(limit), None) => {
            Text::from(format!("✓ {}% used", listing.total * 100 / limit.amount)).toned(Tone::Good)
        }
        (None, None) => "-".into(),
    };
    let limit = listing.limit.map(|limit| format!("{} ({})", thousands(limit.amount), limit.source));
    [
        Text::verbatim(&listing.title),
        thousands(listing.skills.len()).into(),
        count(listing.total, noun).into(),
        limit.unwrap_or_else(|| "None".to_owned()).into(),
        status,
    ]
}

pub fn add_listing(page: &mut Page, view: &View, listing: &ListingData) {
    page.heading(2, Text::verbatim(&listing.title));
    add_loads(page, listing);
    if !listing.unlisted.is_empty() {
        let unlisted = names(view, listing.unlisted.iter().map(code));
        page.paragraph(format!("Not in the listing at start, by their own fields or a setting: {unlisted}."));
    }
    if !listing.skills.is_empty() {
        page.heading(3, format!("Largest Contributors ({}s)", listing.unit.noun()));
        page.preformatted("text", chart(&listing.skills, view.first(&listing.skills, MOST_ROWS).len()));
        add_cuts(page, view, listing);
    }
    if let Some(overrun) = &listing.overrun {
        add_remedies(page, view, listing, overrun);
    }
}

fn add_loads(page: &mut Page, listing: &ListingData) {
    let tokens = match listing.unit.per_token() {
        1 => String::new(),
        per_token => format!(" (~{})", count(listing.total.div_ceil(per_token), "token")),
    };
    let spread = |load: &Load| match load.files {
        0 => "-".to_owned(),
        1 => with_tokens(load.bytes),
        _ => format!("{}; the largest is {}", with_tokens(load.bytes), kilobytes(load.largest_bytes)),
    };
    let mut lines = count(listing.skills.len(), "line");
    if listing.bundled > 0 {
        lines += &format!(", and about {} of bundled skills", count(listing.bundled, listing.unit.noun()));
    }
    let mut rows = vec![(
        "Always",
        format!("The listing: {lines}"),
        count(listing.total, listing.unit.noun()) + &tokens,
    )];
    let agents = &listing.agent_descriptions;
    if agents.files > 0 {
        let what = format!("{}, outside this limit", count(agents.files, "agent description"));
        rows.push(("Always", what, with_tokens(agents.bytes)));
    }
    rows.push(("On use", count(listing.on_use.files, "skill file"), spread(&listing.on_use)));
    rows.push((
        "On demand",
        count(listing.on_demand.files, "supporting document"),
        spread(&listing.on_demand),
    ));
    let rows = rows.into_iter().map(|(when, what, size)| [when.into(), what.into(), size.into()]);
    page.table(["Loaded", "What", "Size"], rows);
}

/// A bar for each of the first `bars` skills, and the sum of the rest.
fn chart(skills: &[Listed], bars: usize) -> String {
    let (drawn, rest) = skills.split_at(bars);
    let label = |skill: &Listed| excerpt(&skill.name, LONGEST_LABEL).replace(['\n', '\r'], " ");
    let labels: Vec<_> = drawn.iter().map(label).collect();
    let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
    let largest = drawn.first().map_or(1, |skill| skill.size.max(1));
    let mut chart = String::new();
    for (skill, label) in drawn.iter().zip(labels) {
        let (padding, bar) =
            (" ".repeat(width - label.width()), "█".repeat((skill.size * BAR_WIDTH).div_ceil(largest)));
        _ = writeln!(chart, "{label}{padding}  {bar} {}", thousands(skill.size));
    }
    if !rest.is_empty() {
        let size = rest.iter().map(|skill| skill.size).sum();
        _ = writeln!(chart, "and {} more, {} in all", thousands(rest.len()), thousands(size));
    }
    chart
}

fn add_cuts(page: &mut Page, view: &View, listing: &ListingData) {
    page.heading(3, "Descriptions Cut");
    if let Some(overrun) = &listing.overrun {
        page.paragraph(Text::from(loss(view, listing, overrun)).toned(Tone::Warning));
        if listing.cuts.is_empty() {
            return;
        }
    }
    let cuts = view.first(&listing.cuts, MOST_ROWS);
    let rows = cuts.iter().map(|cut| {
        let left = match cut.kept.chars().count().saturating_sub(LONGEST_KEPT) {
            _ if cut.kept.is_empty() => "(nothing)".to_owned(),
            skipped if skipped > 0 && !view.lists_all => {
                std::iter::once('…').chain(cut.kept.chars().skip(skipped)).collect()
            }
            _ => cut.kept.clone(),
        };
        let kept = format!("{} of {}", thousands(cut.kept_characters), thousands(cut.written_characters));
        [Text::verbatim(&cut.skill), kept.into(), Text::verbatim(left)]
    });
    page.table(["Skill", "Characters Kept", "What Is Left"], rows);
    page.rows_left_out(listing.cuts.len() - cuts.len());
}

/// What the host does to meet its limit.
fn loss(view: &View, listing: &ListingData, overrun: &Overrun) -> String {
    let host = listing.host.title();
    let is_still_over = || {
        format!(
            "Even with no descriptions the listing is over its limit; {host} {}.",
            overrun.overflow.effect()
        )
    };
    match (overrun.even_share, overrun.descriptions_dropped) {
        (None, None) => is_still_over(),
        (None, _) if overrun.overflow == Overflow::DropsLeastUsed => is_still_over(),
        (_, Some(0)) if overrun.overflow == Overflow::DropsLast => {
            format!("{host} drops only the descriptions of its bundled skills.")
        }
        (_, Some(dropped)) => format!(
            "{host} lists about {} of the {} by name alone: {}.{}",
            thousands(dropped),
            count(listing.skills.len(), "skill"),
            names(view, overrun.name_only.iter().map(code)),
            if overrun.overflow == Overflow::DropsLeastUsed {
                " Which ones depends on use: the least used go first."
            } else {
                ""
            }
        ),
        (Some(share), None) => {
            format!("{host} cuts each description to about {}.", count(share.characters, "character"))
        }
    }
}

fn add_remedies(page: &mut Page, view: &View, listing: &ListingData, overrun: &Overrun) {
    let changes = &overrun.fewest_changes;
    let mut ways = Vec::new();
    ways.extend(overrun.raise_limit.as_ref().map(|how| format!("Raise the limit: {how}.")));
    ways.extend(overrun.even_share.filter(|share| share.characters >= SHORTEST_DESCRIPTION).map(|share| {
        let (longer, most) = (count(share.longer_descriptions, "description"), share.characters);
        format!("Shorten {longer} to {}.", count(most, "character"))
    }));
    if !changes.is_empty() {
        ways.push(format!("Make the {} below.", count(changes.len(), "change")));
    }
    page.heading(3, "Fewest Changes That Fit");
    if ways.is_empty() {
        let largest = list(listing.skills.iter().take(3).map(|skill| code(&skill.name)));
        return page.paragraph(format!("Remove skills, starting with {largest}."));
    }
    if let [only] = &ways[..] {
        page.paragraph(only);
    } else {
        page.paragraph("Any one of these is enough.");
        page.numbered(ways);
    }
    if !changes.is_empty() {
        let rows = view.first(changes, MOST_ROWS).iter().map(|change| {
            let saves = count(change.saves, listing.unit.noun());
            [Text::verbatim(&change.target), (&change.action).into(), saves.into()]
        });
        let rest = changes.len() - rows.len();
        page.table(["Skill", "Change", "Saves"], rows);
        page.rows_left_out(rest);
        if changes.iter().any(|change| change.skills == 0) {
            page.paragraph(
                "Only the user can call an unlisted skill, so one that others call or preload, or that has \
                 `user-invocable: false`, is shortened instead.",
            );
        }
    }
}
