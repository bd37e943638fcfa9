//! Whether the files that share a name get in each other's way.

use crate::model::Placement;
use crate::model::layout::{Root, Scope};
use crate::rules::loading::skill_stray::SAMPLES;
use crate::rules::prelude::*;
use crate::text::words::slug;

const LONGEST_WRAPPER: usize = 3000;

/// Two or more files of one name, the winner first.
pub struct Rivals<'a> {
    pub project: &'a Project,
    pub name: &'a str,
    pub all: &'a [(&'a Entry, &'a Placement)],
}

pub enum Harm {
    None,
    /// The author will get what they meant, whichever loads.
    Slight,
    /// A command that calls the skill of its name hides that skill.
    HiddenByWrapper,
    Real,
}

impl Rivals<'_> {
    pub fn harm(&self) -> Harm {
        let Some(((first, _), others)) = self.all.split_first() else { return Harm::None };
        if others.iter().all(|(other, _)| self.wraps(other, first)) {
            Harm::None
        } else if self.are_samples() {
            Harm::Slight
        } else if self.are_variants() {
            let are_all_below = self.all.iter().all(|(_, place)| place.relative.contains('/'));
            if first.kind == Kind::Agent && are_all_below { Harm::None } else { Harm::Slight }
        } else if matches!(others, [(skill, _)] if self.wraps(first, skill)) {
            Harm::HiddenByWrapper
        } else if self.span_hosts() {
            if self.are_same() { Harm::None } else { Harm::Slight }
        } else if self.are_built_for_each_host() || self.do_the_same() {
            Harm::Slight
        } else {
            Harm::Real
        }
    }

    pub fn are_same(&self) -> bool {
        self.agree_in(Entry::text)
    }

    fn agree_in<T: PartialEq + ?Sized>(&self, part: impl Fn(&Entry) -> &T) -> bool {
        self.all.windows(2).all(|pair| part(pair[0].0) == part(pair[1].0))
    }

    fn roots(&self) -> impl Iterator<Item = &Root> {
        self.all.iter().map(|(_, place)| self.project.layout.root(place.root))
    }

    /// Nobody calls a skill's fixtures. That they load at all is `skill-stray`'s to report.
    fn are_samples(&self) -> bool {
        let is_sample = |place: &Placement| {
            let holder = place.relative.rsplit_once('/').map_or("", |(holder, _)| holder);
            holder.split('/').skip(1).any(|folder| SAMPLES.contains(folder))
        };
        self.all.iter().all(|(_, place)| is_sample(place))
    }

    /// A folder that no host reads in place keeps a form for each host, or profile, in a subfolder.
    fn are_variants(&self) -> bool {
        let mut holders: Vec<_> = self
            .all
            .iter()
            .map(|(_, place)| place.relative.rsplit_once('/').map(|(holder, _)| holder))
            .collect();
        holders.sort();
        self.roots().all(|root| root.scope == Scope::Folder)
            && self.project.options.host.is_none()
            && holders.windows(2).all(|pair| pair[0] != pair[1])
    }

    /// A copy that is kept for another host is meant to repeat the name.
    fn span_hosts(&self) -> bool {
        self.all.windows(2).any(|pair| pair[0].1.root != pair[1].1.root)
            && self.roots().any(|root| root.is_borrowed)
    }

    /// A tree that also has the name in a third host's folder keeps one copy a host, and two hosts share a folder.
    fn are_built_for_each_host(&self) -> bool {
        let project = self.project;
        let folders: Vec<_> = self.roots().filter_map(|root| root.path.parent()).collect();
        let is_in_third = |other: &Entry| {
            let third = project.root_of(other).path.parent().filter(|third| !folders.contains(third));
            third.is_some_and(|third| folders.iter().all(|folder| folder.parent() == third.parent()))
        };
        !project.options.is_installed()
            && folders.windows(2).all(|pair| pair[0] != pair[1])
            && project.namesakes(self.name).any(is_in_third)
    }

    /// A command and a skill of one text, or a skill that only points to the command, or is its form for a host
    /// that has no commands.
    fn do_the_same(&self) -> bool {
        let command = format!("commands/{}.md", self.name);
        let host = self.all.first().and_then(|(_, place)| self.project.host_of(place));
        let is_in_plugin = self.roots().next().is_some_and(|root| root.plugin.is_some());
        let stands_in = |skill: &Entry| {
            let is_shim = skill.text().len() <= LONGEST_WRAPPER && skill.text().contains(&command);
            is_shim
                || (is_in_plugin && skill.placements.iter().any(|place| self.project.host_of(place) != host))
        };
        let mut skills = self.all.iter().filter(|(entry, _)| entry.is_skill());
        !self.agree_in(|entry| &entry.kind)
            && (self.are_same() || (self.all.len() == 2 && skills.any(|(skill, _)| stands_in(skill))))
    }

    /// Whether a command only hands over to the skill of its name, or reads that skill's file.
    fn wraps(&self, command: &Entry, skill: &Entry) -> bool {
        let body = command.parsed.body();
        let names_skill = |line: &str| {
            slug(line).contains(self.name)
                && ["skill", "技能", "スキル", "스킬"].iter().any(|word| line.to_lowercase().contains(word))
        };
        command.kind == Kind::Command
            && skill.is_skill()
            && (body.contains(&format!("skills/{}/SKILL.md", self.name))
                || (body.len() <= LONGEST_WRAPPER && body.lines().any(names_skill)))
    }
}
