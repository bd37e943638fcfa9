//! The tools that Claude Code has, and had.

use crate::base::phrase::code;
use crate::hosts::agents::{Tool, Tools};
use crate::model::Entry;
use crate::text::words::{Words, nearest};

pub(super) const TOOLS: Tools = Tools { look_up, withholds };

/// From the tools reference of November 2026. `Task` is the old name of `Agent`, and still works.
static NAMES: Words = Words::new(
    "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation EnterPlanMode \
     EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool ListPlugins ListSkills \
     LSP Monitor NotebookEdit PowerShell propose_skills PushNotification Read ReadMcpResourceTool RemoteTrigger \
     ReportFindings ScheduleWakeup SearchPlugins SearchSkills SendFeedback SendMessage SendUserFile \
     ShareOnboardingGuide Skill SubagentHandback SuggestPluginInstall SuggestSkills Task TaskCreate TaskGet \
     TaskList TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write",
);

static MAIN_ONLY: Words =
    Words::new("AskUserQuestion EndConversation EnterPlanMode ScheduleWakeup WaitForMcpServers Workflow");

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

fn look_up(name: &str) -> Tool {
    if name == "*" || name.starts_with("mcp__") || NAMES.contains(name) {
        return Tool::Known;
    }
    if let Some(&(_, release, successor)) = REMOVED_TOOLS.iter().find(|(removed, ..)| *removed == name) {
        return Tool::Removed { release, successor };
    }
    if UNLISTED_TOOLS.contains(name) {
        return Tool::Unlisted;
    }
    nearest(name, NAMES.iter()).map_or(Tool::Unknown, Tool::SlipFor)
}

fn withholds(agent: &Entry, tool: &str) -> Option<(String, String)> {
    let frontmatter = agent.frontmatter();
    let is_same =
        |listed: &str| listed == tool || [listed, tool].iter().all(|name| ["Task", "Agent"].contains(name));
    let names = |key| {
        let items = frontmatter.get(key).map(|field| field.node.items()).filter(|items| !items.is_empty())?;
        Some(
            items
                .into_iter()
                .flat_map(|(item, _)| item.split('(').next().unwrap_or(item).split_whitespace())
                .collect::<Vec<_>>(),
        )
    };
    if names("disallowedTools").is_some_and(|denied| denied.into_iter().any(is_same)) {
        let fix = format!("Take {} out of `disallowedTools`, or reword the step", code(tool));
        return Some(("`disallowedTools` denies it".to_owned(), fix));
    }
    let granted = names("tools")?;
    let comes_with_memory = frontmatter.get("memory").is_some() && ["Read", "Write", "Edit"].contains(&tool);
    // A list in which nothing resolves is a fault of its own.
    let is_left_out = granted.iter().any(|name| NAMES.contains(name))
        && !granted.iter().any(|name| *name == "*" || is_same(name));
    (is_left_out && !comes_with_memory).then(|| match MAIN_ONLY.contains(tool) {
        true => {
            ("no subagent gets it".to_owned(), "Have the agent hand that step back to its caller".to_owned())
        }
        false => (
            "its `tools` leave it out".to_owned(),
            format!("Add {} to `tools`, or reword the step", code(tool)),
        ),
    })
}
