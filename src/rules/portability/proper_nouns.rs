//! Finds the names of companies and people in a skill's role, title and description.

use crate::base::span::Span;
use crate::model::Entry;
use crate::text::Parsed;
use crate::text::source::lines;
use crate::text::words::{Cues, Words, slug};

static PRODUCTS: Words = Words::new(
    "claude anthropic codex hermes openai chatgpt gemini google github gitlab git linkedin twitter youtube tiktok instagram \
     facebook meta reddit slack discord notion linear jira confluence asana trello figma stripe paypal shopify salesforce \
     hubspot apollo clay zapier airtable quickbooks xero carta mercury brex gusto mailchimp zendesk intercom segment \
     mixpanel amplitude posthog datadog sentry grafana prometheus amazon azure microsoft apple windows linux macos android \
     excel word powerpoint outlook gmail zoom docker kubernetes terraform vercel netlify cloudflare supabase firebase \
     postgres postgresql mysql mongodb redis snowflake python javascript typescript rust java go ruby rails swift kotlin \
     react vue angular svelte node django flask fastapi tailwind graphql markdown obsidian playwright wordpress substack \
     whatsapp telegram devops devsecops finops revops mlops saas paas ios pytorch tensorflow next.js node.js openapi \
     english french german spanish chinese japanese american european europe america socratic bayesian \
     monday tuesday wednesday thursday friday saturday sunday january february march april may june july august \
     september october november december series fortune agile scrum kanban combinator",
);
/// Words that titles and job names capitalise.
static COMMON: Words = Words::new(
    "a an the you your we i my our this that it role and or for of to in on at with as use when what how act chief senior \
     junior lead head staff principal vice president officer expert coach advisor partner founder owner agent assistant \
     manager director engineer developer designer architect writer editor reviewer researcher planner mentor helper guide \
     product project program team company business market sales growth finance data content customer client user brand \
     people talent legal risk tech code software design board investor startup revenue success support ideal profile deal \
     cap table deck model plan report review audit daily weekly monthly morning standup session skill skills tool tools \
     system web cloud mobile email social media search launch cost debt infra quality test release issue task work \
     strategy strategic financial technical executive general personal virtual fractional digital creative master \
     today tomorrow everyone world day week month quarter year let one all new full stack front back end value office",
);
const COMMON_ENDINGS: [&str; 17] = [
    "ing", "tion", "tions", "sion", "ment", "ist", "yst", "ity", "ics", "ical", "ance", "ence", "ness",
    "ship", "ive", "ator", "ysis",
];
static OWNERS: Cues = Cues::new(
    "for|at|of|helping|help|helps|serving|assist|assisting|support|supporting|advising|advise|coaching|coach",
);
static COMPANY_ENDINGS: Cues = Cues::new("inc|ltd|llc|gmbh|corp|labs|plc");

/// Each name, with the part of the skill that it stands in.
pub fn find(skill: &Entry) -> Vec<(Span, &'static str)> {
    let text = skill.text();
    let title = skill
        .parsed
        .outline
        .headings
        .first()
        .filter(|heading| heading.level == 1)
        .map(|heading| heading.title);
    let description = skill.frontmatter().get("description").map(|field| field.node.span);
    let names_in = |span: Option<Span>| span.map_or_else(Vec::new, |span| names(skill, span));
    let (in_role, in_title, in_description) =
        (names_in(role_line(skill)), names_in(title), names_in(description));
    let is_also_in = |name: Span, others: &[Span]| others.iter().any(|other| other.of(text) == name.of(text));
    let source = &skill.parsed.source;
    let is_owner = |name: Span| {
        let after = source.after(name.end());
        after.starts_with("'s")
            || after.starts_with("’s")
            || COMPANY_ENDINGS.starts(after.trim_start_matches(','))
            || COMPANY_ENDINGS.ends(name.of(text))
    };
    let is_served = |name: Span| OWNERS.ends(source.before(name.start()));
    let is_coined = |name: Span| {
        name.of(text)
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    // "You are the Quillhaven analyst": the name stands before the job.
    let is_employer = |name: Span| {
        ["are the ", "are a ", "are an ", "as the "]
            .iter()
            .any(|lead| source.before(name.start()).ends_with(lead))
    };

    let role = in_role.iter().filter(|&&name| {
        is_owner(name)
            || is_served(name)
            || is_coined(name)
            || is_employer(name)
            || is_also_in(name, &in_title)
    });
    let described = in_description.iter().filter(|&&name| {
        is_owner(name)
            || is_also_in(name, &in_title)
            || (is_served(name) && source.after(name.end()).chars().next().is_none_or(|c| ".,\"".contains(c)))
    });
    let titled = in_title.iter().filter(|&&name| is_owner(name) || is_coined(name));
    (role
        .map(|&name| (name, "role"))
        .chain(described.map(|&name| (name, "description")))
        .chain(titled.map(|&name| (name, "title"))))
    .collect()
}

pub fn is_example(parsed: &Parsed, offset: usize) -> bool {
    static TITLES: Cues = Cues::new("example*|template*|sample*");
    parsed.outline.is_under(parsed.text(), offset, &TITLES)
}

/// The line that says who the model is to be.
fn role_line(skill: &Entry) -> Option<Span> {
    let parsed = &skill.parsed;
    let is_role = |line: &str| {
        let line = line.trim_start_matches(['*', '_', '>', ' ', '-']);
        ["Role:", "Role*", "You are ", "You're ", "You work ", "Act as "]
            .iter()
            .any(|lead| line.starts_with(lead))
    };
    let mut early = lines(parsed.text(), parsed.frontmatter.body_start).take(30);
    early
        .find(|(start, line)| {
            is_role(line) && parsed.outline.fence_at(*start).is_none() && !is_example(parsed, *start)
        })
        .map(|(start, line)| Span::at(start, line))
}

/// Runs of capitalised words that are no ordinary word and no well-known product.
fn names(skill: &Entry, within: Span) -> Vec<Span> {
    let text = skill.text();
    let passage = skill.parsed.source.slice(within.start(), within.end().min(within.start() + 600));
    let mut runs: Vec<Span> = Vec::new();
    let mut start = within.start();
    for piece in passage.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let is_in_code =
            text[within.start()..start].matches('`').count() % 2 == 1 || text[..start].ends_with(['$', '/']);
        if !is_in_code && is_name(skill, word) {
            match runs.last_mut().filter(|run| &text[run.end()..start] == " ") {
                Some(run) => *run = Span::new(run.start(), start + word.len()),
                None => runs.push(Span::at(start, word)),
            }
        }
        start += piece.len();
    }
    runs
}

fn is_name(skill: &Entry, word: &str) -> bool {
    let lower = word.to_lowercase();
    let singular = lower.trim_end_matches('s');
    let is_acronym = !word.trim_end_matches('s').contains(char::is_lowercase);
    let is_ordinary = || {
        let is_used_in_lower_case = skill.text().contains(&format!(" {lower} "));
        let is_subject = slug(&skill.name).split('-').any(|part| part == lower)
            || slug(&skill.name).replace('-', "") == lower;
        COMMON.contains(&lower)
            || COMMON.contains(singular)
            || COMMON_ENDINGS.iter().any(|ending| lower.ends_with(ending))
            || is_used_in_lower_case
            || is_subject
    };
    word.starts_with(char::is_uppercase)
        && word.len() > 2
        && !is_acronym
        && !PRODUCTS.contains(&lower)
        && !is_ordinary()
}
