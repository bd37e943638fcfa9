//! The Markdown document, coloured, with its tables aligned to the window.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer};
use anstyle::{AnsiColor, Style};
use comfy_table::presets::ASCII_MARKDOWN;
use comfy_table::{Attribute, Cell, Color, ColumnConstraint, Table, Width};
use unicode_width::UnicodeWidthStr;

use super::markdown;
use crate::reports::page::{Block, Item, Marker, Page, Snippet, Text, Tone};
use crate::text::printable;

const HEADING: Style = AnsiColor::Cyan.on_default().bold();
/// A column no wider than this is never wrapped.
const NARROW_COLUMN: usize = 12;
const WRAP_REMARK: &str =
    "Tables were wrapped to fit the window. For a copy to paste, add --format markdown.";

pub fn write(page: &Page, out: &mut dyn Write) -> io::Result<Option<&'static str>> {
    let window = window_width();
    let mut is_wrapped = false;
    for (index, block) in page.blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Heading(level, text) => {
                writeln!(out, "{HEADING}{} {}{HEADING:#}", "#".repeat(*level), markdown::inline(text))?
            }
            Block::Paragraph(text) => writeln!(out, "{}", styled(text.tone, &markdown::opening(text)))?,
            Block::List(items) => items.iter().try_for_each(|item| write_item(item, window, out))?,
            Block::Table { headers, rows } => is_wrapped |= write_table(headers, rows, window, out)?,
            _ => markdown::write_block(block, out)?,
        }
    }
    Ok(is_wrapped.then_some(WRAP_REMARK))
}

fn window_width() -> Option<u16> {
    let measured = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).filter(|&width| width >= 20)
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

fn write_item(item: &Item, window: Option<u16>, out: &mut dyn Write) -> io::Result<()> {
    let marker_tone =
        if matches!(item.marker, Marker::Check(true)) { Some(Tone::Good) } else { item.text.tone };
    writeln!(
        out,
        "{}{}",
        styled(marker_tone, &markdown::marker(item.marker)),
        styled(item.text.tone, &markdown::opening(&item.text))
    )?;
    item.snippet.iter().try_for_each(|snippet| write_snippet(snippet, window, out))
}

fn write_snippet(snippet: &Snippet, window: Option<u16>, out: &mut dyn Write) -> io::Result<()> {
    const INDENT: &str = "      ";
    let [before, marked, after] = [&snippet.excerpt.before, &snippet.excerpt.marked, &snippet.excerpt.after]
        .map(|part| printable::line(part));
    let source = annotate_snippets::Snippet::source(format!("{before}{marked}{after}"))
        .line_start(snippet.line as usize)
        .path(printable::line(&snippet.path))
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    let width = usize::from(window.unwrap_or(140)) - INDENT.len();
    let drawn =
        Renderer::styled().term_width(width).render(&[Group::with_level(Level::ERROR).element(source)]);
    drawn.lines().try_for_each(|line| writeln!(out, "{INDENT}{line}"))
}

/// Returns whether any cell had to be wrapped.
fn write_table(
    headers: &[&str],
    rows: &[Vec<Text>],
    window: Option<u16>,
    out: &mut dyn Write,
) -> io::Result<bool> {
    let mut columns: Vec<Column> = headers.iter().map(|header| Column::default().holding(header)).collect();
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).enforce_styling().style_text_only();
    table.set_header(headers.iter().map(|header| Cell::new(header).add_attribute(Attribute::Bold)));
    for row in rows {
        let mut cells = Vec::new();
        for (text, column) in row.iter().zip(&mut columns) {
            let content = markdown::cell(text);
            *column = column.holding(&content);
            cells.push(coloured(Cell::new(content), text.tone));
        }
        table.add_row(cells);
    }
    let room = window.map(|window| usize::from(window).saturating_sub(columns.len() * " | ".len() + 1));
    let short_room = room.filter(|&room| columns.iter().map(|column| column.widest).sum::<usize>() > room);
    if let Some(room) = short_room {
        const PADDING: usize = 2;
        let fixed = |width: usize| ColumnConstraint::Absolute(Width::Fixed((width + PADDING) as u16));
        table.set_constraints(share(room, &columns).into_iter().map(fixed));
    }
    writeln!(out, "{table}")?;
    Ok(short_room.is_some())
}

#[derive(Clone, Copy, Default)]
struct Column {
    widest: usize,
    longest_word: usize,
    total: usize,
}

impl Column {
    fn holding(self, cell: &str) -> Self {
        Self {
            widest: self.widest.max(cell.width()),
            longest_word: cell.split(' ').map(str::width).fold(self.longest_word, usize::max),
            total: self.total + cell.width(),
        }
    }
}

/// Shares out the room: first so that names stay whole, then to the columns with the most text.
fn share(room: usize, columns: &[Column]) -> Vec<usize> {
    let fair = (room / columns.len()).max(3);
    let least =
        |column: &Column| if column.widest <= NARROW_COLUMN { column.widest } else { column.longest_word };
    let mut widths: Vec<usize> = columns.iter().map(|column| least(column).clamp(1, fair)).collect();
    for _ in widths.iter().sum()..room {
        let open = (0..columns.len()).filter(|&index| widths[index] < columns[index].widest);
        let Some(fullest) = open.max_by_key(|&index| columns[index].total * 100 / widths[index]) else {
            break;
        };
        widths[fullest] += 1;
    }
    widths
}

fn coloured(cell: Cell, tone: Option<Tone>) -> Cell {
    match tone {
        Some(Tone::Good) => cell.fg(Color::DarkGreen),
        Some(Tone::Warning) => cell.fg(Color::DarkYellow),
        Some(Tone::Bad) => cell.fg(Color::DarkRed).add_attribute(Attribute::Bold),
        Some(Tone::Quiet) => cell.add_attribute(Attribute::Dim),
        None => cell,
    }
}
