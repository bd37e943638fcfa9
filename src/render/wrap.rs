//! Breaks a line of Markdown to a width, between words wherever that can be done.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A code span or a path up to this wide is kept in one piece.
const SHORT: usize = 40;

/// What stands between spaces, where a short code span counts as one word.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(' ');
    while !rest.is_empty() {
        let mut ends = rest.match_indices(' ').map(|(at, _)| at).chain([rest.len()]).peekable();
        let first = ends.peek().copied().unwrap_or(rest.len());
        let is_closed = |&end: &usize| {
            (rest[..end].matches('`').count() - rest[..end].matches("\\`").count()).is_multiple_of(2)
        };
        let end = ends.take_while(|&end| rest[..end].width() <= SHORT).find(is_closed).unwrap_or(first);
        words.push(&rest[..end]);
        rest = rest[end..].trim_start_matches(' ');
    }
    words
}

/// The parts of a word that is too long: a path's names, or the characters of a script that has no spaces.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(|character: char| matches!(character, '/' | ' ') || character.width() == Some(2))
}

/// The width at which no word of the text has to be cut.
pub fn least_width(text: &str) -> usize {
    let need = |word: &str| match word.width() {
        width @ ..=SHORT => width,
        _ => parts(word).map(str::width).max().unwrap_or(0),
    };
    words(text).into_iter().map(need).max().unwrap_or(0)
}

/// The lines of a table's cell. None is wider than `width`.
pub fn cell(text: &str, width: usize) -> Vec<String> {
    let mut lines = Lines::new(width);
    for word in words(text) {
        if word.width() <= width {
            lines.add(" ", word);
            continue;
        }
        let pieces = parts(word).flat_map(|part| {
            let must_cut = part.width() > width;
            part.split_inclusive(move |_: char| must_cut)
        });
        pieces.enumerate().for_each(|(index, piece)| lines.add(if index == 0 { " " } else { "" }, piece));
    }
    lines.finish()
}

/// The lines of a paragraph, which still read as that paragraph. A word wider than `width` sticks out.
pub fn prose(text: &str, width: usize) -> Vec<String> {
    // At the start of a line, these could open a list, a heading, a quotation or a table.
    let could_open = |word: &str| {
        word.starts_with(['-', '+', '*', '>', '#', '=', '|', '~', '<', '_'])
            || word.starts_with("```")
            || matches!(word, "1." | "1)")
    };
    let mut lines = Lines::new(width);
    words(text).chunk_by(|_, next| could_open(next)).for_each(|run| lines.add(" ", &run.join(" ")));
    lines.finish()
}

/// A drawn tree, with what does not fit carried on under its own branch.
pub fn tree(text: &str, width: usize) -> String {
    fn stem(line: &str) -> &str {
        &line[..line.len() - line.trim_start_matches(['│', '├', '└', '─', ' ']).len()]
    }
    let mut drawn = String::new();
    for (line, next) in text.lines().zip(text.lines().skip(1).chain([""])) {
        let own = stem(line);
        let has_branch = stem(next).chars().nth(own.chars().count()).is_some();
        let below: String =
            own.chars().map(|mark| if matches!(mark, '│' | '├') { '│' } else { ' ' }).collect();
        let joint = format!("\n{below}{}", if has_branch { "│ " } else { "  " });
        let room = width.saturating_sub(own.width() + "│ ".width()).max(SHORT);
        let label = &line[own.len()..];
        let label = if line.width() <= width { label.to_owned() } else { cell(label, room).join(&joint) };
        drawn.extend([own, &label, "\n"]);
    }
    drawn
}

struct Lines {
    width: usize,
    full: Vec<String>,
    last: String,
}

impl Lines {
    fn new(width: usize) -> Self {
        Self { width, full: Vec::new(), last: String::new() }
    }

    fn add(&mut self, gap: &str, piece: &str) {
        if self.last.is_empty() {
            self.last.push_str(piece);
        } else if self.last.width() + gap.len() + piece.width() <= self.width {
            self.last.extend([gap, piece]);
        } else {
            self.full.push(std::mem::replace(&mut self.last, piece.to_owned()));
        }
    }

    fn finish(mut self) -> Vec<String> {
        self.full.push(self.last);
        self.full
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn a_tree_keeps_its_lines_unbroken() {
        let long = "word ".repeat(9) + "end";
        let drawn = tree(&format!("top\n├── {long}\n│   └── a\n└── {long}\n"), 46);
        let first = "word ".repeat(7) + "word";
        assert_eq!(
            drawn,
            format!("top\n├── {first}\n│   │ word end\n│   └── a\n└── {first}\n      word end\n")
        );
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_cell_fits_and_loses_nothing(text in "[a-c`/\\\\中 -]{0,120}", width in 2..50_usize) {
            let lines = cell(&text, width);
            prop_assert!(lines.iter().all(|line| line.width() <= width));
            prop_assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        }

        #[test]
        fn at_its_least_width_a_cell_keeps_every_word(text in "([a-c-]{1,45} |`[a-c]{1,9} [a-c]{1,9}` ){0,9}") {
            let lines = cell(&text, least_width(&text));
            prop_assert_eq!(lines.join(" "), text.trim_end());
            prop_assert!(lines.iter().all(|line| line.matches('`').count().is_multiple_of(2)));
        }
    }
}
