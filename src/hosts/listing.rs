//! How a host tells its model which skills there are.

use serde::Serialize;

use super::reading::Reading;
use crate::model::layout::Realm;

/// Tokens are estimated at this rate.
pub const BYTES_PER_TOKEN: usize = 4;

pub struct Listing {
    pub unit: Unit,
    pub line: fn(&Line) -> String,
    /// The line above the skills of a category, from the path of one of them in its root.
    pub heading: fn(&str, &Realm) -> Option<String>,
    /// Whether it holds descriptions, unless a setting says otherwise.
    pub has_descriptions: bool,
    /// The text that the host describes an entry by, before any cut.
    pub description: fn(&Reading) -> String,
    /// What ends a cut description. It counts towards the limit.
    pub cut_mark: &'static str,
    /// What in a skill's own files keeps it out of the listing.
    pub opt_out: fn(&Reading) -> Option<OptOut>,
    /// What the skills that come with the program were seen to take, in the listing's unit.
    pub bundled: usize,
    /// `None` if the listing may be of any length.
    pub cap: Option<Cap>,
}

impl Listing {
    pub const PLAIN: Self = Self {
        unit: Unit::Tokens,
        line: |line| plain_line(line.name, line.description),
        heading: |_, _| None,
        has_descriptions: true,
        description: |reading| one_line(reading.text("description").unwrap_or_default()),
        cut_mark: "",
        opt_out: |_| None,
        bundled: 0,
        cap: None,
    };
}

/// What a skill's line is made from.
pub struct Line<'a> {
    pub name: &'a str,
    /// The name of its folder, if that differs and no plugin prefixes it.
    pub folder: Option<&'a str>,
    /// Empty if only the name is listed.
    pub description: &'a str,
    /// Its file: in full if it is installed, else from its root.
    pub path: &'a str,
    /// Its folder, from its root.
    pub relative: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum OptOut {
    /// Only the user can call it, because of this setting.
    Manual(&'static str),
    /// It joins the listing when this comes to hold.
    Until(&'static str),
}

impl OptOut {
    pub const UNTIL_PATHS_MATCH: Self = Self::Until("a file that matches its `paths` is read");
}

pub struct Cap {
    pub bound: Bound,
    pub overflow: Overflow,
    /// The setting that fixes the limit, whatever the window.
    pub fixed_by: &'static str,
    /// How to raise the limit to a total, if it can go that high.
    pub raise_to: fn(usize) -> Option<String>,
    /// How to take a skill of one's own out of the listing, and still call it by name.
    pub hide: &'static str,
    /// How to turn off a skill or plugin that somebody else maintains.
    pub switch_off: &'static str,
}

/// The limit that holds unless a setting fixes another.
pub enum Bound {
    Fixed(usize),
    Window {
        share: f64,
        /// The default model's window, in tokens.
        default_tokens: usize,
        /// The limit, from a window and the share of it.
        amount: fn(usize, f64) -> f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Characters,
    Tokens,
}

impl Unit {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Characters => "character",
            Self::Tokens => "token",
        }
    }

    /// The size of a line, with its line end.
    pub fn measure(self, line: &str) -> usize {
        match self {
            Self::Characters => line.chars().count() + 1,
            Self::Tokens => (line.len() + 1).div_ceil(BYTES_PER_TOKEN),
        }
    }

    pub fn per_token(self) -> usize {
        match self {
            Self::Characters => BYTES_PER_TOKEN,
            Self::Tokens => 1,
        }
    }
}

/// What a host does with a listing that is over its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Overflow {
    DropsLeastUsed,
    DropsLast,
    ShortensEvenly,
}

impl Overflow {
    /// Completes a sentence whose subject is the host.
    pub fn effect(self) -> &'static str {
        match self {
            Self::DropsLeastUsed => "drops the descriptions of the least-used skills",
            Self::DropsLast => "drops the descriptions of the last skills by name",
            Self::ShortensEvenly => "shortens the descriptions, then leaves skills out",
        }
    }
}

/// `- name: description`.
pub fn plain_line(name: &str, description: &str) -> String {
    if description.is_empty() { format!("- {name}") } else { format!("- {name}: {description}") }
}

/// A `<skill>` element.
pub(super) fn tagged_line(line: &Line, indent: &str, location: &str) -> String {
    let parts = [("name", line.name), ("description", line.description), ("location", location)];
    let inner = parts.map(|(tag, text)| format!("{indent}  <{tag}>{text}</{tag}>\n")).concat();
    format!("{indent}<skill>\n{inner}{indent}</skill>")
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn description_or_first_line(reading: &Reading) -> String {
    let first_line = || reading.body().lines().map(str::trim).find(|line| !line.is_empty());
    let stand_in = || first_line().map(|line| line.trim_start_matches('#').trim_start());
    reading.text("description").or_else(stand_in).unwrap_or_default().to_owned()
}

pub(super) fn manual_flag(reading: &Reading) -> Option<OptOut> {
    (reading.flag("disable-model-invocation") == Some(true))
        .then_some(OptOut::Manual("`disable-model-invocation: true`"))
}
