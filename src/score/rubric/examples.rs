//! Whether a reader can tell what to ask, what comes back, and when it is right.

use super::body::{Body, Form, Line, Topic, before_scaffold};
use super::scorecard::{Check, Outcome};
use crate::model::Entry;
use crate::text::prose::{self, cite};
use crate::text::split::words;
use crate::text::words::Cues;

static REQUEST_CUES: Cues =
    Cues::new("example*|e.g|user|users|request*|prompt|says|say|asks|ask|such as|trigger*|例如|用户");
static SPEAKERS: Cues =
    Cues::new("user:|user**|request:|request**|prompt:|input:|input**|example request|example:");
static OUTPUT_LABELS: Cues =
    Cues::new("output:|output**|outputs:|returns:|returns**|result:|result**|deliverable:|输出");
static DELIVERY: Cues = Cues::new(
    "output*|return*|produce*|respond with|reply with|answer with|hand back|deliver*|present|print|emit|report|save|\
     write|gives|yields|you get|format",
);
static SHAPES: Cues = Cues::new(
    "table|list|json|yaml|csv|markdown|html|pdf|png|gif|file|files|code block|summary|report|diff|paragraph*|bullet*|\
     sentence*|columns|sections|fields|template|one line",
);
static ARTICLES: Cues = Cues::new("a|an|one");
static TESTS: Cues = Cues::new(
    "done when|complete when|finished when|succeeds when|successful when|success:|success means|success criteria|\
     verify|confirm that|check that|double-check|must pass|tests pass|should pass|passes when|until|must match|\
     should match|acceptance|before finishing|before you finish",
);
static UNIVERSALS: Cues = Cues::new("every|all|no");
static STATES: Cues = Cues::new("is|are|has|have|must");

pub fn checks(skill: &Entry, body: &Body) -> Vec<Check> {
    // With next to no text, there is nothing that another language could be hiding.
    let is_judged = body.is_english || body.prose().count() < 2;
    let output = match output_shape(body) {
        Some(line) => Outcome::met(format!("the output: {}", cite(line))),
        None => Outcome::lost(
            "Nothing says what the output looks like",
            "Describe the result's form and fields, or show a sample",
        ),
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
            "The result is neither described nor shown",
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
    let described = || prose::quoted(before_scaffold(skill.description()?)).find(|phrase| is_request(phrase));
    if let Some(request) = body.lines.iter().find_map(request_in).or_else(described) {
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

fn is_request(phrase: &str) -> bool {
    words(phrase).nth(1).is_some()
        && phrase.contains(|c: char| c == ' ' || !c.is_ascii())
        && prose::telling_words(phrase).next().is_some()
}

/// A request in a user's words, if the line shows one.
pub fn request_in<'a>(line: &Line<'a>) -> Option<&'a str> {
    if matches!(line.form, Form::Code | Form::Command) {
        return None;
    }
    let is_expected = matches!(line.topic, Topic::Examples | Topic::Occasions);
    if let Some(phrase) = prose::quoted(line.text).find(|phrase| is_request(phrase)) {
        let stands_alone = line.form == Form::Bullet && line.text.len() <= phrase.len() + 8;
        let gives_task = phrase.ends_with('?') || words(phrase).next().is_some_and(prose::is_verb);
        let is_introduced = line.text.split_once(phrase).is_some_and(|(lead, _)| REQUEST_CUES.any_in(lead));
        if is_expected || is_introduced || (stands_alone && gives_task) {
            return Some(phrase);
        }
    }
    let is_shown = line.topic == Topic::Examples
        && (line.text.trim_start_matches('`').starts_with('/')
            || line.text.ends_with('?')
            || (line.form == Form::Bullet && line.gives_order()));
    ((is_shown || SPEAKERS.starts(line.text)) && line.says_something()).then_some(line.text)
}

/// The line that describes or starts to show the output.
pub fn output_shape<'a>(body: &Body<'a>) -> Option<&'a str> {
    let is_labelled = |line: &&Line| {
        (line.topic == Topic::Output || OUTPUT_LABELS.starts(line.text))
            && line.form != Form::StepTitle
            && line.says_something()
    };
    let names_shape = |line: &&Line| {
        let shape_after = |(_, end): (usize, usize)| {
            SHAPES.any_in(&line.text[end..line.text.floor_char_boundary(end + 40)])
        };
        let opens =
            ARTICLES.find_in(&line.text[..line.text.floor_char_boundary(4)]).filter(|(start, _)| *start == 0);
        line.topic != Topic::Catalogue
            && (DELIVERY.find_in(line.text).any(shape_after)
                || (line.text.contains(" with ") && opens.into_iter().any(shape_after)))
            && prose::distinct_words(line.text) >= 3
            && words(line.text).any(prose::is_function_word)
    };
    body.lines.iter().find(is_labelled).or_else(|| body.prose().find(names_shape)).map(|line| line.text)
}

/// The line that tells when the work is right.
pub fn success_test<'a>(body: &Body<'a>) -> Option<&'a str> {
    body.prose().find(|line| line.form != Form::StepTitle && states_success(line)).map(|line| line.text)
}

fn states_success(line: &Line) -> bool {
    let is_invariant = || {
        line.form == Form::Prose
            && line.text.len() < 120
            && UNIVERSALS.starts(line.text)
            && STATES.any_in(line.text)
    };
    (line.topic == Topic::Success
        || (line.topic != Topic::Catalogue && TESTS.any_in(line.text))
        || is_invariant())
        && line.says_something()
}
