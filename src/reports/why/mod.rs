//! `why`: which copy of a skill each host loads, what it costs, what it needs and what needs it.

mod links;
mod loading;
mod obstacles;
mod sections;
mod target;
mod uses;

use links::{Link, Need};
use loading::{Cost, Verdict};
use obstacles::Obstacle;
use serde::Serialize;
use target::Target;
use uses::PossibleUses;

use super::Report;
use super::portability::Portability;
use crate::base::date::Date;
use crate::model::layout::Unverified;
use crate::model::{Entry, Host};
use crate::reports::View;
use crate::rules::finding::Finding;
use crate::text::words::slug;

#[derive(Serialize)]
struct WhyData {
    name: String,
    /// False for a name that is only referenced.
    exists: bool,
    /// For such a name, the skill that was most likely meant.
    nearest: Option<String>,
    hosts: Vec<Verdict>,
    portability: Option<Portability>,
    /// `None` where there is nothing that a model could choose.
    obstacles: Option<Vec<Obstacle>>,
    costs: Vec<Cost>,
    /// `None` where no host has a record, which does not mean unused.
    usage: Option<Usage>,
    needs: Vec<Need>,
    direct_dependants: Vec<Link>,
    indirect_dependants: Vec<Link>,
    possible_uses: Vec<PossibleUses>,
}

#[derive(Serialize)]
struct Usage {
    count: u64,
    last_used: Option<Date>,
    /// The record is kept by a name that several skills have.
    is_shared: bool,
    /// A host that also loads it, and has no record.
    unrecorded_in: Option<Host>,
}

pub fn build<'a>(view: &'a View, argument: &str) -> anyhow::Result<Report<'a>> {
    let target = Target::find(view, argument)?;
    let mut direct = links::direct(view, &target);
    let possible_uses = uses::add(view, &target, &mut direct)?;
    let is_absent = target.copies.is_empty() && target.strays.is_empty() && target.archived.is_empty();
    if is_absent && direct.is_empty() {
        anyhow::bail!(super::selection::unknown(view, argument));
    }
    let data = WhyData {
        name: target.name.clone(),
        exists: !is_absent,
        nearest: view.names.near_miss(&target.name).filter(|_| is_absent).map(str::to_owned),
        hosts: loading::verdicts(view, &target),
        portability: target.copies.first().and_then(|skill| Portability::of(view, skill)),
        obstacles: obstacles::find(view, &target.copies),
        costs: loading::costs(view, &target.copies),
        usage: usage(view, &target.copies),
        needs: links::needs(view, &target.copies),
        indirect_dependants: links::indirect(view, &target, &direct),
        direct_dependants: direct,
        possible_uses,
    };
    let findings: Vec<_> = view.audit.findings.iter().filter(|finding| concerns(finding, &target)).collect();
    let page = sections::write(view, &data, &findings);
    let mut report = Report { findings, ..Report::new(view, page, &data).about(&target.copies) };
    if view.entries.iter().any(|entry| !entry.is_audited && !entry.is_disabled() && entry.inactive.is_none())
    {
        report.not_verified.push(Unverified::check(
            "Neighbouring skills' supporting files",
            "only their `SKILL.md` was searched for dependants; give their folder with `--root` to search all",
        ));
    }
    Ok(report)
}

fn concerns(finding: &Finding, target: &Target) -> bool {
    let is_about_name =
        || finding.fault.value.as_ref().is_some_and(|value| slug(value) == slug(&target.name));
    target.copies.iter().any(|copy| finding.concerns(copy))
        || target.strays.iter().any(|stray| *stray.path == *finding.fault.location.path)
        || (target.copies.is_empty() && is_about_name())
}

/// Copies of one name may share one record, so the counts are not added up.
fn usage(view: &View, copies: &[&Entry]) -> Option<Usage> {
    let records = copies.iter().filter_map(|copy| view.upkeep.usage.get(&copy.id));
    Some(Usage {
        count: records.clone().map(|record| record.count).max()?,
        is_shared: records.clone().any(|record| record.is_shared),
        unrecorded_in: records.clone().find_map(|record| record.unrecorded_in),
        last_used: records.filter_map(|record| record.last_used).max(),
    })
}
