//! Whether the host finds the skill, and reads it as its author meant.

pub mod body_empty;
pub mod body_too_long;
pub mod byte_order_mark;
pub mod command_runs_on_load;
pub mod description_missing;
pub mod description_too_long;
pub mod dollar_substituted;
pub mod encoding;
pub mod field_ignored;
pub mod field_misspelled;
pub mod field_type;
pub mod field_unknown;
pub mod field_value;
pub mod file_unreadable;
pub mod frontmatter_invalid;
pub mod frontmatter_misplaced;
pub mod frontmatter_missing;
pub mod frontmatter_unquoted;
pub mod limit_exceeded;
pub mod name_conflict;
pub mod name_invalid;
pub mod name_mismatch;
pub mod name_missing;
pub mod placeholder_left;
pub mod sidecar_invalid;
pub mod skill_file_case;
pub mod skill_file_missing;
pub mod skill_misplaced;
pub mod skill_stray;
pub mod skill_unreachable;
pub mod symlink_broken;
pub mod symlink_ignored;
pub mod value_truncated;

pub static RULES: &[&super::Rule] = &[
    &skill_file_missing::RULE,
    &skill_file_case::RULE,
    &skill_misplaced::RULE,
    &symlink_broken::RULE,
    &symlink_ignored::RULE,
    &file_unreadable::RULE,
    &encoding::RULE,
    &byte_order_mark::RULE,
    &limit_exceeded::RULE,
    &frontmatter_missing::RULE,
    &frontmatter_misplaced::RULE,
    &frontmatter_invalid::RULE,
    &frontmatter_unquoted::RULE,
    &value_truncated::RULE,
    &field_type::RULE,
    &field_value::RULE,
    &field_misspelled::RULE,
    &field_unknown::RULE,
    &field_ignored::RULE,
    &skill_unreachable::RULE,
    &skill_stray::RULE,
    &name_missing::RULE,
    &name_invalid::RULE,
    &name_mismatch::RULE,
    &name_conflict::RULE,
    &description_missing::RULE,
    &description_too_long::RULE,
    &body_empty::RULE,
    &body_too_long::RULE,
    &placeholder_left::RULE,
    &dollar_substituted::RULE,
    &command_runs_on_load::RULE,
    &sidecar_invalid::RULE,
];

use rustc_hash::FxHashSet;

use super::{Case, Subject};
use crate::base::phrase::capitalised;
use crate::base::severity::Severity;
use crate::hosts::Flaw;
use crate::hosts::reading::Problem;
use crate::hosts::verdict::Verdict;
use crate::model::LoadState;
use crate::model::layout::Stray;
use crate::resolve::Project;
use crate::rules::finding::Fault;
use crate::text::source::Location;

/// How the hosts take a flaw in how a skill is listed, which is harmless in a sub-skill that none lists.
fn judge_listed(case: &Case, flaws: &[Flaw]) -> Option<Verdict> {
    let (verdict, _) = case.readings.worst(flaws)?;
    let is_nested = case.entry.placements.iter().all(|placement| placement.state == LoadState::Nested);
    let is_only_read =
        (is_nested || case.readings.are_supposed) && skill_misplaced::is_pointed_to(case.project, case.entry);
    Some(if is_only_read {
        Verdict {
            severity: Severity::Low,
            effect: "only reads this sub-skill, so it matters if it moves",
            ..verdict
        }
    } else {
        verdict
    })
}

/// A problem as a fault, in the host's own words.
fn fault_of(case: &Case, (verdict, problem): (Verdict, &Problem)) -> Fault {
    let span = problem.detail.as_ref().map(|detail| detail.span).filter(|span| span.end() > 0);
    let location = span.map_or_else(|| case.entry.top(), |span| case.entry.locate(span));
    let cause = capitalised(problem.cause());
    Fault::fact(verdict.severity, location, format!("{cause}; {}", verdict.consequence()), problem.fix())
}

/// A fault for each field with this flaw.
fn faults_in_fields(case: &Case, flaw: Flaw) -> Vec<Fault> {
    let fault = |(verdict, problem): (Verdict, &Problem)| {
        Some(fault_of(case, (verdict, problem)).about(problem.detail.as_ref()?.key.as_ref()?))
    };
    case.readings.by_field(flaw).into_iter().filter_map(fault).collect()
}

/// The faults that `describe` finds in what lies in a root without being a skill.
fn of_strays(
    project: &Project,
    describe: impl Fn(&Stray, Location) -> Option<Fault>,
) -> Vec<(Subject, Fault)> {
    let raise = |stray: &Stray| {
        let name = crate::base::paths::file_name(&stray.path);
        Some((
            Subject::Named(name.trim_end_matches(".md").to_owned()),
            describe(stray, Location::file(&stray.path))?,
        ))
    };
    // Several hosts may read one root.
    let mut seen = FxHashSet::default();
    project.strays.iter().filter(|stray| seen.insert(&stray.path)).filter_map(raise).collect()
}

/// Whether a field is absent or empty, as against misspelt, misshapen or unreadable.
fn lacks(case: &Case, key: &str) -> bool {
    let frontmatter = case.entry.frontmatter();
    let has_value = frontmatter.text(key).is_some()
        || frontmatter.get(key).is_some_and(|field| field.node.is_collection());
    frontmatter.is_readable() && !has_value && !field_misspelled::stands_in_for(case, key)
}
