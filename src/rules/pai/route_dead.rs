use super::garden;
use crate::measure::pai::layout::respelt;
use crate::resolve::pai::routing::{Destination, Route};
use crate::resolve::pai::{Style, stem};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "route-dead",
    family: Family::Pai,
    severity: "High",
    summary: "A route leads to no file",
    advice: "Add each workflow, or remove its route",
    explanation: "The request matches, and the model then fails to read the workflow. Letter case counts. A \
        route may lead to another skill or to a CORE document. Placeholders and the files that a \
        workflow writes are not reported. The workflow that a misspelt route meant is no orphan.",
    example: Example::new(
        garden!("## Workflow Routing\n- \"sow\" → `Workflows/Sow.md`\n- \"weed\" → `Workflows/Weed.md`"),
        garden!("## Workflow Routing\n- \"sow\" → `Workflows/Sow.md`"),
    ),
    check: Check::Each(SKILLS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let Some((style, routing)) = super::routing(case) else { return Vec::new() };
    routing.dead().map(|route| fault(case.entry, style, route).about(route.path)).collect()
}

fn fault(skill: &Entry, style: Style, route: &Route) -> Fault {
    let fault = |problem: &str, fix: String| {
        Fault::fact(
            High,
            skill.locate(route.span),
            format!("The route to {} {problem}", code(route.path)),
            fix,
        )
    };
    match route.destination {
        Destination::WrongCase { correct, file } => {
            let problem = "differs from the file in letter case, which fails on Linux";
            if let Some(fix) = rename_to_route(skill, style, route, file) {
                return fault(problem, fix);
            }
            let at = route.span.of(skill.text()).rfind(route.path);
            let edit = at.map(|at| Edit::Replace {
                span: Span::at(route.span.start() + at, route.path),
                text: correct.to_owned(),
            });
            fault(problem, format!("Write {}", code(correct))).fixed_by(edit)
        }
        Destination::Misspelt(file) => {
            let repoint =
                || format!("Point the route at this skill's {}", code(&skill.bundle.files[file].path));
            fault("leads to no file", rename_to_route(skill, style, route, file).unwrap_or_else(repoint))
        }
        _ => fault("leads to no file", "Add the file, or remove the route".to_owned()),
    }
}

/// Where the route spells the name in the skill's style and the file does not, the file is what changes.
fn rename_to_route(skill: &Entry, style: Style, route: &Route, file: usize) -> Option<String> {
    let file = &skill.bundle.files[file];
    respelt(stem(file), style)?;
    let (folder, name) = (file.path.strip_suffix(file.name())?, route.path.rsplit('/').next()?);
    let is_right = respelt(name.strip_suffix(".md")?, style).is_none()
        && route.path.ends_with(&format!("{folder}{name}"));
    is_right.then(|| format!("Rename {} to {}", code(&file.path), code(name)))
}
