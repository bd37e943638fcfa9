//! One line of a skill's body, and what it gives a model to act on.

use crate::text::split::{is_unspaced, sentences, words};
use crate::text::words::Cues;
use crate::text::{Parsed, prose};

/// A shorter line with nothing specific in it only names a topic.
const SHORTEST_STATEMENT: usize = 8;

static LEAD_INS: Cues =
    Cues::new("first|then|next|finally|always|now|please|you must|you should|afterwards|only");
/// The grammar of a condition, a limit or a pitfall, which a list of topics has no use for.
static CONDITIONS: Cues = Cues::new(
    "if|when|whenever|unless|until|otherwise|once|before|after|only|than|at most|at least|\
     not|never|don't|don’t|instead|without|because|\
     如果|若|否则|只|时|不|禁止|必须|場合|ない|のみ|必ず|경우|않|반드시",
);
static REQUEST_CUES: Cues =
    Cues::new("example*|e.g|user|users|request*|prompt|says|say|asks|ask|such as|trigger*|例如|用户");
static SPEAKERS: Cues =
    Cues::new("user:|user**|request:|request**|prompt:|input:|input**|example request|example:");
static SELF_REFERENCES: Cues = Cues::new("this skill|the skill|this agent|此技能|本技能");

/// What a section's heading promises. Only what the section holds can earn a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Success,
    Output,
    Examples,
    /// When to use the skill.
    Occasions,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Numbered,
    /// A heading that names a step, with something under it.
    StepTitle,
    Bullet,
    Row,
    Prose,
    /// In a fence of plain text or Markdown.
    Sample,
    /// In a shell fence.
    Command,
    /// In any other fence.
    Code,
}

impl Form {
    pub fn is_prose(self) -> bool {
        !matches!(self, Self::Sample | Self::Command | Self::Code)
    }
}

#[derive(Debug)]
pub struct Line<'a> {
    /// Without its list mark. A wrapped sentence is one line.
    pub text: &'a str,
    pub offset: usize,
    pub form: Form,
    pub topic: Topic,
    /// In words, counting two characters of an unspaced script as one.
    pub length: usize,
    /// Whether it holds a command, code, a path or a threshold.
    pub is_exact: bool,
    pub has_condition: bool,
    pub gives_order: bool,
    /// Whether it presents the skill to a reader, and gives the model no order.
    pub is_about_the_skill: bool,
    /// Whether it stands apart from the guidance: a title, a sample request, when to use the skill, or its result.
    pub is_aside: bool,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, offset: usize, form: Form, topic: Topic) -> Self {
        let halves: usize = words(text).map(|word| if word.starts_with(is_unspaced) { 1 } else { 2 }).sum();
        let gives_order = form.is_prose() && gives_order(text);
        let is_about_the_skill = form.is_prose() && !gives_order && SELF_REFERENCES.any_in(text);
        // When to use the skill, or what it can do, guides nobody who is already using it.
        let is_guidance = form.is_prose() && topic != Topic::Occasions && !is_about_the_skill;
        let mut line = Self {
            text,
            offset,
            form,
            topic,
            length: halves / 2,
            is_exact: false,
            has_condition: is_guidance && CONDITIONS.any_in(text),
            gives_order,
            is_about_the_skill,
            is_aside: false,
        };
        line.is_exact =
            if form.is_prose() { line.exact_values().next().is_some() } else { !line.is_comment() };
        line.is_aside = form.is_prose() && !line.is_specific() && line.stands_apart();
        line
    }

    pub fn is_specific(&self) -> bool {
        self.is_exact || self.has_condition
    }

    /// Whether it says something about a topic, as against naming one.
    pub fn is_statement(&self) -> bool {
        self.is_specific() || (self.length >= SHORTEST_STATEMENT && !self.is_about_the_skill)
    }

    /// Where the code block that holds it starts.
    pub fn block(&self, parsed: &Parsed) -> Option<usize> {
        parsed.outline.fence_at(self.offset).map(|fence| fence.span.start())
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.form, Form::Command | Form::Code)
            && ["#", "//"].iter().any(|mark| self.text.starts_with(mark))
    }

    /// Something to do: a numbered item, a command, a route to a document, or a sentence that gives an order.
    pub fn is_step(&self) -> bool {
        match self.form {
            Form::Command => !self.is_comment(),
            Form::Code | Form::Sample => false,
            Form::Row => self.text.contains(".md"),
            _ if self.topic == Topic::Occasions => false,
            Form::Numbered | Form::StepTitle => self.says_something(),
            Form::Bullet | Form::Prose => self.gives_order,
        }
    }

    /// Two telling words, or one in code.
    pub fn says_something(&self) -> bool {
        says_something(self.text)
    }

    fn stands_apart(&self) -> bool {
        match self.topic {
            Topic::Occasions | Topic::Examples => true,
            Topic::Output | Topic::Success if self.form == Form::Prose => true,
            _ => self.form == Form::StepTitle || self.request().is_some(),
        }
    }

    /// A request in a user's words, if the line shows one.
    pub fn request(&self) -> Option<&'a str> {
        if matches!(self.form, Form::Code | Form::Command) {
            return None;
        }
        let is_expected = matches!(self.topic, Topic::Examples | Topic::Occasions);
        if let Some(phrase) = prose::quoted(self.text).find(|phrase| is_request(phrase)) {
            let stands_alone = self.form == Form::Bullet && self.text.len() <= phrase.len() + 8;
            let gives_task = phrase.ends_with('?') || words(phrase).next().is_some_and(prose::is_verb);
            let is_introduced =
                self.text.split_once(phrase).is_some_and(|(lead, _)| REQUEST_CUES.any_in(lead));
            if is_expected || is_introduced || (stands_alone && gives_task) {
                return Some(phrase);
            }
        }
        let is_shown = self.topic == Topic::Examples
            && (self.text.trim_start_matches('`').starts_with('/')
                || self.text.ends_with('?')
                || (self.form == Form::Bullet && self.gives_order));
        ((is_shown || SPEAKERS.starts(self.text)) && self.says_something()).then_some(self.text)
    }

    /// The code spans, paths and numbers of a line of prose.
    pub fn exact_values(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = if self.form == Form::StepTitle { "" } else { self.text };
        text.split('`').enumerate().flat_map(|(index, part)| {
            let is_code = index % 2 == 1;
            let span = Some(part).filter(|span| is_code && !span.is_empty() && !is_slug(span));
            span.into_iter().chain(plain_values(if is_code { "" } else { part }))
        })
    }
}

/// Whether a quoted phrase is long enough to be something that a user says.
pub fn is_request(phrase: &str) -> bool {
    words(phrase).nth(1).is_some()
        && phrase.contains(|c: char| c == ' ' || !c.is_ascii())
        && prose::telling_words(phrase).next().is_some()
}

/// A name such as `seed-sorter`, which points elsewhere and gives nothing to run.
fn is_slug(span: &str) -> bool {
    span.trim_start_matches('-') == span
        && span.contains('-')
        && span.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

/// Paths, and numbers that are no part of a name such as "ISO 9001".
fn plain_values(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = "";
    text.split_whitespace().filter(move |token| {
        let follows_name = std::mem::replace(&mut previous, token)
            .trim_start_matches(['*', '('])
            .starts_with(char::is_uppercase);
        let bare = token.trim_matches(|c: char| !c.is_alphanumeric());
        let is_number = bare.starts_with(|c: char| c.is_ascii_digit()) && !follows_name;
        is_number || (bare.contains('/') && bare.contains('.'))
    })
}

fn says_something(text: &str) -> bool {
    prose::has_substance(text) || (prose::telling_words(text).next().is_some() && text.contains('`'))
}

fn gives_order(text: &str) -> bool {
    let mut clauses = sentences(text).flat_map(|sentence| sentence.split(':')).take(8);
    !text.starts_with(['"', '“']) && clauses.any(is_order) && says_something(text)
}

fn is_order(sentence: &str) -> bool {
    let opens_with_verb = |clause: &str| {
        let clause = clause.trim_start_matches(|c: char| !c.is_alphanumeric());
        let opening = &clause[..clause.floor_char_boundary(16)];
        let lead_in = LEAD_INS.find_in(opening).find(|(start, _)| *start == 0).map_or(0, |(_, end)| end);
        let mut words = words(&clause[lead_in..]);
        words.next().is_some_and(prose::is_verb) && words.next().is_some()
    };
    opens_with_verb(sentence) || sentence.split_once(", ").is_some_and(|(_, main)| opens_with_verb(main))
}
