use crate::model::host_file::{Component, ComponentState, HostFile, ScriptState};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "component-missing",
    family: Family::Plugins,
    severity: "High; Low for a server that is marked disabled",
    summary: "A manifest names something that is not there",
    advice: "Correct each path, or remove it from the manifest",
    explanation: "A marketplace's plugin cannot be installed without its source folder, and a listed skill, \
        agent, command or hooks file that is absent is a load error. So is the script of an MCP server. \
        Remote sources are not fetched.",
    example: Example::new(
        Sample::Files(&[("barn/.claude-plugin/plugin.json", MANIFEST)]),
        Sample::Files(&[
            ("barn/.claude-plugin/plugin.json", MANIFEST),
            ("barn/extra/sow/SKILL.md", "---\nname: sow\ndescription: Sows seeds.\n---\nSow the seeds."),
        ]),
    )
    .run_with(super::AS_TREE),
    check: Check::HostFile(check),
};

const MANIFEST: &str = r#"{"name": "barn", "skills": ["./extra/sow"]}"#;

fn check(_: &Project, file: &HostFile) -> Vec<Fault> {
    let mut faults: Vec<Fault> = file.declared.components.iter().filter_map(listed).collect();
    for server in &file.declared.servers {
        for script in server.action.command().into_iter().flat_map(|command| &command.scripts) {
            let ScriptState::Missing { instead } = &script.state else { continue };
            let message = format!(
                "The MCP server {} runs {}",
                code(&server.name),
                super::absent(&script.written, instead.as_deref())
            );
            let fix = super::change_or(instead.as_deref(), "Restore the script, or remove the server");
            let severity = if server.is_marked_off { Low } else { High };
            faults.push(Fault::fact(severity, server.location.clone(), message, fix).about(&script.written));
        }
    }
    faults
}

fn listed(Component { field, written, location, state, .. }: &Component) -> Option<Fault> {
    let ComponentState::Missing { instead } = state else { return None };
    let message = format!("{} names {}", code(field), super::absent(written, instead.as_deref()));
    let fix = super::change_or(instead.as_deref(), "Correct the path, or remove it");
    Some(Fault::fact(High, location.clone(), message, fix).about(written))
}
