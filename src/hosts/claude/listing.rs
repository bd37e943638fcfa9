//! How Claude Code lists its skills.

use super::roots::BUDGET_VARIABLE;
use crate::hosts::listing::{
    Bound, Cap, Line, Listing, OptOut, Overflow, Unit, description_or_first_line, manual_flag, plain_line,
};
use crate::hosts::reading::Reading;

const LARGE_WINDOW: usize = 1_000_000;

pub(super) const LISTING: Listing = Listing {
    unit: Unit::Characters,
    line,
    description,
    cut_mark: "…",
    opt_out,
    bundled: 6_400,
    cap: Some(Cap {
        bound: Bound::Window {
            share: 0.01,
            default_tokens: LARGE_WINDOW,
            // The current models, which have the large window, count three characters to a token.
            amount: |tokens, share| tokens as f64 * share * if tokens >= LARGE_WINDOW { 3.0 } else { 4.0 },
        },
        overflow: Overflow::DropsLeastUsed,
        fixed_by: BUDGET_VARIABLE,
        raise_to: |total| Some(format!("set `{BUDGET_VARIABLE}={total}` in Claude Code's environment")),
        hide: "Add `disable-model-invocation: true`",
        switch_off: "Turn it off in Claude Code",
    }),
    ..Listing::PLAIN
};

fn line(line: &Line) -> String {
    let name = line.folder.map_or_else(|| line.name.to_owned(), |folder| format!("{folder} ({})", line.name));
    plain_line(&name, line.description).replace('<', "&lt;").replace('>', "&gt;")
}

fn description(skill: &Reading) -> String {
    let description = description_or_first_line(skill);
    skill.text("when_to_use").map(|when| format!("{description} - {when}")).unwrap_or(description)
}

fn opt_out(skill: &Reading) -> Option<OptOut> {
    // `**` matches everything, which is the same as no condition.
    let is_conditional =
        skill.field("paths").is_some_and(|paths| paths.node.items().iter().any(|(glob, _)| *glob != "**"));
    manual_flag(skill).or(is_conditional.then_some(OptOut::UNTIL_PATHS_MATCH))
}
