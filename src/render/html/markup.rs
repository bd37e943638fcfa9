//! Untrusted text and documents as HTML.

use std::fmt;

use askama::filters::{Html, HtmlSafe, escape};

use crate::render::diagram;
use crate::reports::page::{Block, Item, Marker, Piece, Text, Tone};
use crate::text::printable;

/// HTML that the template prints as it is. It can be made only by escaping.
#[derive(Default)]
pub struct Markup(String);

impl HtmlSafe for Markup {}

impl fmt::Display for Markup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Markup {
    /// Fit for an element or a quoted attribute.
    pub fn plain(text: &str) -> Self {
        Self(escaped(&printable::line(text)))
    }

    /// A message, in which backticks mark code.
    pub fn message(text: &str) -> Self {
        Self::text(&text.into())
    }

    pub fn text(text: &Text) -> Self {
        let piece = |piece: &Piece| match piece {
            Piece::Plain(plain) => Self::plain(plain).0,
            Piece::Code(code) => format!("<code>{}</code>", Self::plain(code)),
            Piece::Strong(strong) => format!("<strong>{}</strong>", Self::plain(strong)),
        };
        let inner: String = text.pieces.iter().map(piece).collect();
        let class = match text.tone {
            Some(Tone::Good) => "good",
            Some(Tone::Warning) => "warning",
            Some(Tone::Bad) => "bad",
            Some(Tone::Quiet) => "quiet",
            None => return Self(inner),
        };
        Self(format!("<span class=\"{class}\">{inner}</span>"))
    }

    pub fn blocks(blocks: &[Block]) -> Self {
        Self(blocks.iter().map(|each| block(each) + "\n").collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
}

fn block(block: &Block) -> String {
    match block {
        // The page has the one first-level heading.
        Block::Heading { level, text, .. } => {
            format!("<h{0}>{1}</h{0}>", level.clamp(&2, &6), Markup::text(text))
        }
        Block::Paragraph(text) => format!("<p>{}</p>", Markup::text(text)),
        Block::List(items) => list(items),
        Block::Table { headers, rows } => table(headers, rows),
        Block::Preformatted { text, .. } => format!("<pre>{}</pre>", escaped(&printable::lines(text))),
        Block::Diagram(drawing) => format!("<pre>{}</pre>", escaped(&diagram::mermaid(drawing))),
    }
}

fn list(items: &[Item]) -> String {
    let item = |item: &Item| {
        let opening = match item.marker {
            Marker::Bullet => "<li>".to_owned(),
            Marker::Number(number) => format!("<li value=\"{number}\">"),
            Marker::Check(true) => "<li class=\"check\"><span class=\"good\">☑</span> ".to_owned(),
            Marker::Check(false) => "<li class=\"check\">☐ ".to_owned(),
        };
        format!("{opening}{}</li>\n", Markup::text(&item.text))
    };
    let tag = if is_numbered(items) { "ol" } else { "ul" };
    format!("<{tag}>\n{}</{tag}>", items.iter().map(item).collect::<String>())
}

fn is_numbered(items: &[Item]) -> bool {
    items.first().is_some_and(|item| matches!(item.marker, Marker::Number(_)))
}

fn table(headers: &[&str], rows: &[Vec<Text>]) -> String {
    let head: String = headers.iter().map(|header| format!("<th>{}</th>", Markup::plain(header))).collect();
    let row = |cells: &Vec<Text>| {
        let cells: String = cells.iter().map(|cell| format!("<td>{}</td>", Markup::text(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let body: String = rows.iter().map(row).collect();
    format!("<div class=\"wide\"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>")
}
