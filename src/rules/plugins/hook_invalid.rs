use crate::model::host_file::Topic;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "hook-invalid",
    family: Family::Plugins,
    severity: "High; Low for an unknown event that is no near miss",
    summary: "A hook has a shape, event or matcher with which it never runs",
    advice: "Mend each hook at the line given",
    explanation: "Claude Code passes over a misshapen hook in silence. Each event needs a list of matchers, and \
        each of those a `hooks` list of handlers with a `type`. A matcher is tested against a tool's exact \
        name, so `bash` and `Bash(git push:*)` fit nothing. An unknown event may be newer than this program.",
    example: Example::new(
        Sample::Fields("hooks:\n  Stop:\n    - type: command\n      command: date"),
        Sample::Fields("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: date"),
    ),
    check: Check::HostFile(|_, file| super::defects(file, Topic::Hook)),
};
