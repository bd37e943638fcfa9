//! Names and paths that stand for any skill or file.

use super::words::Words;

/// The words from which authors make them up.
static STAND_INS: Words = Words::new(
    "foo bar baz x y z a b c n xx xxx xyz abc nn nnn nnnn yyyy mm dd name some other example topic file filename \
     path to url link skillname workflowname toolname agentname agenttype",
);
/// Ordinary alone in a path, and made up in company: `related-skill`, `old_script`.
static FILLERS: Words = Words::new(
    "skill skills command cmd agent subagent plugin namespace workflow script related another old new one two the \
     this that target type custom sample slash id here nom du",
);
/// Words that describe a skill without naming it, alone or at the end of a compound.
static ADJECTIVES: Words = Words::new(
    "right appropriate relevant correct best same next first second last following matching corresponding \
     specific proper full whole entire main parent child current required needed selected chosen named given \
     existing updated actual real original installed companion associated respective applicable suggested \
     recommended closest based level related specialized facing only in purpose party",
);

pub fn is_made_up_name(name: &str) -> bool {
    let words = words(name);
    let is_empty_word = |word: &String| is_stand_in(word) || (words.len() > 1 && ADJECTIVES.contains(word));
    !name.contains(char::is_alphabetic)
        || name.ends_with("-NAME")
        || is_anyones(&words)
        || name
            .split_once(':')
            .is_some_and(|(_, bare)| bare == "X" || (is_made_up_name(bare) && bare.contains('-')))
        || words.iter().all(is_empty_word)
        || name.strip_prefix("my").is_some_and(is_stand_in)
}

pub fn is_made_up_path(path: &str) -> bool {
    let stem = path.strip_suffix("/SKILL.md").or_else(|| Some(path.rsplit_once('.')?.0)).unwrap_or(path);
    let is_made_up = |part: &str| match &words(part)[..] {
        [] => false,
        words if is_anyones(words) => true,
        [word] => (word.len() > 1 || part == "X") && STAND_INS.contains(word),
        words => words.iter().all(|word| is_stand_in(word)),
    };
    // Capitals mark what the reader fills in, as in `scripts/SCRIPT.py` or `TICKET-ID.md`.
    let name = stem.rsplit('/').next().unwrap_or(stem);
    let last = name.rsplit(['-', '_']).next().unwrap_or(name);
    let is_blank = FILLERS.contains_any_case(name) || ["ID", "NAME"].contains(&last);
    let is_marked = !name.contains(char::is_lowercase) && name != "SKILL" && is_blank;
    is_marked
        || name.split(['-', '_']).skip(1).any(|word| word == "N")
        || stem.contains("YYYY")
        || stem.split('/').any(is_made_up)
}

pub fn is_adjective(name: &str) -> bool {
    name.rsplit('-').next().is_some_and(|last| ADJECTIVES.contains(last))
}

fn is_stand_in(word: &str) -> bool {
    STAND_INS.contains(word) || FILLERS.contains(word) || matches!(word, "1" | "2" | "3")
}

fn is_anyones(words: &[String]) -> bool {
    words.first().is_some_and(|first| ["my", "your", "our", "foo", "xxx", "nnnn"].contains(&first.as_str()))
}

/// In lower case. `WorkflowOne` is two words.
fn words(name: &str) -> Vec<String> {
    let spaced = name.replace("One", "-one").replace("Two", "-two").to_lowercase();
    spaced.split(['-', '_', '.', ':', '/']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
