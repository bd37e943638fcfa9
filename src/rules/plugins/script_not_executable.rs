use crate::model::host_file::{HostFile, Script, ScriptState};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "script-not-executable",
    family: Family::Plugins,
    severity: "High",
    summary: "A script that is run by its path cannot be executed",
    advice: "Give each script the execute bit and LF line ends",
    explanation: "A hook or MCP server that names a script with no interpreter before it needs the script's \
        execute bit, and a `#!` line that does not end in CRLF. Neither is checked on Windows, which has no \
        such bit and may change line ends at checkout.",
    example: Example::new(
        Sample::Prose("A hook's command is `~/.claude/hooks/tidy.sh`, and that file has mode 644."),
        Sample::Prose("The file has mode 755, or the command is `sh ~/.claude/hooks/tidy.sh`."),
    ),
    check: Check::HostFile(check),
};

fn check(project: &Project, file: &HostFile) -> Vec<Fault> {
    let fault = |script: &Script, location: &Location| {
        let path = project.display(&script.path);
        let (cause, fix) = match script.state {
            ScriptState::NotExecutable => {
                ("lacks the execute bit", format!("Run {}", code(format!("chmod +x {path}"))))
            }
            ScriptState::WindowsLineEnds => {
                ("its `#!` line ends in CRLF", format!("Save {} with LF line ends", code(&path)))
            }
            ScriptState::Sound | ScriptState::Missing { .. } => return None,
        };
        let message = format!("{} is run by its path, but {cause}", code(&script.written));
        Some(Fault::fact(High, location.clone(), message, fix).about(&script.written))
    };
    let scripts = file
        .commands()
        .flat_map(|(command, place)| command.scripts.iter().map(move |script| (script, place)));
    scripts.filter_map(|(script, location)| fault(script, location)).collect()
}
