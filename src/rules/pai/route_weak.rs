use std::collections::BTreeSet;

use super::garden;
use crate::base::phrase::{list, some_of};
use crate::measure::pai::route_quality;
use crate::measure::pai::route_quality::Weakness;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "route-weak",
    family: Family::Pai,
    severity: "Medium",
    summary: "A route gives too little to choose it by",
    advice: "Give each route its example requests, its path and its action",
    explanation: "A classic route needs three requests in the user's words, an absolute path and an `EXECUTE` \
        line. A TitleCase route needs only a trigger. One finding covers a skill's weak routes.",
    example: Example::new(
        garden!("## Workflow Routing\n- `Workflows/Sow.md`"),
        garden!("## Workflow Routing\n- \"sow seeds\" → `Workflows/Sow.md`"),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (style, routing) = super::routing(case)?;
    let mut weak = route_quality::judge(case.entry, style, &routing);
    weak.retain(|route| !route.weaknesses.is_empty());
    let first = weak.first()?;
    let weaknesses: BTreeSet<Weakness> =
        weak.iter().flat_map(|route| route.weaknesses.iter().copied()).collect();
    let workflows = some_of(weak.iter().map(|route| code(&route.workflow)), 4);
    let faults = list(weaknesses.iter().map(|weakness| weakness.label()));
    let remedies = list(weaknesses.iter().map(|weakness| weakness.remedy()));
    let are_alike = weak.iter().all(|route| route.weaknesses.len() == weaknesses.len());
    let (message, fix) = match weak.len() {
        1 => (format!("The route to {workflows} has {faults}"), format!("Give it {remedies}")),
        _ if !are_alike => (
            format!("The routes to {workflows} each have one or more of: {faults}"),
            format!("Give each what it lacks: {remedies}"),
        ),
        _ => (format!("The routes to {workflows} have {faults}"), format!("Give each {remedies}")),
    };
    Some(Fault::fact(Medium, case.entry.locate(first.span), message, fix))
}
