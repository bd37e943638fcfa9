//! Plugins, marketplaces, hooks and MCP servers.

pub mod component_missing;
pub mod component_unlisted;
pub mod hook_invalid;
pub mod hook_script_missing;
pub mod manifest_invalid;
pub mod path_unresolvable;
pub mod script_not_executable;

use crate::base::phrase::code;
use crate::model::host_file::{Defect, HostFile, Topic};
use crate::rules::finding::Fault;

pub static RULES: &[&super::Rule] = &[
    &manifest_invalid::RULE,
    &component_missing::RULE,
    &component_unlisted::RULE,
    &hook_invalid::RULE,
    &hook_script_missing::RULE,
    &script_not_executable::RULE,
    &path_unresolvable::RULE,
];

/// Audits the folder that holds the examples as a tree.
const AS_TREE: &[&str] = &["audit", ".."];

/// The path, and what is wrong with it.
fn absent(written: &str, instead: Option<&str>) -> String {
    let is_miscased = instead.is_some_and(|meant| meant.eq_ignore_ascii_case(written.trim_end_matches('/')));
    let cause =
        if is_miscased { "is in the wrong letter case, and so fails on Linux" } else { "does not exist" };
    format!("{}, which {cause}", code(written))
}

fn change_or(instead: Option<&str>, otherwise: &str) -> String {
    instead.map_or_else(|| otherwise.to_owned(), |path| format!("Change it to {}", code(path)))
}

/// The host has already put these into words.
fn defects(file: &HostFile, topic: Topic) -> Vec<Fault> {
    let fault = |defect: &Defect| {
        Fault::fact(defect.severity, defect.location.clone(), &defect.message, &defect.fix)
            .about(&defect.value)
    };
    file.declared.defects.iter().filter(|defect| defect.topic == topic).map(fault).collect()
}
