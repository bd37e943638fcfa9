//! How all the hosts that read an entry take it together.

use std::cmp::Reverse;

use super::audience::is_for_unknown_host;
use super::format::{Flaw, Reaction};
use super::reading::{Problem, Reading};
use crate::base::severity::Severity;
use crate::model::{Collection, Entry, Host, Hosts, Placement};

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub severity: Severity,
    /// The host that takes it worst.
    pub host: Host,
    pub effect: &'static str,
    /// Nothing shows that this host is in use, and another would take it better.
    pub is_supposed: bool,
}

impl Verdict {
    /// `Codex skips the skill`.
    pub fn consequence(&self) -> String {
        let proviso = if self.is_supposed { " (if used)" } else { "" };
        format!("{}{proviso} {}", self.host.title(), self.effect)
    }
}

/// An entry as each of its hosts reads it.
pub struct Readings<'a> {
    pub all: Vec<Reading<'a>>,
    /// Whether the entry has no one host, so that the major ones stand in.
    pub are_supposed: bool,
    /// The hosts that its folder's name or the tree's read-me leaves out, by naming others.
    unmeant: Hosts,
}

impl<'a> Readings<'a> {
    pub fn of(collection: &Collection, entry: &'a Entry) -> Self {
        let mut all = Vec::<Reading>::new();
        for placement in &entry.placements {
            let is_passed_by = collection.layout.root(placement.root).is_borrowed
                && (!placement.state.is_reached() || collection.has_own_copy(entry, placement));
            let host =
                collection.host_of(placement).filter(|&host| all.iter().all(|known| known.host != host));
            all.extend(host.filter(|_| !is_passed_by).map(|host| collection.reading(entry, placement, host)));
        }
        all.sort_by_key(|reading| reading.host);
        if all.is_empty() {
            Self::in_place(collection, entry, entry.placement())
        } else {
            Self { all, are_supposed: false, unmeant: Hosts::default() }
        }
    }

    /// As the host of one place reads it.
    pub fn in_place(collection: &Collection, entry: &'a Entry, placement: &Placement) -> Self {
        let hosts = Hosts::from_iter(collection.host_of(placement));
        let all = hosts.or_major().map(|host| collection.reading(entry, placement, host)).collect();
        let are_supposed = hosts.is_empty();
        let unmeant = match are_supposed && is_for_unknown_host(collection.layout.root(placement.root)) {
            true => Host::running().collect(),
            false => collection.read_me.unmeant_hosts,
        };
        Self { all, are_supposed, unmeant }
    }

    /// How the hosts would take a flaw that a rule has found for itself.
    pub fn judge(&self, flaw: Flaw) -> Option<Verdict> {
        Some(self.weigh(|reading| Some(((reading.format.reaction)(flaw)?, ())))?.0)
    }

    /// The worst of the problems with one of these flaws.
    pub fn worst(&self, flaws: &[Flaw]) -> Option<(Verdict, &Problem)> {
        self.worst_where(|problem| flaws.contains(&problem.flaw))
    }

    /// The worst problem with this flaw in each field that has one.
    pub fn by_field(&self, flaw: Flaw) -> Vec<(Verdict, &Problem)> {
        const MOST_FIELDS: usize = 64;
        let key = |problem: &Problem| problem.detail.as_ref().and_then(|detail| detail.key.clone());
        let problems = self.all.iter().flat_map(|reading| &reading.problems);
        let mut keys: Vec<_> =
            problems.filter(|problem| problem.flaw == flaw).take(MOST_FIELDS).map(key).collect();
        keys.sort();
        keys.dedup();
        keys.iter()
            .filter_map(|own| self.worst_where(|problem| problem.flaw == flaw && key(problem) == *own))
            .collect()
    }

    fn worst_where(&self, is_wanted: impl Fn(&Problem) -> bool) -> Option<(Verdict, &Problem)> {
        self.weigh(|reading| {
            let wanted = reading.problems.iter().filter(|problem| is_wanted(problem));
            wanted
                .min_by_key(|problem| Reverse(problem.reaction.severity))
                .map(|problem| (problem.reaction, problem))
        })
    }

    /// How much a host's objection weighs, if the others have none.
    pub fn ceiling_for(&self, host: Host) -> Severity {
        if self.unmeant.contains(host) { Severity::Low } else { Severity::Medium }
    }

    /// The worst reaction. With no one host, it is High only if no major host would work.
    fn weigh<'s, T>(
        &'s self,
        react: impl Fn(&'s Reading<'a>) -> Option<(Reaction, T)>,
    ) -> Option<(Verdict, T)> {
        let reactions: Vec<_> =
            self.all.iter().filter_map(|reading| Some((reading.host, react(reading)?))).collect();
        let worst = reactions.iter().map(|(_, (reaction, _))| reaction.severity).max()?;
        let agreeing = reactions.iter().filter(|(_, (reaction, _))| reaction.severity == worst).count();
        let is_supposed = self.are_supposed && agreeing < self.all.len();
        let weight = |host, own: Severity| if is_supposed { own.min(self.ceiling_for(host)) } else { own };
        let (host, (Reaction { severity, effect, .. }, found)) =
            (reactions.into_iter()).min_by_key(|(host, (reaction, _))| {
                Reverse((weight(*host, reaction.severity), reaction.severity))
            })?;
        Some((Verdict { severity: weight(host, severity), host, effect, is_supposed }, found))
    }
}
