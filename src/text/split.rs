//! Text as words, sentences and stems. Whatever needs one of them takes it from here.

const SHORTEST_STEM: usize = 3;
const ENDINGS: [&str; 14] = [
    "ations", "ation", "ators", "ator", "ating", "ates", "ated", "ate", "ions", "ion", "ing", "ers", "er",
    "ed",
];
const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", " ex", " cf", " vs"];
/// How far from a line break the text is read to tell whether a sentence wraps there.
const REACH: usize = 240;

/// Scripts in which blanks do not mark off words: Thai, Lao, Japanese, Chinese and Korean.
pub fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
    )
}

/// Each run of letters and digits, with its offset. In an unspaced script, any two neighbouring characters are a word.
pub fn word_indices(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        loop {
            let (start, first) = characters.find(|(_, character)| character.is_alphanumeric())?;
            if !is_unspaced(first) {
                let goes_on = |&(_, next): &(usize, char)| next.is_alphanumeric() && !is_unspaced(next);
                while characters.next_if(goes_on).is_some() {}
                let end = characters.peek().map_or(text.len(), |&(end, _)| end);
                return Some((start, &text[start..end]));
            }
            if let Some(&(at, second)) = characters.peek().filter(|(_, second)| is_unspaced(*second)) {
                return Some((start, &text[start..at + second.len_utf8()]));
            }
        }
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    word_indices(text).map(|(_, word)| word)
}

/// The sentences, each with its closing mark, so that together they are the text.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let closers = text.char_indices().filter(|&(at, character)| ends_sentence(text, at, character));
    let ends = closers.map(|(at, character)| at + character.len_utf8()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end])).filter(|part| !part.is_empty())
}

/// Whether the character at an offset closes a sentence. A semicolon does, and a line break unless the sentence wraps.
#[inline]
pub fn ends_sentence(text: &str, offset: usize, character: char) -> bool {
    match character {
        '。' | '；' | '！' | '？' => true,
        '.' | '!' | '?' | ';' => is_stop(&text[..offset], &text[offset + 1..]),
        '\n' => !is_wrap(&text[..offset], &text[offset + 1..]),
        _ => false,
    }
}

fn is_stop(before: &str, after: &str) -> bool {
    after.starts_with(char::is_whitespace) && !ABBREVIATIONS.iter().any(|short| before.ends_with(short))
}

fn is_wrap(before: &str, after: &str) -> bool {
    let next = after[..after.floor_char_boundary(REACH)].trim_start_matches([' ', '\t']);
    if !next.starts_with(|c: char| c.is_lowercase() || c == '`' || c == '(') || next.starts_with("```") {
        return false;
    }
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let line = before.rsplit('\n').next().unwrap_or_default().trim();
    !(line.is_empty() || line.starts_with(['#', '|']) || line.starts_with("```"))
}

/// The stem of a word in lower case. Rough, but the same for `validates`, `validator` and `validation`.
pub fn stem(word: &str) -> &str {
    let without = |ending: &&str| word.strip_suffix(ending).filter(|stem| stem.len() > SHORTEST_STEM);
    let root = ENDINGS.iter().find_map(without).unwrap_or(word);
    [&['s'][..], &['e'], &['i', 'y']].into_iter().fold(root, |stem, letters| {
        stem.strip_suffix(letters).filter(|shorter| shorter.len() >= SHORTEST_STEM).unwrap_or(stem)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn words_are_found_in_any_script() {
        assert_eq!(
            words("Re-run `a_b`, 整理种子!").collect::<Vec<_>>(),
            ["Re", "run", "a", "b", "整理", "理种", "种子"]
        );
    }

    #[test]
    fn a_sentence_goes_on_past_an_abbreviation_a_file_name_and_a_wrapped_line() {
        let text = "Sort seeds, e.g. beans, in\nthe file a.csv. Stop.\n# Next\nsow";
        let expected = ["Sort seeds, e.g. beans, in\nthe file a.csv.", " Stop.", "\n", "# Next\n", "sow"];
        assert_eq!(sentences(text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        assert_eq!(["validates", "validator", "validation"].map(stem), ["valid"; 3]);
        assert_eq!(stem("policies"), stem("policy"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn splitting_loses_and_invents_nothing(text in "[a-zé中한🌱。.;#`\n ]{0,60}") {
            prop_assert_eq!(&sentences(&text).collect::<String>(), &text);
            for (start, word) in word_indices(&text) {
                prop_assert!(text[start..].starts_with(word) && word.starts_with(stem(word)));
            }
        }
    }
}
