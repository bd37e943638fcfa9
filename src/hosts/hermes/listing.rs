//! Which skills Hermes loads, and how its prompt index lists them.

use crate::base::phrase::{code, list};
use crate::hosts::listing::{Listing, Unit, plain_description, plain_line};
use crate::hosts::{Site, is_misnamed};
use crate::model::Entry;
use crate::text::frontmatter::State;

pub(super) const LISTING: Listing = Listing {
    unit: Unit::Tokens,
    line: plain_line,
    description: plain_description,
    cut_mark: "...",
    opt_out: |_| None,
    cap: None,
};

pub(super) fn skips(skill: &Entry, site: Site) -> Option<String> {
    if is_misnamed(skill) {
        return Some("its file is not named `SKILL.md`".to_owned());
    }
    let frontmatter = skill.frontmatter();
    let field = frontmatter.get("platforms")?;
    let is_read_flat = matches!(frontmatter.state, State::Invalid { .. } | State::Unquoted(_));
    if is_read_flat && field.node.span.of(skill.text()).starts_with('[') {
        return Some("its frontmatter is not valid YAML, so `platforms` matches no system".to_owned());
    }
    let platforms = field.node.items().into_iter().map(|(platform, _)| code(platform));
    (site.is_installed && frontmatter.state == State::Valid && is_for_other_system(skill))
        .then(|| format!("its `platforms` field limits it to {}", list(platforms)))
}

pub fn is_for_other_system(skill: &Entry) -> bool {
    let platforms = skill.frontmatter().get("platforms").map(|field| field.node.items()).unwrap_or_default();
    !platforms.is_empty() && !platforms.iter().any(|(platform, _)| is_this_system(platform))
}

fn is_this_system(platform: &str) -> bool {
    let platform = platform.to_lowercase();
    let system = match platform.as_str() {
        "darwin" => "macos",
        "win32" => "windows",
        other => other,
    };
    system == std::env::consts::OS
}
