//! Whether a host loads an entry, and whether it then shows it to the model.

use crate::base::phrase::{code, count};
use crate::hosts::Site;
use crate::model::layout::Visibility;
use crate::model::{Entry, Host, LoadState, Placement};
use crate::resolve::Project;

/// Why a host does not load the entry from this place, as a sentence without its full stop.
pub fn obstacle(project: &Project, entry: &Entry, placement: &Placement, host: Host) -> Option<String> {
    let root = project.layout.root(placement.root);
    let shown = |path| code(project.display(path));
    match &placement.state {
        LoadState::Found if let Some(cause) = super::shipping::obstacle(project, entry, placement) => {
            Some(cause)
        }
        LoadState::Found if !entry.is_read => Some("Its file could not be read".to_owned()),
        LoadState::Found => {
            let site =
                Site { is_in_plugin: root.plugin.is_some(), is_installed: project.options.is_installed() };
            (host.facts().skips)(entry, site).map(|cause| format!("It is skipped: {cause}"))
        }
        LoadState::Disabled { by } => Some(match &root.plugin {
            Some(plugin) if root.disabled_by.is_some() => {
                format!("Its plugin {} is disabled in {}", code(&plugin.name), shown(by))
            }
            _ => format!("It is disabled in {}", shown(by)),
        }),
        LoadState::Shadowed { by } => Some(format!("It is shadowed by {}", shown(project.entry(*by).path()))),
        LoadState::LinkIgnored => Some(format!("Its `SKILL.md` is a link, which {} ignores", host.title())),
        LoadState::TooDeep | LoadState::Nested | LoadState::Skipped { .. } | LoadState::Loose => {
            misplacement(project, placement)
        }
    }
}

/// Why the host's scan does not reach a skill in this place.
pub fn misplacement(project: &Project, placement: &Placement) -> Option<String> {
    let host = project.host_of(placement);
    let title = host.map_or("a host", Host::title);
    let depth = count(host.map_or(1, |host| host.facts().search.depth), "level");
    Some(match &placement.state {
        LoadState::TooDeep => {
            format!("{} is too deep: {title} looks only {depth} below a root", code(&placement.relative))
        }
        LoadState::Nested => format!("It is a level inside another skill, where {title} does not look"),
        LoadState::Skipped { folder } => {
            format!("It is under the hidden folder {}, which {title} skips", code(folder))
        }
        LoadState::Loose => {
            format!("It is a loose file, and {title} lists only folders that hold a `SKILL.md`")
        }
        _ => return None,
    })
}

/// How much the model is told of a skill that loads.
#[derive(Debug, PartialEq, Eq)]
pub enum Exposure {
    Full,
    NameOnly,
    /// Only the user can call it, because of this setting.
    Hidden(String),
}

pub fn exposure(project: &Project, entry: &Entry, placement: &Placement, host: Host) -> Exposure {
    let realm = project.layout.realm(project.layout.root(placement.root).realm);
    if realm.listing.is_off {
        return Exposure::Hidden("the setting that turns the listing off".to_owned());
    }
    if let Some(setting) = (host.facts().listing.opt_out)(entry) {
        return Exposure::Hidden(setting.to_owned());
    }
    match project.switch_for(entry, placement) {
        Some(switch) if switch.visibility == Visibility::NameOnly => Exposure::NameOnly,
        Some(switch) if switch.visibility == Visibility::UserInvocableOnly => {
            Exposure::Hidden(format!("`user-invocable-only` in {}", code(project.display(&switch.source))))
        }
        _ => Exposure::Full,
    }
}
