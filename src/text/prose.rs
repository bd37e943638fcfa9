//! What a piece of prose says, as far as its words can tell.

use rustc_hash::FxHashSet;

use crate::base::phrase::code;
use crate::text::secrets;
use crate::text::split::words;
use crate::text::words::Words;

/// How much of a text is read to tell its language.
const LANGUAGE_SAMPLE: usize = 3000;
const LONGEST_PHRASE: usize = 200;
const LONGEST_EVIDENCE: usize = 70;

static ENGLISH: Words = Words::new(
    "a an the and or but if then than of to in on at by for from with without into onto about as is are was be been \
     being it its this that these those you your i me my we our they them their he she not no do does did can could \
     should would will may might must has have had when whenever where which who what how why so such each every all \
     any some more most other also only just very up out over there here like via per",
);
static OTHER_LATIN: Words = Words::new(
    "der die das und oder ist nicht mit für von wenn ein eine einen den dem zu auf wird sie le la les des du et ou est \
     une pour avec dans sur qui que quand lorsque el los las y del una para con por cuando se de en um uma não com \
     quando il di che gli è het een van voor niet och att för jest się dla yang dan untuk ve bir için",
);
/// Words that fit any skill, the rubric's own among them, so that repeating them earns nothing.
static EMPTY: Words = Words::new(
    "help helps helpful helping helper thing things stuff something anything everything various general generic misc \
     good great best better nice useful well properly appropriate appropriately needed need needs necessary relevant \
     task tasks work works working handle handles handling assist assists assistant skill skills user users use used \
     uses using ask asks asked want wants request requests trigger triggers example examples output outputs step steps \
     workflow workflows success criteria result results expected etc try make sure please always careful carefully \
     get job done way many lot lots kind kinds tool tools todo tbd none first second third next finally one two three",
);
static VERBS: Words = Words::new(
    "add adjust aim analyse analyze answer append apply archive ask assess assign attach audit avoid book break bring \
     build bump calculate call cancel capture change check choose cite classify clean clear click clone close collect \
     combine commit compare compile compute conduct configure confirm connect convert copy count create cut decide \
     define delegate delete deploy derive describe design detect determine dispatch divide do document download draft \
     draw drop edit emit enable enter estimate evaluate examine execute explain explore export extract fetch fill \
     filter find finish fix flag focus follow format gather generate get give go grep group identify implement import \
     include initialize insert inspect install investigate invoke keep label launch lead leave link list load locate \
     log look make map mark match measure merge move name navigate never note offer open parse pass paste perform pick \
     place plan post prefer prepare present preserve print prioritize produce propose publish pull push put query rank \
     read rebase recommend record refactor reject remove rename render repeat replace reply report reproduce research \
     resolve respond restart retry return review rewrite run save scan schedule score scrape search select send set \
     share show skip sort split start state stop store submit suggest summarise summarize switch tag take tell test \
     trace track translate treat trim turn update upgrade upload use validate verify wait walk weigh wrap write",
);

pub fn is_function_word(word: &str) -> bool {
    ENGLISH.contains_any_case(word) || OTHER_LATIN.contains_any_case(word)
}

/// The words that tell this text from any other.
pub fn telling_words(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| word.len() > 1 && !is_function_word(word) && !EMPTY.contains_any_case(word))
}

pub fn distinct_words(text: &str) -> usize {
    telling_words(text).map(str::to_lowercase).collect::<FxHashSet<_>>().len()
}

/// Whether the text has two different telling words.
pub fn has_substance(text: &str) -> bool {
    let mut words = telling_words(text);
    words.next().is_some_and(|first| words.any(|word| !word.eq_ignore_ascii_case(first)))
}

pub fn is_verb(word: &str) -> bool {
    VERBS.contains_any_case(word)
}

/// False only on evidence of another language.
pub fn is_english(text: &str) -> bool {
    let (mut all, mut other_script, mut english, mut other_latin) = (0, 0, 0, 0);
    for word in words(&text[..text.floor_char_boundary(LANGUAGE_SAMPLE)]) {
        all += 1;
        other_script += usize::from(!word.is_ascii());
        english += usize::from(word.len() > 1 && ENGLISH.contains(word));
        other_latin += usize::from(OTHER_LATIN.contains(word));
    }
    let foreign = other_script + other_latin;
    foreign < 2 || foreign <= english * 2 || foreign * 8 < all
}

/// What the text puts in quotation marks, of any language, each on one line.
pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let (at, opener) = rest.char_indices().find(|(_, c)| "\"“„«「『'‘".contains(*c))?;
            let is_apostrophe = "'‘".contains(opener) && rest[..at].ends_with(|c: char| !" ([\n".contains(c));
            rest = &rest[at + opener.len_utf8()..];
            let window = &rest[..rest.floor_char_boundary(LONGEST_PHRASE)];
            let closes = |&(at, c): &(usize, char)| match opener {
                '\'' | '‘' => {
                    "'’".contains(c) && !window[at + c.len_utf8()..].starts_with(char::is_alphabetic)
                }
                _ => "\"”“»」』".contains(c),
            };
            let closer = window.char_indices().take_while(|(_, c)| !is_apostrophe && *c != '\n').find(closes);
            if let Some((end, closer)) = closer {
                rest = &rest[end + closer.len_utf8()..];
                return Some(window[..end].trim());
            }
        }
    })
    .filter(|phrase| phrase.contains(char::is_alphabetic))
}

/// A piece of the skill's text, fit to print: short, and with any secret masked.
pub fn excerpt(text: &str) -> String {
    secrets::excerpt(text.trim(), LONGEST_EVIDENCE)
}

/// An [`excerpt`], marked as code.
pub fn cite(text: &str) -> String {
    code(excerpt(text))
}

/// A line without its list marks, if it is too long to recur by chance.
pub fn long_line(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end();
    (line.len() >= 40).then_some(line)
}
