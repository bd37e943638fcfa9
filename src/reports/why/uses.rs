//! The uses of a name that the graph does not hold: in catalogues, manifests, scripts and plain prose.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::links::{Link, place};
use super::target::Target;
use crate::model::names::{INVOCABLE, Resolution};
use crate::reports::View;
use crate::scan::uses::{Doubt, Scope, Search, Use, home};
use crate::text::source::Location;

/// Lines that may or may not mean the target, for one reason.
#[derive(Serialize)]
pub struct PossibleUses {
    pub doubt: Doubt,
    pub places: Vec<String>,
}

/// Adds the sure uses to the direct dependants, and returns the others.
pub fn add(view: &View, target: &Target, direct: &mut Vec<Link>) -> Result<Vec<PossibleUses>> {
    let files = &view.audit.files;
    let mut uses =
        Search::new(files, view, &target.name, &target.copies).find(&Scope::audited(files, view).files)?;
    uses.retain(|found| !found.owner.is_some_and(|owner| target.has(owner)));
    for found in uses.iter_mut().filter(|found| found.doubt.is_none()) {
        let resolution = found.owner.map(|id| view.resolve(view.entry(id), &target.name, INVOCABLE));
        found.doubt = matches!(resolution, Some(Resolution::Elsewhere(_))).then_some(Doubt::OtherHost);
    }
    uses.sort_by_key(|found| found.doubt);

    let mut listed: FxHashSet<String> = direct.iter().flat_map(|link| link.places.iter().cloned()).collect();
    let mut rows: FxHashMap<_, usize> =
        direct.iter().map(|link| (link.id, link.name.clone())).zip(0..).collect();
    let mut possible = BTreeMap::<Doubt, Vec<String>>::new();
    for found in &uses {
        let location = as_audited(view, found);
        let place = place(view, &location);
        if !listed.insert(place.clone()) {
            continue;
        }
        if let Some(doubt) = found.doubt {
            possible.entry(doubt).or_default().push(place);
            continue;
        }
        let link = Link::naming(view, found.owner.map(|id| view.entry(id)), &location.path);
        let row = *rows.entry((link.id, link.name.clone())).or_insert(direct.len());
        direct.extend((row == direct.len()).then_some(link));
        direct[row].places.push(place);
    }
    Ok(possible.into_iter().map(|(doubt, places)| PossibleUses { doubt, places }).collect())
}

/// The place by the path that the rest of the report gives, which may lead through a link.
fn as_audited(view: &View, found: &Use) -> Location {
    let through_owner = |home: &Path| {
        let inside = found.location.path.strip_prefix(view.audit.files.real(home)).ok()?;
        Some(home.iter().chain(inside).collect::<std::path::PathBuf>().into())
    };
    let path = found.owner.and_then(|owner| through_owner(home(view.entry(owner))));
    Location { path: path.unwrap_or_else(|| found.location.path.clone()), ..found.location.clone() }
}
