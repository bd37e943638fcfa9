//! Byte ranges in a text.

use std::ops::Range;

/// A byte range in the decoded text. Files are at most 4 MiB, so 32 bits hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end.max(start)) }
    }

    pub fn at(start: usize, text: &str) -> Self {
        Self::new(start, start + text.len())
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

/// The item that covers `offset`, among items in order that do not overlap.
pub fn covering<T>(items: &[T], offset: usize, span: impl Fn(&T) -> Span) -> Option<&T> {
    let index = items.partition_point(|item| span(item).end() <= offset);
    items.get(index).filter(|item| span(item).contains(offset))
}
