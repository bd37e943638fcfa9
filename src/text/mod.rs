//! Turns bytes into facts with byte ranges. Nothing here touches the disk, and every pass is linear.

pub mod access;
pub mod cues;
pub mod data_paths;
pub mod decode;
pub mod frontmatter;
pub mod invisible;
pub mod json;
pub mod lead_in;
mod markdown;
pub mod mentions;
pub mod outline;
pub mod paths;
pub mod pipelines;
pub mod placeholders;
pub mod printable;
#[cfg(test)]
mod properties;
pub mod prose;
pub mod references;
pub mod related;
pub mod rewording;
mod scripts;
pub mod secrets;
pub mod shell;
pub mod source;
pub mod split;
pub mod summary;
mod toml;
pub mod uploads;
pub mod words;
pub mod yaml;

use frontmatter::{Frontmatter, State};
use outline::Outline;
use source::Source;

/// A Markdown file with its frontmatter and structure.
#[derive(Debug)]
pub struct Parsed {
    pub source: Source,
    pub frontmatter: Frontmatter,
    pub outline: Outline,
}

impl Parsed {
    pub fn parse(source: Source) -> Self {
        let is_toml = source.path.extension().is_some_and(|extension| extension == "toml");
        let frontmatter = if is_toml { toml::parse(&source.text) } else { Frontmatter::parse(&source.text) };
        let outline = markdown::parse(&source.text, frontmatter.body_start);
        Self { source, frontmatter, outline }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn body(&self) -> &str {
        self.text().get(self.frontmatter.body_start..).unwrap_or_default()
    }

    /// Whether it shows no sign of being text: it has NUL bytes and no frontmatter.
    pub fn is_binary(&self) -> bool {
        self.frontmatter.state == State::Missing && self.text().contains('\0')
    }

    /// The top-level field whose value holds the offset.
    pub fn field_at(&self, offset: usize) -> Option<&yaml::Field> {
        let fields = self.is_in_frontmatter(offset).then_some(&self.frontmatter.fields)?;
        fields.iter().rfind(|field| field.key_span.start() < offset)
    }

    pub fn is_in_frontmatter(&self, offset: usize) -> bool {
        offset < self.frontmatter.body_start
    }
}

/// A text file of an entry, while it is in memory.
pub struct FileText<'a> {
    pub source: &'a Source,
    /// Its structure, if it is Markdown.
    pub parsed: Option<&'a Parsed>,
    /// Whether it is the entry's own file.
    pub is_main: bool,
}
