//! All that a Markdown file may refer to.

use super::Parsed;
use super::mentions::{self, Mention};
use super::paths::{self, Anchors, PathMention};

pub struct References<'a> {
    pub paths: Vec<PathMention<'a>>,
    pub mentions: Vec<Mention>,
}

impl<'a> References<'a> {
    /// `is_main` adds the forms of mention that only an entry's own file has.
    pub fn find(parsed: &'a Parsed, anchors: &Anchors, is_main: bool) -> Self {
        let code_spans = &parsed.outline.code_spans;
        let paths = paths::find(parsed, code_spans, anchors);
        Self { mentions: mentions::find(parsed, code_spans, &paths, is_main), paths }
    }
}
