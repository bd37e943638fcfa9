//! A permission rule that keeps the model from calling skills, although they load.

use std::path::PathBuf;

use super::Entry;

#[derive(Debug)]
pub struct DenyRule {
    pub written: String,
    pub source: PathBuf,
    pub target: DenyTarget,
}

#[derive(Debug)]
pub enum DenyTarget {
    /// A skill's name or its folder's, with or without its plugin.
    Name(String),
    /// The start of the name that it is listed by. Empty for every skill.
    Prefix(String),
}

impl DenyRule {
    pub fn covers(&self, entry: &Entry, plugin: Option<&str>) -> bool {
        let own = [&entry.folder_name, &entry.name];
        let in_full =
            own.map(|name| plugin.map_or_else(|| name.clone(), |plugin| format!("{plugin}:{name}")));
        match &self.target {
            DenyTarget::Name(name) => own.contains(&name) || in_full.contains(name),
            DenyTarget::Prefix(start) => in_full[0].starts_with(start),
        }
    }
}
