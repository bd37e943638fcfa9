//! Which hosts a collection says that it is for.

use clap::ValueEnum;
use rustc_hash::FxHashSet;

use crate::base::paths::file_name;
use crate::model::layout::{Root, Scope};
use crate::model::{Collection, Entry, Host, Hosts};
use crate::text::words::{Cues, Words};

const MOST_NAMESAKES: usize = 64;

/// The hosts that are not audited, as they name their folders.
static UNKNOWN_HOSTS: Words = Words::new(
    "pi omp openclaw windsurf kiro cline roo qwen trae antigravity kilocode junie qoder codebuddy rovodev kimi",
);
/// An installer for any host, or a promise to suit them all.
static ANY_HOST: Cues = Cues::new("skills add|agentskills.io");

/// Whether the root lies in the folder of a host that is not audited: `.kiro/skills`, `dist/pi/agents`, `.trae-cn/skills`.
pub fn is_for_unknown_host(root: &Root) -> bool {
    // Pi keeps its roots in `.pi/agent`.
    let name = root.path.ancestors().skip(1).map(file_name).find(|name| name != "agent").unwrap_or_default();
    let host = name.strip_prefix('.').and_then(|hidden| hidden.split('-').next());
    UNKNOWN_HOSTS.contains(host.unwrap_or(&name))
}

impl Collection {
    /// Whether an agent or command goes to the default host only for want of one, in a tree that is for others.
    pub fn is_for_another_host(&self, entry: &Entry) -> bool {
        self.options.host.is_none()
            && self.root_of(entry).scope == Scope::Folder
            && self.host_of(entry.placement()) == Some(Host::DEFAULT)
            && (self.read_me.unmeant_hosts.contains(Host::DEFAULT) || self.has_build_for_default_host(entry))
    }

    /// Whether a folder that is named after the default host holds the entry in another form.
    fn has_build_for_default_host(&self, entry: &Entry) -> bool {
        let is_in_its_folder = |entry: &Entry| {
            let folder = self.root_of(entry).path.parent().map(file_name).unwrap_or_default();
            Host::DEFAULT
                .to_possible_value()
                .is_some_and(|host| host.get_name() == folder.trim_start_matches('.'))
        };
        let mut namesakes = self.names.all(&entry.name).iter().take(MOST_NAMESAKES).map(|&id| self.entry(id));
        !is_in_its_folder(entry)
            && namesakes.any(|other| {
                other.kind == entry.kind && is_in_its_folder(other) && other.text() != entry.text()
            })
    }
}

/// The hosts that a read-me in lower case leaves out, if it names others or the package has a key for one.
pub fn unmeant_hosts<'a>(text: &str, mut package_keys: impl Iterator<Item = &'a str>) -> Hosts {
    if package_keys.any(|key| UNKNOWN_HOSTS.contains(key)) {
        return Host::running().filter(|host| !text.contains(&host.title().to_lowercase())).collect();
    }
    let words: FxHashSet<&str> = text.split(|c: char| !c.is_ascii_alphabetic()).collect();
    let is_named = |host: Host| host.to_possible_value().is_some_and(|name| words.contains(name.get_name()));
    // "Cursor" and "pi" are everyday words too.
    let names_one = Host::running().any(|host| host != Host::Cursor && is_named(host))
        || UNKNOWN_HOSTS.iter().any(|name| name != "pi" && words.contains(name));
    let is_for_some = names_one && !ANY_HOST.any_in(text);
    Host::running().filter(|&host| is_for_some && !is_named(host)).collect()
}
