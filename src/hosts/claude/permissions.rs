//! The rules of `permissions.deny` that concern skills.

use std::path::Path;

use serde::Deserialize;

use crate::hosts::settings::{Setting, SettingsReader};
use crate::model::deny_rule::{DenyRule, DenyTarget};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Permissions {
    deny: Setting<Vec<String>>,
}

pub(super) fn deny_rules(reader: &mut SettingsReader, permissions: Setting<Permissions>) -> Vec<DenyRule> {
    let permissions = reader.take(permissions, "permissions", "a map").unwrap_or_default();
    let rules = reader.take(permissions.deny, "permissions.deny", "a list of rules").unwrap_or_default();
    rules.into_iter().filter_map(|written| parse(written, reader.path)).collect()
}

/// Only ` *` and `:*` make a prefix: `Skill(sow*)` was seen to match nothing.
fn parse(written: String, source: &Path) -> Option<DenyRule> {
    let target = match written.strip_prefix("Skill")? {
        "" | "(*)" => DenyTarget::Prefix(String::new()),
        rest => {
            let name = rest.strip_prefix('(')?.strip_suffix(')')?;
            let name = name.strip_prefix("skill:").or(name.strip_prefix('/')).unwrap_or(name);
            match name.strip_suffix(" *").or(name.strip_suffix(":*")) {
                Some(start) => DenyTarget::Prefix(start.to_owned()),
                None => DenyTarget::Name(name.to_owned()),
            }
        }
    };
    Some(DenyRule { written, source: source.to_owned(), target })
}
