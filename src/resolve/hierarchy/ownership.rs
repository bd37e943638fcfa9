//! Who works for whom, and which skills lead a team.

use rustc_hash::FxHashMap;

use super::stances::{Stance, Stances};
use super::ties::Ties;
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
    pub ties: Ties<'a>,
    /// What each entry declares.
    roles: &'a [Role],
    /// For each skill, those that it declares or says that it works for.
    pub superiors: Vec<Vec<EntryId>>,
    pub leadership: Vec<Leadership>,
    /// The prefix of more than half of the skills.
    house_prefix: Option<&'a str>,
}

impl<'a> Ownership<'a> {
    pub fn new(project: &'a Project, stances: &'a Stances, roles: &'a [Role]) -> Self {
        let ids = || project.entries.iter().map(|entry| entry.id);
        let ties = Ties::new(project, stances);
        let mut ownership = Self {
            project,
            stances,
            ties,
            roles,
            superiors: Vec::new(),
            leadership: Vec::new(),
            house_prefix: house_prefix(project),
        };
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

    /// Its prefix, unless the lead shares it with most of the collection, where it marks no team.
    pub fn family(&self, id: EntryId, lead: EntryId) -> Option<&'a str> {
        let prefix = self.prefix(id);
        prefix.filter(|_| prefix != self.house_prefix || prefix != self.prefix(lead))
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
        let leads = claimed.iter().filter(|&&other| self.has_staff(other)).count();
        if staff.iter().any(is_stated) || claimed.iter().any(is_executor) || named_staff >= 2 {
            return Leadership::Confirmed;
        }
        // A report draws the leads that it gathers from as a tree, though one of them owns it.
        if leads > 0 && self.is_claimed_back(id) {
            return Leadership::Possible;
        }
        let are_kin = |pair: &[EntryId]| {
            self.family(pair[0], id).is_some_and(|own| self.family(pair[1], id) == Some(own))
        };
        let is_borne_out = |&other: &EntryId| {
            stances.names(id, other) && (self.ties.share_folder(id, other) || self.is_among_leads(id))
        };
        let spokes = self.free_spokes(id);
        if answering >= 2 {
            Leadership::Confirmed
        } else if staff.len().max(leads) >= 2
            || claimed.windows(2).any(are_kin)
            || staff.iter().any(is_borne_out)
            || self.keeps_data_for(id, &spokes)
            || spokes.len() >= 2 && self.is_beside_a_lead(id)
            || stances.says_it_leads(id) && (!spokes.is_empty() || self.is_among_leads(id))
        {
            Leadership::Likely
        } else if claimed.len() >= 2 || answering > 0 || spokes.len() >= 2 || stances.says_it_leads(id) {
            Leadership::Possible
        } else if claimed.len() + staff.len() > 0 {
            Leadership::Faint
        } else {
            Leadership::None
        }
    }

    /// Whether a skill with a team claims it, and is claimed by it in turn.
    fn is_claimed_back(&self, id: EntryId) -> bool {
        let says_owns = |from, to| self.stances.says(from, Stance::Owns, to);
        self.stances
            .subjects(id)
            .any(|other| says_owns(id, other) && says_owns(other, id) && self.has_staff(other))
    }

    /// Whether it works for nobody, and names two skills that have teams.
    pub fn is_among_leads(&self, id: EntryId) -> bool {
        let mut leads = self.stances.subjects(id).filter(|&other| self.has_staff(other));
        self.superiors[id.index()].is_empty() && leads.nth(1).is_some()
    }

    /// Whether a skill that owns it also owns a lead.
    fn is_beside_a_lead(&self, id: EntryId) -> bool {
        let mut owners = self.stances.speakers(id).take(MOST_ASKED).filter(|&top| self.owns(top, id));
        owners.any(|top| {
            let mut others = self.stances.subjects(top).take(MOST_ASKED);
            others.any(|other| other != id && self.owns(top, other) && self.has_staff(other))
        })
    }

    /// Its spokes that are in nobody else's team. A step of a workflow has none, nor has a member of a team.
    fn free_spokes(&self, id: EntryId) -> Vec<EntryId> {
        let is_free = |&other: &EntryId| {
            (self.superiors[other.index()].is_empty() || self.works_for(other, id))
                && !self.works_for(id, other)
                && !self.stances.says(other, Stance::Owns, id)
                && !self.has_staff(other)
                && !self
                    .stances
                    .speakers(other)
                    .take(MOST_ASKED)
                    .any(|lead| lead != id && self.owns(lead, other))
        };
        let spokes: Vec<_> = self.ties.spokes(id).filter(is_free).collect();
        if spokes.iter().any(|&other| self.are_steps(id, other)) { Vec::new() } else { spokes }
    }

    /// Whether two of its spokes work from its data and write beside it, or three write beside it.
    fn keeps_data_for(&self, id: EntryId, spokes: &[EntryId]) -> bool {
        let beside = || spokes.iter().filter(|&&other| self.ties.share_folder(id, other));
        let readers = beside().filter(|&&other| self.ties.reads(other, id)).count();
        (readers >= 2 || beside().count() >= 3) && self.ties.heads_folder(id)
    }

    fn are_steps(&self, one: EntryId, other: EntryId) -> bool {
        self.role(one).next_step == Some(other) || self.role(other).next_step == Some(one)
    }

    fn has_staff(&self, id: EntryId) -> bool {
        self.role(id).declared_type() == Some(SkillType::Orchestrator)
            || self.stances.speakers(id).take(MOST_ASKED).any(|other| self.works_for(other, id))
    }
}

fn house_prefix(project: &Project) -> Option<&str> {
    let names = || project.entries.iter().filter(|entry| entry.is_skill()).map(|entry| entry.name.as_str());
    let mut holders = FxHashMap::<&str, usize>::default();
    for (prefix, _) in names().filter_map(|name| name.split_once('-')) {
        *holders.entry(prefix).or_default() += 1;
    }
    let total = names().count();
    holders.into_iter().find(|(_, number)| number * 2 > total).map(|(prefix, _)| prefix)
}
