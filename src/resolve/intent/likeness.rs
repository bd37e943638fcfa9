//! How much a name resembles those that exist.

use super::Reason;
use super::names::{NameJudge, is_compound};
use crate::model::names::{Resolution, Unloaded};
use crate::model::{Entry, Kind};
use crate::text::mentions::Form;
use crate::text::rewording::reworded;
use crate::text::split::stem;
use crate::text::words::{differ_by_a_word, nearest, slug};

/// How many skills of a family, or agents, one name is compared with.
const MOST_COMPARED: usize = 256;
const SHORTEST_NEAR_MISS: usize = 6;

impl<'a> NameJudge<'a> {
    /// What shows, whatever the wording, that a skill has or had this name.
    pub(super) fn likeness(&self) -> Option<Reason> {
        let names = &self.project.names;
        let is_out_of_reach = match self.resolution() {
            Resolution::Disabled(id) | Resolution::Elsewhere(id) => {
                self.is_comparable(self.project.entry(id))
            }
            _ => matches!(names.unloaded.get(self.name), Some(Unloaded::At(_, Kind::Skill))),
        };
        if is_out_of_reach {
            Some(Reason::OutOfReach)
        } else if self.is_near_a_skill() || self.reissue().is_some() || self.namespaced().is_some() {
            Some(Reason::NearMiss)
        } else {
            // A name that only lacks a prefix or an ending is short for the skill, and still finds it.
            self.renamed()
                .map(|name| if name.contains(self.name) { Reason::BareName } else { Reason::OldName })
        }
    }

    /// The same name, qualified as the host wants it: `pack:list` for `pack::list` or `pack:skill:list`.
    pub(super) fn respelling(&self) -> Option<String> {
        let (plugin, bare) = (self.name.split_once(':')?.0, self.name.rsplit(':').next()?);
        Some(format!("{plugin}:{bare}")).filter(|name| self.is_another_entry(name))
    }

    /// The existing name that was most likely meant.
    pub(super) fn nearest(&self) -> Option<String> {
        let bare = self.name.rsplit([':', '/']).next()?;
        if self.means_an_agent() {
            let agents = self.project.agents().take(MOST_COMPARED).map(|agent| agent.name.as_str());
            return nearest(bare, agents)
                .filter(|near| *near != self.name && !differ_by_a_word(bare, near))
                .map(|near| self.qualified(near));
        }
        let namespaced = self.namespaced();
        // Many plugins have an `init` or an `audit`, and one does not stand in for another.
        let is_moved = |found: &String| {
            is_compound(bare) || self.name.split_once(':').is_none_or(|(plugin, _)| found.starts_with(plugin))
        };
        let near_miss = self.project.names.near_miss(bare);
        let prefixed = self.name.split_once(':').map(|(plugin, _)| format!("{plugin}-{bare}"));
        [
            Some(bare),
            namespaced.as_deref(),
            prefixed.as_deref(),
            near_miss,
            self.reissue(),
            self.renamed(),
            self.longer_name(),
        ]
        .into_iter()
        .flatten()
        .find(|name| self.is_another_entry(name))
        .map(|name| self.qualified(name))
        .filter(is_moved)
    }

    /// `/pack:list`, for `/pack-list` or `/pack list`.
    pub(super) fn namespaced(&self) -> Option<String> {
        let next_word = self.after().strip_prefix(' ').and_then(|rest| rest.split([' ', '`']).next());
        let parts = [next_word.map(|word| (self.name, word)), self.name.split_once('-')];
        let mut names = parts.into_iter().flatten().map(|(space, name)| format!("{space}:{name}"));
        names.find(|name| self.form == Form::Slash && self.is_another_entry(name))
    }

    /// With its own plugin's name in front, if the missing name had one.
    fn qualified(&self, name: &str) -> String {
        let owner = self.document.writer.resolve(self.project, name, self.form).target();
        match owner.and_then(|id| self.project.root_of(self.project.entry(id)).plugin.as_ref()) {
            Some(plugin) if self.name.contains(':') && !name.contains(':') => {
                format!("{}:{name}", plugin.name)
            }
            _ => name.to_owned(),
        }
    }

    fn is_another_entry(&self, name: &str) -> bool {
        let found = self.document.writer.resolve(self.project, name, self.form);
        name != self.name && matches!(found, Resolution::Found(id) if !self.is_writer(self.project.entry(id)))
    }

    fn is_writer(&self, other: &Entry) -> bool {
        self.document.writer.entry().is_some_and(|entry| entry.id == other.id)
    }

    /// Commands are called with a slash, so a name in backticks is compared with skills alone.
    fn is_comparable(&self, other: &Entry) -> bool {
        self.form == Form::Slash || other.is_skill()
    }

    fn family(&self) -> impl Iterator<Item = &'a Entry> {
        self.family_of(self.name)
    }

    fn family_of(&self, name: &str) -> impl Iterator<Item = &'a Entry> {
        self.project.names.family(name).iter().take(MOST_COMPARED).map(|&id| self.project.entry(id))
    }

    /// Whether several of the writer's neighbours start with its first word.
    pub(super) fn has_family(&self) -> bool {
        let realm = self.document.writer.realm(self.project);
        let is_relative =
            |other: &&Entry| self.project.root_of(other).realm == realm && self.is_comparable(other);
        self.family().filter(is_relative).nth(1).is_some()
    }

    /// The skill that has this name and a version after it, such as `-v2`.
    fn reissue(&self) -> Option<&'a str> {
        let is_reissue = |other: &&Entry| {
            let mark = other.name.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('-'));
            mark.is_some_and(|mark| mark.trim_start_matches('v').parse::<u8>().is_ok())
                && !self.is_writer(other)
        };
        self.family().find(is_reissue).map(|other| other.name.as_str())
    }

    /// The skill that has this name as its title, and so may once have had it as its name.
    fn renamed(&self) -> Option<&'a str> {
        let other = self.project.entry(self.project.names.titled(self.name)?);
        (!self.is_writer(other)).then_some(other.name.as_str())
    }

    /// "The best-practices skill" may be short for `acme-best-practices`.
    pub(super) fn longer_name(&self) -> Option<&'a str> {
        self.project.with_prefix(self.document.writer.entry()?, self.name.rsplit(':').next()?)
    }

    /// The entry near the writer whose name is made of the same words.
    pub(super) fn reworded(&self) -> Option<String> {
        let middle = self.document.writer.entry().map_or(0, |entry| entry.id.index());
        let near =
            self.project.entries.iter().skip(middle.saturating_sub(MOST_COMPARED / 2)).take(MOST_COMPARED);
        let is_called = matches!(self.form, Form::Slash | Form::Call);
        let is_candidate = |other: &&Entry| {
            (other.kind == Kind::Agent) == (self.form == Form::Agent) && (is_called || !self.is_writer(other))
        };
        let (plugin, bare) = self.name.split_once(':').unwrap_or(("", self.name));
        let mut names: Vec<_> =
            near.chain(self.family_of(bare)).filter(is_candidate).map(|other| &other.name).collect();
        names.sort();
        names.dedup();
        let found = if plugin.is_empty() {
            reworded(bare, names.iter().map(|name| (name.to_string(), name)))
        } else {
            reworded(
                self.name,
                names.iter().map(|name| format!("{plugin}:{name}")).map(|name| (name.clone(), name)),
            )
        };
        let resolves = |name: &String| {
            matches!(self.document.writer.resolve(self.project, name, self.form), Resolution::Found(_))
        };
        // One that is listed beside it is another skill.
        let is_listed_too = |name: &String| {
            !self.attached().is_invoked()
                && self.document.mentions.iter().any(|other| *other.name == **name && other.form == self.form)
        };
        found.filter(|name| resolves(name) && !is_listed_too(name))
    }

    pub(super) fn is_one_slip_away(&self) -> bool {
        self.project.names.near_miss(self.name).is_none_or(|near| strsim::osa_distance(near, self.name) < 2)
    }

    /// A slip of the pen, as against another form of the word or another version number.
    pub(super) fn is_near_a_skill(&self) -> bool {
        let letters = |name: &str| stem(&slug(name)).replace(|c: char| !c.is_alphabetic(), "");
        let is_slip = |near: &str| {
            let mut named = self.project.names.all(near).iter().map(|&id| self.project.entry(id));
            letters(near) != letters(self.name)
                && named.any(|other| self.is_comparable(other) && !self.is_writer(other))
        };
        self.name.len() >= SHORTEST_NEAR_MISS && self.project.names.near_miss(self.name).is_some_and(is_slip)
    }
}
