//! A skill's body as lines that say something, each with the topic of the section that holds it.

use rustc_hash::FxHashSet;

use super::line::{Form, Line, Topic};
use crate::base::span::Span;
use crate::text::outline::{Heading, list_item};
use crate::text::source::lines;
use crate::text::split::{ends_sentence, is_unspaced, words};
use crate::text::words::{Cues, Needles};
use crate::text::{Parsed, prose};

/// A long line counts as one line for each so many bytes.
const BYTES_PER_LINE: usize = 100;
/// A share of fewer lines than this would say nothing.
const FEWEST_JUDGED: usize = 3;
/// The fewest words in which an order says how, and not only what.
const SHORTEST_ORDER: usize = 6;
/// Fewer general lines than this are no burden.
const BURDEN_LINES: usize = 10;
/// A body with a smaller share of specific lines is vague.
const VAGUE_PERCENT: usize = 30;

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
static TOPICS: [(Topic, &Cues); 4] = [
    (Topic::Success, &SUCCESS),
    (Topic::Output, &OUTPUT),
    (Topic::Examples, &EXAMPLES),
    (Topic::Occasions, &OCCASIONS),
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

#[derive(Debug)]
pub struct Body<'a> {
    /// No blank line, comment, scaffold text or repeat is among them.
    pub lines: Vec<Line<'a>>,
    /// Lines with text, or as many as its bytes would fill, whichever is more.
    pub length: usize,
    /// Long lines of prose that stand earlier too.
    pub repeats: usize,
    pub is_english: bool,
    /// Whether it is in a language whose conditions can be recognised: English, Chinese, Japanese or Korean.
    pub shows_conditions: bool,
}

impl<'a> Body<'a> {
    pub fn of(parsed: &'a Parsed) -> Self {
        let text = parsed.text();
        let (mut lines, mut repeats, mut seen) = (Vec::new(), 0, FxHashSet::default());
        for (span, form, topic) in pieces(parsed) {
            let line = span.of(text);
            if seen.insert(line) {
                lines.push(Line::new(line, span.start(), form, topic));
            } else {
                repeats += usize::from(form.is_prose() && prose::long_line(line).is_some());
            }
        }
        let filled = parsed.body().lines().filter(|line| !line.trim().is_empty()).count();
        let sample = lines.iter().filter(|line| line.form.is_prose()).take(40).map(|line| line.text);
        let sample = sample.collect::<Vec<_>>().join(" ");
        let is_english = prose::is_english(&sample);
        Self {
            lines,
            length: filled.max(parsed.body().len() / BYTES_PER_LINE),
            repeats,
            is_english,
            shows_conditions: is_english || sample.contains(is_unspaced),
        }
    }

    pub fn prose(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.form.is_prose())
    }

    /// The prose that should guide the work.
    pub fn guidance(&self) -> impl Iterator<Item = &Line<'a>> {
        self.prose().filter(|line| !line.is_aside)
    }

    /// Whether a model can act on the line: it is specific, or an order in full.
    pub fn is_actionable(&self, line: &Line) -> bool {
        // An order in another language cannot be told from a statement.
        line.is_specific() || (line.length >= SHORTEST_ORDER && (!self.is_english || line.gives_order))
    }

    /// Whether most of it is general, and it is not just a few plain instructions.
    pub fn is_padded(&self) -> bool {
        let specific = self.share(Line::is_specific);
        let is_lean =
            specific.failing < BURDEN_LINES && self.share(|line| self.is_actionable(line)).percent() >= 50;
        specific.percent() < 50 && !is_lean
    }

    pub fn commands(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.form == Form::Command && line.is_exact)
    }

    /// Whether it gives no command, and is so padded that a specific line is the exception.
    pub fn is_vague(&self) -> bool {
        self.shows_conditions
            && self.commands().next().is_none()
            && self.share(Line::is_specific).percent() < VAGUE_PERCENT
            && self.is_padded()
    }

    /// How much of the guidance passes a test. A body of commands alone is judged by those.
    pub fn share(&self, test: impl Fn(&Line<'a>) -> bool) -> Share<'a> {
        let mut lines: Vec<_> = self.guidance().collect();
        if lines.len() < FEWEST_JUDGED {
            lines.extend(self.commands());
        }
        let (passing, failing): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| test(line));
        let example = failing.get(failing.len() / 2).map(|line| line.text);
        Share { passing: passing.len(), failing: failing.len(), example }
    }
}

#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub passing: usize,
    pub failing: usize,
    /// A line that fails.
    example: Option<&'a str>,
}

impl Share<'_> {
    /// Too few lines count as if others that fail made up the number.
    pub fn percent(self) -> usize {
        self.passing * 100 / (self.passing + self.failing).max(FEWEST_JUDGED)
    }

    /// "2 of 9 lines hold …"
    pub fn describe(self, thing: &str) -> String {
        match (self.passing, self.passing + self.failing) {
            (0, _) => format!("No line of its own holds {thing}"),
            (1, 1) => format!("Its one line of guidance is all that holds {thing}"),
            (1, all) => format!("Only 1 of {all} lines holds {thing}"),
            (some, all) => format!("Only {some} of {all} lines hold {thing}"),
        }
    }

    /// The same, with a line that fails.
    pub fn shortfall(self, thing: &str) -> String {
        let example = self.example.map(|line| format!("; a typical line is {}", prose::cite(line)));
        self.describe(thing) + &example.unwrap_or_default()
    }
}

/// Where each line's text lies, with wrapped sentences joined.
fn pieces(parsed: &Parsed) -> Vec<(Span, Form, Topic)> {
    let (text, outline) = (parsed.text(), &parsed.outline);
    let mut pieces: Vec<(Span, Form, Topic)> = Vec::new();
    let mut headings = outline.headings.iter().peekable();
    let (mut topic, mut may_wrap) = (Topic::Other, false);
    for (start, raw) in lines(text, parsed.frontmatter.body_start) {
        let trimmed = raw.trim();
        let end = start + raw.trim_end().len();
        let heading = headings.next_if(|heading| heading.title.start() <= start + raw.len());
        if let Some(heading) = heading {
            topic = topic_of(parsed, heading);
        }
        // The row over a table's rule only names its columns.
        if trimmed.starts_with('|') && trimmed.contains("--") && !trimmed.contains(char::is_alphanumeric) {
            pieces.pop_if(|(_, form, _)| *form == Form::Row);
        }
        let is_shown = trimmed.contains(char::is_alphanumeric)
            && !outline.is_in_comment(end - trimmed.len())
            && before_scaffold(trimmed) == trimmed;
        let piece =
            is_shown.then(|| classify(parsed, Span::new(end - trimmed.len(), end), heading)).flatten();
        match (piece, pieces.last_mut()) {
            (Some((_, Form::Prose)), Some((last, ..)))
                if may_wrap && !ends_sentence(text, start - 1, '\n') =>
            {
                *last = Span::new(last.start(), end);
            }
            _ => pieces.extend(piece.map(|(span, form)| (span, form, topic))),
        }
        may_wrap = matches!(piece, Some((_, Form::Prose | Form::Bullet | Form::Numbered)));
    }
    pieces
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

/// A line's text without its marks. `None` for a line that only marks structure.
fn classify(parsed: &Parsed, span: Span, heading: Option<&Heading>) -> Option<(Span, Form)> {
    let text = parsed.text();
    let line = span.of(text);
    if let Some(fence) = parsed.outline.fence_at(span.end() - 1) {
        let form = match (fence.is_shell(text), fence.is_text(text)) {
            (true, _) => Form::Command,
            (_, true) => Form::Sample,
            _ => Form::Code,
        };
        return (!line.contains("```") && !line.contains("~~~")).then_some((span, form));
    }
    if let Some(heading) = heading {
        let title = heading.title.of(text);
        let is_step = STEP_TITLES.starts(title) || title.starts_with(|c: char| c.is_ascii_digit());
        return match (is_step && !is_empty(parsed, heading), line.starts_with("**")) {
            (true, _) => Some((heading.title, Form::StepTitle)),
            (false, true) if words(title).count() > 4 => Some((heading.title, Form::Prose)),
            _ => None,
        };
    }
    let (rest, form) = match list_item(line) {
        Some(item) if line.starts_with(|c: char| c.is_ascii_digit()) => (item, Form::Numbered),
        Some(item) => (item, Form::Bullet),
        None if line.starts_with('|') => (line, Form::Row),
        None if line.starts_with('<') && line.ends_with('>') && !line.contains(' ') => return None,
        None => (line.trim_start_matches(['>', ' ']), Form::Prose),
    };
    Some((Span::new(span.end() - rest.len(), span.end()), form))
}

pub fn is_empty(parsed: &Parsed, heading: &Heading) -> bool {
    !heading.content.of(parsed.text()).contains(char::is_alphanumeric)
}
