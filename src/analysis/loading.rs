//! Whether a host loads an entry, and whether it then shows it to the model.

use crate::hosts::{Host, Site};
use crate::model::layout::Visibility;
use crate::model::{Collection, Entry, Placement, Standing};
use crate::phrase::code;
use crate::rules::loading::skill_misplaced;

/// Why a host does not load the entry from this place, as a sentence without its full stop.
pub fn obstacle(collection: &Collection, entry: &Entry, placement: &Placement, host: Host) -> Option<String> {
    let root = collection.layout.root(placement.root);
    let shown = |path| code(collection.display(path));
    match &placement.standing {
        Standing::Found if !entry.is_read => Some("Its file could not be read".to_owned()),
        Standing::Found => {
            let site = Site {
                is_in_plugin: root.plugin.is_some(),
                is_installed: collection.settings.is_installed(),
            };
            (host.facts().skips)(entry, site).map(|cause| format!("It is skipped: {cause}"))
        }
        Standing::Disabled { by } => Some(match &root.plugin {
            Some(plugin) if root.disabled_by.is_some() => {
                format!("Its plugin {} is disabled in {}", code(&plugin.name), shown(by))
            }
            _ => format!("It is disabled in {}", shown(by)),
        }),
        Standing::Shadowed { by } => {
            Some(format!("It is shadowed by {}", shown(collection.entry(*by).path())))
        }
        Standing::LinkIgnored => Some(format!("Its `SKILL.md` is a link, which {} ignores", host.title())),
        Standing::TooDeep | Standing::Nested | Standing::Skipped { .. } | Standing::Loose => {
            skill_misplaced::cause(collection, placement)
        }
    }
}

/// How much the model is told of a skill that loads.
#[derive(Debug, PartialEq, Eq)]
pub enum Exposure {
    Full,
    NameOnly,
    /// Only the user can call it, because of this setting.
    Hidden(String),
}

pub fn exposure(collection: &Collection, entry: &Entry, placement: &Placement, host: Host) -> Exposure {
    let realm = collection.layout.realm(collection.layout.root(placement.root).realm);
    if realm.listing.is_off {
        return Exposure::Hidden("the setting that turns the listing off".to_owned());
    }
    if let Some(setting) = (host.facts().listing.opt_out)(entry) {
        return Exposure::Hidden(setting.to_owned());
    }
    match collection.switch_for(entry, placement) {
        Some(switch) if switch.visibility == Visibility::NameOnly => Exposure::NameOnly,
        Some(switch) if switch.visibility == Visibility::UserInvocableOnly => {
            Exposure::Hidden(format!("`user-invocable-only` in {}", code(collection.display(&switch.source))))
        }
        _ => Exposure::Full,
    }
}
