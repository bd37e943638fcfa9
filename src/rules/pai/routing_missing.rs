use super::garden;
use crate::base::phrase::{count, some_of};
use crate::resolve::pai;
use crate::resolve::pai::Style;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "routing-missing",
    family: Family::Pai,
    severity: "High",
    summary: "A skill has workflows and no Workflow Routing section",
    advice: "Add a Workflow Routing section with a route to each workflow",
    explanation: "PAI chooses a workflow by the routing section, so without one none is sure to run. A skill \
        with no workflows needs no routing.",
    example: Example::new(
        garden!("Tend the garden."),
        garden!("## Workflow Routing\n- \"sow seeds\" → `Workflows/Sow.md`"),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (style, routing) = super::routing(case)?;
    if routing.section.is_some() || routing.workflows == 0 {
        return None;
    }
    let message =
        format!("There is no Workflow Routing section for its {}", count(routing.workflows, "workflow"));
    let section = match style {
        Style::Classic => "Start the body with `## Workflow Routing (SYSTEM PROMPT)`",
        Style::TitleCase => "Add a `## Workflow Routing` table",
    };
    let workflows = some_of(pai::workflows(case.entry).map(|(_, file)| code(&file.path)), 5);
    Some(Fault::fact(High, case.entry.top(), message, format!("{section}, and route {workflows}")))
}
