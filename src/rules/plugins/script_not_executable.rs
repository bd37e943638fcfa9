use crate::model::host_file::{HostFile, Script, ScriptState};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "script-not-executable",
    family: Family::Plugins,
    severity: "High; Medium for CRLF in a script that is handed to a shell",
    summary: "A script that is run by its path cannot be executed",
    advice: "Give each script the execute bit and LF line ends",
    explanation: "A hook or MCP server that names a script with no interpreter before it needs the script's \
        execute bit, and a `#!` line that does not end in CRLF. Neither is checked on Windows, or where git \
        notes that the file system has no such bit, since a checkout there may also change line ends.",
    example: Example::new(
        Sample::Prose("A hook's command is `~/.claude/hooks/tidy.sh`, and that file has mode 644."),
        Sample::Prose("The file has mode 755, or the command is `sh ~/.claude/hooks/tidy.sh`."),
    ),
    check: Check::HostFile(check),
};

fn check(project: &Project, file: &HostFile) -> Vec<Fault> {
    let fault = |script: &Script, location: &Location| {
        let path = project.display(&script.path);
        let name = code(&script.written);
        let save = format!("Save {} with LF line ends", code(&path));
        let (severity, message, fix) = match script.state {
            ScriptState::NotExecutable { has_crlf } => {
                let command = code(format!("chmod +x {}", shlex::try_quote(&path).ok()?));
                let also = if has_crlf { format!(". {save}") } else { String::new() };
                let fix = format!("Run {command} (on Windows, `git add --chmod=+x`){also}");
                (High, format!("{name} is run by its path, but lacks the execute bit"), fix)
            }
            ScriptState::WindowsLineEnds { is_run_by_path: true } => {
                (High, format!("{name} is run by its path, but its `#!` line ends in CRLF"), save)
            }
            ScriptState::WindowsLineEnds { is_run_by_path: false } => (
                Medium,
                format!("{name} has CRLF line ends, which a shell takes as part of each command"),
                save,
            ),
            ScriptState::Sound | ScriptState::Missing { .. } => return None,
        };
        Some(Fault::fact(severity, location.clone(), message, fix).about(&script.written))
    };
    let scripts = file
        .commands()
        .flat_map(|(command, place)| command.scripts.iter().map(move |script| (script, place)));
    scripts.filter_map(|(script, location)| fault(script, location)).collect()
}
