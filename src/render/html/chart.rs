//! The budget chart: each host's listing against its limit, and the skills that take the most of it.

use super::markup::Markup;
use crate::base::phrase::{count, thousands};
use crate::measure::budget;
use crate::measure::budget::Budget;
use crate::reports::View;

const MOST_BARS: usize = 8;

pub struct Chart {
    pub title: Markup,
    pub summary: String,
    pub limit_note: Markup,
    pub is_over: bool,
    /// Lengths are in percent of the chart's width.
    pub total_length: usize,
    pub limit_length: Option<usize>,
    pub bars: Vec<Bar>,
    pub rest: Option<String>,
}

pub struct Bar {
    pub name: Markup,
    pub size: String,
    pub length: usize,
}

pub fn all(view: &View) -> Vec<Chart> {
    budget::listings(view).iter().filter(|listing| !listing.shares.is_empty()).map(chart).collect()
}

fn chart(listing: &Budget) -> Chart {
    let amount = |size| count(size, listing.unit.noun());
    let limit = listing.limit.map(|limit| limit.amount);
    let scale = listing.total.max(limit.unwrap_or(0));
    let (largest, rest) = listing.shares.split_at(listing.shares.len().min(MOST_BARS));
    let bars = largest.iter().map(|share| Bar {
        name: Markup::plain(&share.name),
        size: thousands(share.size),
        length: percent(share.size, largest[0].size),
    });
    let mut limit_note = listing.limit.map_or_else(
        || "The host sets no limit.".to_owned(),
        |limit| format!("The line marks the limit of {}, {}.", amount(limit.amount), limit.source),
    );
    if listing.is_host_assumed {
        limit_note.push_str(" Skills of no one host are measured as for this one.");
    }
    Chart {
        title: Markup::plain(&listing.title),
        summary: match listing.excess() {
            Some(excess) => format!("{}, {} over the limit", amount(listing.total), thousands(excess)),
            None => amount(listing.total),
        },
        limit_note: Markup::message(&limit_note),
        is_over: listing.excess().is_some(),
        total_length: percent(listing.total, scale),
        limit_length: limit.map(|limit| percent(limit, scale)),
        bars: bars.collect(),
        rest: (!rest.is_empty()).then(|| {
            format!("{} more: {}", thousands(rest.len()), amount(rest.iter().map(|share| share.size).sum()))
        }),
    }
}

/// Rounded up, so that anything shows.
fn percent(part: usize, whole: usize) -> usize {
    part.saturating_mul(100).div_ceil(whole.max(1))
}
