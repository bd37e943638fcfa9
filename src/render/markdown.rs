//! Markdown that reads the same in GitHub, Obsidian and Notion.

use std::io::{self, Write};

use super::{diagram, printable};
use crate::document::{Block, Document, Marker, Piece, Text};
use crate::phrase::{code_span, longest_backtick_run};

pub fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in document.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_block(block, out)?;
    }
    Ok(())
}

pub fn write_block(block: &Block, out: &mut dyn Write) -> io::Result<()> {
    match block {
        Block::Heading(level, text) => writeln!(out, "{} {}", "#".repeat(*level), inline(text)),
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
        Block::Rule => writeln!(out, "---"),
    }
}

fn fenced(language: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    writeln!(out, "{fence}{language}\n{}\n{fence}", text.trim_end())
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
    join(text, true)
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
            // Two spans cannot touch, and in a table no span can hold a backslash before a pipe.
            Piece::Code(code) if joined.ends_with('`') || (is_cell && code.contains("\\|")) => {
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
