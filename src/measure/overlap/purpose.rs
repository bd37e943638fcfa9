//! What a skill says that it is for, and what tells two look-alike skills apart.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Key;
use super::passages::MOST_PURPOSES;
use super::terms;
use crate::model::Entry;
use crate::text::secrets;
use crate::text::words::Cues;

/// Only the opening of a huge description or body is read for its words.
const DESCRIPTION_BYTES: usize = 2048;
pub const BODY_BYTES: usize = 12 * 1024;
/// This many terms in a row, in many descriptions, are a formula and not a trigger.
const FORMULA_TERMS: usize = 5;
const FEWEST_QUOTED_REQUESTS: usize = 2;
/// A skill uses its own subject this many times as often as a skill on another subject does.
const SUBJECT_RATIO: usize = 3;

static DISCLAIMERS: Cues = Cues::new(
    "not for|not when|not to|not intended|not meant|not suitable|do not|does not|don't|don’t|doesn't|never|\
     instead of|rather than|unlike|except|excludes|excluding|skip|avoid|out of scope|\
     不适用|不用于|不要|不负责|不处理|不包括|不包含|不触发|而非|而不是|请勿|勿用",
);
/// These send the whole sentence's job elsewhere: "For PDFs, use `pdf` instead."
static REDIRECTS: Cues = Cues::new("instead|see also|请用|请使用|改用");

/// The description without the jobs that it turns away, and with secrets masked, since it gets quoted.
pub fn claim(skill: &Entry) -> String {
    let fields = [skill.description(), skill.frontmatter().text("when_to_use")];
    let description = fields.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let description = secrets::mask(&description[..description.floor_char_boundary(DESCRIPTION_BYTES)]);
    let sentences =
        description.split_inclusive(['。', '；', ';']).flat_map(|part| part.split_inclusive(". "));
    sentences.map(affirmed).collect()
}

/// The part of a sentence before it starts to say what the skill does not do.
pub fn affirmed(sentence: &str) -> &str {
    match DISCLAIMERS.find_in(sentence).next() {
        Some((start, _)) => &sentence[..start],
        None if REDIRECTS.any_in(sentence) => "",
        None => sentence,
    }
}

/// The telling terms of each skill's claim, outside the formulas that many claims repeat.
pub fn triggers(skills: &[&Entry]) -> Vec<Vec<Key>> {
    let claims: Vec<String> = skills.par_iter().map(|skill| claim(skill)).collect();
    let wordings: FxHashSet<&String> = claims.iter().collect();
    let mut uses: FxHashMap<Key, usize> = FxHashMap::default();
    for wording in wordings {
        let terms: Vec<_> = terms::all(wording).collect();
        terms.windows(FORMULA_TERMS).for_each(|run| *uses.entry(terms::run_key(run)).or_default() += 1);
    }
    let outside_formulas = |claim: &String| {
        let terms: Vec<_> = terms::all(claim).collect();
        let mut is_formula = vec![false; terms.len()];
        for (start, run) in terms.windows(FORMULA_TERMS).enumerate() {
            if uses[&terms::run_key(run)] > MOST_PURPOSES {
                is_formula[start..start + FORMULA_TERMS].fill(true);
            }
        }
        let own =
            terms.iter().zip(is_formula).filter(|(term, is_formula)| !is_formula && term.is_telling(claim));
        own.map(|(term, _)| term.key).collect()
    };
    claims.par_iter().map(outside_formulas).collect()
}

/// Whether both descriptions quote several of the same requests, such as "tidy my inbox".
pub fn share_quoted_requests(a: &Entry, b: &Entry) -> bool {
    const QUOTES: [char; 5] = ['"', '“', '”', '「', '」'];
    let requests = |skill: &Entry| -> FxHashSet<String> {
        let claim = claim(skill);
        let quoted = claim.split(QUOTES).skip(1).step_by(2).filter(|request| terms::all(request).count() > 1);
        quoted.map(|request| request.trim_end_matches([',', '.']).to_lowercase()).collect()
    };
    let has_quotes = |skill: &Entry| skill.frontmatter().span.of(skill.text()).contains(QUOTES);
    has_quotes(a) && has_quotes(b) && requests(a).intersection(&requests(b)).count() >= FEWEST_QUOTED_REQUESTS
}

/// Whether the body speaks of what the description promises, as boilerplate does not.
pub fn is_carried_out(skill: &Entry) -> bool {
    let promised = terms::telling_keys(&claim(skill));
    promised.intersection(&terms::telling_keys(opening(skill))).count() * 4 >= promised.len()
}

/// The share of the shorter claim's terms that the other has too.
pub fn agreement(a: &Entry, b: &Entry) -> f32 {
    let (a, b) = (terms::telling_keys(&claim(a)), terms::telling_keys(&claim(b)));
    a.intersection(&b).count() as f32 / a.len().min(b.len()).max(1) as f32
}

/// Whether they are one pattern applied to two subjects, or one text in two scripts.
pub fn are_counterparts(a: &Entry, b: &Entry) -> bool {
    let (a_share, b_share) = (unspaced_share(a), unspaced_share(b));
    let is_translation = a_share.max(b_share) > 0.1 && a_share.min(b_share) < 0.01;
    is_translation || (has_own_subject(a, b) && has_own_subject(b, a))
}

/// Whether the skill is named for something that it keeps speaking of, and that the other leaves alone.
fn has_own_subject(skill: &Entry, other: &Entry) -> bool {
    let mut subjects: FxHashSet<Key> =
        &terms::telling_keys(&skill.name) & &terms::telling_keys(&claim(skill));
    subjects = &subjects - &terms::telling_keys(&claim(other));
    subjects.into_iter().any(|subject| {
        let uses = |entry| terms::all(opening(entry)).filter(|term| term.key == subject).count();
        uses(skill) >= SUBJECT_RATIO * uses(other)
    })
}

fn unspaced_share(skill: &Entry) -> f32 {
    let text = opening(skill);
    if text.is_ascii() {
        return 0.0;
    }
    text.matches(terms::is_cjk).count() as f32 / text.chars().count() as f32
}

fn opening(skill: &Entry) -> &str {
    let body = skill.parsed.body();
    &body[..body.floor_char_boundary(BODY_BYTES)]
}
