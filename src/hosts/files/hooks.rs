//! Hooks: events, each with a list of matchers, each with a list of handlers.

use super::Reader;
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::model::host_file::{Action, Hook, Topic};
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
static COMMON_TOOLS: Words = Words::new("Bash Read Write Edit Glob Grep Skill WebFetch");
/// Each type of handler, with the field that it needs.
const HANDLERS: [(&str, &str); 5] = [
    ("command", "command"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
    ("http", "url"),
    ("mcp_tool", "tool"),
];

impl Reader<'_> {
    pub(super) fn hooks_file(&mut self, root: &Node) {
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
        // `PreX` is no slip for `PostX`.
        let letters = key.replace(['-', '_'], "");
        let alike = EVENTS
            .iter()
            .filter(|known| known.starts_with("Pre") == letters.to_lowercase().starts_with("pre"));
        let meant = EVENTS
            .iter()
            .find(|known| known.eq_ignore_ascii_case(&letters))
            .or_else(|| nearest(&letters, alike));
        let (severity, fix) = match meant {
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

    fn matcher(&mut self, pattern: &str, span: Span) {
        let meant: Option<Vec<&str>> = alternatives(pattern).map(tool_meant).collect();
        let Some(mut tools) = meant else { return };
        tools.dedup();
        let message = format!(
            "The matcher {} fits no tool, so the hook never runs: it is tested against the tool's exact name alone",
            code(pattern)
        );
        let fix = format!("Match {}, and test anything else in the hook", code(tools.join("|")));
        self.defect(Topic::Hook, span, pattern, message, fix);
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
            self.declared.hooks.push(Hook { event: event.key.clone(), matcher, action, location });
        }
        let timeout =
            handler.member("timeout").filter(|node| node.string().is_some() || node.is_collection());
        match (kind, needed, lacking, timeout) {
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
            (.., Some(timeout)) => {
                self.misshapen(
                    event,
                    timeout.span,
                    "has a `timeout` that is not a number",
                    "Give the seconds with no quotes",
                );
            }
            _ => {}
        }
    }

    fn misshapen(&mut self, event: &Field, span: Span, cause: &str, fix: &str) {
        let stops_plugin = GUARDING_EVENTS.contains(&event.key)
            && self.places.plugin.is_some()
            && self.places.entry.is_none();
        let effect = if stops_plugin { "the plugin does not load" } else { "the hook never runs" };
        let message = format!("{} {cause}, so {effect}", code(&event.key));
        let value = format!("{} {cause}", event.key);
        self.defect(Topic::Hook, span, &value, message, fix).stops_plugin = stops_plugin;
    }
}

/// The parts of a pattern between the bars that no bracket encloses.
fn alternatives(pattern: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    pattern.split(move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 && character == '|'
    })
}

/// The tool that a pattern was meant for and cannot match: `bash`, `Bash(git push:*)`, `tool == "Bash"`.
fn tool_meant(pattern: &str) -> Option<&'static str> {
    COMMON_TOOLS.iter().find(|tool| {
        let arguments = pattern.strip_prefix(tool).and_then(|rest| rest.strip_prefix('(')?.strip_suffix(')'));
        (pattern != *tool && pattern.eq_ignore_ascii_case(tool))
            || arguments
                .is_some_and(|arguments| arguments.contains([' ', ':', '/']) && !arguments.starts_with('?'))
            || pattern.contains(&format!("== \"{tool}\""))
    })
}
