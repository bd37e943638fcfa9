//! How much a name resembles the skills that exist, and what company it keeps.

use super::{MentionContext, is_compound};
use crate::base::span::Span;
use crate::model::names::INVOCABLE;
use crate::model::names::Resolution;
use crate::model::{Entry, Kind};
use crate::text::mentions::Form;
use crate::text::outline::list_item;
use crate::text::words::{Words, nearest};

/// Bounds on how many skills, and how many neighbouring mentions, one name is compared with.
const MOST_COMPARED: usize = 128;
const MOST_NEIGHBOURS: isize = 24;
/// A first word that this many skills share is their author's mark.
const HOUSE_PREFIX_SKILLS: usize = 5;

static CONJUNCTIONS: Words = Words::new("and or then et ou puis 和 或");

/// How much of its start a name shares with the skills beside it, as points of evidence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kinship {
    None = 0,
    Loose = 1,
    Close = 2,
}

impl<'a> MentionContext<'a> {
    /// The existing name that was most likely meant.
    pub fn nearest(&self) -> Option<String> {
        let bare = self.name.rsplit([':', '/']).next()?;
        let single_colon = self.name.replace("::", ":");
        if single_colon != self.name && !self.project.names.all(&single_colon).is_empty() {
            return Some(single_colon);
        }
        if self.form == Form::Agent {
            return nearest(bare, self.project.agents().map(|agent| agent.name.as_str())).map(str::to_owned);
        }
        // `/pack-list` and `/pack list` for `/pack:list`.
        let next_word = self.line_after().strip_prefix(' ').and_then(|rest| rest.split([' ', '`']).next());
        let joined = self.name.split_once('-').or(next_word.map(|word| (self.name, word)));
        let namespaced = joined.map(|(space, name)| format!("{space}:{name}"));
        let is_another_skill = |name: &&str| {
            let found = self.project.resolve(self.entry, name, INVOCABLE);
            *name != self.name && matches!(found, Resolution::Found(id) if id != self.entry.id)
        };
        let near_miss = self.project.names.near_miss(bare);
        [Some(bare), namespaced.as_deref(), near_miss, self.reissue(), self.renamed()]
            .into_iter()
            .flatten()
            .find(is_another_skill)
            .map(str::to_owned)
    }

    fn family(&self) -> impl Iterator<Item = &'a Entry> {
        self.project.names.family(self.name).iter().take(MOST_COMPARED).map(|&id| self.project.entry(id))
    }

    /// The skill that has this name and the mark of a new edition, such as `-v2`.
    pub(super) fn reissue(&self) -> Option<&'a str> {
        let is_edition = |mark: &str| {
            mark.trim_start_matches('v').parse::<u8>().is_ok()
                || ["new", "old", "renamed", "skill"].contains(&mark)
        };
        let is_reissue = |other: &&Entry| {
            other.name.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('-')).is_some_and(is_edition)
        };
        self.family()
            .filter(|other| other.id != self.entry.id)
            .find(is_reissue)
            .map(|other| other.name.as_str())
    }

    /// The skill that has this name as its title, and so may once have had it as its name.
    pub(super) fn renamed(&self) -> Option<&'a str> {
        let other = self.project.entry(self.project.names.titled(self.name)?);
        (other.id != self.entry.id).then_some(other.name.as_str())
    }

    /// Commands are called with a slash, so a name in backticks is compared with skills alone.
    fn is_comparable(&self, other: &Entry) -> bool {
        self.form != Form::Code || other.is_skill()
    }

    /// A slip of the pen, as against another form of the word or another version number.
    pub(super) fn is_near_a_skill(&self) -> bool {
        let letters = |name: &str| {
            let stem = ["s", "er", "ed"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
            stem.trim_end_matches('e').replace(|c: char| !c.is_alphabetic(), "")
        };
        let is_slip = |near: &str| {
            let mut named = self.project.names.all(near).iter().map(|&id| self.project.entry(id));
            letters(near) != letters(self.name)
                && near != self.entry.name
                && named.any(|other| self.is_comparable(other))
        };
        self.name.len() >= 6 && self.project.names.near_miss(self.name).is_some_and(is_slip)
    }

    /// "the best-practices skill" may mean `acme-best-practices`.
    pub(super) fn is_short_for_a_skill(&self) -> bool {
        let ending = format!("-{}", self.name);
        self.project.neighbours(self.entry).any(|other| other.name.ends_with(&ending))
    }

    pub(super) fn kinship(&self) -> Kinship {
        let realm = |entry| self.project.root_of(entry).realm;
        let two_words = self.name.match_indices('-').nth(1).map(|(end, _)| &self.name[..=end]);
        let (mut relatives, mut is_own_family) = (0, false);
        for relative in self
            .family()
            .filter(|relative| realm(relative) == realm(self.entry) && self.is_comparable(relative))
        {
            if two_words.is_some_and(|start| relative.name.starts_with(start)) {
                return Kinship::Close;
            }
            relatives += 1;
            is_own_family |= relative.id == self.entry.id;
        }
        // In a large collection, a few skills share `react-` with every package of that name.
        let is_common = |relatives: usize| relatives * 20 >= self.project.neighbours(self.entry).count();
        match relatives {
            HOUSE_PREFIX_SKILLS.. if is_own_family && two_words.is_some() && is_common(relatives) => {
                Kinship::Close
            }
            2.. => Kinship::Loose,
            _ => Kinship::None,
        }
    }

    /// The mentions on one side of it, nearest first.
    fn neighbours(&self, step: isize) -> impl Iterator<Item = MentionContext<'a>> {
        let indices =
            (1..MOST_NEIGHBOURS).map_while(move |distance| self.index.checked_add_signed(step * distance));
        indices
            .take_while(|&index| index < self.entry.mentions.len())
            .map(|index| self.mentions.context(index))
    }

    fn names_another_skill(&self) -> bool {
        let other = self.resolution().target().map(|id| self.project.entry(id));
        other.is_some_and(|other| {
            other.id != self.entry.id && other.kind != Kind::Agent && self.is_comparable(other)
        })
    }

    /// Whether its sentence names a skill too.
    pub(super) fn is_beside_a_skill(&self) -> bool {
        let (before, after) = self.sentence();
        let sentence = Span::new(self.span.start() - before.len(), self.span.end() + after.len());
        let mut near = [-1, 1]
            .into_iter()
            .flat_map(|step| self.neighbours(step).take_while(|other| sentence.contains(other.span.start())));
        near.any(|other| other.names_another_skill() && is_compound(other.name))
    }

    /// Whether the names written the same way around it, in one chain or list, are mostly skills.
    pub(super) fn is_among_skills(&self) -> bool {
        // The first of "the skills `a`, `b` and `c`" is a phrase.
        let is_alike = |other: &Self| {
            other.form == self.form
                || (self.form == Form::Code && other.form == Form::Phrase && other.is_marked())
        };
        let (mut skills, mut others) = (0, 0);
        for step in [-1, 1] {
            let mut last = self.mentions.context(self.index);
            for other in self.neighbours(step).filter(is_alike) {
                let (first, second) = if step < 0 { (&other, &last) } else { (&last, &other) };
                if first.precedes_in_series(second) {
                    skills += usize::from(other.names_another_skill());
                    others += usize::from(other.resolution().target().is_none());
                    last = other;
                }
            }
        }
        let least = if self.form == Form::Code { 2 } else { 1 };
        skills >= least && skills >= others * least
    }

    /// Whether the two are next to each other in a chain, or head neighbouring entries of a list.
    fn precedes_in_series(&self, next: &Self) -> bool {
        let between = self.parsed.source.slice(self.span.end(), next.span.start());
        let is_joint = || {
            between
                .split(|c: char| !c.is_alphabetic())
                .all(|word| word.is_empty() || CONJUNCTIONS.contains(word))
        };
        match memchr::memchr_iter(b'\n', between.as_bytes()).take(2).count() {
            0 => !between.contains(['|', '—']) && !between.contains(" - ") && is_joint(),
            1 => self.column().is_some() && self.column() == next.column(),
            _ => false,
        }
    }

    /// The table column that it opens; 0 for the head of a list item or a branch.
    fn column(&self) -> Option<usize> {
        let before = self.line_before();

        let is_entry = list_item(before).is_some() || before.contains(['|', '├', '└']);
        (is_entry && !before.contains(char::is_alphabetic)).then(|| before.matches('|').count())
    }
}
