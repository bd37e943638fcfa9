//! What is known to keep a model from choosing a skill that loads. None of it predicts the model's choice.

use serde::Serialize;

use super::loading::{Placed, placed};
use crate::base::phrase::{code, count, some_of, thousands};
use crate::hosts::listing::{OptOut, Overflow};
use crate::measure::budget::{self, Budget, Share};
use crate::measure::loading::{Exposure, exposure};
use crate::measure::overlap;
use crate::model::layout::Scope;
use crate::model::{Entry, Host, Kind, Placement};
use crate::reports::View;
use crate::score::rubric::triggering;
use crate::text::prose::{cite, quoted};

const MOST_NAMES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Denied,
    Hidden,
    Waiting,
    NameOnly,
    ListingLimit,
    Cut,
    Vague,
    Rival,
}

#[derive(Serialize)]
pub struct Obstacle {
    pub cause: Cause,
    /// Their titles. Empty if it holds wherever the skill is listed.
    pub hosts: Vec<String>,
    pub message: String,
    pub fix: String,
}

impl Obstacle {
    fn new(cause: Cause, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause, hosts: Vec::new(), message: message.into(), fix: fix.into() }
    }
}

/// The surest first. `None` if no copy is something that a model could choose.
pub fn find(view: &View, copies: &[&Entry]) -> Option<Vec<Obstacle>> {
    // A folder of no one host is judged for the host that `budget` assumes.
    let is_judged = |seen: &Placed| view.host_of(seen.placement).unwrap_or(Host::DEFAULT) == seen.host;
    let mut loaded = placed(view, copies);
    loaded.retain(|seen| seen.obstacle.is_none() && seen.entry.kind != Kind::Agent && is_judged(seen));
    loaded.retain(|seen| !seen.host.facts().is_validator);
    if loaded.is_empty() {
        return None;
    }
    let listings = budget::listings(view);
    let mut obstacles: Vec<Obstacle> = Vec::new();
    for seen in &loaded {
        for found in in_host(view, seen, &listings) {
            let index = obstacles.iter().position(|known| known.message == found.message);
            let index = index.unwrap_or(obstacles.len());
            obstacles.extend((index == obstacles.len()).then_some(found));
            obstacles[index].hosts.push(seen.title(view));
            obstacles[index].hosts.dedup();
        }
    }
    let described = loaded.iter().filter(|seen| is_described(view, seen.entry, seen.placement));
    let described: Vec<&Entry> = described.map(|seen| seen.entry).collect();
    obstacles.extend(described.iter().find_map(|entry| vague(entry)));
    obstacles.extend(rivals(view, &described));
    obstacles.sort_by_key(|obstacle| obstacle.cause);
    Some(obstacles)
}

/// Whether the model is shown its description, now or once its condition holds.
fn is_described(view: &View, entry: &Entry, placement: &Placement) -> bool {
    let host = view.host_of(placement).unwrap_or(Host::DEFAULT);
    matches!(exposure(view, entry, placement, host), Exposure::Full | Exposure::Waiting(_))
}

fn in_host(view: &View, seen: &Placed, listings: &[Budget]) -> Vec<Obstacle> {
    let mut obstacles: Vec<_> = denied(view, seen).into_iter().chain(withheld(view, seen)).collect();
    let Some(share) = Share::of(view, seen.entry, seen.placement, seen.host) else { return obstacles };
    if share.description.is_empty() {
        return obstacles;
    }
    // Nothing says that a tree's plugins and plain folders will all be installed together.
    let is_real = view.options.is_installed()
        || !matches!(view.layout.root(seen.placement.root).scope, Scope::Plugin | Scope::Folder);
    let listing = listings.iter().find(|listing| is_real && listing.realms.contains(&seen.realm));
    let overrun = listing.and_then(|listing| over_limit(view, listing, &share));
    let kept = overrun.as_ref().map_or(&share.description, |(_, kept)| kept);
    obstacles.extend(cut(view, seen, kept));
    obstacles.extend(overrun.map(|(obstacle, _)| obstacle));
    obstacles
}

fn denied(view: &View, seen: &Placed) -> Option<Obstacle> {
    let plugin = view.layout.root(seen.placement.root).plugin.as_ref().map(|plugin| plugin.name.as_str());
    let rule =
        view.layout.realm(seen.realm).deny_rules.iter().find(|rule| rule.covers(seen.entry, plugin))?;
    let (written, source) = (code(&rule.written), code(view.display(&rule.source)));
    let message = format!("The deny rule {written} in {source} stops the model from calling it");
    Some(Obstacle::new(Cause::Denied, message, "Remove or narrow the rule"))
}

fn withheld(view: &View, seen: &Placed) -> Option<Obstacle> {
    Some(match exposure(view, seen.entry, seen.placement, seen.host) {
        Exposure::Full => return None,
        Exposure::Hidden(by) => Obstacle::new(
            Cause::Hidden,
            format!("The model is not told of it, because of {by}"),
            "Change that, or call it by name",
        ),
        Exposure::Waiting(condition) => {
            let is_by_paths = matches!(OptOut::UNTIL_PATHS_MATCH, OptOut::Until(paths) if paths == condition);
            let globs = seen.entry.frontmatter().get("paths").filter(|_| is_by_paths).map(|field| {
                format!(
                    ": {}",
                    some_of(field.node.items().into_iter().map(|(glob, _)| code(glob)), MOST_NAMES)
                )
            });
            Obstacle::new(
                Cause::Waiting,
                format!("It is not listed until {condition}{}", globs.unwrap_or_default()),
                "Meet the condition, widen it or remove it",
            )
        }
        Exposure::NameOnly => {
            let fix = match view.switch_for(seen.entry, seen.placement) {
                Some(switch) => format!("Remove its setting from {}", code(view.display(&switch.source))),
                None => "Set the host to send descriptions, or let the name say when to use it".to_owned(),
            };
            Obstacle::new(Cause::NameOnly, "The model sees its name and no description", fix)
        }
    })
}

/// The obstacle, and what the host keeps of the description.
fn over_limit(view: &View, listing: &Budget, share: &Share) -> Option<(Obstacle, String)> {
    let (excess, cap) = (listing.excess()?, listing.host.facts().listing.cap.as_ref()?);
    let (fate, kept) = match cap.overflow {
        Overflow::ShortensEvenly => match listing.even_share() {
            Some(most) if share.description.chars().nth(most).is_none() => return None,
            Some(most) => {
                (format!("keeps about {}", count(most, "character")), share.description_within(most))
            }
            None => ("loses its description, and may be left out".to_owned(), String::new()),
        },
        _ if listing.dropped_descriptions(view).contains(&share.entry) => {
            ("is likely to be listed by name alone".to_owned(), String::new())
        }
        _ => ("is likely to keep its own, for now".to_owned(), share.description.clone()),
    };
    let message = format!(
        "The listing is over its limit of {} by {}, so the host {}. This one {fate}",
        count(listing.limit?.amount, listing.unit.noun()),
        thousands(excess),
        cap.overflow.effect()
    );
    let fix = "Run `skills-audit budget` for the fewest changes that make it fit";
    Some((Obstacle::new(Cause::ListingLimit, message, fix), kept))
}

/// A cut matters if it takes the clause that says when, or a request that the description quotes.
fn cut(view: &View, seen: &Placed, kept: &str) -> Option<Obstacle> {
    let listing = &seen.host.facts().listing;
    let written = (listing.description)(&view.reading(seen.entry, seen.placement, seen.host));
    if kept.is_empty() || kept == written {
        return None;
    }
    let kept = kept.strip_suffix(listing.cut_mark).unwrap_or(kept);
    let clause = triggering::occasion(&written).filter(|_| triggering::occasion(kept).is_none());
    let lost = clause.or_else(|| quoted(&written).find(|request| !kept.contains(request)))?;
    let length = count(kept.chars().count(), "character");
    Some(Obstacle::new(
        Cause::Cut,
        format!("Its description is cut after {length}, which loses {}", cite(lost)),
        format!("Say when to use it within the first {length}"),
    ))
}

fn vague(entry: &Entry) -> Option<Obstacle> {
    let message = match entry.description() {
        _ if !triggering::says_neither(entry) => return None,
        Some(text) => {
            format!("Its description, {}, says neither what it does nor when to use it", cite(text))
        }
        None => "It has no description".to_owned(),
    };
    let fix = "Write one sentence on what it does, and one that names the requests it is for";
    Some(Obstacle::new(Cause::Vague, message, fix))
}

fn rivals(view: &View, copies: &[&Entry]) -> Vec<Obstacle> {
    let competes = |other: &&Entry| {
        copies.iter().all(|copy| copy.id != other.id)
            && other.placements.iter().any(|placement| is_described(view, other, placement))
    };
    let mut obstacles = Vec::new();
    for cluster in overlap::around(view, copies) {
        let others: Vec<_> = cluster.members.iter().map(|&id| view.entry(id)).filter(competes).collect();
        let names = some_of(others.iter().map(|other| code(view.label(other))), MOST_NAMES);
        let message = format!("It competes with {names} for the same requests: {}", cluster.evidence);
        let fix = "Merge them, or say in each description when to use the other";
        obstacles.extend((!others.is_empty()).then(|| Obstacle::new(Cause::Rival, message, fix)));
    }
    obstacles
}
