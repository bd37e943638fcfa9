//! Which skills Hermes loads, and how its prompt index lists them.

use crate::hosts::listing::{Listing, Unit, plain_description, plain_line};
use crate::hosts::{Site, is_misnamed};
use crate::model::Entry;
use crate::parse::frontmatter::State;
use crate::phrase::{code, list};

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
    let platforms: Vec<_> = field.node.items().into_iter().map(|(platform, _)| platform).collect();
    let is_for_elsewhere = !platforms.is_empty() && !platforms.iter().copied().any(is_this_system);
    (site.is_installed && frontmatter.state == State::Valid && is_for_elsewhere)
        .then(|| format!("its `platforms` field limits it to {}", list(platforms.iter().map(code))))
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
