//! Whether the body can be carried out.

use super::body::{Body, Form, Line};
use super::resources::resources;
use super::scorecard::{Check, Outcome};
use crate::base::phrase::{code, count, some_of};
use crate::model::Entry;
use crate::text::prose::{self, cite};
use crate::text::words::Cues;

const ENOUGH_STEPS: usize = 3;

static SEQUENCE: Cues = Cues::new("first|then|next|finally|afterwards|after that|once|before");
static VAGUE: Cues = Cues::new(
    "do your best|be helpful|be careful|be thorough|be creative|as needed|as appropriate|as necessary|where appropriate|\
     appropriately|properly|best practices|high quality|high-quality|think carefully|think hard|good judgment|\
     good judgement|common sense|the right thing|whatever|a good job|make it good|make it better|and so on",
);

pub fn checks(skill: &Entry, body: &Body) -> Vec<Check> {
    let (vague, steps): (Vec<&Line>, Vec<&Line>) = body.steps().partition(|line| is_vague(line));
    let has_content = !steps.is_empty() || has_other_content(body);
    let nothing = Outcome::lost(
        "The body gives nothing to carry out",
        "Write the steps: what to read, what to do with it, and what to hand back",
    );
    vec![
        Check::new(
            "Something to carry out",
            5,
            "No step, command, rule or reference fact",
            nothing.only_if(!has_content),
        )
        .critical(),
        Check::new(
            "Concrete steps",
            4,
            "4 with no step; 2 with under three; 1 if they have no order. Numbered items, commands and orders count",
            concrete_steps(&steps).in_language(body.is_english).only_if(has_content),
        ),
        Check::new(
            "Uses its resources",
            1,
            "It has supporting files, and the body leads to none",
            uses_resources(skill).only_if(has_content),
        ),
        Check::new(
            "No vague advice",
            2,
            "A third of the advice is like \"as appropriate\", or no line holds a command, path, number or quotation",
            no_vague_advice(body, steps.len(), &vague).in_language(body.is_english).only_if(has_content),
        ),
    ]
}

fn is_vague(line: &Line) -> bool {
    !line.is_exact() && VAGUE.any_in(line.text) && prose::telling_words(line.text).count() < 6
}

/// A reference skill holds facts to apply, and an order in another language cannot be told from a statement.
fn has_other_content(body: &Body) -> bool {
    let telling = || body.lines.iter().filter(|line| line.says_something() && !is_vague(line));
    let is_rich = |line: &Line| line.is_exact() || prose::telling_words(line.text).count() >= 5;
    telling().any(|line| !body.is_english || line.gives_order())
        || telling().filter(|line| is_rich(line)).count() >= 2
}

fn concrete_steps(steps: &[&Line]) -> Outcome {
    let numbered = steps
        .iter()
        .filter(|line| matches!(line.form, Form::Numbered | Form::StepTitle | Form::Command | Form::Row))
        .count();
    let is_ordered = numbered >= 2 || steps.iter().filter(|line| SEQUENCE.any_in(line.text)).count() >= 2;
    let found = count(steps.len(), "instruction");
    match steps.len() {
        0 => Outcome::lost(
            "The body describes, and never says what to do",
            "Add numbered steps, each starting with a verb",
        ),
        1..ENOUGH_STEPS => Outcome::lost(
            format!("The body gives only {found}"),
            "Spell the task out in three or more numbered steps",
        )
        .costing(2),
        _ if !is_ordered => Outcome::lost(
            format!("Its {found} have no order"),
            "Number the main steps in the order to take them",
        )
        .costing(1),
        _ => Outcome::met(format!(
            "{found}, such as {}",
            cite(
                steps
                    .iter()
                    .find(|line| matches!(line.form, Form::Numbered | Form::StepTitle))
                    .unwrap_or(&steps[0])
                    .text
            )
        )),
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

fn no_vague_advice(body: &Body, steps: usize, vague_steps: &[&Line]) -> Outcome {
    let vague: Vec<_> = body.prose().filter(|line| is_vague(line)).collect();
    if let Some(line) = vague_steps.first().or(vague.first()).filter(|_| vague.len() * 2 >= steps) {
        return Outcome::lost(
            format!("Advice such as {} gives no way to act", cite(line.text)),
            "Replace it with the command, threshold or test that is meant",
        );
    }
    let is_detailed = |line: &Line| prose::telling_words(line.text).count() >= 5;
    if body.lines.iter().any(Line::is_exact) || body.steps().filter(|line| is_detailed(line)).count() >= 2 {
        return Outcome::met("the advice is concrete");
    }
    Outcome::lost(
        "No line holds a command, path, number or quotation",
        "Say exactly what to run, read or compare",
    )
}
