//! What a file has Claude Code run or allow without asking, besides hooks and MCP servers.

use crate::base::paths::file_name;
use crate::base::span::Span;
use crate::model::{Host, Hosts};
use crate::text::words::{Pattern, Words};
use crate::text::yaml::{Node, Value};
use crate::text::{FileText, Parsed, json};

/// The JSON files in which a string can be a command.
pub static CONFIGURATION_FILES: Words = Words::new(
    "settings.json settings.local.json plugin.json marketplace.json hooks.json .mcp.json mcp.json .lsp.json monitors.json",
);
/// Settings whose own value is a command. Most others have a `command` field.
static COMMAND_SETTINGS: Words =
    Words::new("apiKeyHelper otelHeadersHelper headersHelper awsAuthRefresh awsCredentialExport");

/// A setting, and the value that it has.
pub struct Setting {
    pub key: String,
    pub value: String,
    pub span: Span,
}

pub fn runs_commands_on_load(hosts: Hosts) -> bool {
    hosts.or_major().any(|host| host == Host::Claude)
}

/// The commands that are run to fill in a skill's or command's text. The host looks for them in the raw text,
/// so they run in examples and comments too.
pub fn commands_on_load(parsed: &Parsed) -> Vec<Span> {
    static COMMAND: Pattern = Pattern::new(r"```!\s*((?s:.*?))```|(?:^|\s)!`([^`]+)`");
    let (body, start) = (parsed.body(), parsed.frontmatter.body_start);
    if !body.contains("!`") && !body.contains("```!") {
        return Vec::new();
    }
    let commands = COMMAND.captures_iter(body).filter_map(|found| found.get(1).or(found.get(2)));
    commands.map(|command| Span::at(start + command.start(), command.as_str().trim_end())).collect()
}

/// The content of a file that sets a host up. A manifest may give a hooks file any name.
pub fn configuration(text: &FileText) -> Option<Node> {
    let (name, content) = (file_name(&text.source.path), &text.source.text);
    let is_known = CONFIGURATION_FILES.contains(&name);
    let may_hold_hooks = name.ends_with(".json") && content.contains("\"hooks\"");
    let root = (is_known || may_hold_hooks).then(|| json::salvage(content))??;
    (is_known || root.member("hooks").is_some()).then_some(root)
}

/// The values in a configuration file that only describe it.
pub fn descriptions(node: &Node) -> Vec<Span> {
    static KEYS: Words = Words::new("$schema homepage repository author owner description");
    let in_fields = node.fields().iter().flat_map(|field| {
        if KEYS.contains(&field.key) { vec![field.node.span] } else { descriptions(&field.node) }
    });
    in_fields.chain(node.array().unwrap_or_default().iter().flat_map(descriptions)).collect()
}

/// Each command that a file has the host run, with its place.
pub fn commands(text: &FileText) -> Vec<(String, Span)> {
    let main = text.parsed.filter(|_| text.is_main);
    let mut settings = main.map(commands_in_frontmatter).unwrap_or_default();
    settings.extend(configuration(text).iter().flat_map(commands_in_settings));
    let on_load =
        main.into_iter().flat_map(commands_on_load).map(|span| (span.of(&text.source.text).to_owned(), span));
    settings.into_iter().map(|setting| (setting.value, setting.span)).chain(on_load).collect()
}

/// Every command in a configuration file: a hook's or a server's, but also a status line's or a monitor's.
pub fn commands_in_settings(settings: &Node) -> Vec<Setting> {
    let mut found = Vec::new();
    configured_commands("command", settings, &mut found);
    found
}

pub fn commands_in_frontmatter(parsed: &Parsed) -> Vec<Setting> {
    let mut found = Vec::new();
    let fields = ["hooks", "mcpServers"].into_iter().filter_map(|key| parsed.frontmatter.get(key));
    fields.for_each(|field| configured_commands(&field.key, &field.node, &mut found));
    found
}

/// `key` is the one that holds the node.
fn configured_commands(key: &str, node: &Node, found: &mut Vec<Setting>) {
    if let Value::List(items) = &node.value {
        items.iter().for_each(|item| configured_commands(key, item, found));
    }
    for field in node.fields() {
        let span = field.node.span;
        match field.node.string() {
            Some(program) if field.key == "command" => {
                let arguments = node.member("args").map(Node::items).unwrap_or_default();
                let quoted = arguments.into_iter().filter_map(|(word, _)| shlex::try_quote(word).ok());
                let words: Vec<_> = [program.into()].into_iter().chain(quoted).collect();
                found.push(Setting { key: key.to_owned(), value: words.join(" "), span });
            }
            Some(command) if COMMAND_SETTINGS.contains(&field.key) => {
                found.push(Setting { key: field.key.clone(), value: command.to_owned(), span });
            }
            _ => configured_commands(&field.key, &field.node, found),
        }
    }
}

/// What a skill, command or agent may do without a prompt.
pub fn approvals_in_frontmatter(parsed: &Parsed) -> impl Iterator<Item = Setting> {
    ["allowed-tools", "permissionMode"]
        .into_iter()
        .filter_map(|key| setting(key, &parsed.frontmatter.get(key)?.node))
}

pub fn approvals_in_settings(settings: &Node) -> impl Iterator<Item = Setting> {
    const KEYS: [&str; 5] = [
        "permissions.allow",
        "permissions.defaultMode",
        "permissions.additionalDirectories",
        "enableAllProjectMcpServers",
        "enabledMcpjsonServers",
    ];
    KEYS.into_iter().filter_map(move |key| {
        setting(key, key.split('.').try_fold(settings, |node, part| node.member(part))?)
    })
}

fn setting(key: &str, node: &Node) -> Option<Setting> {
    let items: Vec<_> = node.items().into_iter().map(|(item, _)| item).collect();
    (!items.is_empty()).then(|| Setting { key: key.to_owned(), value: items.join(", "), span: node.span })
}

/// Whether an approval covers every shell command.
pub fn approves_any_command(value: &str) -> bool {
    static WHOLE: Pattern =
        Pattern::new(r"(^|[ ,])(\*|bypassPermissions|(Bash|PowerShell)(\([*: ]*\))?)($|[ ,])");
    static SCOPE: Pattern = Pattern::new(r"\([^)]*[^*: )][^)]*\)");
    // A shell runs whatever it is given.
    static THROUGH_SHELL: Pattern = Pattern::new(r"Bash\((sh|bash|zsh|eval|env|sudo|xargs)( -c)?[ :]\*\)");
    THROUGH_SHELL.is_match(value) || WHOLE.is_match(&SCOPE.replace_all(value, "(…)"))
}
