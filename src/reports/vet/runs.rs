//! What a download runs without asking.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Place;
use crate::audit::download::Download;
use crate::base::phrase::code;
use crate::model::host_file::{Action, Hook};
use crate::reports::View;
use crate::text::source::Location;
use crate::text::{pipelines, secrets};

#[derive(Serialize)]
pub struct Run {
    pub when: String,
    /// A command or an address, whole. `None` for a prompt to a model.
    pub what: Option<String>,
    pub runs_download: bool,
    pub place: Place,
}

pub fn all(view: &View, download: &Download) -> Vec<Run> {
    let run = |when: String, what: Option<&str>, location: &Location| Run {
        when,
        what: what.map(|text| secrets::mask_suspects(&on_one_line(text))),
        runs_download: what.is_some_and(|text| !pipelines::downloads_run(text).is_empty()),
        place: Place::of(download, location),
    };
    let mut runs = Vec::new();
    let mut listed = FxHashSet::default();
    for file in view.host_files.iter().filter(|file| file.path.starts_with(&download.top)) {
        let hooks = file.declared.hooks.iter().map(|hook| (occasion(hook), &hook.action, &hook.location));
        let servers = (file.declared.servers.iter())
            .map(|server| (format!("MCP server {}", code(&server.name)), &server.action, &server.location));
        for (when, action, location) in hooks.chain(servers) {
            listed.extend(text_of(action).map(|text| (&location.path, words(text))));
            runs.push(run(when, text_of(action), location));
        }
    }
    for (setting, location) in &download.configured_commands {
        if !listed.contains(&(&location.path, words(&setting.value))) {
            runs.push(run(format!("setting {}", code(&setting.key)), Some(&setting.value), location));
        }
    }
    let on_load = download.commands_on_load.iter();
    runs.extend(on_load.map(|(command, location)| run("on load".to_owned(), Some(command), location)));
    runs
}

fn occasion(hook: &Hook) -> String {
    let matcher = match hook.matcher.as_deref() {
        None | Some("" | "*" | ".*") if hook.event.contains("Tool") => "for every tool".to_owned(),
        None | Some("" | "*" | ".*") => "every time".to_owned(),
        Some(matcher) => format!("for {}", code(matcher)),
    };
    format!("{} hook, {matcher}", code(&hook.event))
}

fn text_of(action: &Action) -> Option<&str> {
    match action {
        Action::Command(command) => Some(&command.text),
        Action::Url(address) => Some(address),
        Action::Model => None,
    }
}

/// A command apart from how its arguments were quoted.
fn words(command: &str) -> String {
    command.replace(['"', '\'', '\\', ' '], "")
}

/// Runs of blanks are closed up, so that padding cannot push a command out of sight.
fn on_one_line(command: &str) -> String {
    let lines = command.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ⏎ ")
}
