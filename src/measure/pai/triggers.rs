//! Which of PAI's eight kinds of trigger phrase a skill lists.

use serde::Serialize;

use super::layout::words_of;
use crate::model::Entry;
use crate::resolve::pai::{Style, routing};
use crate::text::outline::{Heading, list_item};
use crate::text::prose;
use crate::text::split::{stem, words};
use crate::text::words::{Cues, Words};

pub const FEWEST_CATEGORIES: usize = 5;
const MOST_PHRASES: usize = 400;

static HEADINGS: Cues = Cues::new("when to activate|activation trigger*|when to use|when to invoke");
static KEYWORD: Cues = Cues::new("use when");
static POLITENESS: Words =
    Words::new("just please can could you let s lets user users wants want asks to needs");
static MODIFIERS: Cues = Cues::new(
    "basic|quick*|simple|fast|brief|short|light|minimal|comprehensive|deep|full|complete|thorough|detailed|extensive|\
     advanced|in-depth|super|entire|whole|rough",
);
static PREPOSITIONS: Words = Words::new("on for about of from with into against in to at");
static USE_CASES: Cues = Cues::new(
    "i|i'm|we|my|our|help me|need*|want*|how do|how can|how to|can't|cannot|won't|keeps|so that|why|problem*|trouble|\
     stuck|broken|failing|blocking|blocked|before|prepare|preparing",
);
static RESULTS: Cues = Cues::new(
    "find|discover|get|show|give me|tell me|extract|retrieve|fetch|pull|list|identify|look up|what is|what are|who is",
);
static METHODS: Cues = Cues::new("use|using|via|api|cli|mcp");
static CASUAL: Cues = Cues::new("just|super|some|can you|could you|please|me|my|i|let's|hey|quick|can't");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    CoreName,
    ActionVerbs,
    Modifiers,
    Prepositions,
    Synonyms,
    UseCase,
    Result,
    Tool,
}

impl Category {
    pub const ALL: [Self; 8] = [
        Self::CoreName,
        Self::ActionVerbs,
        Self::Modifiers,
        Self::Prepositions,
        Self::Synonyms,
        Self::UseCase,
        Self::Result,
        Self::Tool,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::CoreName => "Core Skill Name",
            Self::ActionVerbs => "Action Verbs",
            Self::Modifiers => "Modifiers",
            Self::Prepositions => "Prepositions",
            Self::Synonyms => "Synonyms",
            Self::UseCase => "Use Case Oriented",
            Self::Result => "Result-Oriented",
            Self::Tool => "Tool/Method Specific",
        }
    }

    /// The kind of phrase that would meet it.
    pub fn wanted(self) -> &'static str {
        match self {
            Self::CoreName => "one with the skill's name",
            Self::ActionVerbs => "one that opens with a verb",
            Self::Modifiers => "one that says how quick or thorough to be",
            Self::Prepositions => "one that names a target after \"for\", \"on\" or \"from\"",
            Self::Synonyms => "one with another word for the job",
            Self::UseCase => "one that states the user's need or problem",
            Self::Result => "one that asks to find, get or show the result",
            Self::Tool => "one that names the tool or method",
        }
    }

    fn is_met_by(self, phrase: &str, name: &[String]) -> bool {
        let has_name = || {
            let phrase = phrase.to_lowercase();
            name.iter().any(|word| phrase.contains(stem(word)))
        };
        match self {
            Self::CoreName => has_name(),
            Self::ActionVerbs => {
                words(phrase).find(|word| !POLITENESS.contains_any_case(word)).is_some_and(|word| {
                    prose::is_verb(word) && !RESULTS.any_in(word) && word.len() < phrase.len()
                })
            }
            Self::Modifiers => MODIFIERS.any_in(phrase),
            Self::Prepositions => {
                // In "summarise for...", the dots stand for the target.
                let open_end = ["...", "…"].into_iter().find(|dots| phrase.trim_end().ends_with(dots));
                let words: Vec<_> = words(phrase).chain(open_end).collect();
                words.windows(3).any(|run| {
                    PREPOSITIONS.contains(run[1]) && !POLITENESS.contains(run[0]) && run[0] != "need"
                })
            }
            Self::Synonyms => !has_name() && prose::telling_words(phrase).next().is_some(),
            Self::UseCase => USE_CASES.any_in(phrase) && words(phrase).count() > 3,
            Self::Result => RESULTS.any_in(phrase),
            Self::Tool => METHODS.any_in(phrase) || phrase.contains('`'),
        }
    }
}

#[derive(Debug)]
pub struct Triggers<'a> {
    /// The "When to Activate This Skill" section.
    pub section: Option<&'a Heading>,
    pub phrases: Vec<&'a str>,
    /// Each category with the phrase that meets it.
    pub coverage: [(Category, Option<&'a str>); 8],
    /// Most categories can be told only in English.
    pub is_english: bool,
}

impl<'a> Triggers<'a> {
    /// The classic style lists its triggers in a section. TitleCase has them in its description and routes.
    pub fn of(skill: &'a Entry, style: Style) -> Self {
        let text = skill.text();
        let titled = || {
            skill
                .parsed
                .outline
                .sections()
                .filter(|heading| HEADINGS.any_in(&heading.title.of(text).replace('\u{a0}', " ")))
        };
        let is_canonical = |heading: &&Heading| heading.title.of(text).to_lowercase().contains("activat");
        let section = titled().find(is_canonical).or_else(|| titled().next());
        let listed = section.map_or("", |section| section.content.of(text));
        let mut phrases: Vec<&str> = listed.lines().flat_map(phrases_in).take(MOST_PHRASES).collect();
        if style == Style::TitleCase {
            phrases.extend(described_phrases(skill));
            let routes = routing::headings(skill).take(1).map(|heading| heading.content.of(text));
            phrases.extend(routes.flat_map(prose::quoted).take(MOST_PHRASES));
        }
        let mut name = words_of(&skill.name);
        name.retain(|word| !prose::is_function_word(word));
        let mut shown = Vec::new();
        let coverage = Category::ALL.map(|category| {
            let meeting = || phrases.iter().copied().filter(|phrase| category.is_met_by(phrase, &name));
            let phrase = meeting().find(|phrase| !shown.contains(phrase)).or_else(|| meeting().next());
            shown.extend(phrase);
            (category, phrase)
        });
        Self { section, is_english: prose::is_english(&phrases.join(" ")), phrases, coverage }
    }

    pub fn covered(&self) -> usize {
        self.coverage.iter().filter(|(_, phrase)| phrase.is_some()).count()
    }

    /// The categories that every skill can meet, and this one does not.
    pub fn lacking(&self) -> impl Iterator<Item = Category> {
        let unmet = self.coverage.iter().filter(|(_, phrase)| phrase.is_none());
        unmet.map(|(category, _)| *category).filter(|category| *category != Category::Tool)
    }

    pub fn casual_phrase(&self) -> Option<&'a str> {
        self.phrases.iter().copied().find(|phrase| CASUAL.any_in(phrase))
    }
}

/// What follows `USE WHEN` in the description.
pub fn use_when(skill: &Entry) -> Option<&str> {
    let description = skill.description()?;
    KEYWORD.find_in(description).next().map(|(_, end)| &description[end..])
}

/// The description's triggers: its quoted phrases or, with none, the parts of its `USE WHEN` clause.
pub fn described_phrases(skill: &Entry) -> Vec<&str> {
    let quoted: Vec<_> = prose::quoted(skill.description().unwrap_or_default()).take(MOST_PHRASES).collect();
    if quoted.len() > 1 {
        return quoted;
    }
    let parts = use_when(skill).unwrap_or_default().split([',', ';', '\n', '、', '，']);
    let parts = parts.flat_map(|part| part.split(" OR ")).flat_map(|part| part.split(" or "));
    let trimmed = parts.map(|part| part.trim_matches([' ', '.', ':', '-']));
    trimmed.filter(|part| part.contains(char::is_alphabetic)).take(MOST_PHRASES).collect()
}

/// A line's quoted phrases or, with none, the list item after its label.
fn phrases_in(line: &str) -> Vec<&str> {
    let quoted: Vec<_> = prose::quoted(line).collect();
    match list_item(line) {
        Some(item) if quoted.is_empty() => {
            let item = item.split_once(':').map_or(item, |(_, rest)| rest).trim_matches([' ', '*']);
            Vec::from_iter(Some(item).filter(|item| !item.is_empty()))
        }
        _ => quoted,
    }
}
