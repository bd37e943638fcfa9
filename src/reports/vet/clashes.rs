//! What a download would change among the installed skills.

use serde::Serialize;

use crate::audit::download::Download;
use crate::base::phrase::{code, list};
use crate::hosts::listing::Unit;
use crate::measure::budget::{self, Budget, Share};
use crate::measure::overlap;
use crate::model::{Entry, Host, Kind};
use crate::reports::View;
use crate::resolve::Project;

#[derive(Serialize)]
pub struct Clash {
    pub kind: ClashKind,
    /// Those of the download.
    pub names: Vec<String>,
    pub installed: Vec<String>,
    pub detail: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ClashKind {
    Name,
    NearCopy,
    Overlap,
}

#[derive(Serialize)]
pub struct Listing {
    pub host: String,
    pub unit: Unit,
    pub added: usize,
    /// `None` where the host has no skills yet.
    pub before: Option<usize>,
    pub limit: Option<usize>,
}

/// A download that lies in a host's folder is installed already, and is not compared with itself.
fn is_other(view: &View, download: &Download, entry: &Entry) -> bool {
    let files = &view.audit.files;
    !entry.is_disabled() && !files.real(entry.path()).starts_with(files.real(&download.top))
}

pub fn all(view: &View, download: &Download) -> Vec<Clash> {
    let Some(installed) = &download.installed else { return Vec::new() };
    let mut clashes = Vec::new();
    for entry in view.audited() {
        let namesakes = installed.names.all(&entry.name).iter().map(|&id| installed.entry(id));
        let rivals = namesakes.filter(|other| (other.kind == Kind::Agent) == (entry.kind == Kind::Agent));
        clashes.extend(rivals.filter(|other| is_other(view, download, other)).map(|other| Clash {
            kind: ClashKind::Name,
            names: vec![entry.name.clone()],
            installed: vec![installed.display(other.path())],
            detail: same_name(view, entry, installed, other),
        }));
    }
    let others = installed.skills().filter(|skill| is_other(view, download, skill));
    let skills: Vec<&Entry> = others.chain(view.skills()).filter(|skill| skill.is_legible()).collect();
    for cluster in overlap::among_strangers(&skills) {
        let (new, old): (Vec<&Entry>, Vec<_>) =
            cluster.members.iter().partition(|skill| skill.path().starts_with(&download.top));
        if !new.is_empty() && !old.is_empty() {
            let (kind, relation) = if cluster.is_near_copy {
                (ClashKind::NearCopy, "a near-copy")
            } else {
                (ClashKind::Overlap, "the same job")
            };
            clashes.push(Clash {
                kind,
                names: new.iter().map(|skill| skill.name.clone()).collect(),
                installed: old.iter().map(|skill| installed.display(skill.path())).collect(),
                detail: format!("{relation}: {}", cluster.evidence),
            });
        }
    }
    clashes
}

fn same_name(view: &View, new: &Entry, installed: &Project, old: &Entry) -> String {
    let in_plugin = |project: &Project, entry: &Entry| {
        Some(code(format!("{}:{}", project.root_of(entry).plugin.as_ref()?.name, entry.name)))
    };
    if let Some(qualified) = in_plugin(view, new).or_else(|| in_plugin(installed, old)) {
        return format!("the same name, but the plugin's is {qualified}, so neither hides the other");
    }
    let effects = installed.hosts_of(old).or_major().map(|host| match host.facts().clash {
        crate::hosts::Clash::FirstWins | crate::hosts::Clash::EitherWins => {
            format!("{} would load only one", host.title())
        }
        crate::hosts::Clash::BothLoad => format!("on {} the name would be ambiguous", host.title()),
    });
    format!("the same name; {}", list(effects))
}

/// One for each host and profile in use.
pub fn listings(view: &View, download: &Download) -> Vec<Listing> {
    let listing = |host: Host, title: String| {
        let is_listed = |entry: &&Entry| {
            entry.is_skill() || (entry.kind == Kind::Command && view.hosts_of(entry).contains(host))
        };
        let shares = view
            .audited()
            .filter(is_listed)
            .filter_map(|entry| Share::of(view, entry, entry.placement(), host));
        Listing {
            host: title,
            unit: host.facts().listing.unit,
            added: shares.map(|share| share.size).sum(),
            before: None,
            limit: None,
        }
    };
    let in_use = |installed: &Project, budget: Budget| {
        let own =
            budget.shares.iter().filter(|share| !is_other(view, download, installed.entry(share.entry)));
        let before = budget.total.saturating_sub(own.map(|share| share.size).sum());
        Listing {
            before: Some(before),
            limit: budget.limit.map(|limit| limit.amount),
            ..listing(budget.host, budget.title)
        }
    };
    let mut listings = Vec::new();
    if let Some(installed) = &download.installed {
        listings.extend(budget::listings(installed).into_iter().map(|budget| in_use(installed, budget)));
    }
    if listings.is_empty() {
        let host = view.options.host.unwrap_or(Host::DEFAULT);
        listings.push(listing(host, host.title().to_owned()));
    }
    listings
}
