//! Whether a reader can tell what to ask, what comes back, and when it is right.

use super::template::Name;
use crate::model::Entry;
use crate::score::body::{Body, before_scaffold};
use crate::score::line::{Form, Line, Topic, is_request};
use crate::score::scorecard::{Check, Outcome};
use crate::text::prose::{self, cite};
use crate::text::words::Cues;

const SHORT_LINES: usize = 10;

static OUTPUT_LABELS: Cues =
    Cues::new("output:|output**|outputs:|returns:|returns**|result:|result**|deliverable:|输出");
static DELIVERY: Cues = Cues::new(
    "output*|return*|produce*|respond|reply|hand back|deliver*|present|print|emit|report|save|summarise|summarize",
);
static TESTS: Cues = Cues::new(
    "done|complete when|finished when|success:|verify|confirm|check that|pass|passes|until|must match|stop",
);

/// With little text, there is nothing that another language could be hiding.
pub fn is_judged(body: &Body) -> bool {
    body.is_english || body.guidance().count() < SHORT_LINES
}

pub fn checks(skill: &Entry, body: &Body) -> Vec<Check> {
    let is_judged = is_judged(body);
    let output = match output_shape(body) {
        Some(line) => Outcome::met(format!("the output: {}", cite(line))),
        None => {
            let fix = "Describe the result's form and fields, or show a sample";
            match body.lines.iter().find(|line| line.topic == Topic::Output && line.says_something()) {
                Some(line) => {
                    Outcome::lost(format!("The output is only named, as in {}", cite(line.text)), fix)
                        .costing(1)
                }
                None => Outcome::lost("Nothing says what the output looks like", fix),
            }
        }
    };
    let success = match success_test(body) {
        Some(line) => Outcome::met(format!("a test of success: {}", cite(line))),
        None => Outcome::lost(
            "Nothing says how to tell that the work is right",
            "Add a line such as \"Done when …\"",
        ),
    };
    vec![
        Check::new(
            "Example requests",
            2,
            "2 with no example; 1 with worked examples or occasions, but no request in a user's words",
            requests(skill, body).in_language(is_judged),
        ),
        Check::new(
            "Output shape",
            2,
            "1 if the result is only named; 2 if it is not even that",
            output.in_language(is_judged),
        ),
        Check::new(
            "Success criteria",
            1,
            "No test tells that the work is done",
            success.in_language(is_judged),
        ),
    ]
}

fn requests(skill: &Entry, body: &Body) -> Outcome {
    let name = Name::of(skill);
    let is_new =
        |phrase: &&str| is_request(phrase) && prose::telling_words(phrase).any(|word| !name.has(word));
    let described = || prose::quoted(before_scaffold(skill.description()?)).find(is_new);
    if let Some(request) = body.lines.iter().find_map(Line::request).or_else(described) {
        return Outcome::met(format!("an example request: {}", cite(request)));
    }
    let fix = "Quote two or three requests as a user would type them";
    let illustrates =
        |line: &Line| !line.form.is_prose() || matches!(line.topic, Topic::Examples | Topic::Occasions);
    if body.lines.iter().any(|line| illustrates(line) && line.says_something()) {
        return Outcome::lost("It illustrates the work, but shows no request that starts it", fix).costing(1);
    }
    Outcome::lost("There is no example", fix)
}

/// The line that describes or starts to show the output. A list of its topics does neither.
pub fn output_shape<'a>(body: &Body<'a>) -> Option<&'a str> {
    let is_labelled = |line: &&Line| {
        (line.topic == Topic::Output || OUTPUT_LABELS.starts(line.text))
            && line.form != Form::StepTitle
            && (line.is_statement() || line.form == Form::Prose)
            && line.says_something()
    };
    let is_ordered = |line: &&Line| line.is_statement() && DELIVERY.any_in(line.text) && line.gives_order;
    let ordered = || credible(body).filter(|line| line.form.is_prose()).find(is_ordered);
    credible(body).find(is_labelled).or_else(ordered).map(|line| line.text)
}

/// The line that tells when the work is right, or when to stop.
pub fn success_test<'a>(body: &Body<'a>) -> Option<&'a str> {
    let is_test = |line: &&Line| match line.topic {
        Topic::Success => (line.is_statement() || line.form == Form::Prose) && line.says_something(),
        _ => line.is_statement() && TESTS.any_in(line.text),
    };
    let mut lines = credible(body).filter(|line| line.form.is_prose() && line.form != Form::StepTitle);
    lines.find(is_test).map(|line| line.text)
}

/// The lines that may define a result. In a vague body, "verify that it works" is one more generality.
fn credible<'b, 'a>(body: &'b Body<'a>) -> impl Iterator<Item = &'b Line<'a>> {
    let is_vague = body.is_vague();
    body.lines.iter().filter(move |line| !is_vague || line.is_specific())
}
