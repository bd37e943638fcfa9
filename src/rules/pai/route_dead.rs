use super::garden;
use crate::model::bundle::BundledFile;
use crate::resolve::pai::routing::{Destination, Route};
use crate::rules::prelude::*;
use crate::text::words::nearest;

/// How many unrouted workflows are searched for the one that a dead route meant.
const MOST_CANDIDATES: usize = 50;

pub static RULE: Rule = Rule {
    id: "route-dead",
    family: Family::Pai,
    severity: "High",
    summary: "A route leads to no file",
    advice: "Add each workflow, or remove its route",
    explanation: "The request matches, and the model then fails to read the workflow. Letter case counts. A \
        route may lead to another skill or to a CORE document. Placeholders and the files that a \
        workflow writes are not reported.",
    example: Example::new(
        garden!("## Workflow Routing\n- \"sow\" → `Workflows/Sow.md`\n- \"weed\" → `Workflows/Weed.md`"),
        garden!("## Workflow Routing\n- \"sow\" → `Workflows/Sow.md`"),
    ),
    check: Check::Each(SKILLS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let Some((_, routing)) = super::routing(case) else { return Vec::new() };
    routing.dead().map(|route| fault(case.entry, route, &routing.orphans).about(route.path)).collect()
}

fn fault(skill: &Entry, route: &Route, orphans: &[&BundledFile]) -> Fault {
    let location = skill.locate(route.span);
    if let Destination::WrongCase { correct, .. } = route.destination {
        let at = route.span.of(skill.text()).rfind(route.path);
        let edit = at.map(|at| Edit::Replace {
            span: Span::at(route.span.start() + at, route.path),
            text: correct.to_owned(),
        });
        let message = format!(
            "The route to {} differs from the file in letter case, which fails on Linux",
            code(route.path)
        );
        return Fault::fact(High, location, message, format!("Write {}", code(correct))).fixed_by(edit);
    }
    let orphans = || orphans.iter().take(MOST_CANDIDATES);
    let name = route.path.rsplit('/').next().unwrap_or_default();
    let meant = nearest(name, orphans().map(|file| file.name()))
        .and_then(|name| orphans().find(|file| file.name() == name));
    let fix = meant.map_or_else(
        || "Add the file, or remove the route".to_owned(),
        |file| format!("Point the route at this skill's {}", code(&file.path)),
    );
    Fault::fact(High, location, format!("The route to {} leads to no file", code(route.path)), fix)
}
