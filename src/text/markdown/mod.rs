//! Reads a Markdown body into an [`Outline`], with pulldown-cmark.

mod habits;

use std::ops::Range;

use habits::Rewrite;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::outline::{Fence, LABEL_LEVEL, Link, Outline};
use super::paths::extension;
use crate::base::span::Span;

/// Titles are searched for each thing that stands under them, so a huge one would be costly.
const LONGEST_HEADING: usize = 300;

pub fn parse(text: &str, body_start: usize) -> Outline {
    let (frontmatter, body) = text.split_at_checked(body_start).unwrap_or((text, ""));
    let rewrite = Rewrite::of(body);
    let outline = read(text, frontmatter, &rewrite.apply(body));
    let is_fenced = |(start, code): &(usize, Span)| {
        outline
            .fence_at(body_start + code.start())
            .is_some_and(|fence| fence.span.start() == body_start + start)
    };
    if rewrite.code.iter().all(is_fenced) {
        return outline;
    }
    // What looked like a fence is none to the parser, as in a comment, so its lines count.
    read(text, frontmatter, &rewrite.without_code().apply(body))
}

fn read(text: &str, frontmatter: &str, body: &str) -> Outline {
    let mut reader = Reader { text, outline: Outline::default() };
    if frontmatter.contains('`') {
        let events = Parser::new(frontmatter).into_offset_iter();
        for (_, range) in events.filter(|(event, _)| matches!(event, Event::Code(_))) {
            reader.code_span(Span::new(range.start, range.end));
        }
    }

    let body_start = frontmatter.len();
    let in_file = |range: &Range<usize>| Span::new(body_start + range.start, body_start + range.end);
    let events = Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
    for (_, definition) in events.reference_definitions().iter() {
        // `[note]: optional` is as often a line of prose.
        if extension(definition.dest.split('#').next().unwrap_or_default()).is_some() {
            reader.link(in_file(&definition.span), &definition.dest);
        }
    }
    for (event, range) in events {
        reader.read(&event, in_file(&range));
    }
    reader.finish()
}

struct Reader<'a> {
    text: &'a str,
    outline: Outline,
}

impl Reader<'_> {
    fn read(&mut self, event: &Event, span: Span) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => self.heading(*level as u8, span),
            Event::Start(Tag::Strong) => self.label(span),
            Event::Start(Tag::CodeBlock(_)) => self.code_block(span),
            // A fence that is indented too far to interrupt its paragraph.
            Event::Code(_) if span.of(self.text).starts_with("```") && self.opens_line(span) => {
                self.code_block(span)
            }
            Event::Code(_) => self.code_span(span),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.comments(span),
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
            ) => self.link(span, dest_url),
            _ => {}
        }
    }

    /// The start of the span's line, if only blanks stand before it there.
    fn line_opened_by(&self, span: Span) -> Option<usize> {
        let before = self.text.get(..span.start())?.trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then_some(before.len())
    }

    fn opens_line(&self, span: Span) -> bool {
        self.line_opened_by(span).is_some() && span.of(self.text).contains('\n')
    }

    fn heading(&mut self, level: u8, span: Span) {
        let written = span.of(self.text).trim_end();
        let title = match written.rsplit_once('\n') {
            // Authors put a rule straight under a paragraph, and mean no heading by it.
            Some((above, _)) if level == 2 && !is_title(above.trim()) => return,
            Some((above, _)) => Span::at(span.start(), above.trim_end()),
            None => {
                let title = written.trim_start_matches('#').trim_start();
                let unclosed = title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title);
                Span::at(span.start() + written.len() - title.len(), unclosed.trim_end())
            }
        };
        self.add_heading(level, title, Span::at(span.start(), written));
    }

    fn label(&mut self, span: Span) {
        let rest = self.text.get(span.end()..).unwrap_or_default().trim_start_matches([':', ' ', '\t']);
        let inner = span.of(self.text).strip_prefix("**").and_then(|bold| bold.strip_suffix("**"));
        let is_in_heading =
            self.outline.headings.last().is_some_and(|last| last.content.start() > span.start());
        if let Some(title) = inner.filter(|_| rest.is_empty() || rest.starts_with(['\r', '\n']))
            && !is_in_heading
            && self.line_opened_by(span).is_some()
            && !title.contains('\n')
        {
            let line = Span::new(span.start(), self.text.len() - rest.len());
            self.add_heading(LABEL_LEVEL, Span::at(span.start() + 2, title.trim_end_matches(':')), line);
        }
    }

    /// A heading in a quotation or a list item starts no section.
    fn add_heading(&mut self, level: u8, title: Span, written: Span) {
        if let Some(start) = self.line_opened_by(written)
            && (1..=LONGEST_HEADING).contains(&title.range().len())
        {
            self.outline.add_heading(level, title, Span::new(start, written.end()), self.text.len());
        }
    }

    fn code_block(&mut self, span: Span) {
        let written = span.of(self.text).trim_end();
        let first_line = written.lines().next().unwrap_or_default();
        let language = habits::fence_info(first_line.trim_start()).map_or(Span::default(), |info| {
            let info = info.trim_start();
            let start = span.start() + first_line.len() - info.len();
            Span::at(start, info.split_whitespace().next().unwrap_or_default())
        });
        let before = self.text.as_bytes().get(..span.start()).unwrap_or_default();
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        let start = line_start.max(self.outline.fences.last().map_or(0, |last| last.span.end()));
        self.outline.fences.push(Fence { span: Span::new(start, span.start() + written.len()), language });
    }

    fn code_span(&mut self, span: Span) {
        let written = span.of(self.text);
        let marks = written.len() - written.trim_start_matches('`').len();
        self.outline.code_spans.push(Span::new(span.start() + marks, span.end().saturating_sub(marks)));
    }

    fn comments(&mut self, html: Span) {
        let mut rest = html.of(self.text);
        while let Some(comment) = rest.find("<!--").map(|start| &rest[start..])
            && let Some((_, after)) = comment.split_once("-->")
        {
            self.outline.comments.push(Span::new(html.end() - comment.len(), html.end() - after.len()));
            rest = after;
        }
    }

    fn link(&mut self, span: Span, target: &str) {
        let path = target.split(['#', '?']).next().unwrap_or_default();
        if !path.is_empty() && !path.contains(':') {
            self.outline.links.push(Link { span, target: target.into() });
        }
    }

    fn finish(self) -> Outline {
        let mut outline = self.outline;
        outline.links.sort_by_key(|link| link.span);
        // Every entry's outline is kept to the end of the run.
        outline.fences.shrink_to_fit();
        outline.headings.shrink_to_fit();
        outline.code_spans.shrink_to_fit();
        outline.links.shrink_to_fit();
        outline
    }
}

fn is_title(text: &str) -> bool {
    text.chars().count() < 80
        && !text.contains('\n')
        && !text.starts_with(['<', '*', '|'])
        && !text.ends_with(['.', ':', '。'])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn joining_the_lines_of_code_changes_no_outline(
            text in r"(( {0,4}|- |> )?(```|```|````|~~~|```md|<!--|-->|# a|`b`|<c>|\[d\]\(e\)|)(\n|\n|\r\n|\r| )){0,14}"
        ) {
            let unjoined = Rewrite::of(&text).without_code().apply(&text);
            prop_assert_eq!(format!("{:?}", parse(&text, 0)), format!("{:?}", read(&text, "", &unjoined)));
        }
    }
}
