//! Who works for whom, and which skills lead a team.

use super::stances::{Stance, Stances};
use super::{Role, SkillType};
use crate::model::EntryId;
use crate::resolve::Project;

/// Of the skills that name one skill, this many are asked about it. The bound keeps the work linear.
const MOST_ASKED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leadership {
    None,
    /// It claims one skill, or one says that it works for it.
    Faint,
    /// It claims a team that does not answer.
    Possible,
    /// One side says so, and their names or their places agree.
    Likely,
    /// Both sides say so.
    Confirmed,
}

pub struct Ownership<'a> {
    pub project: &'a Project,
    pub stances: &'a Stances,
    /// What each entry declares.
    roles: &'a [Role],
    /// For each skill, those that it declares or says that it works for.
    pub superiors: Vec<Vec<EntryId>>,
    pub leadership: Vec<Leadership>,
}

impl<'a> Ownership<'a> {
    pub fn new(project: &'a Project, stances: &'a Stances, roles: &'a [Role]) -> Self {
        let ids = || project.entries.iter().map(|entry| entry.id);
        let mut ownership = Self { project, stances, roles, superiors: Vec::new(), leadership: Vec::new() };
        ownership.superiors = ids().map(|id| ownership.find_superiors(id)).collect();
        ownership.leadership = ids().map(|id| ownership.find_leadership(id)).collect();
        ownership
    }

    pub fn role(&self, id: EntryId) -> &Role {
        &self.roles[id.index()]
    }

    pub fn is_lead(&self, id: EntryId) -> bool {
        self.leadership[id.index()] >= Leadership::Likely
    }

    /// `gtm`, of `gtm-content`.
    pub fn prefix(&self, id: EntryId) -> Option<&'a str> {
        Some(self.project.entry(id).name.split_once('-')?.0)
    }

    pub fn works_for(&self, id: EntryId, lead: EntryId) -> bool {
        self.superiors[id.index()].contains(&lead)
    }

    pub fn owns(&self, lead: EntryId, id: EntryId) -> bool {
        self.alone_says(lead, Stance::Owns, id) && !self.works_for(lead, id)
    }

    /// Whether only the first of the two takes this stance towards the other.
    fn alone_says(&self, from: EntryId, stance: Stance, to: EntryId) -> bool {
        self.stances.says(from, stance, to) && !self.stances.says(to, stance, from)
    }

    /// Whether a third skill owns both. Members of a team draw their hand-overs as trees too.
    fn are_teammates(&self, one: EntryId, other: EntryId) -> bool {
        let owns_both = |lead| [one, other].iter().all(|&id| self.alone_says(lead, Stance::Owns, id));
        self.stances.speakers(one).take(MOST_ASKED).any(owns_both)
    }

    fn find_superiors(&self, id: EntryId) -> Vec<EntryId> {
        if let Some(parent) = self.role(id).parent_id() {
            return vec![parent];
        }
        let with = |stance| -> Vec<EntryId> {
            let is_over = |&other: &EntryId| {
                self.alone_says(id, stance, other)
                    && !self.stances.says(id, Stance::Owns, other)
                    && (self.stances.says(other, Stance::Owns, id) || !self.are_teammates(id, other))
            };
            self.stances.subjects(id).filter(is_over).take(8).collect()
        };
        let stated = with(Stance::ReportsTo);
        if stated.is_empty() { with(Stance::Serves) } else { stated }
    }

    /// Whether it owns the skill, and nothing shows the skill to be in another's team.
    fn claims(&self, lead: EntryId, id: EntryId) -> bool {
        let is_free = || self.superiors[id.index()].is_empty() && !self.are_teammates(id, lead);
        self.owns(lead, id) && (self.works_for(id, lead) || is_free())
    }

    fn find_leadership(&self, id: EntryId) -> Leadership {
        let (role, stances) = (self.role(id), self.stances);
        match role.declared_type() {
            Some(SkillType::Orchestrator) => return Leadership::Confirmed,
            Some(_) => return Leadership::None,
            None if !role.children.is_empty() => return Leadership::Confirmed,
            None => {}
        }
        let claimed: Vec<EntryId> = stances.subjects(id).filter(|&other| self.claims(id, other)).collect();
        let staff: Vec<EntryId> = stances.speakers(id).filter(|&other| self.works_for(other, id)).collect();
        let is_stated = |&other: &EntryId| {
            self.owns(id, other) || (stances.names(id, other) && stances.says(other, Stance::ReportsTo, id))
        };
        let is_executor = |&other: &EntryId| self.role(other).declared_type() == Some(SkillType::Executor);
        let answering = claimed.iter().filter(|&&other| stances.names(other, id)).count();
        let named_staff = staff.iter().filter(|&&other| stances.names(id, other)).count();
        if staff.iter().any(is_stated) || claimed.iter().any(is_executor) || answering.max(named_staff) >= 2 {
            return Leadership::Confirmed;
        }
        let are_kin =
            |pair: &[EntryId]| self.prefix(pair[0]).is_some_and(|own| self.prefix(pair[1]) == Some(own));
        let has_leads = claimed.iter().filter(|&&other| self.has_staff(other)).count() >= 2;
        if staff.len() >= 2 || claimed.windows(2).any(are_kin) || has_leads {
            Leadership::Likely
        } else if claimed.len() >= 2 || answering > 0 || self.is_hub(id) {
            Leadership::Possible
        } else if claimed.len() + staff.len() > 0 {
            Leadership::Faint
        } else {
            Leadership::None
        }
    }

    fn has_staff(&self, id: EntryId) -> bool {
        self.role(id).declared_type() == Some(SkillType::Orchestrator)
            || self.stances.speakers(id).take(MOST_ASKED).any(|other| self.works_for(other, id))
    }

    /// Whether two skills in its relationship section name it back and no other, and not as steps of a workflow.
    fn is_hub(&self, id: EntryId) -> bool {
        let is_spoke = |&&other: &&EntryId| {
            let is_step = self.role(id).next_step == Some(other) || self.role(other).next_step == Some(id);
            self.stances.names(id, other)
                && self.stances.names(other, id)
                && self.stances.subjects(other).nth(1).is_none()
                && !is_step
        };
        self.stances.related(id).iter().filter(is_spoke).nth(1).is_some()
    }
}
