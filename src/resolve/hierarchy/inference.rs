//! Works out a skill's type and parent from what both sides say. In doubt it leaves the choice open.

use super::ownership::{Leadership, Ownership};
use super::stances::{Stance, Stances};
use super::{Role, SkillType};
use crate::model::EntryId;
use crate::resolve::Project;

/// A loop of inferred parents is looked for this far up.
const MOST_LEVELS: usize = 64;

/// A skill's place, as far as the texts show it.
#[derive(Clone, Debug, Default)]
pub struct Inferred {
    pub skill_type: SkillType,
    /// Another type that the evidence allows, which leaves the choice open.
    pub other_type: Option<SkillType>,
    /// The leads that may own it. With several, the choice is open.
    pub leads: Vec<EntryId>,
    /// Whether both sides say so.
    pub is_confirmed: bool,
}

impl Inferred {
    fn executor(leads: Vec<EntryId>, is_confirmed: bool) -> Self {
        let is_confirmed = is_confirmed && leads.len() <= 1;
        Self { skill_type: SkillType::Executor, other_type: None, leads, is_confirmed }
    }

    fn utility(leads: Vec<EntryId>) -> Self {
        Self { leads, ..Self::default() }
    }

    fn or(self, other_type: SkillType) -> Self {
        Self { other_type: Some(other_type), ..self }
    }

    /// The one lead that the evidence points to.
    pub fn lead(&self) -> Option<EntryId> {
        match self.leads[..] {
            [lead] => Some(lead),
            _ => None,
        }
    }
}

/// How well it is shown that a lead owns a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The lead lists or calls it. That says nothing of a skill that several leads share.
    Hinted,
    /// One of the two says so.
    OneSided,
    /// One of the two says so, and a name or a declared type agrees.
    Likely,
    /// One says so, and the other names it back.
    Mutual,
    /// Both say so.
    Stated,
}

/// One for each entry. `roles` holds what is declared.
pub fn infer(project: &Project, stances: &Stances, roles: &[Role]) -> Vec<Inferred> {
    let ids = || project.entries.iter().map(|entry| entry.id);
    let ownership = Ownership::new(project, stances, roles);
    let mut inferred = vec![Inferred::default(); roles.len()];
    let leads: Vec<EntryId> = ids().filter(|&id| ownership.is_lead(id)).collect();
    for &lead in &leads {
        inferred[lead.index()] = Inferred {
            skill_type: SkillType::Orchestrator,
            other_type: None,
            leads: ownership.lead_over(lead, &inferred).into_iter().collect(),
            is_confirmed: ownership.leadership[lead.index()] == Leadership::Confirmed,
        };
    }
    ownership.place_others(&mut inferred);
    // What stands beside the leads can be told only once it is known that they are one team.
    if ownership.add_top(&leads, &mut inferred) {
        ownership.place_others(&mut inferred);
    }
    inferred
}

/// What is plain about the skills under a lead, before the doubtful ones are placed.
#[derive(Default)]
struct Team<'a> {
    /// Whether it is said who is in it, so that leaving a skill out means something.
    has_roster: bool,
    /// Whether a member writes to the lead's folder, so that writing elsewhere means something.
    shares_folder: bool,
    /// The leads under it.
    leads: Vec<EntryId>,
    /// The first word of each member's name, such as `gtm`. Sorted.
    prefixes: Vec<(&'a str, EntryId)>,
}

impl<'a> Ownership<'a> {
    fn parent(&self, id: EntryId, inferred: &[Inferred]) -> Option<EntryId> {
        self.role(id).parent_id().or_else(|| inferred[id.index()].lead())
    }

    fn place_others(&self, inferred: &mut [Inferred]) {
        let ids = || self.project.entries.iter().map(|entry| entry.id);
        let teams: Vec<Team> = ids().map(|id| self.team(id, inferred)).collect();
        for id in ids().filter(|&id| !self.is_lead(id)) {
            inferred[id.index()] = self.place(id, &teams, inferred);
        }
    }

    /// The skills that say something of this one, or of which it says that it works for them.
    fn candidates(&self, id: EntryId) -> Vec<EntryId> {
        let mut all: Vec<_> =
            self.stances.speakers(id).chain(self.superiors[id.index()].iter().copied()).collect();
        all.retain(|&other| {
            self.leadership[other.index()] > Leadership::None && self.role(other).parent_id() != Some(id)
        });
        all.sort();
        all.dedup();
        all
    }

    /// The lead over a lead. Leads all name each other, so only a claim or a plain "reports to" counts.
    fn lead_over(&self, id: EntryId, inferred: &[Inferred]) -> Option<EntryId> {
        let is_below = |other: EntryId| {
            std::iter::successors(Some(other), |&at| self.parent(at, inferred))
                .take(MOST_LEVELS)
                .any(|at| at == id)
        };
        let weigh = |other: EntryId| {
            let reports = self.works_for(id, other) && self.stances.says(id, Stance::ReportsTo, other);
            let sides = usize::from(reports) + usize::from(self.owns(other, id));
            (sides > 0 && self.is_lead(other) && !is_below(other)).then_some((sides, other))
        };
        let weighed: Vec<_> = self.candidates(id).into_iter().filter_map(weigh).collect();
        let best = weighed.iter().max()?;
        (weighed.iter().filter(|(sides, _)| *sides == best.0).count() == 1).then_some(best.1)
    }

    fn team(&self, id: EntryId, inferred: &[Inferred]) -> Team<'a> {
        if self.leadership[id.index()] == Leadership::None {
            return Team::default();
        }
        let is_lead_below = |other: EntryId| self.is_lead(other) && self.parent(other, inferred) == Some(id);
        let owned = self.stances.subjects(id).filter(|&other| self.owns(id, other) || is_lead_below(other));
        let staff = self.stances.speakers(id).filter(|&other| self.works_for(other, id));
        let mut members: Vec<_> = staff.chain(owned).chain(self.role(id).children.iter().copied()).collect();
        members.sort();
        members.dedup();
        let mut prefixes: Vec<_> =
            members.iter().filter_map(|&other| Some((self.family(other, id)?, other))).collect();
        prefixes.push((&self.project.entry(id).name, id));
        prefixes.sort();
        Team {
            has_roster: !members.is_empty(),
            shares_folder: members.iter().any(|&other| self.ties.share_folder(id, other)),
            leads: members.into_iter().filter(|&other| is_lead_below(other)).collect(),
            prefixes,
        }
    }

    /// Whether its name starts like another member's, or with the lead's own.
    fn is_in_family(&self, id: EntryId, team: &Team) -> bool {
        self.prefix(id).is_some_and(|own| {
            let from = team.prefixes.partition_point(|(prefix, _)| *prefix < own);
            team.prefixes[from..].iter().take(2).any(|&(prefix, other)| prefix == own && other != id)
        })
    }

    fn evidence(&self, lead: EntryId, id: EntryId, team: &Team) -> Option<Evidence> {
        let stances = self.stances;
        let (owns, works_for) = (self.owns(lead, id), self.works_for(id, lead));
        let (named, named_back) = (stances.names(lead, id), stances.names(id, lead));
        let is_listed = stances.says(lead, Stance::Lists, id) || stances.says(lead, Stance::Calls, id);
        let is_executor = self.role(id).declared_type() == Some(SkillType::Executor);
        let answers = named_back || self.ties.reads(id, lead);
        let works_beside = self.ties.share_folder(id, lead) && (owns || works_for || named && answers);
        let evidence = if self.works_for(lead, id) {
            None
        } else if owns && works_for {
            Some(Evidence::Stated)
        } else if owns && (named_back || is_executor) || works_for && named {
            Some(Evidence::Mutual)
        } else if (named || works_for) && self.is_in_family(id, team)
            || works_for && is_executor
            || works_beside
        {
            Some(Evidence::Likely)
        } else if owns || works_for {
            Some(Evidence::OneSided)
        } else {
            (named && (is_executor || answers) || is_listed && !team.has_roster).then_some(Evidence::Hinted)
        };
        evidence.map(|evidence| if self.is_lead(lead) { evidence } else { evidence.min(Evidence::OneSided) })
    }

    /// The best evidence that any lead owns the skill, and the leads that it leaves in question.
    fn owners(&self, id: EntryId, teams: &[Team]) -> (Option<Evidence>, Vec<EntryId>) {
        let weigh = |lead: EntryId| Some((self.evidence(lead, id, &teams[lead.index()])?, lead));
        let weighed: Vec<(Evidence, EntryId)> = self.candidates(id).into_iter().filter_map(weigh).collect();
        let best = weighed.iter().map(|(evidence, _)| *evidence).max();
        // Short of both sides' word, a second lead's claim is a conflict.
        let is_rival = |&&(evidence, lead): &&(Evidence, EntryId)| {
            Some(evidence) == best
                || best < Some(Evidence::Stated) && (self.owns(lead, id) || self.works_for(id, lead))
        };
        (best, weighed.iter().filter(is_rival).map(|(_, lead)| *lead).collect())
    }

    /// The place of a skill that is not known to be a lead.
    fn place(&self, id: EntryId, teams: &[Team], inferred: &[Inferred]) -> Inferred {
        let (role, leadership) = (self.role(id), self.leadership[id.index()]);
        let (best, leads) = self.owners(id, teams);
        let is_listed =
            !leads.is_empty() && leads.iter().all(|&lead| self.is_lead(lead) && self.stances.names(lead, id));
        if role.declared_type() == Some(SkillType::Executor) {
            return Inferred::executor(leads, is_listed);
        }
        // A lead of leads may own it as one more lead, whose own team has not been recognised.
        let is_among_leads = leads.iter().any(|&lead| !teams[lead.index()].leads.is_empty());
        let has_staff =
            || self.stances.subjects(id).any(|other| !self.is_lead(other) && self.stances.names(id, other));
        let may_lead = leadership == Leadership::Possible || is_among_leads && has_staff();
        let owned = |leads, is_confirmed| match may_lead {
            true => Inferred::executor(leads, false).or(SkillType::Orchestrator),
            false => Inferred::executor(leads, is_confirmed),
        };
        if role.parent.is_some() && role.declared_type().is_none() {
            let is_placed = role.parent_id().is_some();
            return owned(if is_placed { Vec::new() } else { leads }, is_placed);
        }
        let candidates = self.candidates(id);
        let coordinated = candidates.iter().find(|&&top| self.coordinates(id, &teams[top.index()]));
        if let Some(&top) = coordinated.filter(|&&top| best < Some(Evidence::OneSided) || leads == [top]) {
            let is_placed = self.reads_from_most(id, &teams[top.index()].leads);
            return match (best, leadership) {
                (_, Leadership::Faint | Leadership::Possible) => {
                    Inferred::utility(leads).or(SkillType::Orchestrator)
                }
                (Some(Evidence::Stated), _) => Inferred::utility(leads).or(SkillType::Executor),
                _ => Inferred::utility(if is_placed { vec![top] } else { Vec::new() }),
            };
        }
        if role.declared_type().is_some() {
            return Inferred::default();
        }
        let is_shared = candidates.iter().filter(|&&lead| self.stances.names(lead, id)).nth(1).is_some();
        let works_from_one = matches!(leads[..], [lead] if self.ties.reads(id, lead));
        let is_alone = self.stances.stands_alone(id) && self.superiors[id.index()].is_empty();
        // A lead that never says whom it owns can show it only by listing them.
        let is_answered = |&lead: &EntryId| {
            let lists = [Stance::Lists, Stance::Calls].iter().any(|&how| self.stances.says(lead, how, id));
            let is_in_doubt = teams[lead.index()].has_roster
                || self.is_among_leads(lead)
                || self.ties.write_apart(id, lead);
            lists && !is_in_doubt && self.stances.names(id, lead)
        };
        let keeps_apart =
            |&lead: &EntryId| teams[lead.index()].shares_folder && self.ties.write_apart(id, lead);
        let is_outsider = (is_shared || is_among_leads || leads.iter().all(keeps_apart)) && !works_from_one;
        match best {
            Some(Evidence::Mutual) if is_alone => Inferred::utility(leads).or(SkillType::Executor),
            Some(Evidence::Stated | Evidence::Mutual) => owned(leads, true),
            Some(Evidence::Likely) if !is_alone => owned(leads, false),
            _ if leadership > Leadership::None || self.may_be_top(id, inferred) => {
                Inferred::default().or(SkillType::Orchestrator)
            }
            _ if is_alone => Inferred::default(),
            Some(Evidence::OneSided) => Inferred::utility(leads).or(SkillType::Executor),
            Some(Evidence::Hinted) if is_outsider => Inferred::default(),
            Some(Evidence::Hinted) if is_listed && !is_shared && leads.iter().all(is_answered) => {
                owned(leads, false)
            }
            Some(Evidence::Hinted) => Inferred::utility(leads).or(SkillType::Executor),
            _ => Inferred::default(),
        }
    }

    /// Whether it works across the leads of a team, as a weekly meeting does, and so is under none of them.
    fn coordinates(&self, id: EntryId, team: &Team) -> bool {
        is_most(&team.leads, |lead| self.stances.names(id, lead)) || self.reads_from_most(id, &team.leads)
    }

    fn reads_from_most(&self, id: EntryId, leads: &[EntryId]) -> bool {
        is_most(leads, |lead| self.ties.reads(id, lead))
    }

    /// The leads with nobody over them that it names.
    fn loose_leads(&self, id: EntryId, inferred: &[Inferred]) -> Vec<EntryId> {
        let is_loose = |&other: &EntryId| {
            self.is_lead(other)
                && self.role(other).parent.is_none()
                && inferred[other.index()].leads.is_empty()
        };
        self.stances.subjects(id).filter(|&other| self.stances.names(id, other)).filter(is_loose).collect()
    }

    fn may_be_top(&self, id: EntryId, inferred: &[Inferred]) -> bool {
        self.loose_leads(id, inferred).len() >= 2
    }

    /// Puts the loose leads under the one lead that has no executors and names them. Returns whether there is one.
    fn add_top(&self, leads: &[EntryId], inferred: &mut [Inferred]) -> bool {
        let mut has_executors = vec![false; inferred.len()];
        for entry in self.project.entries.iter().filter(|entry| !self.is_lead(entry.id)) {
            let is_executor = inferred[entry.id.index()].skill_type == SkillType::Executor;
            if let Some(lead) = self.parent(entry.id, inferred).filter(|_| is_executor) {
                has_executors[lead.index()] = true;
            }
        }
        let is_free = |&lead: &EntryId| !has_executors[lead.index()] && self.parent(lead, inferred).is_none();
        let team = |top: EntryId| {
            let mut team = self.loose_leads(top, inferred);
            team.retain(|lead| has_executors[lead.index()]);
            (team.len() >= 2).then_some((top, team))
        };
        let mut teams: Vec<_> = leads.iter().copied().filter(is_free).filter_map(team).collect();
        let calls = |(top, team): &(EntryId, Vec<EntryId>)| {
            team.iter().filter(|&&lead| self.stances.says(*top, Stance::Calls, lead)).nth(1).is_some()
        };
        if teams.iter().any(calls) {
            teams.retain(calls);
        } else {
            // A weekly meeting names the leads too, but only reads what they wrote.
            teams.retain(|(top, team)| self.stances.says_it_leads(*top) || !self.reads_from_most(*top, team));
        }
        let [(top, team)] = &teams[..] else { return false };
        team.iter().for_each(|lead| inferred[lead.index()].leads = vec![*top]);
        true
    }
}

/// Whether it holds for two or more of the skills, and for more than half.
fn is_most(skills: &[EntryId], holds: impl Fn(EntryId) -> bool) -> bool {
    const MOST_COUNTED: usize = 32;
    let number = skills.iter().take(MOST_COUNTED).filter(|&&skill| holds(skill)).count();
    number >= 2 && number * 2 > skills.len()
}
