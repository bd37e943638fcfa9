//! Markdown that reads the same in GitHub, Obsidian and Notion.

use std::io::{self, Write};

use super::diagram;
use crate::base::phrase::{code_span, longest_backtick_run};
use crate::reports::page::{Block, Marker, Page, Piece, Text};
use crate::text::printable;

pub fn write(page: &Page, out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in page.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_block(block, out)?;
    }
    Ok(())
}

pub fn write_block(block: &Block, out: &mut dyn Write) -> io::Result<()> {
    match block {
        Block::Heading { level, text, .. } => writeln!(out, "{} {}", "#".repeat(*level), inline(text)),
        Block::Paragraph(text) => writeln!(out, "{}", opening(text)),
        Block::List(items) => {
            items.iter().try_for_each(|item| writeln!(out, "{}{}", marker(item.marker), opening(&item.text)))
        }
        Block::Table { headers, rows } => {
            writeln!(out, "| {} |", headers.join(" | "))?;
            writeln!(out, "|{}", "---|".repeat(headers.len()))?;
            rows.iter().try_for_each(|row| {
                row.iter().map(cell).try_for_each(|cell| {
                    if cell.is_empty() { write!(out, "| ") } else { write!(out, "| {cell} ") }
                })?;
                writeln!(out, "|")
            })
        }
        Block::Preformatted { language, text } => fenced(language, &printable::lines(text), out),
        Block::Diagram(drawing) => fenced("mermaid", &diagram::mermaid(drawing), out),
    }
}

fn fenced(language: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let guard = if is_query(text) { "\\" } else { "" };
    writeln!(out, "{fence}{language}\n{guard}{}\n{fence}", text.trim_end())
}

/// Obsidian's Dataview runs code that starts like this, as a query or as JavaScript.
fn is_query(code: &str) -> bool {
    ["=", "$="].iter().any(|opening| code.trim_start().starts_with(opening))
}

pub fn marker(marker: Marker) -> String {
    match marker {
        Marker::Bullet => "- ".to_owned(),
        Marker::Number(number) => format!("{number}. "),
        Marker::Check(is_ticked) => format!("- [{}] ", if is_ticked { 'x' } else { ' ' }),
    }
}

pub fn inline(text: &Text) -> String {
    join(text, false)
}

pub fn cell(text: &Text) -> String {
    // A table trims its cells, so a blank at either end is written as a character reference.
    let mut cell = join(text, true);
    let reference = |blank: char| format!("&#{};", u32::from(blank));
    if let Some(blank) = cell.chars().next_back().filter(|last| last.is_whitespace()) {
        cell.replace_range(cell.len() - blank.len_utf8().., &reference(blank));
    }
    if let Some(blank) = cell.chars().next().filter(|first| first.is_whitespace()) {
        cell.replace_range(..blank.len_utf8(), &reference(blank));
    }
    cell
}

/// Text at the start of a line, where more characters have a meaning.
pub fn opening(text: &Text) -> String {
    let line = inline(text);
    let line = line.trim_start();
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_list_number = digits > 0 && [". ", ") "].iter().any(|mark| line[digits..].starts_with(mark));
    match line.chars().next() {
        Some('-' | '+' | '>' | '#' | '=' | '|') => format!("\\{line}"),
        _ if is_list_number => format!("{}\\{}", &line[..digits], &line[digits..]),
        _ => line.to_owned(),
    }
}

fn join(text: &Text, is_cell: bool) -> String {
    let mut joined = String::new();
    for piece in &text.pieces {
        match piece {
            Piece::Plain(plain) => escape(&printable::line(plain), is_cell, &mut joined),
            Piece::Strong(strong) => {
                joined.push_str("**");
                escape(printable::line(strong).trim(), is_cell, &mut joined);
                joined.push_str("**");
            }
            Piece::Code(code) if code.is_empty() => {}
            // Two spans cannot touch, and in a table no span can hold a backslash before a pipe.
            Piece::Code(code)
                if joined.ends_with('`') || (is_cell && code.contains("\\|")) || is_query(code) =>
            {
                escape(&printable::line(code), is_cell, &mut joined)
            }
            Piece::Code(code) if is_cell => {
                joined.push_str(&code_span(&printable::line(code)).replace('|', "\\|"))
            }
            Piece::Code(code) => joined.push_str(&code_span(&printable::line(code))),
        }
    }
    joined
}

/// Escapes only what could act as markup where it stands, so that the source stays readable.
fn escape(text: &str, is_cell: bool, out: &mut String) {
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let (previous, next) = (out.chars().next_back(), characters.peek().map(|(_, next)| *next));
        let is_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let is_blank = |side: Option<char>| side.is_none_or(|c| c == ' ');
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | '<' | '$' => true,
            '|' => is_cell,
            '_' => !(is_word(previous) && is_word(next)),
            '~' => {
                !((is_blank(previous) && (is_word(next) || next == Some('/')))
                    || (previous == Some('(') && is_word(next)))
            }
            '&' => !is_blank(next) || next.is_none(),
            '#' => !is_word(previous),
            // Obsidian's highlights and comments.
            '=' | '%' => next == Some(character),
            // What would be linked without brackets.
            ':' => text[at..].starts_with("://"),
            '.' => text[..at].ends_with("www"),
            '@' => is_word(next),
            _ => false,
        };
        if is_markup {
            out.push('\\');
        }
        out.push(character);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    /// Markup of every kind, between `¦`.
    const FRAGMENTS: &str = "|¦\\¦`¦``¦*¦**¦_¦~¦~~¦[¦]¦(¦)¦!¦<¦>¦<b>¦&¦&amp;¦&#35;¦amp;¦#¦$¦=¦%¦@¦:¦-¦/¦.¦ ¦  ¦\
        \u{a0}¦\u{3000}¦a¦1¦中¦🌱¦www¦https://a.invalid¦[a](b)";

    fn markup() -> impl Strategy<Value = String> {
        let fragment = prop::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
        prop::collection::vec(fragment, 0..10).prop_map(|fragments| fragments.concat())
    }

    /// The text of a cell as a reader sees it. Any markup but a code span is a failure.
    fn read_back(pieces: Vec<Piece>) -> String {
        let row = vec![Text { pieces, tone: None }, Text::verbatim("next")];
        let mut written = Vec::new();
        write_block(&Block::Table { headers: vec!["A", "B"], rows: vec![row] }, &mut written).unwrap();
        let written = String::from_utf8(written).unwrap();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
        let mut cells: Vec<String> = Vec::new();
        for event in Parser::new_ext(&written, options) {
            match event {
                Event::Start(Tag::TableCell) => cells.push(String::new()),
                Event::Text(text) | Event::Code(text) => cells.last_mut().unwrap().push_str(&text),
                Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow)
                | Event::End(TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow | TagEnd::TableCell) => {}
                other => panic!("{other:?} in {written:?}"),
            }
        }
        assert_eq!(cells[3..], ["next"], "in {written:?}");
        cells.swap_remove(2)
    }

    proptest! {
        #![proptest_config(Config {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_cell_reads_back_as_its_text(pieces in prop::collection::vec((markup(), any::<bool>()), 1..4)) {
            let expected: String = pieces.iter().map(|(text, _)| text.as_str()).collect();
            let piece = |(text, is_code)| if is_code { Piece::Code(text) } else { Piece::Plain(text) };
            prop_assert_eq!(read_back(pieces.into_iter().map(piece).collect()), expected);
        }

        #[test]
        fn a_cell_reads_back_with_unprintable_characters_spelt_out(
            text in prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter),
        ) {
            let shown = printable::line(&text);
            prop_assert!(!shown.contains(crate::text::invisible::is_unsafe_to_print));
            prop_assert_eq!(&read_back(vec![Piece::Plain(text.clone())]), &shown);
            prop_assert_eq!(&read_back(vec![Piece::Code(text.clone())]), &shown);
        }
    }
}
