//! What the words attached to a reference say of it. A word elsewhere in its sentence or file says nothing.

mod labels;
mod table;

use std::cell::OnceCell;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use table::{CUES, Cue};

use super::Parsed;
use super::words::Pattern;
use crate::base::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// The reader is to run it.
    Runs,
    /// The reader is sent to it.
    Points,
    /// It is called a skill, a command or an agent.
    Skill,
    Command,
    Agent,
    /// It is presented as one of the skill's files.
    Bundled,
    /// With [`Self::Present`], as good as [`Self::Optional`].
    Supposes,
    Present,
    /// It may be absent.
    Optional,
    Negated,
    /// It is called a route, a package or the like.
    OtherThing,
    /// It is what the user types to call this skill.
    Alias,
    /// It is made or removed by the step.
    Output,
    /// It belongs to the user's project.
    Project,
    Retired,
    Planned,
    Example,
    /// It is shown as a right or a wrong way to write something.
    Specimen,
    /// Another project or product has it.
    Elsewhere,
}

/// Where a cue must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Side {
    /// Just before the reference, or the series that it is part of.
    Before,
    /// There, or just before its verb.
    Ahead,
    /// Just after it, or its series.
    After,
    /// In the label of its line, list, column or section.
    Label,
    /// In the step before.
    Step,
}

const SIDES: [Side; 5] = [Side::Before, Side::Ahead, Side::After, Side::Label, Side::Step];
const MARKS: &[char] = &['`', '*', '"', '\'', '“', '”', '‘', '’', '「', '」', ' ', '\t', '\r', '\n'];

/// A link's text, or the earlier items of a series. What lies between two code spans ends in a blank, and is no item.
static EARLIER_ITEMS: Pattern = Pattern::new(
    r"(?:(?:`[^`]*[^` ]`|\*\*[^*]*[^* ]\*\*|/[a-z][a-z0-9:-]*|\[[^\]]*\]\([^)]*\))(?: *(?:[,、/+→]|->|and|or|then|和|或))+[ \n]*)*(?:\[[^\]]*\]\()?[`*\x22/$@.\[]*$",
);
static LATER_ITEMS: Pattern =
    Pattern::new(r"^(?:(?: *(?:[,、/+]|and|or|和|或))+ *(?:`[^`]+`|\*\*[^*]+\*\*))+");
/// What may stand between a cue and the reference without parting them.
static OPENING: Pattern = Pattern::new(
    r"(?:(?:(?:^|[ (])(?:the|an?|our|your|its|le|la|skills?|(?:slash )?command|script|file|template)|[:：(（])[ *\n]*)+$",
);
static CLOSING: Pattern = Pattern::new(
    r"^(?:[ *\n]*(?:(?:skills?|command|script|file|is|are|was|were|has been|only)(?: |$)|技能|[,，(（]))+",
);

/// One reference, with the text that is attached to it, in lower case.
pub struct Attached<'a> {
    parsed: &'a Parsed,
    span: Span,
    /// Up to the reference, with and without its article.
    leads: [String; 2],
    tails: [String; 2],
    before_verbs: OnceCell<Vec<String>>,
    labels: OnceCell<Vec<String>>,
}

impl<'a> Attached<'a> {
    pub fn new(parsed: &'a Parsed, span: Span) -> Self {
        let before = unwrapped(parsed.source.sentence(span).0);
        let lead = without(&EARLIER_ITEMS, &before);
        let tail = unwrapped(rest_after(parsed, span));
        let tail = without(&LATER_ITEMS, &tail);
        Self {
            parsed,
            span,
            leads: [lead.to_owned(), without(&OPENING, lead).to_owned()],
            tails: [tail.to_owned(), without(&CLOSING, tail).to_owned()],
            before_verbs: OnceCell::new(),
            labels: OnceCell::new(),
        }
    }

    /// Whether a cue of this meaning is attached, on any side.
    pub fn says(&self, meaning: Meaning) -> bool {
        SIDES.into_iter().any(|side| self.says_on(meaning, side))
    }

    /// Leaves out the labels, which speak of many references at once.
    pub fn says_beside(&self, meaning: Meaning) -> bool {
        [Side::Before, Side::Ahead, Side::After].into_iter().any(|side| self.says_on(meaning, side))
    }

    pub fn is_invoked(&self) -> bool {
        self.says(Meaning::Runs) || self.says(Meaning::Points)
    }

    pub fn is_optional(&self) -> bool {
        self.says(Meaning::Optional) || (self.says(Meaning::Supposes) && self.says(Meaning::Present))
    }

    pub fn has_article(&self) -> bool {
        matches!(self.leads[0].rsplit([' ', '(', '\n']).next(), Some("the" | "our" | "your" | "le" | "la"))
    }

    /// "A `seed-sorter` skill", or "a separate `seed-sorter` skill", is any such skill.
    pub fn is_indefinite(&self) -> bool {
        !self.has_article()
            && self.leads[0].rsplit([' ', '(', '\n']).take(2).any(|word| ["a", "an"].contains(&word))
    }

    fn says_on(&self, meaning: Meaning, side: Side) -> bool {
        matcher(meaning, side).is_some_and(|cues| self.matches(side, cues))
    }

    fn matches(&self, side: Side, cues: &Regex) -> bool {
        let any = |texts: &[String]| texts.iter().any(|text| cues.is_match(text));
        match side {
            Side::Before => any(&self.leads),
            Side::Ahead => any(&self.leads) || any(self.before_verbs()),
            Side::After => any(&self.tails),
            Side::Label => {
                any(self.labels.get_or_init(|| labels::of(self.parsed, self.span, self.is_invoked())))
            }
            Side::Step => cues.is_match(&labels::step_before(self.parsed, self.span).to_lowercase()),
        }
    }

    /// The lead without its verb, and without two for "run `python x`".
    fn before_verbs(&self) -> &[String] {
        self.before_verbs.get_or_init(|| {
            let leads = std::iter::successors(without_verb(&self.leads[1]), |lead| without_verb(lead));
            leads.take(2).map(str::to_owned).collect()
        })
    }
}

/// In lower case, and on one line however it was wrapped.
fn unwrapped(text: &str) -> String {
    let text = text.to_lowercase();
    if text.contains('\n') { text.split('\n').map(str::trim).collect::<Vec<_>>().join(" ") } else { text }
}

fn without_verb(lead: &str) -> Option<&str> {
    let verbs = [Meaning::Runs, Meaning::Points].map(|meaning| matcher(meaning, Side::Before));
    let verb = verbs.into_iter().flatten().find_map(|verbs| verbs.captures(lead)?.name("cue"))?;
    Some(without(&OPENING, &lead[..verb.start()]))
}

/// The text without what the pattern matches at one of its ends, and without the marks that are left there.
fn without<'t>(pattern: &Pattern, text: &'t str) -> &'t str {
    let rest = match pattern.find(text) {
        Some(found) if found.end() == text.len() => &text[..found.start()],
        Some(found) => &text[found.end()..],
        None => text,
    };
    rest.trim_matches(MARKS)
}

/// What follows the reference, past the arguments in its code span or the end of its link.
fn rest_after(parsed: &Parsed, span: Span) -> &str {
    let (before, after) = (parsed.source.before(span.start()), parsed.source.after(span.end()));
    let is_in_code = parsed.outline.is_in_code_span(span.start());
    let closer =
        if before.ends_with("](") { after.find(')') } else { after.find('`').filter(|_| is_in_code) };
    let end = span.end() + closer.map_or(0, |closer| closer + 1);
    parsed.source.sentence(Span::new(span.start(), end)).1.trim_start_matches('*')
}

/// The cues of one meaning and side, as one expression that is compiled on first use.
fn matcher(meaning: Meaning, side: Side) -> Option<&'static Regex> {
    static MATCHERS: LazyLock<FxHashMap<(Meaning, Side), OnceLock<Regex>>> = LazyLock::new(|| {
        let keys = CUES.iter().flat_map(|cue| cue.sides.iter().map(|&side| (cue.meaning, side)));
        keys.map(|key| (key, OnceLock::new())).collect()
    });
    let cues = CUES.iter().filter(|cue| cue.meaning == meaning && cue.sides.contains(&side));
    Some(MATCHERS.get(&(meaning, side))?.get_or_init(|| compile(cues, side)))
}

fn compile<'c>(cues: impl Iterator<Item = &'c Cue>, side: Side) -> Regex {
    const START: &str = "(?:^|[^a-z0-9_.-])";
    const END: &str = "(?:$|[^a-z0-9_-])";
    let (start, end) = match side {
        Side::Before | Side::Ahead => (START, "$"),
        Side::After => ("^", END),
        Side::Label | Side::Step => (START, END),
    };
    let patterns: Vec<_> = cues.map(|cue| cue.pattern.replace('…', "(?:[!-~]+ ){0,5}")).collect();
    Regex::new(&format!("{start}(?<cue>{}){end}", patterns.join("|"))).expect("a test compiles every cue")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::text::source::Source;

    /// Whether a cue catches the reference that the sentence marks.
    fn catches(cue: &Cue, sentence: &str) -> bool {
        let (before, rest) = sentence.split_once('‹').unwrap();
        let (reference, after) = rest.split_once('›').unwrap();
        let parsed =
            Parsed::parse(Source::new(Path::new("a.md").into(), [before, reference, after].concat()));
        let attached = Attached::new(&parsed, Span::at(before.len(), reference));
        cue.sides.iter().any(|&side| attached.matches(side, &compile([cue].into_iter(), side)))
    }

    #[test]
    fn each_cue_alone_catches_its_sentence_and_none_catches_the_other() {
        let mut faults = Vec::new();
        for cue in CUES {
            let catchers = |sentence| -> Vec<_> {
                let alike = CUES.iter().filter(|other| other.meaning == cue.meaning);
                alike.filter(|other| catches(other, sentence)).map(|other| other.pattern).collect()
            };
            for (sentence, expected) in [(cue.catches, vec![cue.pattern]), (cue.spares, vec![])] {
                if catchers(sentence) != expected {
                    faults.push(format!("{sentence:?} is caught by {:?}", catchers(sentence)));
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
