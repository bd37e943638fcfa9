//! Whether a host loads an entry, and whether it then shows it to the model.

use crate::base::phrase::{code, count};
use crate::hosts::listing::OptOut;
use crate::hosts::reading::Reading;
use crate::model::layout::Visibility;
use crate::model::{Entry, Host, Kind, LoadState, Placement};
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
        LoadState::Found => project
            .reading(entry, placement, host)
            .refusal()
            .map(|problem| format!("It is skipped: {}", problem.cause())),
        LoadState::Disabled { by } => Some(match &root.plugin {
            Some(plugin) if root.disabled_by.is_some() => {
                format!("Its plugin {} is disabled in {}", code(&plugin.name), shown(by))
            }
            _ => format!("It is disabled in {}", shown(by)),
        }),
        LoadState::Shadowed { by } => Some(format!("It is shadowed by {}", shown(project.entry(*by).path()))),
        LoadState::LinkIgnored => Some(format!("Its file is a link, which {} ignores", host.title())),
        LoadState::TooDeep | LoadState::Nested | LoadState::Skipped { .. } | LoadState::Loose => {
            misplacement(project, placement)
        }
    }
}

/// Why the host's scan does not reach a skill in this place.
pub fn misplacement(project: &Project, placement: &Placement) -> Option<String> {
    let host = project.host_of(placement);
    let kind = project.layout.root(placement.root).kind;
    let title = host.map_or("a host", Host::title);
    let depth =
        count(host.and_then(|host| host.facts().search_for(kind)).map_or(1, |search| search.depth), "level");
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
    /// It joins the listing only when this comes to hold.
    Waiting(&'static str),
}

pub fn exposure(project: &Project, entry: &Entry, placement: &Placement, host: Host) -> Exposure {
    exposure_of(project, &project.reading(entry, placement, host), placement)
}

pub fn exposure_of(project: &Project, reading: &Reading, placement: &Placement) -> Exposure {
    let (entry, facts) = (reading.entry, reading.host.facts());
    match entry.kind {
        Kind::Agent => return Exposure::Full,
        Kind::Command if !facts.commands_are_skills => {
            return Exposure::Hidden("its being a command".to_owned());
        }
        _ if reading.site.listing.is_off => {
            return Exposure::Hidden("the setting that turns the listing off".to_owned());
        }
        _ => {}
    }
    match (facts.listing.opt_out)(reading) {
        Some(OptOut::Manual(setting)) => return Exposure::Hidden(setting.to_owned()),
        Some(OptOut::Until(condition)) => return Exposure::Waiting(condition),
        None => {}
    }
    match project.switch_for(entry, placement) {
        Some(switch) if switch.visibility == Visibility::NameOnly => Exposure::NameOnly,
        Some(switch) if switch.visibility == Visibility::UserInvocableOnly => {
            Exposure::Hidden(format!("`user-invocable-only` in {}", code(project.display(&switch.source))))
        }
        _ if !reading.sends_descriptions() => Exposure::NameOnly,
        _ => Exposure::Full,
    }
}
