//! MCP servers, by name.

use super::Reader;
use crate::base::phrase::code;
use crate::base::severity::Severity::{High, Low};
use crate::model::host_file::{Action, McpServer, Topic};
use crate::text::yaml::{Field, Node};

impl Reader<'_> {
    /// Only a plugin may leave out the `mcpServers` key.
    pub(super) fn servers_file(&mut self, root: &Node) {
        if let Some(servers) = root.member("mcpServers") {
            return self.servers(servers);
        }
        if root
            .member("servers")
            .is_some_and(|servers| ["command", "url"].iter().all(|key| servers.member(key).is_none()))
        {
            return self.editors_servers(root);
        }
        self.servers(root);
        if self.places.plugin.is_none() && !self.declared.servers.is_empty() {
            let message = "`.mcp.json` has no `mcpServers` key, so none of its servers start".to_owned();
            let fix = "Put the servers inside `{\"mcpServers\": {…}}`";
            self.declared.defects.clear();
            self.defect(Topic::Manifest, root.span, "mcpServers", message, fix);
        }
    }

    /// Visual Studio keeps a file of the same name, in a form of its own.
    fn editors_servers(&mut self, root: &Node) {
        let holds = |name| {
            self.places
                .plugin
                .or(self.places.project)
                .is_some_and(|folder| self.files.is_folder(&folder.join(name)))
        };
        let is_in_use = holds(".claude") || holds(".claude-plugin");
        let message =
            "`.mcp.json` has `servers`, as Visual Studio writes it; Claude Code starts none of them";
        let fix = "If Claude Code should start them, repeat them under `mcpServers`";
        let defect = self.defect(Topic::Manifest, root.span, "servers", message.to_owned(), fix);
        defect.severity = if is_in_use { High } else { Low };
    }

    pub fn servers(&mut self, servers: &Node) {
        servers
            .fields()
            .iter()
            .filter(|server| server.node.is_object())
            .for_each(|server| self.server(server));
    }

    fn server(&mut self, Field { key: name, key_span, node }: &Field) {
        let field = |key| node.member(key).and_then(|value| self.text(value));
        let (command, url, kind, arguments) =
            (field("command"), field("url"), field("type"), node.member("args"));
        let no_arguments = Node { span: node.span, value: crate::text::yaml::Value::List(Vec::new()) };
        let action = match (command, url) {
            (Some(program), _) => {
                Some(Action::Command(self.command(program, arguments.or(Some(&no_arguments)))))
            }
            (None, url) => url.map(|url| Action::Url(url.to_owned())),
        };
        let mut variables = node.member("env").into_iter().flat_map(Node::fields);
        let has_bare_variable = variables.any(|variable| self.text(&variable.node).is_none());
        let fault = match (command, url, kind) {
            (None, Some(_), None) => Some(("has a `url` and no `type`", "Add `\"type\": \"http\"`")),
            (None, None, None | Some("stdio" | "http" | "sse" | "ws")) => {
                Some(("has no `command` or `url`", "Give a `command`, or a `type` and a `url`"))
            }
            _ if arguments.is_some_and(|arguments| arguments.array().is_none()) => {
                Some(("has `args` that are not a list", "Write each argument as an item of a list"))
            }
            _ if has_bare_variable => {
                Some(("has an `env` value that is not text", "Put each value in quotes"))
            }
            _ => None,
        };
        if let Some((cause, fix)) = fault {
            let message = format!("The MCP server {} {cause}, so it is dropped", code(name));
            self.defect(Topic::Manifest, *key_span, name, message, fix).location.excerpt = None;
        }
        if let Some(action) = action {
            let mut location = self.locate(node.member("command").map_or(*key_span, |command| command.span));
            location.excerpt = None;
            let is_marked_off = node.member("disabled").and_then(Node::text) == Some("true");
            self.declared.servers.push(McpServer { name: name.clone(), is_marked_off, action, location });
        }
    }
}
