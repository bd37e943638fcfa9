//! The Markdown document, coloured, and fitted to the window.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer};
use anstyle::{AnsiColor, Style};

use super::{Wrapping, markdown, table, wrap};
use crate::reports::page::{Block, Item, Marker, Page, Snippet, Text, Tone};
use crate::text::printable;

const HEADING: Style = AnsiColor::Cyan.on_default().bold();

pub fn write(page: &Page, window: Option<usize>, out: &mut dyn Write) -> io::Result<Wrapping> {
    let mut wrapping = Wrapping::None;
    for (index, block) in page.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Heading { level, text, .. } => {
                writeln!(out, "{HEADING}{} {}{HEADING:#}", "#".repeat(*level), markdown::inline(text))?
            }
            Block::Paragraph(text) => write_prose(text, 0, window, out)?,
            Block::List(items) => items.iter().try_for_each(|item| write_item(item, window, out))?,
            Block::Table { headers, rows } => {
                wrapping = wrapping.max(table::write(headers, rows, window, out)?)
            }
            Block::Preformatted { language: "text", text } if text.contains("── ") => {
                let text = wrap::tree(text, window.unwrap_or(usize::MAX));
                markdown::write_block(&Block::Preformatted { language: "text", text }, out)?
            }
            _ => markdown::write_block(block, out)?,
        }
    }
    Ok(wrapping)
}

fn styled(tone: Option<Tone>, text: &str) -> String {
    let style = match tone {
        Some(Tone::Good) => AnsiColor::Green.on_default(),
        Some(Tone::Warning) => AnsiColor::Yellow.on_default(),
        Some(Tone::Bad) => AnsiColor::Red.on_default(),
        Some(Tone::Quiet) => Style::new().dimmed(),
        None => Style::new(),
    };
    format!("{style}{text}{style:#}")
}

fn write_item(item: &Item, window: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    let marker_tone =
        if matches!(item.marker, Marker::Check(true)) { Some(Tone::Good) } else { item.text.tone };
    let marker = markdown::marker(item.marker);
    write!(out, "{}", styled(marker_tone, &marker))?;
    write_prose(&item.text, marker.len(), window, out)?;
    item.snippet.iter().try_for_each(|snippet| write_snippet(snippet, window, out))
}

/// Left to itself, a terminal would break the line inside a word.
fn write_prose(text: &Text, indent: usize, window: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    let line = markdown::opening(text);
    let lines = match window {
        Some(window) => wrap::prose(&line, window.saturating_sub(indent)),
        None => vec![line],
    };
    let lines: Vec<_> = lines.iter().map(|line| styled(text.tone, line)).collect();
    writeln!(out, "{}", lines.join(&format!("\n{:indent$}", "")))
}

fn write_snippet(snippet: &Snippet, window: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
    const INDENT: &str = "      ";
    let [before, marked, after] = [&snippet.excerpt.before, &snippet.excerpt.marked, &snippet.excerpt.after]
        .map(|part| printable::line(part));
    let source = annotate_snippets::Snippet::source(format!("{before}{marked}{after}"))
        .line_start(snippet.line as usize)
        .path(printable::line(&snippet.path))
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    let width = window.unwrap_or(140) - INDENT.len();
    let drawn =
        Renderer::styled().term_width(width).render(&[Group::with_level(Level::ERROR).element(source)]);
    drawn.lines().try_for_each(|line| writeln!(out, "{INDENT}{line}"))
}
