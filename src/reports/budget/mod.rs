//! `budget`: what each host's skill listing takes in every conversation, and how to make it fit.

mod data;
mod sections;

use serde::Serialize;

use super::Report;
use crate::analysis::budget::{self, Budget};
use crate::document::Document;
use crate::model::Collection;
use crate::model::layout::Gap;
use crate::pipeline::Audit;
use crate::rules::agents::listing_over_budget;
use crate::rules::loading::description_too_long;
use data::ListingData;

#[derive(Serialize)]
struct BudgetData {
    listings: Vec<ListingData>,
}

pub fn build<'a>(audit: &'a Audit) -> anyhow::Result<Report<'a>> {
    let collection = &audit.collection;
    let budgets = budget::listings(collection);
    let data =
        BudgetData { listings: budgets.iter().map(|budget| ListingData::of(collection, budget)).collect() };

    let mut document = Document::default();
    document.heading(1, format!("Context Budget - {}", collection.settings.today));
    sections::add_overview(&mut document, &data.listings);
    data.listings.iter().for_each(|listing| sections::add_listing(&mut document, collection, listing));

    let mut report = Report::new(audit, document, &data).within(|finding| {
        finding.rule.is(&listing_over_budget::RULE) || finding.rule.is(&description_too_long::RULE)
    });
    // A supporting file that was not read changes nothing in a listing.
    report.not_verified.retain(|gap| gap.entry.is_none_or(|id| !collection.entry(id).is_legible()));
    report.not_verified.extend(unseen(collection, &budgets));
    Ok(report)
}

fn unseen(collection: &Collection, budgets: &[Budget]) -> Vec<Gap> {
    let gap = |budget: &Budget| {
        let why = budget.host.facts().listing.cap.as_ref()?.unseen?;
        Some(Gap::check(format!("{}'s bundled skills", budget.host.title()), why))
    };
    let mut gaps: Vec<_> = budgets.iter().filter_map(gap).collect();
    if !collection.settings.is_installed() {
        gaps.push(Gap::check(
            "Installed skills",
            "they would share the listing, but are not read for a tree",
        ));
    }
    gaps.sort();
    gaps.dedup();
    gaps
}
