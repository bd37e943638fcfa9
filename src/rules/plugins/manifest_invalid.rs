use crate::model::host_file::Topic;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "manifest-invalid",
    family: Family::Plugins,
    severity: "High; Medium for a manifest that repeats `hooks/hooks.json`; Low for a plugin's name that only the validator refuses, and in a marketplace inside a listed plugin",
    summary: "A manifest, settings or MCP file is one that the host rejects",
    advice: "Mend each file at the line given",
    explanation: "Claude Code reads plugin and marketplace manifests, `hooks.json`, settings and `.mcp.json` as \
        strict JSON, and checks their fields. One fault can keep a whole plugin from loading. Unknown fields \
        are not reported, and the host's own install records go under Not Verified.",
    example: Example::new(
        Sample::Files(&[("barn/.claude-plugin/plugin.json", r#"{"name": "barn", "agents": "./agents"}"#)]),
        Sample::Files(&[("barn/.claude-plugin/plugin.json", r#"{"name": "barn"}"#)]),
    )
    .run_with(super::AS_TREE),
    check: Check::HostFile(|_, file| super::defects(file, Topic::Manifest)),
};
