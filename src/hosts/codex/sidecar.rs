//! The file of Codex's own beside a `SKILL.md`.

use serde::Deserialize;

use crate::base::phrase::code;
use crate::base::severity::Severity::{Low, Medium};
use crate::base::span::Span;
use crate::disk::records::parse_yaml;
use crate::hosts::format::{Flaw, Reaction};
use crate::hosts::reading::Problem;
use crate::model::Entry;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Sidecar {
    pub interface: Option<Interface>,
    pub policy: Option<Policy>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Interface {
    pub default_prompt: Option<String>,
    pub icon_small: Option<String>,
    pub icon_large: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub allow_implicit_invocation: Option<bool>,
}

pub(super) const PATH: &str = "agents/openai.yaml";

/// The skill's sidecar, or why it does not parse.
pub fn sidecar(skill: &Entry) -> Option<Result<Sidecar, String>> {
    skill.bundle.sidecar.as_deref().map(parse_yaml)
}

/// The request with which a host's menu starts the skill.
pub fn default_prompt(skill: &Entry) -> Option<String> {
    sidecar(skill)?.ok()?.interface?.default_prompt
}

pub(super) fn problem(skill: &Entry) -> Option<Problem> {
    let problem = |severity, cause: String, fix| {
        Problem::at(
            Flaw::BadSidecar,
            Reaction::loads(severity, "loads the skill without it"),
            Span::new(0, 0),
            cause,
            fix,
        )
    };
    let interface = match sidecar(skill)? {
        Ok(sidecar) => sidecar.interface?,
        Err(cause) => {
            let fix = "Mend the YAML, quoting any value that holds a colon";
            return Some(problem(Medium, format!("Codex ignores the whole file: {cause}"), fix));
        }
    };
    let mut icons = [&interface.icon_small, &interface.icon_large]
        .into_iter()
        .flatten()
        .map(|icon| icon.trim_start_matches("./"));
    let missing =
        icons.find(|icon| !icon.is_empty() && !icon.starts_with("..") && !skill.bundle.has_file(icon))?;
    let fix = "Add the file under `assets/`, or remove the key";
    Some(problem(Low, format!("The icon {} does not exist", code(missing)), fix))
}
