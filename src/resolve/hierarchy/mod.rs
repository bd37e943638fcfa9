//! The hierarchy convention: where it applies, and each skill's declared or inferred place in it.

mod drawings;
mod inference;
mod ownership;
mod sections;
mod stances;
mod ties;

pub use inference::Inferred;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use sections::Section;
use serde::Serialize;
use stances::Stances;

use super::Project;
use crate::base::span::Span;
use crate::model::layout::RootId;
use crate::model::options::Convention;
use crate::model::{Entry, EntryId, Kind};

pub const CONVENTION_KEYS: [&str; 4] = ["type", "parent", "version", "lastUpdated"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SkillType {
    Orchestrator,
    Executor,
    #[default]
    Utility,
}

impl SkillType {
    pub const ALL: [Self; 3] = [Self::Orchestrator, Self::Executor, Self::Utility];

    pub fn word(self) -> &'static str {
        match self {
            Self::Orchestrator => "orchestrator",
            Self::Executor => "executor",
            Self::Utility => "utility",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeclaredType {
    #[default]
    Absent,
    Known(SkillType),
    /// A value from some other vocabulary.
    Foreign(Span),
}

#[derive(Clone, Debug)]
pub struct Parent {
    pub name: String,
    pub span: Span,
    pub target: Option<EntryId>,
}

#[derive(Clone, Debug, Default)]
pub struct Role {
    pub follows_convention: bool,
    pub declared: DeclaredType,
    /// The declared type, else the inferred one.
    pub skill_type: SkillType,
    pub parent: Option<Parent>,
    pub children: Vec<EntryId>,
    pub inferred: Inferred,
    /// The skills that name it in their relationship sections.
    pub related_by: Vec<EntryId>,
    /// The skill that is said to be run after it.
    pub next_step: Option<EntryId>,
    pub is_orphan: bool,
    pub is_in_cycle: bool,
}

impl Role {
    pub fn declared_type(&self) -> Option<SkillType> {
        match self.declared {
            DeclaredType::Known(skill_type) => Some(skill_type),
            _ => None,
        }
    }

    pub fn parent_id(&self) -> Option<EntryId> {
        self.parent.as_ref()?.target
    }
}

#[derive(Debug, Default)]
pub struct Hierarchy(Vec<Role>);

impl Hierarchy {
    pub fn role(&self, id: EntryId) -> &Role {
        &self.0[id.index()]
    }

    pub fn follows_convention(&self, entry: &Entry) -> bool {
        self.role(entry.id).follows_convention
    }

    pub(super) fn build(project: &Project) -> Self {
        let mut hierarchy = Self(project.entries.iter().map(|entry| declared_role(project, entry)).collect());
        let skills: Vec<&Entry> = project.entries.iter().filter(|entry| entry.is_skill()).collect();
        let stances = Stances::read(project);
        for skill in &skills {
            if let Some(parent) = hierarchy.role(skill.id).parent_id() {
                hierarchy.0[parent.index()].children.push(skill.id);
            }
            stances
                .related(skill.id)
                .iter()
                .for_each(|other| hierarchy.0[other.index()].related_by.push(skill.id));
        }
        for (earlier, later) in stances.steps() {
            hierarchy.0[earlier.index()].next_step.get_or_insert(later);
        }
        hierarchy.mark_cycles();
        let inferred = inference::infer(project, &stances, &hierarchy.0);
        for (role, inferred) in hierarchy.0.iter_mut().zip(inferred) {
            role.skill_type = role.declared_type().unwrap_or(inferred.skill_type);
            role.inferred = inferred;
        }
        hierarchy.detect_convention(project, &skills);
        skills
            .iter()
            .for_each(|skill| hierarchy.0[skill.id.index()].is_orphan = hierarchy.is_orphan(skill.id));
        hierarchy
    }

    fn detect_convention(&mut self, project: &Project, skills: &[&Entry]) {
        let mut by_root = FxHashMap::<RootId, Vec<&Entry>>::default();
        for skill in skills.iter().filter(|skill| !project.is_imported(skill)) {
            by_root.entry(skill.placement().root).or_default().push(skill);
        }
        let mut follows = vec![false; self.0.len()];
        let heeds_parents = !self.has_own_scheme(skills);
        for members in by_root.values() {
            let declared = || members.iter().map(|skill| self.role(skill.id).declared);
            let foreign = declared().filter(|declared| matches!(declared, DeclaredType::Foreign(_))).count();
            let known = declared().filter(|declared| matches!(declared, DeclaredType::Known(_))).count();
            // "Orchestrator" and "utility" are words of other schemes too.
            let is_telling = |skill_type| match skill_type {
                SkillType::Executor => true,
                SkillType::Utility => foreign <= known.max(1),
                SkillType::Orchestrator => foreign == 0,
            };
            let shows = |skill: &&&Entry| {
                let role = self.role(skill.id);
                (heeds_parents && role.parent.is_some())
                    || role.declared_type().is_some_and(is_telling)
                    // PAI's skills have the same headings without meaning this by them.
                    || (sections::has_own_headings(skill) && !super::pai::applies(project, skill))
            };
            for skill in members.par_iter().filter(shows).collect::<Vec<_>>() {
                follows[skill.id.index()] = true;
            }
        }
        self.spread(project, &mut follows);
        let forced = project.options.convention.map(|convention| convention == Convention::Hierarchy);
        for members in by_root.values() {
            let is_adopted =
                members.iter().filter(|skill| follows[skill.id.index()]).count() * 5 >= members.len();
            for index in members.iter().map(|skill| skill.id.index()) {
                self.0[index].follows_convention = forced.unwrap_or(follows[index] || is_adopted);
            }
        }
    }

    /// Many skills with a `parent`, and not one with the convention's types or sections, follow another scheme.
    fn has_own_scheme(&self, skills: &[&Entry]) -> bool {
        const FEWEST_PARENTS: usize = 10;
        let is_conventional = |skill: &&Entry| {
            self.role(skill.id).declared_type().is_some() || sections::has_own_headings(skill)
        };
        skills.iter().filter(|skill| self.role(skill.id).parent.is_some()).count() >= FEWEST_PARENTS
            && !skills.iter().any(is_conventional)
    }

    /// Carries the convention from each skill to its lead and to its executors.
    fn spread(&self, project: &Project, follows: &mut [bool]) {
        let mut waiting: Vec<usize> = (0..follows.len()).filter(|&index| follows[index]).collect();
        let mut linked = vec![Vec::new(); follows.len()];
        for (index, role) in self.0.iter().enumerate() {
            let inferred = role.inferred.lead().filter(|_| role.skill_type != SkillType::Utility);
            if let Some(lead) = role.parent_id().or(inferred) {
                linked[index].push(lead.index());
                linked[lead.index()].push(index);
            }
        }
        while let Some(index) = waiting.pop() {
            for &other in &linked[index] {
                if !follows[other] && !project.is_imported(&project.entries[other]) {
                    follows[other] = true;
                    waiting.push(other);
                }
            }
        }
    }

    fn is_orphan(&self, id: EntryId) -> bool {
        let role = self.role(id);
        let has_valid_parent =
            role.parent_id().is_some_and(|parent| self.role(parent).skill_type == SkillType::Orchestrator);
        let is_expected = role.follows_convention || role.declared_type().is_some();
        role.skill_type == SkillType::Executor
            && role.inferred.other_type.is_none()
            && !has_valid_parent
            && is_expected
    }

    fn mark_cycles(&mut self) {
        let mut reached_from = vec![None; self.0.len()];
        for start in 0..self.0.len() {
            let mut at = Some(start);
            while let Some(index) = at.filter(|&index| reached_from[index].is_none()) {
                reached_from[index] = Some(start);
                at = self.0[index].parent_id().map(EntryId::index);
            }
            // Meeting this walk's own trail means that it has gone round.
            while let Some(index) =
                at.filter(|&index| reached_from[index] == Some(start) && !self.0[index].is_in_cycle)
            {
                self.0[index].is_in_cycle = true;
                at = self.0[index].parent_id().map(EntryId::index);
            }
        }
    }
}

fn declared_role(project: &Project, entry: &Entry) -> Role {
    if !entry.is_skill() {
        return Role::default();
    }
    let frontmatter = entry.frontmatter();
    let declared = frontmatter.loose_text("type").map_or(DeclaredType::Absent, |(text, span)| {
        let known = SkillType::ALL.into_iter().find(|known| text.eq_ignore_ascii_case(known.word()));
        known.map_or(DeclaredType::Foreign(span), DeclaredType::Known)
    });
    let named = frontmatter
        .loose_text("parent")
        .filter(|(name, _)| !["none", "n/a", "-"].contains(&name.to_lowercase().as_str()));
    let parent = named.map(|(name, span)| {
        let target = project.resolve(entry, name, &[Kind::Skill]).target();
        Parent { name: name.trim_start_matches('/').to_owned(), span, target }
    });
    Role { declared, parent, ..Role::default() }
}
