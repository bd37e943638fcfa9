use crate::model::names::Resolution;
use crate::resolve::graph::Dangling;
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::mentions::Form;
use crate::text::words::Cues;

pub static RULE: Rule = Rule {
    id: "reference-missing",
    family: Family::References,
    severity: "Medium",
    summary: "A skill or agent that is named does not exist",
    advice: "Update each reference, or create the skill",
    explanation: "A name that resolves to nothing is reported only with evidence that a skill was meant: a \
        declared field, call syntax, wording that invokes it, a list of other skills, a section \
        of related skills, a near miss or a family prefix. Built-in commands, routes, paths, \
        placeholders, negations, the skill's own aliases and \"if installed\" are not reported. \
        List skills that live elsewhere under `known-skills` in the config.",
    example: Example::new(
        Sample::Body("Run `/frost-watch` before sowing."),
        Sample::Body("Poll `/ready`, then run `/compact`."),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

static AGENTS: Cues = Cues::new("agent|agents|subagent|subagents");

fn check(case: &Case) -> Vec<Fault> {
    let Case { project, entry, .. } = case;
    let dangling = project.graph.dangling(entry.id);
    if dangling.is_empty() {
        return Vec::new();
    }
    // A broken link or a dead route of that name is already reported, and mending it mends this.
    let dead_routes = pai::dead_routes(project, entry);
    let is_reported = |name: &str| {
        let route = format!("{}/skill.md", name.to_lowercase());
        project.strays.iter().any(|stray| stray.path.ends_with(name))
            || dead_routes.iter().any(|dead| dead.to_lowercase().ends_with(&route))
    };
    dangling
        .iter()
        .filter(|dangling| !is_reported(&dangling.name) && !project.layout.may_hide(&dangling.name))
        .map(|dangling| describe(case, dangling))
        .collect()
}

fn describe(case: &Case, dangling: &Dangling) -> Fault {
    let project = case.project;
    let spell =
        |name: &str| code(if dangling.form == Form::Slash { format!("/{name}") } else { name.to_owned() });
    let (before, after) = case.entry.parsed.source.sentence(dangling.span);
    let noun = match dangling.form {
        Form::Agent => "agent",
        Form::Code if AGENTS.any_in(before) || AGENTS.any_in(after) => "skill or agent",
        _ => "skill",
    };
    let name = spell(&dangling.name);
    let (message, fix) = match (dangling.resolution, &dangling.nearest) {
        (Resolution::Disabled(_), _) => {
            (format!("The {noun} {name} is switched off"), "Enable it, or remove the reference".to_owned())
        }
        (Resolution::Elsewhere(id), _) => {
            let place = project.display(&project.root_of(project.entry(id)).path);
            let own = project.display(&project.root_of(case.entry).path.with_file_name("skills"));
            (
                format!("The {noun} {name} is only in {}, which is not read from here", code(place)),
                format!("Link or copy it into {}", code(own)),
            )
        }
        (_, Some(nearest)) => {
            (format!("There is no {noun} {name}"), format!("Change it to {}", spell(nearest)))
        }
        (_, None) => {
            (format!("There is no {noun} {name}"), format!("Remove the reference, or create the {noun}"))
        }
    };
    let raise = if matches!(dangling.form, Form::Declared | Form::Call | Form::Agent) {
        Fault::fact
    } else {
        Fault::inference
    };
    raise(Medium, case.entry.locate(dangling.span), message, fix)
        .about(&dangling.name)
        .repeated_in(&case.entry.parsed.source, &dangling.places)
}
