//! Hooks: events, each with a list of matchers, each with a list of handlers.

use super::Reader;
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::model::Host;
use crate::model::host_file::{Action, Hook, HostFileKind, Topic};
use crate::text::words::{Words, nearest};
use crate::text::yaml::{Field, Node};

static EVENTS: Words = Words::new(
    "PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest PermissionDenied \
     PreSkillShellCommand UserPromptSubmit UserPromptExpansion SessionStart SessionEnd Setup Stop StopFailure \
     SubagentStart SubagentStop PreCompact PostCompact Notification MessageDisplay TeammateIdle TaskCreated \
     TaskCompleted Elicitation ElicitationResult ConfigChange InstructionsLoaded CwdChanged FileChanged \
     DirectoryAdded WorktreeCreate WorktreeRemove PreModelSwitch PostModelSwitch",
);
/// These may guard permissions, so a faulty one takes its whole plugin down.
static GUARDING_EVENTS: Words = Words::new("PreToolUse PermissionRequest PreSkillShellCommand");
/// Their matchers are tested against a tool's name.
static TOOL_EVENTS: Words =
    Words::new("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied");
/// Each type of handler, with the field that it needs.
const HANDLERS: [(&str, &str); 5] = [
    ("command", "command"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
    ("http", "url"),
    ("mcp_tool", "tool"),
];

impl Reader<'_> {
    pub fn hooks_file(&mut self, root: &Node) {
        if let Some(host) = self.other_reader(root) {
            self.host = Some(host);
        }
        match root.member("hooks") {
            Some(events) => self.events(events),
            None if root.member("modules").is_some() => {}
            None => {
                let stray = root.fields().iter().find(|field| EVENTS.contains(&field.key));
                let message = "`hooks.json` has no `hooks` key, so it fails to load".to_owned();
                let span = stray.map_or(root.span, |field| field.key_span);
                self.defect(Topic::Hook, span, "hooks", message, "Put the events inside `{\"hooks\": {…}}`");
                stray.into_iter().for_each(|_| self.events(root));
            }
        }
    }

    /// Cursor and Copilot use this file's name too. Their events start in lower case, and Copilot's has a version and
    /// no groups.
    fn other_reader(&self, root: &Node) -> Option<Host> {
        let events = root.member("hooks").map_or(&[][..], Node::fields);
        if events.is_empty() || !events.iter().all(|event| event.key.starts_with(char::is_lowercase)) {
            None
        } else if self
            .places
            .plugin
            .is_some_and(|plugin| self.files.is_folder(&plugin.join(".cursor-plugin")))
        {
            Some(Host::Cursor)
        } else {
            let mut handlers = events.iter().flat_map(|event| event.node.one_or_many());
            let is_flat = handlers.all(|handler| handler.member("hooks").is_none());
            (is_flat && root.member("version").is_some()).then_some(Host::Copilot)
        }
    }

    pub fn events(&mut self, events: &Node) {
        if !events.is_object() {
            let message = "`hooks` is not an object of events, so none of them run".to_owned();
            let fix =
                "Write `\"hooks\": {\"EVENT\": [{\"hooks\": [{\"type\": \"command\", \"command\": …}]}]}`";
            self.defect(Topic::Hook, events.span, "hooks", message, fix).stops_plugin = true;
        }
        for event in events.fields() {
            let before = self.declared.defects.len();
            for group in event.node.one_or_many() {
                self.group(event, group);
            }
            // What is wrong further out hides what is wrong within.
            if !EVENTS.contains(&event.key) {
                self.declared.defects.truncate(before);
                self.unknown_event(event);
            } else if event.node.array().is_none() {
                self.declared.defects.truncate(before);
                self.misshapen(event, event.key_span, "is not a list", "Put its value between `[` and `]`");
            }
        }
    }

    fn unknown_event(&mut self, event: &Field) {
        let (key, name) = (&event.key, code(&event.key));
        if key == "hooks" {
            let message = "The events stand under a second `hooks` key, so none of them run".to_owned();
            self.defect(Topic::Hook, event.key_span, key, message, "Remove the inner `hooks` key");
            return self.events(&event.node);
        }
        // JSON has no comments, so authors write them as keys.
        if !event.node.is_collection() || key.starts_with(['_', '$', '/']) {
            return;
        }
        let (severity, fix) = match event_meant(key) {
            Some(meant) => (Severity::High, format!("Rename it to {}", code(meant))),
            None => (Severity::Low, "Use an event of Claude Code's, or remove it".to_owned()),
        };
        let message = format!("{name} is not an event that Claude Code knows, so its hooks never run");
        self.defect(Topic::Hook, event.key_span, key, message, fix).severity = severity;
    }

    fn group(&mut self, event: &Field, group: &Node) {
        let matcher = group.member("matcher");
        let pattern = matcher.and_then(|matcher| self.text(matcher));
        match (matcher, pattern) {
            (Some(matcher), None) => {
                let fix = "Write the matcher as text, such as `\"Edit|Write\"`";
                self.misshapen(event, matcher.span, "has a `matcher` that is not text", fix);
            }
            (Some(matcher), Some(pattern)) if TOOL_EVENTS.contains(&event.key) => {
                self.matcher(pattern, matcher.span)
            }
            _ => {}
        }
        let handlers = group.member("hooks").and_then(Node::array);
        let before = self.declared.defects.len();
        for handler in handlers.unwrap_or(std::slice::from_ref(group)) {
            self.handler(event, pattern, handler);
        }
        if handlers.is_none() {
            self.declared.defects.truncate(before);
            let fix = "Write it as `{\"hooks\": [{\"type\": \"command\", \"command\": …}]}`";
            self.misshapen(event, group.span, "has an item with no `hooks` list", fix);
        }
    }

    /// Events that stand among a manifest's own fields.
    pub fn stray_events(&mut self, manifest: &Node) {
        for event in manifest.fields().iter().filter(|field| EVENTS.contains(&field.key)) {
            self.misshapen(event, event.key_span, "stands outside `hooks`", "Put it inside `\"hooks\": {…}`");
        }
    }

    /// The command that draws the status line is run as a hook is.
    pub(super) fn status_line(&mut self, setting: &Node) {
        let Some((line, span)) = setting.member("command").and_then(|node| Some((node.string()?, node.span)))
        else {
            return;
        };
        let (action, location) = (Action::Command(self.command(line, None)), self.locate(span));
        self.declared.hooks.push(Hook {
            event: "statusLine".to_owned(),
            is_foreign: false,
            matcher: None,
            action,
            location,
        });
    }

    fn handler(&mut self, event: &Field, matcher: Option<&str>, handler: &Node) {
        let field = |key| handler.member(key).and_then(|node| Some((self.text(node)?, node.span)));
        let (kind, command) = (field("type"), field("command"));
        let needed = kind.and_then(|(kind, _)| HANDLERS.iter().find(|(known, _)| *known == kind));
        let lacking = needed.map(|(_, key)| *key).filter(|key| field(key).is_none());
        let action = match (command, field("url"), field("prompt").or(field("tool"))) {
            (Some((line, span)), ..) => {
                Some((Action::Command(self.command(line, handler.member("args"))), span))
            }
            (_, Some((url, span)), _) => Some((Action::Url(url.to_owned()), span)),
            (.., prompt) => prompt.map(|(_, span)| (Action::Model, span)),
        };
        if let Some((action, span)) = action {
            let (matcher, location) = (matcher.map(str::to_owned), self.locate(span));
            let is_foreign = self.host == Some(Host::Claude) && event_meant(&event.key).is_none();
            self.declared.hooks.push(Hook {
                event: event.key.clone(),
                is_foreign,
                matcher,
                action,
                location,
            });
        }
        match (kind, needed, lacking, faulty_option(handler)) {
            (None, ..) => self.misshapen(
                event,
                handler.span,
                "has a hook with no `type`",
                "Add `\"type\": \"command\"`",
            ),
            (Some((kind, span)), None, ..) => {
                let fix = format!("Use one of {}", HANDLERS.map(|(known, _)| code(known)).join(", "));
                self.misshapen(event, span, &format!("has a hook of the unknown type {}", code(kind)), &fix);
            }
            (_, _, Some(key), _) => {
                let cause = format!("has a hook with no {} text", code(key));
                self.misshapen(event, handler.span, &cause, &format!("Give {} as text", code(key)));
            }
            (Some(("prompt", span)), ..) if event.key == "SessionStart" => {
                let fix = "Use a `command` hook that prints the text";
                self.misshapen(event, span, "has no conversation for a `prompt` hook to read", fix);
            }
            (.., Some((span, cause, fix))) => self.misshapen(event, span, cause, fix),
            _ => {}
        }
    }

    fn misshapen(&mut self, event: &Field, span: Span, cause: &str, fix: &str) {
        let is_guard = GUARDING_EVENTS.contains(&event.key) && self.places.entry.is_none();
        let stops_plugin = is_guard && self.places.plugin.is_some();
        let effect = match self.kind {
            _ if stops_plugin => "the plugin does not load",
            HostFileKind::Settings if is_guard => "none of the file's hooks run",
            _ => "the hook never runs",
        };
        let message = format!("{} {cause}, so {effect}", code(&event.key));
        let value = format!("{} {cause}", event.key);
        self.defect(Topic::Hook, span, &value, message, fix).stops_plugin = stops_plugin;
    }
}

fn event_meant(key: &str) -> Option<&'static str> {
    let letters = key.replace(['-', '_'], "");
    // `PreX` is no slip for `PostX`.
    let alike =
        EVENTS.iter().filter(|known| known.starts_with("Pre") == letters.to_lowercase().starts_with("pre"));
    EVENTS.iter().find(|known| known.eq_ignore_ascii_case(&letters)).or_else(|| nearest(&letters, alike))
}

/// An optional field of a handler with a value that the host refuses: its place, the cause and the fix.
fn faulty_option(handler: &Node) -> Option<(Span, &'static str, &'static str)> {
    handler.fields().iter().find_map(|Field { key, node, .. }| {
        let seconds =
            node.text().filter(|_| node.string().is_none()).and_then(|text| text.parse::<f64>().ok());
        let (cause, fix) = match key.as_str() {
            "timeout" if seconds.is_none_or(|seconds| seconds <= 0.0) => (
                "has a `timeout` that is not a number above 0",
                "Give the seconds with no quotes, or remove it",
            ),
            "async" if node.string().is_some() => {
                ("has `async` in quotes", "Write `true` or `false` with no quotes")
            }
            "shell" if !matches!(node.text(), Some("bash" | "powershell")) => {
                ("has an unknown `shell`", "Use `bash` or `powershell`, or remove it")
            }
            _ => return None,
        };
        Some((node.span, cause, fix))
    })
}
