//! A pipe table for the terminal, aligned, and wrapped within its cells if it is wider than the window.

use std::io::{self, Write};

use comfy_table::presets::ASCII_MARKDOWN;
use comfy_table::{Attribute, Cell, Color, Table};
use unicode_width::UnicodeWidthStr;

use super::{Wrapping, markdown, wrap};
use crate::reports::page::{Text, Tone};

/// Sentences cannot be read in a narrower column.
const READABLE: usize = 20;

struct Column {
    header: String,
    /// Each cell's paragraphs, in Markdown.
    cells: Vec<(Vec<String>, Option<Tone>)>,
}

pub fn write(
    headers: &[&str],
    rows: &[Vec<Text>],
    window: Option<usize>,
    out: &mut dyn Write,
) -> io::Result<Wrapping> {
    let mut columns = arrange(headers, rows, headers.len());
    let too_narrow = window.filter(|&window| total(&columns, Column::widest) > window);
    if let Some(window) = too_narrow {
        // Where words would have to be cut, the last columns share one.
        while columns.len() > 1 && total(&columns, Column::least) > window {
            columns = arrange(headers, rows, columns.len() - 1);
        }
        let widths = share(window, &columns);
        columns.iter_mut().zip(widths).for_each(|(column, width)| column.wrap(width));
    }
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).enforce_styling().style_text_only();
    table.set_header(columns.iter().map(|column| Cell::new(&column.header).add_attribute(Attribute::Bold)));
    for row in 0..rows.len() {
        let cells = columns.iter().map(|column| &column.cells[row]);
        table.add_row(cells.map(|(lines, tone)| coloured(Cell::new(lines.join("\n")), *tone)));
    }
    writeln!(out, "{table}")?;
    Ok(if too_narrow.is_some() { Wrapping::Tables } else { Wrapping::None })
}

/// The table in this many columns. The last takes in those left over, each on a line that starts with its header.
fn arrange(headers: &[&str], rows: &[Vec<Text>], number: usize) -> Vec<Column> {
    let column = |index: usize| {
        let joined = index + 1..if index + 1 == number { headers.len() } else { index + 1 };
        let cell = |row: &Vec<Text>| {
            let others = joined.clone().map(|other| (headers[other], markdown::cell(&row[other])));
            let labelled =
                others.filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("{name}: {text}"));
            let paragraphs = [markdown::cell(&row[index])].into_iter().chain(labelled).collect();
            (paragraphs, row[index].tone.filter(|_| joined.is_empty()))
        };
        Column { header: headers[index..joined.end].join(", "), cells: rows.iter().map(cell).collect() }
    };
    (0..number).map(column).collect()
}

impl Column {
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().flat_map(|(paragraphs, _)| paragraphs).chain([&self.header]).map(String::as_str)
    }

    fn widest(&self) -> usize {
        self.texts().map(str::width).max().unwrap_or(0)
    }

    /// The width at which its words stay whole and its sentences can be read.
    fn least(&self) -> usize {
        let words = self.texts().map(wrap::least_width).max().unwrap_or(0);
        let has_sentences = self.texts().any(|text| text.width() > READABLE && !is_list(text));
        if has_sentences { words.max(READABLE) } else { words }
    }

    fn wrap(&mut self, width: usize) {
        self.header = wrap::cell(&self.header, width).join("\n");
        for (paragraphs, _) in &mut self.cells {
            *paragraphs = paragraphs.iter().flat_map(|text| wrap::cell(text, width)).collect();
        }
    }
}

/// Names read as well one to a line.
fn is_list(text: &str) -> bool {
    text.split(' ').next().is_some_and(|first| first.ends_with(','))
}

/// The table's width, with its pipes, if each column has this one.
fn total(columns: &[Column], width: impl Fn(&Column) -> usize) -> usize {
    columns.iter().map(|column| "| ".len() + width(column) + " ".len()).sum::<usize>() + "|".len()
}

/// Shares out the window: first what each column needs, then the rest to those with the most text.
fn share(window: usize, columns: &[Column]) -> Vec<usize> {
    let room = window - total(columns, |_| 0);
    let widest: Vec<usize> = columns.iter().map(Column::widest).collect();
    let amounts: Vec<usize> = columns.iter().map(|column| column.texts().map(str::width).sum()).collect();
    let mut widths: Vec<usize> = columns.iter().map(|column| column.least().clamp(1, room)).collect();
    for _ in widths.iter().sum()..room {
        let open = (0..columns.len()).filter(|&index| widths[index] < widest[index]);
        let Some(fullest) = open.max_by_key(|&index| amounts[index] * 100 / widths[index]) else { break };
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
