//! On which hosts a skill would load, for someone who publishes it. `why` and `lint` show it.

use serde::Serialize;

use crate::base::phrase::{capitalised, list};
use crate::base::severity::Severity;
use crate::hosts::Flaw;
use crate::hosts::format::Outcome;
use crate::hosts::reading::{Problem, Reading, Site};
use crate::model::{Entry, Host};
use crate::reports::View;
use crate::reports::page::{Page, Text, Tone};

#[derive(Serialize)]
pub struct Portability {
    hosts: Vec<OnHost>,
    /// What would make it load whole on every host.
    fixes: Vec<String>,
}

#[derive(Serialize)]
struct OnHost {
    host: Host,
    loads: bool,
    /// What the host refuses or loses; `None` if nothing.
    problem: Option<String>,
}

impl Portability {
    /// `None` for a skill that lies in some host's root, unless all is asked for.
    pub fn of(view: &View, skill: &Entry) -> Option<Self> {
        if !skill.is_skill() || !skill.is_legible() || !(view.lists_all || view.hosts_of(skill).is_empty()) {
            return None;
        }
        let mut portability = Self { hosts: Vec::new(), fixes: Vec::new() };
        for host in Host::running() {
            // The question is about its files, so no setting and no place counts.
            let reading = Reading::new(host, skill, Site::default());
            let is_grave = |problem: &&Problem| {
                problem.reaction.outcome != Outcome::Loads || problem.reaction.severity == Severity::High
            };
            let grave: Vec<_> = reading.problems.iter().filter(is_grave).collect();
            let worst = reading.refusal().or(grave.first().copied());
            let problem = worst.map(|problem| {
                format!("{}: the host {}", capitalised(problem.cause()), problem.reaction.effect)
            });
            portability.hosts.push(OnHost { host, loads: reading.refusal().is_none(), problem });
            grave.into_iter().for_each(|problem| portability.add_fix(problem));
        }
        Some(portability)
    }

    fn add_fix(&mut self, problem: &Problem) {
        let key = problem.detail.as_ref().and_then(|detail| detail.key.as_deref());
        let fix = match key
            .filter(|_| matches!(problem.flaw, Flaw::WrongType | Flaw::WrongValue | Flaw::NameInvalid))
        {
            Some(_) => format!("{} ({})", problem.fix(), problem.cause()),
            None => problem.fix().to_owned(),
        };
        if !self.fixes.contains(&fix) {
            self.fixes.push(fix);
        }
    }

    pub fn add_to(&self, page: &mut Page, level: usize) {
        page.heading(level, "On Other Hosts");
        if self.hosts.iter().all(|host| host.problem.is_none()) {
            let titles = list(self.hosts.iter().map(|row| row.host.title()));
            return page.paragraph(format!("Its files load on all {} hosts: {titles}.", self.hosts.len()));
        }
        // Hosts that agree share a row.
        let mut rows = Vec::<(Vec<&str>, &OnHost)>::new();
        for row in &self.hosts {
            match rows.iter_mut().find(|(_, other)| other.loads == row.loads && other.problem == row.problem)
            {
                Some((titles, _)) => titles.push(row.host.title()),
                None => rows.push((vec![row.host.title()], row)),
            }
        }
        page.table(
            ["Hosts", "Loads", "Reason"],
            rows.into_iter().map(|(titles, row)| {
                let loads = match (row.loads, &row.problem) {
                    (false, _) => Text::from("No").toned(Tone::Bad),
                    (true, Some(_)) => Text::from("In part").toned(Tone::Warning),
                    (true, None) => Text::from("Yes").toned(Tone::Good),
                };
                [list(titles).into(), loads, row.problem.as_deref().unwrap_or("-").into()]
            }),
        );
        page.paragraph(Text::labelled("To load on all", format!("{}.", self.fixes.join(". "))));
    }
}
