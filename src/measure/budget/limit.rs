//! How long a listing may be.

use serde::Serialize;

use crate::hosts::listing::Bound;
use crate::model::Host;
use crate::model::layout::ListingSettings;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limit {
    /// In the unit that the host counts in.
    pub amount: usize,
    #[serde(flatten)]
    pub source: LimitSource,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "source", rename_all = "snake_case")]
pub enum LimitSource {
    Setting { name: &'static str },
    Default,
    Window { share: f64, tokens: usize, is_assumed: bool },
}

impl Limit {
    pub(super) fn of(host: Host, options: &ListingSettings, window: Option<usize>) -> Option<Self> {
        let cap = host.facts().listing.cap.as_ref()?;
        if let Some(amount) = options.fixed_total.filter(|total| *total > 0) {
            return Some(Self { amount, source: LimitSource::Setting { name: cap.fixed_by } });
        }
        let (share, default_tokens, amount) = match cap.bound {
            Bound::Fixed(amount) => return Some(Self { amount, source: LimitSource::Default }),
            Bound::Window { share, default_tokens, amount } => (share, default_tokens, amount),
        };
        let is_share = |share: &f64| *share > 0.0 && *share <= 1.0;
        let share = options.share_of_window.filter(is_share).unwrap_or(share);
        let tokens = window.unwrap_or(default_tokens);
        let amount = amount(tokens, share).round() as usize;
        let source = LimitSource::Window { share, tokens, is_assumed: window.is_none() };
        Some(Self { amount: amount.max(1), source })
    }
}

impl std::fmt::Display for LimitSource {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Setting { name } => write!(out, "set by `{name}`"),
            Self::Default => write!(out, "the host's default"),
            Self::Window { share, tokens, is_assumed } => {
                let percent = (share * 10_000.0).round() / 100.0;
                let article = if is_assumed { "an assumed" } else { "a" };
                write!(
                    out,
                    "{percent}% of {article} window of {}",
                    crate::base::phrase::count(tokens, "token")
                )
            }
        }
    }
}
