//! Which hosts a tree, or a plain folder in it, is meant for.

use clap::ValueEnum;
use rustc_hash::FxHashSet;

use crate::base::paths::file_name;
use crate::model::layout::{Root, Scope};
use crate::model::{Collection, Entry, Host, Hosts};
use crate::text::words::{Cues, Words};

/// The hosts that are not audited, as they name their folders and their keys in `package.json`.
pub static UNKNOWN_HOSTS: Words = Words::new(
    "pi omp openclaw windsurf kiro cline roo qwen trae antigravity kilocode junie qoder codebuddy rovodev kimi",
);
/// An installer for any host, or a promise to suit them all.
static ANY_HOST: Cues = Cues::new("skills add|agentskills.io");

/// Whether the root lies in a folder that is named after the host, as `dist/gemini/agents` does.
pub(super) fn is_built_for(root: &Root, host: Host) -> bool {
    let name = host.to_possible_value();
    name.zip(root.path.parent()).is_some_and(|(name, parent)| parent.ends_with(name.get_name()))
}

/// The same for a host that is not audited: `.kiro/skills`, `.trae-cn/skills`, `pi/agent/agents`.
pub fn is_for_unknown_host(root: &Root) -> bool {
    let name = root.path.ancestors().skip(1).map(file_name).find(|name| name != "agent").unwrap_or_default();
    let host = name.strip_prefix('.').and_then(|hidden| hidden.split('-').next());
    UNKNOWN_HOSTS.contains(host.unwrap_or(&name))
}

impl Collection {
    /// Whether an agent or command goes to the default host only for want of one, though it is another host's.
    pub fn is_for_another_host(&self, entry: &Entry) -> bool {
        let is_default_build = |entry: &Entry| is_built_for(self.root_of(entry), Host::DEFAULT);
        let has_other_form = || {
            let mut forms = self.namesakes(&entry.name).filter(|other| other.kind == entry.kind);
            !is_default_build(entry)
                && forms.any(|other| is_default_build(other) && other.text() != entry.text())
        };
        self.options.host.is_none()
            && self.root_of(entry).scope == Scope::Folder
            && self.host_of(entry.placement()) == Some(Host::DEFAULT)
            && (self.read_me.is_for_unknown_host || has_other_form())
    }
}

/// Whether a read-me in lower case names the default host or its folder, and not only its model.
pub fn names_default_host(text: &str) -> bool {
    let mut folders = Host::DEFAULT.facts().folder_names.iter();
    text.contains(&Host::DEFAULT.title().to_lowercase()) || folders.any(|folder| text.contains(folder))
}

/// The hosts that a read-me in lower case leaves out, if it names others.
pub fn unmeant_hosts(text: &str) -> Hosts {
    let words: FxHashSet<&str> = text.split(|c: char| !c.is_ascii_alphabetic()).collect();
    let is_named = |host: Host| host.to_possible_value().is_some_and(|name| words.contains(name.get_name()));
    // "Cursor" and "pi" are everyday words too.
    let names_one = Host::running().any(|host| host != Host::Cursor && is_named(host))
        || UNKNOWN_HOSTS.iter().any(|name| name != "pi" && words.contains(name));
    let is_for_some = names_one && !ANY_HOST.any_in(text);
    Host::running().filter(|&host| is_for_some && !is_named(host)).collect()
}
