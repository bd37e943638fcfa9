//! Whether the names that are listed with a name are skills.

use super::names::{NameJudge, is_compound};
use crate::model::Kind;
use crate::text::mentions::Form;
use crate::text::outline::list_item;
use crate::text::words::Words;

/// How many mentions on each side of a name are looked at.
const MOST_NEIGHBOURS: isize = 32;

static CONJUNCTIONS: Words = Words::new("and or then et ou puis 和 或");

impl<'a> NameJudge<'a> {
    /// Whether the names written the same way around it, in one series, list or column, are mostly skills.
    pub(super) fn is_among_skills(&self) -> bool {
        let (mut skills, mut others) = (0, 0);
        for step in [-1, 1] {
            let mut last = Self::new(self.document, self.index);
            for other in self.neighbours(step).filter(|other| self.is_written_like(other)) {
                let (first, second) = if step < 0 { (&other, &last) } else { (&last, &other) };
                if first.precedes_in_series(second) {
                    skills += usize::from(other.names_another_entry());
                    others += usize::from(other.resolution().target().is_none());
                    last = other;
                }
            }
        }
        skills >= others.max(1) + usize::from(!is_compound(self.name) && others > 0)
    }

    /// Whether it stands in a section of related skills that names one that exists.
    pub(super) fn is_in_list_of_skills(&self) -> bool {
        let Some(section) = self.document.related_section_at(self.span) else { return false };
        let on_side =
            |step| self.neighbours(step).take_while(move |other| section.contains(other.span.start()));
        on_side(-1).chain(on_side(1)).any(|other| other.form == self.form && other.names_another_entry())
    }

    /// Whether its line opens with a listed name and a colon or a cell's end, so that the rest describes that one.
    pub(super) fn follows_head_of_entry(&self) -> bool {
        let between = |head: &Self| self.parsed.source.slice(head.span.end(), self.span.start());
        let mut on_line = self.neighbours(-1).take_while(|other| !between(other).contains('\n'));
        on_line.any(|head| {
            head.form != Form::Word && head.names_another_entry() && between(&head).contains([':', '|'])
        })
    }

    /// Whether a word follows it that joins no series.
    pub(super) fn runs_into_prose(&self) -> bool {
        let next = self.after().strip_prefix(' ').and_then(|rest| rest.split(' ').next());
        next.is_some_and(|word| word.starts_with(char::is_alphabetic) && !CONJUNCTIONS.contains(word))
    }

    /// The mentions on one side of it, nearest first.
    fn neighbours(&self, step: isize) -> impl Iterator<Item = NameJudge<'a>> {
        (1..MOST_NEIGHBOURS)
            .map_while(move |distance| self.index.checked_add_signed(step * distance))
            .take_while(|&index| index < self.document.mentions.len())
            .map(|index| Self::new(self.document, index))
    }

    /// The first of "the skills `a`, `b` and `c`" is a phrase.
    fn is_written_like(&self, other: &Self) -> bool {
        other.form == self.form
            || (self.form == Form::Code
                && matches!(other.form, Form::Phrase | Form::Listed)
                && other.before().ends_with('`'))
    }

    fn names_another_entry(&self) -> bool {
        self.resolution().target().map(|id| self.project.entry(id)).is_some_and(|other| {
            let is_comparable = match self.form {
                Form::Agent => true,
                // Commands are called with a slash.
                Form::Code => other.is_skill(),
                _ => other.kind != Kind::Agent,
            };
            is_comparable && self.document.writer.entry().is_none_or(|entry| entry.id != other.id)
        })
    }

    /// Whether the two are next to each other in a series, or head neighbouring entries of a list or column.
    fn precedes_in_series(&self, next: &Self) -> bool {
        let between = self.parsed.source.slice(self.span.end(), next.span.start());
        let is_joint = |word: &str| word.is_empty() || CONJUNCTIONS.contains(word);
        match memchr::memchr_iter(b'\n', between.as_bytes()).take(3).count() {
            0 => {
                !between.contains(['|', '—'])
                    && !between.contains(" - ")
                    && between.split(|c: char| !c.is_alphabetic()).all(is_joint)
            }
            1 | 2 => self.column().is_some() && self.column() == next.column(),
            _ => false,
        }
    }

    /// The table column whose cell it opens; 0 for the head of a list item or of a branch in a drawn tree.
    pub(super) fn column(&self) -> Option<usize> {
        let before = self.before();
        let is_entry = list_item(before).is_some() || before.contains(['|', '├', '└']);
        let cell = before.rsplit('|').next().unwrap_or_default();
        // An agent's name follows the folders of its path.
        let lead = if self.form == Form::Agent { cell.split('`').next().unwrap_or_default() } else { cell };
        (is_entry && !lead.contains(char::is_alphabetic)).then(|| before.matches('|').count())
    }
}
