//! One file per format. Text is escaped here, and masked one last time.

mod diagram;
mod github;
mod html;
mod json;
mod markdown;
mod repository;
mod sarif;
mod table;
mod terminal;
mod wrap;

use std::io::{self, Write};

use clap::ValueEnum;

use crate::reports::page::Block;
use crate::reports::{Report, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The Markdown document, coloured and aligned
    Terminal,
    /// For Obsidian, Notion or GitHub
    Markdown,
    /// Every finding, and the report as data
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// One page that works offline
    Html,
    /// The diagram alone (hierarchy only)
    Mermaid,
    /// The diagram for Graphviz (hierarchy only)
    Dot,
}

/// What a format may draw on.
pub struct Output<'a> {
    pub command: &'static str,
    /// Whether the report sums up the whole collection, and ends in actions.
    pub is_overview: bool,
    pub report: &'a Report<'a>,
    /// `None` for a command that audits nothing.
    pub view: Option<&'a View>,
    pub today: crate::base::date::Date,
}

/// What had to be broken to fit the window, so that it cannot be pasted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrapping {
    None,
    Tables,
}

/// Writes the report. Only the terminal's format heeds the window's width.
pub fn render(
    format: Format,
    output: &Output,
    window: Option<usize>,
    out: &mut dyn Write,
) -> io::Result<Wrapping> {
    let page = &output.report.page;
    let diagram = page.blocks.iter().find_map(|block| match block {
        Block::Diagram(diagram) => Some(diagram),
        _ => None,
    });
    match format {
        Format::Terminal => return terminal::write(page, window, out),
        Format::Markdown => markdown::write(page, out)?,
        Format::Json => json::write(output, out)?,
        Format::Sarif => sarif::write(output, out)?,
        Format::Github => github::write(output, out)?,
        Format::Html => html::write(output, out)?,
        Format::Mermaid => out.write_all(diagram.map(diagram::mermaid).unwrap_or_default().as_bytes())?,
        Format::Dot => out.write_all(diagram.map(diagram::dot).unwrap_or_default().as_bytes())?,
    }
    Ok(Wrapping::None)
}
