//! The tools that Claude Code has, and had.

use crate::text::words::{Words, nearest};

/// From the tools reference of November 2026. `Task` is the old name of `Agent`, and still works.
static TOOLS: Words = Words::new(
    "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation EnterPlanMode \
     EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool ListPlugins ListSkills \
     LSP Monitor NotebookEdit PowerShell propose_skills PushNotification Read ReadMcpResourceTool RemoteTrigger \
     ReportFindings ScheduleWakeup SearchPlugins SearchSkills SendFeedback SendMessage SendUserFile \
     ShareOnboardingGuide Skill SubagentHandback SuggestPluginInstall SuggestSkills Task TaskCreate TaskGet \
     TaskList TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write",
);

/// No longer listed, though no release says that they were removed.
static UNLISTED_TOOLS: Words =
    Words::new("MultiEdit LS NotebookRead TodoRead KillShell KillBash SlashCommand");

/// Each with the release that removed it, and the tool that took its place.
const REMOVED_TOOLS: [(&str, &str, Option<&str>); 5] = [
    ("View", "v0.2.82", Some("Read")),
    ("BashOutput", "v2.0.64", None),
    ("TeamCreate", "v2.1.178", None),
    ("TeamDelete", "v2.1.178", None),
    ("TaskOutput", "v2.1.277", None),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Known,
    Removed { release: &'static str, successor: Option<&'static str> },
    Unlisted,
    SlipFor(&'static str),
    Unknown,
}

/// What a name in a list of tools is, given without its `(pattern)`.
pub fn look_up(name: &str) -> Tool {
    if name == "*" || name.starts_with("mcp__") || TOOLS.contains(name) {
        return Tool::Known;
    }
    if let Some(&(_, release, successor)) = REMOVED_TOOLS.iter().find(|(removed, ..)| *removed == name) {
        return Tool::Removed { release, successor };
    }
    if UNLISTED_TOOLS.contains(name) {
        return Tool::Unlisted;
    }
    nearest(name, TOOLS.iter()).map_or(Tool::Unknown, Tool::SlipFor)
}
