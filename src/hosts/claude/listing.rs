//! Which files Claude Code loads, and how it lists them.

use super::roots::BUDGET_VARIABLE;
use super::{refuses_agent_name, refuses_folder};
use crate::hosts::listing::{Cap, Listing, Overflow, Unit, plain_line};
use crate::hosts::{Site, is_misnamed};
use crate::model::{Entry, Kind};
use crate::text::frontmatter::State;

pub(super) const LISTING: Listing = Listing {
    unit: Unit::Characters,
    line: plain_line,
    description,
    cut_mark: "…",
    opt_out,
    cap: Some(Cap {
        share_of_window: 0.01,
        overflow: Overflow::DropsLeastUsed,
        fixed_by: BUDGET_VARIABLE,
        raise_to: |total| Some(format!("set `{BUDGET_VARIABLE}={total}` in Claude Code's environment")),
        hide: "Add `disable-model-invocation: true`",
        switch_off: "Turn it off in Claude Code",
        unseen: Some("they share the listing, but are not on disk to be measured"),
    }),
};

fn description(entry: &Entry) -> String {
    let frontmatter = entry.frontmatter();
    let field = |key| frontmatter.text(key).filter(|_| frontmatter.is_readable());
    let first_line = || entry.parsed.body().lines().map(str::trim).find(|line| !line.is_empty());
    let description = field("description").or_else(first_line).unwrap_or_default();
    field("when_to_use").map_or_else(|| description.to_owned(), |when| format!("{description} - {when}"))
}

fn opt_out(entry: &Entry) -> Option<&'static str> {
    let frontmatter = entry.frontmatter();
    (frontmatter.is_readable() && frontmatter.flag("disable-model-invocation") == Some(true))
        .then_some("`disable-model-invocation: true`")
}

pub(super) fn skips(entry: &Entry, site: Site) -> Option<String> {
    match entry.kind {
        Kind::Skill if is_misnamed(entry) => {
            Some("its file is not named `SKILL.md`, so it loads only on a disk that ignores case".to_owned())
        }
        _ if site.is_in_plugin => None,
        Kind::Skill => refuses_folder(&entry.folder_name).map(|cause| format!("its folder's name {cause}")),
        Kind::Agent => skips_agent(entry),
        Kind::Command => None,
    }
}

fn skips_agent(agent: &Entry) -> Option<String> {
    let frontmatter = agent.frontmatter();
    // The repair of unquoted values misses lines that end in CR.
    let is_past_repair =
        matches!(frontmatter.state, State::Unquoted(_)) && frontmatter.span.of(agent.text()).contains('\r');
    if !frontmatter.is_readable() || is_past_repair {
        return Some("its frontmatter is missing or broken".to_owned());
    }
    match (frontmatter.text("name"), agent.description()) {
        (None, _) => Some("it has no `name`".to_owned()),
        (_, None) => Some("it has no `description`".to_owned()),
        (Some(name), _) => refuses_agent_name(name).map(|cause| format!("its name {cause}")),
    }
}
