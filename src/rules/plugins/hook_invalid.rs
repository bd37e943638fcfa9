use crate::model::host_file::{HostFile, PathCause, PathFlaw, Topic};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "hook-invalid",
    family: Family::Plugins,
    severity: "High; Medium where the hooks load all the same; Low for an unknown event that is no near miss",
    summary: "A hook has a shape, event, matcher or variable with which it never runs",
    advice: "Mend each hook at the line given",
    explanation: "Claude Code passes over a misshapen hook in silence. Each event needs a list of matchers, and \
        each of those a `hooks` list of handlers with a `type`. A matcher is tested against a tool's exact \
        name, so `bash` and `Bash(git push:*)` fit nothing. An unknown event may be newer than this program.",
    example: Example::new(
        Sample::Fields("hooks:\n  Stop:\n    - type: command\n      command: date"),
        Sample::Fields("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: date"),
    ),
    check: Check::HostFile(check),
};

fn check(_: &Project, file: &HostFile) -> Vec<Fault> {
    let mut faults = super::defects(file, Topic::Hook);
    for hook in file.hooks_that_run() {
        let flaws = hook.action.command().into_iter().flat_map(|command| &command.flaws);
        faults.extend(flaws.filter_map(|flaw| unexpanded(flaw, &hook.location)));
    }
    faults
}

fn unexpanded(PathFlaw { written, cause }: &PathFlaw, place: &Location) -> Option<Fault> {
    let (cause, fix) = match cause {
        PathCause::NoPlugin => (
            "starts from a plugin's root, which settings do not have",
            "Write the path from `\"$CLAUDE_PROJECT_DIR\"`".to_owned(),
        ),
        PathCause::NoSkillRoot { instead } => {
            ("starts with a variable that is empty in a hook", format!("Write {}", code(instead)))
        }
        PathCause::SingleQuoted => {
            ("is in single quotes, where no variable is expanded", "Use double quotes".to_owned())
        }
        _ => return None,
    };
    let message = format!("{} {cause}, so the hook fails", code(written));
    Some(Fault::fact(High, place.clone(), message, fix).about(written))
}
