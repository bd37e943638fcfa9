//! Whether a run of capitalised words stands where a company or a person would.

use super::Bearer;
use super::runs::{self, is_coined, is_company_ending, is_job};
use crate::base::span::Span;
use crate::model::Entry;
use crate::text::prose::is_function_word;
use crate::text::split::words;
use crate::text::summary::{is_example, prose_lines, role_line};
use crate::text::words::{Cues, Words};

static EMPLOYING: Cues = Cues::new(
    "at|for|ceo of|cfo of|cmo of|cpo of|cto of|coo of|founder of|co-founder of|owner of|president of|on behalf of",
);
static CASTING: Cues = Cues::new("you are|you're|act as");
static HELPING: Cues =
    Cues::new("help|helps|helping|assist|assisting|advise|advising|coaching|remind|serving");
/// "A former partner at …" gives the model a past; it does not say whom the skill serves.
static PAST: Cues = Cues::new("former*|ex|previous*|trained|years|worked|spent|like|style|known|famous");
static DENYING: Cues = Cues::new("not for|never for");
static CONSULTING: Cues = Cues::new(
    "approved by|signed by|signed off by|sign-off from|approval from|check with|escalate to|ask|contact|notify|cc|\
     founder|co-founder|ceo|owner",
);
static FOUNDING: Cues = Cues::new("founder|co-founder|owner");
static COMPANY_LABELS: Cues = Cues::new("company|company name|organisation|organization");
static PLACEHOLDERS: Words = Words::new("acme doe smith foo");

/// What the place of a run shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Name(Bearer),
    /// It stands before a job, as a company would, but so would "Frugal" or "Night".
    BeforeJob,
    /// Two words in the body, as a person's name would be.
    TwoWords,
}

/// The role, the description and the title, each with what it is called.
pub fn headline(skill: &Entry) -> impl Iterator<Item = (Span, &'static str)> {
    let title = skill.parsed.outline.title();
    let parts = [
        (role_line(&skill.parsed).map(|(start, line)| Span::at(start, line)), "role"),
        (skill.frontmatter().get("description").map(|field| field.node.span), "description"),
        (title.map(|heading| heading.title), "title"),
    ];
    parts.into_iter().filter_map(|(span, part)| Some((span?, part)))
}

pub fn find(skill: &Entry) -> Vec<(&str, Shown)> {
    let text = skill.text();
    let takes_arguments = role_line(&skill.parsed).is_some_and(|(_, line)| line.contains("$ARGUMENTS"));
    let mut found = Vec::new();
    for (passage, part) in headline(skill) {
        let shown = |run: Span| Some((run.of(text), in_headline(skill, run, part, takes_arguments)?));
        found.extend(runs::find(skill, passage).into_iter().filter_map(shown));
    }
    // The skill's own lower-case use of a word shows it to be an ordinary one.
    found.retain(|(name, _)| name.contains(' ') || !text.contains(&format!(" {} ", name.to_lowercase())));
    for (start, line) in prose_lines(&skill.parsed).filter(|(start, _)| !is_example(&skill.parsed, *start)) {
        let shown = |run: Span| Some((run.of(text), in_body(skill, run)?));
        found.extend(runs::find(skill, Span::at(start, line)).into_iter().filter_map(shown));
    }
    found.retain(|(name, _)| !name.split(' ').any(|word| PLACEHOLDERS.contains_any_case(word)));
    found
}

fn in_headline(skill: &Entry, run: Span, part: &str, takes_arguments: bool) -> Option<Shown> {
    let (before, after) = skill.parsed.source.sentence(run);
    let name = run.of(skill.text());
    let next = words(after).next().unwrap_or_default();
    let is_before_job = |rest: &str| {
        let phrase = rest.split([',', '.', ';', ':', '(']).next().unwrap_or_default();
        phrase.split_whitespace().take(4).take_while(|word| !is_function_word(word)).any(is_job)
    };
    if PAST.any_in(before) || DENYING.ends(before) {
        return None;
    }
    if is_company_ending(next) || name.rsplit_once(' ').is_some_and(|(_, last)| is_company_ending(last)) {
        return Some(Shown::Name(Bearer::Company));
    }
    if let Some(owned) = after.strip_prefix("'s").or_else(|| after.strip_prefix("’s")) {
        // "Porter's Five Forces" is a method; "Marta's assistant" is a post.
        if is_before_job(owned) {
            return Some(Shown::Name(Bearer::Unknown));
        }
        // "You are Marta's memory" may also cast the model as somebody famous, who has two names.
        let is_familiar = !name.contains(' ');
        let shown = if is_familiar { Shown::Name(Bearer::Unknown) } else { Shown::BeforeJob };
        return CASTING.ends(before).then_some(shown);
    }
    // In "for Blender scenes" the name only describes something else.
    let ends_phrase = !after.starts_with(' ')
        || !after.trim_start().starts_with(char::is_alphabetic)
        || is_function_word(next);
    let is_served = EMPLOYING.ends(before) || HELPING.ends(before);
    if is_served
        && after.strip_prefix(", ").is_some_and(|rest| FOUNDING.starts(rest.trim_start_matches("the ")))
    {
        return Some(Shown::Name(Bearer::Person));
    }
    if EMPLOYING.ends(before) && ends_phrase && !takes_arguments {
        // "An analyst for Delaware Corporations" serves a kind of client, and "Tips for Outputs" has a topic.
        let is_kind = name.ends_with('s') && (before.contains(" a ") || before.contains(" an "));
        let is_listed = after.strip_prefix(", ").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let is_topic = !words(before).any(is_job) && (part == "title" || is_listed);
        let is_doubtful = before.ends_with("for ") && (is_kind || is_topic);
        return Some(if is_doubtful { Shown::BeforeJob } else { Shown::Name(Bearer::Company) });
    }
    if HELPING.ends(before) && (ends_phrase || !next.ends_with('s')) {
        return Some(Shown::Name(Bearer::Unknown));
    }
    if !is_before_job(after) || takes_arguments || before.ends_with(" a ") || before.ends_with(" an ") {
        return None;
    }
    // Before a job in lower case the capital was chosen; in a title every word has one.
    let is_marked = is_coined(name) || next.starts_with(char::is_lowercase);
    Some(if is_marked && before.ends_with("are the ") {
        Shown::Name(Bearer::Company)
    } else {
        Shown::BeforeJob
    })
}

fn in_body(skill: &Entry, run: Span) -> Option<Shown> {
    let before = skill.parsed.source.before(run.start());
    let label = before.trim_matches(|c: char| !c.is_alphabetic());
    if before.contains([':', '|']) && COMPANY_LABELS.find_in(label).any(|found| found == (0, label.len())) {
        return Some(Shown::Name(Bearer::Company));
    }
    let after = skill.parsed.source.after(run.end());
    let is_whole = !after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_two_words = run.of(skill.text()).split(' ').count() == 2 && is_whole;
    is_two_words.then(|| if CONSULTING.ends(before) { Shown::Name(Bearer::Person) } else { Shown::TwoWords })
}
