//! Whether the description lets a model choose the skill.

use rustc_hash::FxHashSet;

use super::template::{Name, SharedLines};
use crate::base::phrase::count;
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::rules::loading::{description_too_long, value_truncated};
use crate::score::body::before_scaffold;
use crate::score::scorecard::{Check, Found, Outcome, marks_missed};
use crate::text::prose::{self, cite};
use crate::text::split::words;
use crate::text::words::Cues;

/// Distinctive words: a description with fewer says nothing in particular.
const SPECIFIC_WORDS: usize = 6;
const AMPLE_WORDS: usize = 10;

static OCCASIONS: Cues = Cues::new(
    "when|whenever|use for|use to|use if|use on|use in|use during|use before|use after|use it|use this|used for|used to|\
     use proactively|trigger*|invoke*|activate*|if the user|if you|if asked|asked to|asks to|asks for|on request*|\
     for requests|for questions|for any|for tasks|ideal for|useful for|best for|good for|suited to|meant for|\
     intended for|applies to|reach for|any time|anytime|in response to|before|after|during|\
     cuando|quand|lorsqu*|wenn|sobald|quando|wanneer|когда|当|时|用于|适用|触发|用户|とき|場合|際|때|경우",
);

struct Description<'a> {
    text: &'a str,
    /// The clause that says when, from its first word on.
    occasion: Option<&'a str>,
    distinct_words: usize,
    is_stuffed: bool,
    is_english: bool,
}

impl<'a> Description<'a> {
    fn new(text: &'a str, when_to_use: Option<&'a str>) -> Self {
        let (distinct_words, all) = (prose::distinct_words(text), prose::telling_words(text).count());
        let is_english = prose::is_english(text);
        let is_stuffed = (all >= 6 && distinct_words * 5 < all * 2) || (is_english && is_keyword_list(text));
        let occasion = when_to_use.filter(|text| prose::has_substance(text)).or_else(|| occasion(text));
        Self { text, occasion, distinct_words, is_stuffed, is_english }
    }

    fn says_something(&self) -> bool {
        self.says_what() || self.occasion.is_some() || self.distinct_words >= SPECIFIC_WORDS
    }

    fn says_what(&self) -> bool {
        let opening = self.occasion.and_then(|clause| self.text.strip_suffix(clause)).unwrap_or(self.text);
        !self.is_stuffed && (prose::has_substance(opening) || self.distinct_words >= SPECIFIC_WORDS)
    }
}

/// Many words, and no phrase among them: all stand alone between commas, or nothing joins them at all.
fn is_keyword_list(text: &str) -> bool {
    let is_joined = text.contains([',', ':', '.', '+', '/']) || words(text).any(prose::is_function_word);
    let has_phrase = text.split([',', ';']).any(|part| words(part).count() > 2);
    words(text).count() >= 10 && !(is_joined && has_phrase)
}

/// A cue counts only if something particular follows it, which rules out "use when needed".
pub fn occasion(text: &str) -> Option<&str> {
    let is_particular = |&(start, end): &(usize, usize)| {
        let clause = &text[end..text.floor_char_boundary(end + 200)];
        let is_cue = |word: &str| OCCASIONS.any_in(word);
        prose::telling_words(clause).any(|word| !is_cue(word)) || !text[start..end].is_ascii()
    };
    let by_cue = OCCASIONS.find_in(text).take(50).find(is_particular).map(|(start, _)| start);
    let is_activity = |&(start, _): &(usize, &str)| {
        let mut words = words(&text[start..]).skip(1);
        words.next().is_some_and(|word| word.ends_with("ing")) && words.next().is_some()
    };
    let by_purpose = || text.match_indices(". For ").find(is_activity).map(|(start, _)| start + ". ".len());
    // Several quoted requests say when, with no word to introduce them.
    let by_requests = || {
        let mut requests = prose::quoted(text).filter(|phrase| phrase.trim().contains(' '));
        let first = requests.next().filter(|_| requests.next().is_some())?;
        text.find(first)
    };
    by_cue.or_else(by_purpose).or_else(by_requests).map(|start| &text[start..])
}

/// Whether the description says neither what the skill does nor when to use it.
pub fn says_neither(skill: &Entry) -> bool {
    let text = before_scaffold(skill.description().unwrap_or_default());
    !Description::new(text, skill.frontmatter().text("when_to_use")).says_something()
}

pub fn checks(found: Found, shared: &SharedLines) -> Vec<Check> {
    let frontmatter = found.skill.frontmatter();
    let text = found.skill.description().filter(|_| frontmatter.is_readable());
    let description =
        Description::new(before_scaffold(text.unwrap_or_default()), frontmatter.text("when_to_use"));
    let is_manual = frontmatter.flag("disable-model-invocation") == Some(true);
    let present = match text {
        Some(_) => Outcome::NotApplicable,
        None => Outcome::lost(
            "There is no description that a host can read",
            "Give the frontmatter a `description` that says what the skill does and when to use it",
        ),
    };
    let says_something = description.says_something();
    let has_more = text.is_some() && says_something;
    vec![
        Check::new("Has a description", 5, "No description can be read", present),
        Check::new(
            "Says what or when",
            5,
            "The description says neither",
            neither(&description).only_if(text.is_some() && !says_something),
        )
        .critical(),
        Check::new(
            "Says what it does",
            1,
            "It names no action and object, or only repeats keywords",
            what(&description).only_if(has_more),
        ),
        Check::new(
            "Says when to use it",
            2,
            "No clause names an occasion, in any wording; waived if only the user can invoke the skill",
            when(&description).only_if(has_more && !is_manual),
        ),
        Check::new(
            "Names tasks, contexts or file types",
            1,
            "It lists no alternatives, and names no format, product or quoted request",
            particulars(&description).only_if(has_more),
        ),
        Check::new(
            "Specific",
            2,
            "1 with under 10 distinctive words beyond the name, or if the host cuts it short; 2 with under 6, or a formula that siblings share",
            specific(&description, found, shared).only_if(has_more),
        ),
    ]
}

fn neither(description: &Description) -> Outcome {
    Outcome::lost(
        format!(
            "The description, {}, says neither what the skill does nor when to use it",
            cite(description.text)
        ),
        "Write one sentence on what it does, and one that names the requests it is for",
    )
}

fn what(description: &Description) -> Outcome {
    match (description.says_what(), description.is_stuffed) {
        (true, _) => Outcome::met("the description says what it does"),
        (_, true) => Outcome::lost(
            "The description is a run of keywords",
            "Open it with a sentence on what the skill does",
        ),
        _ => Outcome::lost(
            "The description names no action and object",
            "Open it with what the skill does, and to what",
        ),
    }
}

fn when(description: &Description) -> Outcome {
    match description.occasion {
        Some(clause) => Outcome::met(format!("it says when: {}", cite(clause))),
        None => Outcome::lost(
            "The description does not say when to use the skill",
            "Add a sentence such as \"Use when the user asks to …\" to the description",
        )
        .in_language(description.is_english),
    }
}

fn particulars(description: &Description) -> Outcome {
    let text = description.text;
    let alternatives = text.matches([',', '、', '，', '/']).count() + text.matches(" or ").count();
    let is_name = |pair: &[&str]| {
        let word = pair[1].trim_start_matches('(');
        let is_capital = word.starts_with(char::is_uppercase) && !pair[0].ends_with(['.', ':']);
        (is_capital || word.starts_with(['.', '`'])) && prose::telling_words(word).next().is_some()
    };
    let has_name = text.split_whitespace().collect::<Vec<_>>().windows(2).any(is_name);
    let is_particular = alternatives > 0 || has_name || prose::quoted(text).next().is_some();
    if is_particular && description.distinct_words >= 3 && !description.is_stuffed {
        return Outcome::met("it names particular tasks or formats");
    }
    // One that is merely too short pays for that once, as not specific.
    if description.distinct_words < SPECIFIC_WORDS && !description.is_stuffed {
        return Outcome::NotApplicable;
    }
    Outcome::lost(
        "The description names no particular tasks, contexts or file types",
        "List two or three typical tasks, or the formats that the skill works on",
    )
    .in_language(description.is_english)
}

fn specific(description: &Description, found: Found, shared: &SharedLines) -> Outcome {
    let name = Name::of(found.skill);
    let fix = "Name the inputs, the result and the subject in the words that a user would use";
    if description.is_stuffed {
        return Outcome::lost(
            "Stuffed keywords tell it from no other skill",
            "Name each task once, in a sentence",
        );
    }
    if shared.has(&name, description.text) {
        return Outcome::lost("But for its name, many skills beside it have the same description", fix);
    }
    let beyond_name = prose::telling_words(description.text).filter(|word| !name.has(word));
    let distinct = beyond_name.map(str::to_lowercase).collect::<FxHashSet<_>>().len();
    let points = marks_missed(distinct, &[AMPLE_WORDS, SPECIFIC_WORDS]);
    if points > 0 {
        let words = count(distinct, "distinctive word");
        return Outcome::lost(format!("The description adds only {words} to the name"), fix).costing(points);
    }
    let cut = found.matching(|finding| {
        finding.severity() > Severity::Low
            && (finding.rule.is(&description_too_long::RULE) || finding.rule.is(&value_truncated::RULE))
    });
    Outcome::unless(cut, "it is specific").costing(1)
}
