//! What a path and its own sentence show, with no regard to the skill that holds them.

use crate::text::data_paths::WRITING;
use crate::text::words::{Cues, Words};

static PLACEHOLDER_WORDS: Words = Words::new(
    "foo bar baz x y z xx xxx nn nnn nnnn yyyy mm dd filename file name path to your my some other topic url link example skillname workflowname toolname",
);
/// Ordinary alone, made up in company: `related-skill`, `old_script`.
static FILLER_WORDS: Words = Words::new("related another skill old new script one two workflow name");

/// The end of the text before a path: as much as can govern it.
pub fn last_words(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(48))..]
}

/// The start of the text after a path: as much as can say where it is.
pub fn first_words(after: &str) -> &str {
    let clause = clause(after);
    &clause[..clause.floor_char_boundary(32)]
}

/// The text after a path, up to where a description of it would start.
pub fn clause(after: &str) -> &str {
    let end = [" - ", " — ", " – ", ":", "|", ","].iter().filter_map(|mark| after.find(mark)).min();
    &after[..end.unwrap_or(after.len())]
}

pub fn is_output(before: &str, after: &str) -> bool {
    static SOURCES: Cues = Cues::new(
        "with|using|from|per|via|by|see|read|run|use|follow*|based|template|in|python*|node|bash|sh|bun|uv|用|参考|见",
    );
    static MADE: Cues = Cues::new(
        "is created|is generated|is written|will be|gets created|(generated|(created|(auto-generated",
    );
    let lead = before.trim_start().trim_start_matches(['>', ' ']);
    let made = WRITING.find_in(lead).last().map(|(_, end)| &lead[end..]);
    let is_object = |rest: &str| {
        rest.trim_end_matches(['`', ' ', '"', '*']).ends_with(" to")
            && !rest.contains("refer")
            && !rest.contains("ccording")
            || (rest.split_whitespace().count() <= 3
                && !SOURCES.any_in(rest)
                && !rest.contains(['|', ':', '：', '(']))
    };
    let is_redirected =
        [" > ", " >> "].iter().any(|mark| lead.trim_end_matches(['.', '/', '"']).ends_with(mark));
    made.is_some_and(is_object) || is_redirected || MADE.any_in(clause(after))
}

/// "Delete `a/x.json` and `a/y.json`", as against "delete copies with `scripts/x.py`".
pub fn is_discarded(before: &str) -> bool {
    static REMOVING: Cues = Cues::new("delete|remove|rm|clean up|清理|删除");
    let is_in_series = |word: &str| {
        word.contains('/')
            || word.starts_with('-') && word.len() > 1
            || ["`", "and", "or", "和"].contains(&word)
    };
    let objects = REMOVING.find_in(before).last().map(|(_, end)| &before[end..]);
    objects.is_some_and(|objects| objects.starts_with(' ') && objects.split_whitespace().all(is_in_series))
}

pub fn is_placeholder(path: &str) -> bool {
    let stem = path.strip_suffix("/SKILL.md").or_else(|| Some(path.rsplit_once('.')?.0)).unwrap_or(path);
    let is_made_up = |part: &str| {
        let spaced = part.replace("One", "-one").replace("Two", "-two").to_lowercase();
        let words: Vec<_> = spaced.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [] => false,
            ["your" | "my" | "xxx" | "nnnn", ..] => true,
            [word] => word.len() > 1 && PLACEHOLDER_WORDS.contains(word),
            _ => words.iter().all(|word| PLACEHOLDER_WORDS.contains(word) || FILLER_WORDS.contains(word)),
        }
    };
    stem.contains("YYYY") || stem.split('/').any(is_made_up)
}
