use crate::model::host_file::{HostFile, ScriptState};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "hook-script-missing",
    family: Family::Plugins,
    severity: "High",
    summary: "A hook runs a script that does not exist",
    advice: "Restore each script, or remove its hook",
    explanation: "The hook fails each time its event comes. Hooks are read in `hooks.json`, manifests, settings \
        and frontmatter. Not reported: a command that tests for something first, a script in a build folder \
        that is absent as a whole or in a submodule, one of a project that git ignores, a program on the `PATH`, and, in a tree, a path in the home folder.",
    example: Example::new(
        Sample::Files(&[(".claude/settings.json", SETTINGS)]),
        Sample::Files(&[(".claude/settings.json", SETTINGS), (".claude/hooks/tidy.sh", "date")]),
    ),
    check: Check::HostFile(check),
};

const SETTINGS: &str =
    r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ~/.claude/hooks/tidy.sh"}]}]}}"#;

fn check(_: &Project, file: &HostFile) -> Vec<Fault> {
    let mut faults = Vec::new();
    for hook in file.hooks_that_run() {
        for script in hook.action.command().into_iter().flat_map(|command| &command.scripts) {
            let ScriptState::Missing { instead } = &script.state else { continue };
            let message = format!(
                "The {} hook runs {}",
                code(&hook.event),
                super::absent(&script.written, instead.as_deref())
            );
            let fix = super::change_or(instead.as_deref(), "Restore the script, or remove the hook");
            faults.push(Fault::fact(High, hook.location.clone(), message, fix).about(&script.written));
        }
    }
    faults
}
