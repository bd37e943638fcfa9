//! Runs of capitalised words that could be a name. A capital alone is no evidence that they are one.

use crate::base::span::Span;
use crate::model::Entry;
use crate::text::prose::{is_function_word, is_verb};
use crate::text::words::{Words, slug};

static PRODUCTS: Words = Words::new(
    "claude anthropic codex hermes openai chatgpt gemini google github gitlab git linkedin twitter youtube tiktok instagram \
     facebook meta reddit slack discord notion linear jira confluence asana trello figma stripe paypal shopify salesforce \
     hubspot apollo clay zapier airtable quickbooks xero carta mercury brex gusto mailchimp zendesk intercom segment \
     mixpanel amplitude posthog datadog sentry grafana prometheus amazon azure microsoft apple windows linux macos android \
     excel word powerpoint outlook gmail zoom docker kubernetes terraform vercel netlify cloudflare supabase firebase \
     postgres postgresql mysql mongodb redis snowflake python javascript typescript rust java go ruby rails swift kotlin \
     react vue angular svelte node django flask fastapi tailwind graphql markdown obsidian playwright wordpress substack \
     whatsapp telegram devops devsecops finops revops mlops saas paas ios pytorch tensorflow next.js node.js openapi \
     english french german spanish chinese japanese american european europe america \
     monday tuesday wednesday thursday friday saturday sunday january february march april may june july august \
     september october november december series fortune agile scrum kanban combinator",
);
static JOBS: Words = Words::new(
    "ceo cfo cmo cpo cto coo cro cio ciso vp chief head lead president officer founder co-founder cofounder owner partner \
     expert coach advisor adviser agent assistant manager director engineer developer designer architect writer editor \
     reviewer researcher planner mentor helper guide tutor analyst strategist specialist consultant copilot co-pilot \
     bookkeeper accountant controller clerk counsel recruiter marketer copywriter coordinator administrator secretary \
     operator buyer deputy producer team department",
);
/// Other words that titles capitalise.
static COMMON: Words = Words::new(
    "role act senior junior staff principal vice product project program company business market sales growth finance data \
     content customer client user brand people talent legal risk tech code software design board investor startup revenue \
     success support ideal profile deal cap table deck model plan report review audit daily weekly monthly morning standup \
     session skill tool system web cloud mobile email social media search launch cost debt infra test release issue task \
     work strategy financial general personal virtual fractional digital master today tomorrow everyone world day week \
     month quarter year let new full stack front back end value office name",
);
/// Endings of abstract nouns, and of adjectives such as those of the schools of thought.
const COMMON_ENDINGS: [&str; 23] = [
    "ing", "tion", "sion", "ment", "ist", "ism", "ity", "ic", "ical", "ance", "ence", "ness", "ship", "ive",
    "ator", "ysi", "ean", "ian", "ish", "ese", "ology", "ful", "ous",
];
static COMPANY_ENDINGS: Words = Words::new("inc ltd llc gmbh corp plc labs co");
const MOST_WORDS: usize = 4;

/// The runs within a passage. Each starts at a word that is neither ordinary nor a well-known product.
pub fn find(skill: &Entry, within: Span) -> Vec<Span> {
    let text = skill.text();
    let passage = skill.parsed.source.slice(within.start(), within.end().min(within.start() + 1000));
    let own_name = slug(&skill.name);
    let mut runs: Vec<Span> = Vec::new();
    let (mut start, mut is_in_code, mut after_product) = (within.start(), false, false);
    for piece in passage.split_inclusive(|c: char| !c.is_alphanumeric() && c != '-') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let lower = word.to_lowercase();
        let is_own = own_name.split('-').any(|part| part == lower) || own_name == lower;
        let is_plain = is_in_code || is_own || text[..start].ends_with(['$', '/', '[', '{', '<', '_']);
        // "Adobe InDesign" and "Google Calendar" are products to their end.
        after_product = is_capitalised(word) && (after_product || PRODUCTS.contains(&lower));
        if is_capitalised(word) && !is_plain && !after_product {
            let is_open = |run: &&mut Span| {
                &text[run.end()..start] == " " && run.of(text).split(' ').count() < MOST_WORDS
            };
            match runs.last_mut().filter(is_open) {
                Some(run) if !is_ordinary(&lower) => *run = Span::new(run.start(), start + word.len()),
                None if !is_ordinary(&lower) && may_open(&lower) => runs.push(Span::at(start, word)),
                _ => {}
            }
        }
        after_product &= piece.ends_with(' ');
        is_in_code ^= piece.ends_with('`');
        start += piece.len();
    }
    runs
}

/// Not an acronym, and not a code.
fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && word.trim_end_matches('s').contains(char::is_lowercase)
        && !word.contains(char::is_numeric)
        && word.len() <= 30
}

fn is_ordinary(lower: &str) -> bool {
    let is_known =
        |word: &str| is_job(word) || COMMON.contains(word) || COMMON.contains(word.trim_end_matches('s'));
    is_known(lower) || lower.split('-').any(|part| is_known(part) || is_function_word(part))
}

fn may_open(lower: &str) -> bool {
    let singular = lower.strip_suffix('s').unwrap_or(lower);
    let is_derived = |ending: &&str| {
        singular.len() > ending.len() + 2 && (singular.ends_with(ending) || lower.ends_with(ending))
    };
    lower.len() > 2 && !COMMON_ENDINGS.iter().any(is_derived) && !is_verb(lower)
}

pub fn is_job(word: &str) -> bool {
    JOBS.contains_any_case(word) || JOBS.contains_any_case(word.trim_end_matches('s'))
}

pub fn is_company_ending(word: &str) -> bool {
    COMPANY_ENDINGS.contains_any_case(word)
}

/// `LanternWorks`.
pub fn is_coined(name: &str) -> bool {
    name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}
