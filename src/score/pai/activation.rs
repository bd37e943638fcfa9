//! The checks of a skill's activation triggers.

use super::Facts;
use crate::base::phrase::count;
use crate::measure::pai::triggers::FEWEST_CATEGORIES;
use crate::resolve::pai;
use crate::rules::pai::triggers_incomplete::section_fault;
use crate::score::scorecard::{Check, OTHER_LANGUAGE, Outcome};
use crate::text::prose::cite;
use crate::text::split::words;

/// Fewer different opening words than this are one formula, refilled.
const FEWEST_OPENINGS: usize = 3;

pub fn checks(facts: &Facts) -> Vec<Check> {
    let Facts { found, triggers, .. } = facts;
    let needs_section = facts.is_classic() && !pai::is_core(found.skill);
    let has_section = needs_section && triggers.section.is_some();
    let judged = |met: String| {
        section_fault(found.skill)
            .map_or_else(|| Outcome::met(met), |fault| Outcome::lost(fault.message, fault.fix))
    };
    let coverage = if triggers.is_english || triggers.covered() >= FEWEST_CATEGORIES {
        let lacking = FEWEST_CATEGORIES.saturating_sub(triggers.covered());
        judged(format!("{} of 8 categories are covered", triggers.covered())).costing(2 * lacking as u8)
    } else {
        OTHER_LANGUAGE
    };
    let present =
        if has_section { Outcome::met("When to Activate is present") } else { judged(String::new()) };
    let none = Outcome::lost(
        "It names no request that should load it",
        "List those requests after `USE WHEN` in the description",
    );
    vec![
        Check::new(
            "Activation section",
            10,
            "Classic: no When to Activate This Skill section",
            present.only_if(needs_section),
        )
        .major(),
        Check::new(
            "After routing",
            1,
            "Classic: that section stands before Workflow Routing",
            order(facts).only_if(has_section),
        ),
        Check::new(
            "Category coverage",
            8,
            "Classic: 2 for each category short of 5",
            coverage.only_if(has_section),
        )
        .major(),
        Check::new("Casual phrasing", 1, "Classic: no phrase is casual", casual(facts).only_if(has_section)),
        Check::new(
            "Natural variations",
            1,
            "Classic: the phrases open with under 3 different words",
            variations(facts).only_if(has_section),
        ),
        Check::new(
            "Stated intent",
            10,
            "TitleCase: no trigger in the description or the routes",
            match triggers.phrases.len() {
                0 => none,
                number => Outcome::met(count(number, "trigger")),
            }
            .only_if(!facts.is_classic()),
        )
        .major(),
    ]
}

fn order(facts: &Facts) -> Outcome {
    match (facts.routing.section, facts.triggers.section) {
        (Some(routing), Some(triggers)) if triggers.title < routing.title => Outcome::lost(
            "When to Activate stands before Workflow Routing",
            "Move When to Activate below Workflow Routing",
        ),
        (Some(_), Some(_)) => Outcome::met("it follows Workflow Routing"),
        _ => Outcome::NotApplicable,
    }
}

fn casual(facts: &Facts) -> Outcome {
    match facts.triggers.casual_phrase() {
        Some(phrase) => Outcome::met(cite(phrase)),
        None => Outcome::lost(
            "No trigger is phrased casually",
            "Add a trigger such as \"just do …\" or \"can you …\"",
        )
        .in_language(facts.triggers.is_english),
    }
}

fn variations(facts: &Facts) -> Outcome {
    let openings = facts.triggers.phrases.iter().filter_map(|phrase| words(phrase).next());
    let different = openings.map(str::to_lowercase).collect::<rustc_hash::FxHashSet<_>>().len();
    if different >= FEWEST_OPENINGS {
        return Outcome::met(format!("the phrases open in {different} ways"));
    }
    Outcome::lost("The triggers hardly vary", "Add the other ways in which people ask for it")
}
