//! Turns bytes into facts with byte ranges. Nothing here touches the disk, and every pass is linear.

pub mod data_paths;
pub mod decode;
pub mod frontmatter;
pub mod invisible;
pub mod mentions;
pub mod outline;
pub mod paths;
#[cfg(test)]
mod properties;
pub mod related;
pub mod secrets;
pub mod source;
pub mod words;
pub mod yaml;

use frontmatter::Frontmatter;
use outline::Outline;
use source::Source;

/// A Markdown file with its frontmatter and structure.
#[derive(Debug)]
pub struct Document {
    pub source: Source,
    pub frontmatter: Frontmatter,
    pub outline: Outline,
}

impl Document {
    pub fn parse(source: Source) -> Self {
        let frontmatter = Frontmatter::parse(&source.text);
        let outline = Outline::parse(&source.text, frontmatter.body_start);
        Self { source, frontmatter, outline }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn body(&self) -> &str {
        self.text().get(self.frontmatter.body_start..).unwrap_or_default()
    }

    pub fn is_in_frontmatter(&self, offset: usize) -> bool {
        offset < self.frontmatter.body_start
    }
}
