//! Which hosts a collection says that it is for.

use clap::ValueEnum;
use rustc_hash::FxHashSet;

use super::UNKNOWN_HOSTS;
use crate::model::{Host, Hosts};
use crate::text::words::Cues;

/// An installer for any host, or a promise to suit them all.
static ANY_HOST: Cues = Cues::new("skills add|agentskills.io");

/// The hosts that a text in lower case leaves out, if it names others.
pub fn unmeant_hosts(text: &str) -> Hosts {
    let words: FxHashSet<&str> = text.split(|c: char| !c.is_ascii_alphabetic()).collect();
    let is_named = |host: Host| host.to_possible_value().is_some_and(|name| words.contains(name.get_name()));
    // "Cursor" and "pi" are everyday words too.
    let names_one = Host::running().any(|host| host != Host::Cursor && is_named(host))
        || UNKNOWN_HOSTS.iter().any(|name| name != "pi" && words.contains(name));
    let is_for_some = names_one && !ANY_HOST.any_in(text);
    Host::running().filter(|&host| is_for_some && !is_named(host)).collect()
}
