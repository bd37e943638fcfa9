use crate::rules::prelude::*;
use crate::text::frontmatter::bare_key;
use crate::text::yaml::Field;

pub static RULE: Rule = Rule {
    id: "agent-tools-ignored",
    family: Family::Agents,
    severity: "High",
    summary: "An agent's list of tools is ignored, so it gets every tool",
    advice: "Rename `allowed-tools` to `tools`",
    explanation: "`allowed-tools` is a field of skills, and `permissions` one of settings. An agent is limited by `tools`, and with none it \
        inherits every tool. An agent that has both fields is not reported.",
    example: Example::new(
        Sample::Files(&[(
            ".claude/agents/sower.md",
            "---\nname: sower\ndescription: Plans the beds.\nallowed-tools: Read, Grep\n---\nPlan the beds.",
        )]),
        Sample::Files(&[(
            ".claude/agents/sower.md",
            "---\nname: sower\ndescription: Plans the beds.\ntools: Read, Grep\n---\nPlan the beds.",
        )]),
    ),
    check: Check::Once(super::AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let frontmatter = case.entry.frontmatter();
    if super::tools_of(case).is_none() || frontmatter.get("tools").is_some() {
        return None;
    }
    let is_allow_list = |field: &&Field| {
        let key: String = bare_key(&field.key).collect();
        ["allowedtools", "allowedtool", "allowtools", "toolsallowed"].contains(&key.as_str())
    };
    let permissions = || frontmatter.get("permissions").filter(|field| field.node.is_collection());
    let field = frontmatter.fields.iter().find(is_allow_list).or_else(permissions)?;
    let message = format!("{} is not a field of agents, so this agent gets every tool", code(&field.key));
    if !is_allow_list(&field) {
        let fix = "List the tools that it may use in `tools`, and move any patterns to `permissions` in `settings.json`";
        return Some(Fault::fact(High, case.entry.locate(field.key_span), message, fix));
    }
    let fault = Fault::fact(High, case.entry.locate(field.key_span), message, "Rename it to `tools`");
    Some(fault.fixed_by([Edit::Replace { span: field.key_span, text: "tools".to_owned() }]))
}
