use clap::ValueEnum;

use crate::base::phrase::{count, some_of, thousands};
use crate::hosts::listing::Overflow;
use crate::measure::budget;
use crate::measure::budget::{Budget, LimitSource};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "listing-over-budget",
    family: Family::Agents,
    severity: "Medium",
    summary: "The skill listing is longer than its host allows",
    advice: "Shorten descriptions, take skills out of the listing, or raise the limit",
    explanation: "A host lists every skill's name and description in every conversation, up to a limit that \
        its bundled skills share. \
        Past it, descriptions are dropped or cut, and the model stops choosing those skills. The \
        limit follows the host's settings and `--context-window`. Only installed skills are \
        judged; `budget` also measures a tree.",
    example: Example::new(
        Sample::Files(&[
            (".claude/settings.json", r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6440"}}"#),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds by size, colour, age and the month to sow them.\n---\nSort the seeds.",
            ),
        ]),
        Sample::Files(&[
            (".claude/settings.json", r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6440"}}"#),
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
        ]),
    ),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    if !project.options.is_installed() {
        return Vec::new();
    }
    let raise = |budget: &Budget| {
        let host = budget.host.to_possible_value()?.get_name().to_owned();
        Some((Subject::Named(host), describe(project, budget)?))
    };
    budget::listings(project).iter().filter_map(raise).collect()
}

fn describe(project: &Project, budget: &Budget) -> Option<Fault> {
    let (excess, limit) = (budget.excess()?, budget.limit?);
    let cap = budget.host.facts().listing.cap.as_ref()?;
    let loses_only_bundled =
        cap.overflow == Overflow::DropsLast && budget.dropped_descriptions(project).is_empty();
    if budget.shares.is_empty() || loses_only_bundled {
        return None;
    }
    let message = format!(
        "{}'s skill listing takes {} against a limit of {} ({}), so it {}",
        budget.host.title(),
        count(budget.total, budget.unit.noun()),
        thousands(limit.amount),
        limit.source,
        cap.overflow.effect()
    );
    let largest = some_of(budget.shares.iter().take(3).map(|share| code(&share.name)), 3);
    let raise_limit = (cap.raise_to)(budget.total).map(|how| format!(", or {how}")).unwrap_or_default();
    let fix = match (cap.raise_to)(budget.total).filter(|_| budget.bundled >= limit.amount) {
        Some(how) => format!("The host's own skills already fill it, so {how}"),
        None => {
            format!("Cut {} from it, starting with {largest}{raise_limit}", count(excess, budget.unit.noun()))
        }
    };
    let is_guess = matches!(limit.source, LimitSource::Window { is_assumed: true, .. });
    let raise = if is_guess { Fault::inference } else { Fault::fact };
    let home = &project.layout.realm(*budget.realms.first()?).home;
    Some(raise(Medium, Location::file(home), message, fix))
}
