//! `budget`: what each host's skill listing takes in every conversation, and how to make it fit.

mod data;
mod sections;

use data::ListingData;
use serde::Serialize;

use super::Report;
use crate::measure::budget;
use crate::measure::budget::Budget;
use crate::model::layout::Unverified;
use crate::reports::View;
use crate::reports::page::Page;
use crate::rules::agents::listing_over_budget;
use crate::rules::loading::description_too_long;

#[derive(Serialize)]
struct BudgetData {
    listings: Vec<ListingData>,
}

pub fn build<'a>(view: &'a View) -> Report<'a> {
    let budgets = budget::listings(view);
    let data = BudgetData { listings: budgets.iter().map(|budget| ListingData::of(view, budget)).collect() };

    let mut page = Page::default();
    page.heading(1, format!("Context Budget - {}", view.options.today));
    sections::add_overview(&mut page, &data.listings);
    data.listings.iter().for_each(|listing| sections::add_listing(&mut page, view, listing));

    let mut report = Report::new(view, page, &data).within(|finding| {
        finding.rule.is(&listing_over_budget::RULE) || finding.rule.is(&description_too_long::RULE)
    });
    // A supporting file that was not read changes nothing in a listing.
    report.not_verified.retain(|item| item.entry.is_none_or(|id| !view.entry(id).is_legible()));
    report.not_verified.extend(unseen(view, &budgets));
    report
}

fn unseen(view: &View, budgets: &[Budget]) -> Vec<Unverified> {
    let item = |budget: &Budget| {
        let why = "they are not on disk to be measured, so they are counted at the size that was observed";
        (budget.bundled > 0)
            .then(|| Unverified::check(format!("{}'s bundled skills", budget.host.title()), why))
    };
    let mut unverified: Vec<_> = budgets.iter().filter_map(item).collect();
    if !view.options.is_installed() {
        unverified.push(Unverified::check(
            "Installed skills",
            "they would share the listing, but are not read for a tree",
        ));
    }
    unverified.sort();
    unverified.dedup();
    unverified
}
