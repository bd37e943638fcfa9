//! A shell line as its simple commands. Nothing is expanded, and nothing is refused.

use std::iter::Peekable;
use std::str::CharIndices;

use crate::base::span::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes. `$name`, `${…}` and `$(…)` stay as written.
    pub text: String,
    pub span: Span,
    /// Whether a `$` stands outside quotes, so that a blank in its value splits the word.
    pub has_bare_expansion: bool,
    /// Whether a `$` stands in single quotes, where it is not expanded.
    pub has_literal_dollar: bool,
}

impl Word {
    /// An argument that no shell reads.
    pub fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn is_assignment(&self) -> bool {
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        self.text.split_once('=').is_some_and(|(name, _)| !name.is_empty() && is_name(name))
    }
}

type Characters<'a> = Peekable<CharIndices<'a>>;

/// The words of each command, without redirections and comments.
pub fn commands(line: &str) -> Vec<Vec<Word>> {
    let (mut commands, mut words) = (Vec::new(), Vec::new());
    let mut characters = line.char_indices().peekable();
    let mut is_redirected = false;
    while let Some(&(_, character)) = characters.peek() {
        match character {
            ';' | '&' | '|' | '(' | ')' | '\n' => {
                characters.next();
                // In `<(…)`, what follows is a command and no file.
                is_redirected = false;
                commands.extend((!words.is_empty()).then(|| std::mem::take(&mut words)));
            }
            '<' | '>' => {
                while characters.next_if(|(_, next)| "<>&".contains(*next)).is_some() {}
                is_redirected = true;
            }
            '#' => while characters.next_if(|(_, next)| *next != '\n').is_some() {},
            _ if character.is_whitespace() => _ = characters.next(),
            _ => {
                let word = word(line, &mut characters);
                let is_descriptor = word.text.len() == 1 && line[word.span.end()..].starts_with(['<', '>']);
                if !std::mem::take(&mut is_redirected) && !is_descriptor && !word.text.is_empty() {
                    words.push(word);
                }
            }
        }
    }
    commands.extend((!words.is_empty()).then_some(words));
    commands
}

fn word(line: &str, characters: &mut Characters) -> Word {
    let position = |characters: &mut Characters| characters.peek().map_or(line.len(), |(at, _)| *at);
    let (start, mut word, mut quote) = (position(characters), Word::default(), None);
    let is_boundary = |c: char| c.is_whitespace() || ";&|()<>".contains(c);
    while let Some((_, character)) = characters.next_if(|(_, c)| quote.is_some() || !is_boundary(*c)) {
        match (character, quote) {
            _ if quote == Some(character) => quote = None,
            (_, Some('\'')) => {
                word.has_literal_dollar |= character == '$';
                word.text.push(character);
            }
            ('\'' | '"', None) => quote = Some(character),
            ('\\', _) => {
                let escaped = characters.next_if(|(_, next)| quote.is_none() || "\"\\$`".contains(*next));
                word.text.extend(escaped.map_or(Some('\\'), |(_, c)| Some(c).filter(|c| *c != '\n')));
            }
            ('$', _) => {
                word.has_bare_expansion |= quote.is_none();
                word.text.push('$');
                copy_brackets(characters, &mut word.text);
            }
            _ => word.text.push(character),
        }
    }
    Word { span: Span::new(start, position(characters)), ..word }
}

/// Copies the `{…}` or `(…)` that comes next, if any.
fn copy_brackets(characters: &mut Characters, text: &mut String) {
    let mut depth = 0;
    while let Some((_, character)) = characters.next_if(|(_, next)| depth > 0 || "{(".contains(*next)) {
        depth += i32::from("{(".contains(character)) - i32::from("})".contains(character));
        text.push(character);
        if depth == 0 {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::commands;

    #[test]
    fn splits_commands_and_drops_redirections() {
        let found =
            commands(r#"cd "$(git rev-parse --show-toplevel)"/a\ b&&sh ${R}/x.sh 2>&1 >>log|| true # no"#);
        let texts: Vec<Vec<&str>> =
            found.iter().map(|words| words.iter().map(|word| word.text.as_str()).collect()).collect();
        assert_eq!(
            texts,
            [vec!["cd", "$(git rev-parse --show-toplevel)/a b"], vec!["sh", "${R}/x.sh"], vec!["true"]]
        );
        assert!(!found[0][1].has_bare_expansion && found[1][1].has_bare_expansion);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn quoted_words_come_back(words in prop::collection::vec(r#"[a é'"$;|#()\\]{1,6}"#, 1..4)) {
            let line = shlex::try_join(words.iter().map(String::as_str)).expect("no NUL is generated");
            let found: Vec<String> = commands(&line).concat().into_iter().map(|word| word.text).collect();
            prop_assert_eq!(found, words);
        }

        #[test]
        fn only_a_dollar_outside_single_quotes_expands(name in "[A-Z_]{1,4}", rest in "[a/.]{0,4}") {
            let flags = |quote: &str| {
                let word = commands(&format!("sh {quote}${{{name}}}{rest}{quote}")).concat().remove(1);
                (word.has_bare_expansion, word.has_literal_dollar)
            };
            prop_assert_eq!([flags(""), flags("\""), flags("'")], [(true, false), (false, false), (false, true)]);
        }

        #[test]
        fn any_line_ends_with_its_words_in_range(line in r#"[a é'"$;&<>#{}()\\\n]{0,24}"#) {
            prop_assert!(commands(&line).concat().iter().all(|word| line.get(word.span.range()).is_some()));
        }
    }
}
