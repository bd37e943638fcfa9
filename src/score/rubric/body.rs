//! A skill's body as lines that say something, each with the topic of the section that holds it.

use rustc_hash::FxHashSet;

use crate::text::outline::{Heading, list_item};
use crate::text::source::lines;
use crate::text::split::{sentences, words};
use crate::text::words::{Cues, Needles};
use crate::text::{Parsed, prose};

/// A long line counts as one line for each so many bytes.
const BYTES_PER_LINE: usize = 100;

static SCAFFOLD: Needles = Needles::new(&[
    "[TODO",
    "[todo",
    "[Todo",
    "TODO:",
    "[TBD",
    "TBD:",
    "FIXME:",
    "[PLACEHOLDER",
    "Lorem ipsum",
]);
static STEP_TITLES: Cues =
    Cues::new("step|phase|stage|paso|étape|schritt|passo|шаг|步骤|阶段|第|ステップ|단계");
static LEAD_INS: Cues =
    Cues::new("first|then|next|finally|always|now|please|you must|you should|afterwards|only");
static CONDITIONS: Cues = Cues::new("if|when|before|after|once|for each|for every|to|unless");
static TOPICS: [(Topic, &Cues); 5] = [
    (Topic::Success, &SUCCESS),
    (Topic::Output, &OUTPUT),
    (Topic::Examples, &EXAMPLES),
    (Topic::Occasions, &OCCASIONS),
    (Topic::Catalogue, &CATALOGUE),
];
static SUCCESS: Cues = Cues::new(
    "success*|criteria|verif*|validation|checklist|done|acceptance|quality|complet*|self-check|验收|验证|成功|检查|完成",
);
static OUTPUT: Cues = Cues::new(
    "output*|result*|deliverable*|returns|report format|report structure|response*|what you get|输出|产出|交付|出力|\
     salida|sortie|ausgabe|saída",
);
static EXAMPLES: Cues = Cues::new(
    "example*|usage|sample*|try|示例|例子|用法|使用例|예시|ejemplo*|exemple*|beispiel*|exemplo*|пример*",
);
static OCCASIONS: Cues = Cues::new("when to*|trigger*|use case*|activat*|routing|触发|适用|场景");
static CATALOGUE: Cues =
    Cues::new("capabilit*|features|integration*|target process*|dependencies|related*|see also");

/// What a section's heading promises. Only what the section holds can earn a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Success,
    Output,
    Examples,
    /// When to use the skill.
    Occasions,
    /// What the skill can do, as against how.
    Catalogue,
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

#[derive(Debug)]
pub struct Line<'a> {
    /// Without its list mark.
    pub text: &'a str,
    pub form: Form,
    pub topic: Topic,
}

#[derive(Debug)]
pub struct Body<'a> {
    /// No blank line, comment, scaffold text or repeat is among them.
    pub lines: Vec<Line<'a>>,
    /// Lines with text, or as many as its bytes would fill, whichever is more.
    pub length: usize,
    /// Long lines of prose that stand earlier too.
    pub repeats: usize,
    pub is_english: bool,
}

impl<'a> Body<'a> {
    pub fn of(parsed: &'a Parsed) -> Self {
        let (text, outline) = (parsed.text(), &parsed.outline);
        let mut body = Self { lines: Vec::new(), length: 0, repeats: 0, is_english: true };
        let mut headings = outline.headings.iter().peekable();
        let mut topic = Topic::Other;
        let mut seen = FxHashSet::default();
        for (start, raw) in lines(text, parsed.frontmatter.body_start) {
            let trimmed = raw.trim();
            body.length += usize::from(!trimmed.is_empty());
            let heading = headings.next_if(|heading| heading.title.start() <= start + raw.len());
            if let Some(heading) = heading {
                topic = topic_of(parsed, heading);
            }
            let is_hidden = outline.is_in_comment(start + raw.len() - raw.trim_start().len());
            if is_hidden || !trimmed.contains(char::is_alphanumeric) || before_scaffold(trimmed) != trimmed {
                continue;
            }
            let Some((text, form)) = classify(parsed, start, trimmed, heading) else { continue };
            if seen.insert(text) {
                body.lines.push(Line { text, form, topic });
            } else {
                body.repeats += usize::from(form.is_prose() && prose::long_line(text).is_some());
            }
        }
        body.length = body.length.max(parsed.body().len() / BYTES_PER_LINE);
        let sample: Vec<_> = body.prose().take(40).map(|line| line.text).collect();
        body.is_english = prose::is_english(&sample.join(" "));
        body
    }

    pub fn prose(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.form.is_prose())
    }

    pub fn steps(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.is_step())
    }
}

impl Form {
    pub fn is_prose(self) -> bool {
        !matches!(self, Self::Sample | Self::Command | Self::Code)
    }
}

impl Line<'_> {
    /// Something to do: a numbered item, a command, or a sentence that gives an order.
    fn is_step(&self) -> bool {
        let is_about_the_skill = matches!(self.topic, Topic::Catalogue | Topic::Occasions);
        match self.form {
            Form::Command => !self.text.starts_with('#'),
            Form::Code | Form::Sample => false,
            Form::Numbered | Form::StepTitle => !is_about_the_skill && self.says_something(),
            Form::Row => self.text.contains(".md") && self.topic != Topic::Catalogue,
            Form::Bullet | Form::Prose => !is_about_the_skill && self.gives_order(),
        }
    }

    /// Two telling words, or one and something exact.
    pub fn says_something(&self) -> bool {
        prose::has_substance(self.text)
            || (prose::telling_words(self.text).next().is_some() && self.text.contains('`'))
    }

    pub fn gives_order(&self) -> bool {
        let is_quoted = self.text.starts_with(['"', '“']);
        !is_quoted
            && sentences(self.text).flat_map(|sentence| sentence.split(':')).take(8).any(is_order)
            && self.says_something()
    }

    /// Whether it holds code, a number, a path or a quotation.
    pub fn is_exact(&self) -> bool {
        !self.form.is_prose() || self.text.contains(|c: char| c.is_ascii_digit() || "`/\"|".contains(c))
    }
}

fn is_order(sentence: &str) -> bool {
    let mut clause = sentence.trim_start_matches(|c: char| !c.is_alphanumeric());
    if let Some((_, main)) = clause.split_once(", ").filter(|_| CONDITIONS.starts(clause)) {
        clause = main;
    }
    let opening = &clause[..clause.floor_char_boundary(16)];
    let lead_in = LEAD_INS.find_in(opening).find(|(start, _)| *start == 0).map_or(0, |(_, end)| end);
    let mut words = words(&clause[lead_in..]);
    words.next().is_some_and(prose::is_verb) && words.next().is_some()
}

/// The text up to where scaffold text starts.
pub fn before_scaffold(text: &str) -> &str {
    SCAFFOLD.find_in(text).next().map_or(text, |(start, _)| &text[..start])
}

/// The topic of the nearest heading that has one. The document's title has none.
fn topic_of(parsed: &Parsed, heading: &Heading) -> Topic {
    let over = parsed.outline.headings_over(heading.title.start());
    let is_title = |heading: &Heading| {
        heading.level == 1
            && parsed.outline.headings.first().is_some_and(|first| first.title == heading.title)
    };
    let topic = over.filter(|heading| !is_title(heading)).find_map(|heading| {
        let title = heading.title.of(parsed.text());
        TOPICS.iter().find(|(_, cues)| cues.any_in(title)).map(|(topic, _)| *topic)
    });
    topic.unwrap_or(Topic::Other)
}

/// `None` for a line that only marks structure.
fn classify<'a>(
    parsed: &'a Parsed,
    start: usize,
    line: &'a str,
    heading: Option<&Heading>,
) -> Option<(&'a str, Form)> {
    let text = parsed.text();
    if let Some(fence) = parsed.outline.fence_at(start) {
        let form = match (fence.is_shell(text), fence.is_text(text)) {
            (true, _) => Form::Command,
            (_, true) => Form::Sample,
            _ => Form::Code,
        };
        return (fence.span.start() != start).then_some((line, form));
    }
    if let Some(heading) = heading {
        let title = heading.title.of(text);
        let is_step = STEP_TITLES.starts(title) || title.starts_with(|c: char| c.is_ascii_digit());
        return match (is_step && !is_empty(parsed, heading), line.starts_with("**")) {
            (true, _) => Some((title, Form::StepTitle)),
            (false, true) if words(title).count() > 4 => Some((title, Form::Prose)),
            _ => None,
        };
    }
    Some(match list_item(line) {
        Some(item) if line.starts_with(|c: char| c.is_ascii_digit()) => (item, Form::Numbered),
        Some(item) => (item, Form::Bullet),
        None if line.starts_with('|') => (line, Form::Row),
        None => (line.trim_start_matches(['>', ' ']), Form::Prose),
    })
}

pub fn is_empty(parsed: &Parsed, heading: &Heading) -> bool {
    !heading.content.of(parsed.text()).contains(char::is_alphanumeric)
}
