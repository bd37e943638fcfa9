//! Text as comparable terms: stemmed words, and pairs of characters where a script has no blanks.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::index::{Key, key};
use crate::base::span::Span;
use crate::text::words::Words;

const LONGEST_WORD: usize = 24;
const SHORTEST_STEM: usize = 3;
const ENDINGS: [&str; 14] = [
    "ations", "ation", "ators", "ator", "ating", "ates", "ated", "ate", "ions", "ion", "ing", "ers", "er",
    "ed",
];

/// Words that any skill may use, whatever its job.
static FILLER: Words = Words::new(
    "a about across after all also an and any anything are as ask at based be been before best between both but by \
     can comprehensive could do does each eg etc even every expert for from general get give has have help here how \
     if in include into invoke is it its just like make may me mention more most must my need new no not of on one \
     only or other our out over per proactively provide request said say says set should skill so some someone \
     something specialized such support task than that the their them then there these they thing this those through \
     to tool trigger up use used uses user using via want was we were what when whenever where whether which while \
     who why will with within without work would you your handle manage perform run create generate build produce \
     write writer check verify assist helper guide \
     使用 用户 用于 适用 需要 进行 可以 技能 时候 支持 通过 包括 以及 或者 一个 帮我 帮助 触发 提供 相关 要求 自动 生成",
);
const PARTICLES: [char; 8] = ['的', '了', '和', '或', '当', '时', '并', '等'];
static FILLER_KEYS: LazyLock<FxHashSet<Key>> =
    LazyLock::new(|| FILLER.iter().flat_map(all).map(|term| term.key).collect());

#[derive(Clone, Copy)]
pub struct Term {
    pub key: Key,
    pub span: Span,
}

impl Term {
    /// Whether it says something about a job. `text` is where it was found.
    pub fn is_telling(self, text: &str) -> bool {
        let word = self.span.of(text);
        word.len() > 1
            && !FILLER_KEYS.contains(&self.key)
            && !word.trim_start_matches(['v', 'V']).bytes().all(|byte| byte.is_ascii_digit())
            && (word.is_ascii() || !word.contains(PARTICLES))
    }
}

pub fn run_key(run: &[Term]) -> Key {
    let keys = run.iter().fold(0, |keys: u64, term| keys.rotate_left(13) ^ u64::from(term.key));
    key(&keys.to_le_bytes())
}

/// Every term, in order.
pub fn all(text: &str) -> impl Iterator<Item = Term> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        loop {
            let (start, first) = characters.find(|(_, character)| character.is_alphanumeric())?;
            if !is_cjk(first) {
                let goes_on = |&(_, next): &(usize, char)| next.is_alphanumeric() && !is_cjk(next);
                while characters.next_if(goes_on).is_some() {}
                let end = characters.peek().map_or(text.len(), |&(end, _)| end);
                return Some(Term { key: word_key(&text[start..end]), span: Span::new(start, end) });
            }
            if let Some(&(at, second)) = characters.peek().filter(|(_, second)| is_cjk(*second)) {
                let span = Span::new(start, at + second.len_utf8());
                return Some(Term { key: key(span.of(text).as_bytes()), span });
            }
        }
    })
}

pub fn telling(text: &str) -> impl Iterator<Item = Term> {
    all(text).filter(|term| term.is_telling(text))
}

pub fn telling_keys(text: &str) -> FxHashSet<Key> {
    telling(text).map(|term| term.key).collect()
}

/// Chinese, Japanese and Korean.
pub fn is_cjk(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn word_key(word: &str) -> Key {
    if word.len() > LONGEST_WORD || !word.is_ascii() {
        return key(word.to_lowercase().as_bytes());
    }
    let mut buffer = [0; LONGEST_WORD];
    let lower = &mut buffer[..word.len()];
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    key(stem(lower))
}

/// Rough, but the same for `validates`, `validator` and `validation`.
fn stem(word: &[u8]) -> &[u8] {
    let is_stem = |stem: &&[u8]| stem.len() > SHORTEST_STEM;
    let ending = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending.as_bytes()).filter(is_stem));
    let mut stem = ending.unwrap_or(word);
    for letters in [&b"s"[..], b"e", b"iy"] {
        if stem.len() > SHORTEST_STEM && stem.last().is_some_and(|last| letters.contains(last)) {
            stem = &stem[..stem.len() - 1];
        }
    }
    stem
}
