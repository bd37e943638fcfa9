//! Whether the body can be carried out.

use super::examples::success_test;
use super::resources::resources;
use crate::base::phrase::{code, count, some_of};
use crate::model::Entry;
use crate::score::body::Body;
use crate::score::line::{Form, Line};
use crate::score::scorecard::{Check, Outcome, marks_missed};
use crate::text::prose::cite;

/// Whether the body, with any template's text still in it, gives the model anything.
pub fn has_content(body: &Body) -> bool {
    body.lines.iter().any(|line| line.is_statement() || body.is_actionable(line))
}

pub fn checks(skill: &Entry, body: &Body, has_content: bool) -> Vec<Check> {
    let nothing = Outcome::lost(
        "The body gives nothing to carry out",
        "Write the steps: what to read, what to do with it, and what to hand back",
    );
    vec![
        Check::new(
            "Something to carry out",
            5,
            "No instruction, command or fact: at most a list of topics",
            nothing.only_if(!has_content),
        )
        .critical(),
        Check::new(
            "Concrete steps",
            2,
            "1 with under 3 steps that say how; 2 with none",
            concrete_steps(body).in_language(body.is_english).only_if(has_content),
        ),
        Check::new(
            "Uses its resources",
            1,
            "It has supporting files, and the body leads to none",
            uses_resources(skill).only_if(has_content),
        ),
        Check::new(
            "No vague advice",
            3,
            "1 each: under 50%, 30% and 15% of the lines are specific",
            no_vague_advice(body).in_language(body.shows_conditions).only_if(has_content),
        ),
        Check::new(
            "Conditions and limits",
            2,
            "1 if under 25% of the lines hold one; 2 under 10%, with no test of success",
            conditions(body).in_language(body.shows_conditions).only_if(has_content),
        ),
    ]
}

fn concrete_steps(body: &Body) -> Outcome {
    let steps: Vec<_> = body.lines.iter().filter(|line| line.is_step() && body.is_actionable(line)).collect();
    let found = count(steps.len(), "instruction");
    let fix = "Give three or more steps, each with what to do it to, and how";
    match (marks_missed(steps.len(), &[3, 1]), steps.first()) {
        (0, Some(first)) => {
            let numbered = steps.iter().find(|line| line.form == Form::Numbered);
            Outcome::met(format!("{found}, such as {}", cite(numbered.unwrap_or(first).text)))
        }
        (points, Some(_)) => Outcome::lost(format!("The body spells out only {found}"), fix).costing(points),
        (_, None) => Outcome::lost("No step says how it is done", fix),
    }
}

fn uses_resources(skill: &Entry) -> Outcome {
    if resources(skill).next().is_none() {
        return Outcome::NotApplicable;
    }
    if resources(skill).any(|file| file.is_reachable) {
        return Outcome::met("it draws on its supporting files");
    }
    let files = some_of(resources(skill).map(|file| code(&file.path)), 3);
    Outcome::lost(format!("No step uses {files}"), "Name each supporting file in the step that needs it")
}

fn no_vague_advice(body: &Body) -> Outcome {
    let specific = body.share(Line::is_specific);
    match marks_missed(specific.percent(), &[50, 30, 15]) {
        0 => Outcome::met("the advice is specific"),
        points => Outcome::lost(
            specific.shortfall("a command, path, number or condition"),
            "Replace general advice with the command, threshold or pitfall that is meant",
        )
        .costing(points),
    }
}

fn conditions(body: &Body) -> Outcome {
    let conditional = body.share(|line| line.has_condition);
    let marks: &[usize] = if success_test(body).is_some() { &[25] } else { &[25, 10] };
    match marks_missed(conditional.percent(), marks) {
        0 => Outcome::met("it says what to do in which case"),
        points => Outcome::lost(
            conditional.describe("a condition or a limit"),
            "Say what to do if a step fails, what to avoid, and when to stop",
        )
        .costing(points),
    }
}
