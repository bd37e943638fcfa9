use crate::base::paths::file_name;
use crate::hosts::Flaw;
use crate::rules::hierarchy::advice;
use crate::rules::prelude::*;
use crate::text::frontmatter::State;

pub static RULE: Rule = Rule {
    id: "frontmatter-missing",
    family: Family::Loading,
    severity: "High; Low for a document among agents",
    summary: "Missing frontmatter",
    advice: "Add frontmatter with `name` and `description`",
    explanation: "Without frontmatter a host has no description to choose the skill by, or skips it. \
        Command files need none. Among agents, a file that another entry reads, that is named like `NOTES.md` or \
        that lies in a subfolder of documents is Low, and so are all but the first in a folder where no file has any.",
    example: Example::new(
        Sample::Skill("# Demo\n\nSort the seeds."),
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    if entry.frontmatter().state != State::Missing || !entry.is_legible() || entry.link_as_text().is_some() {
        return None;
    }
    let verdict = super::judge_listed(case, &[Flaw::NoFrontmatter])?;
    if entry.kind == Kind::Agent
        && let Some(sign) = sign_of_a_document(case)
    {
        let message = format!("Missing frontmatter, and {sign}; {}", verdict.consequence());
        let fix = "If it is no agent, move it out of the agents' folder; else add `name` and `description`";
        return Some(Fault::fact(Low, entry.top(), message, fix));
    }
    let message = format!("Missing frontmatter; {}", verdict.consequence());
    let after_comment = entry.text().strip_prefix("<!--").and_then(|rest| rest.split_once("-->"));
    if after_comment.is_some_and(|(_, rest)| rest.trim_start().starts_with("---")) {
        let fix = "Move the comment at the top below the closing `---`";
        return Some(Fault::fact(verdict.severity, entry.top(), message, fix));
    }
    let fault = Fault::fact(verdict.severity, entry.top(), message, advice::new_frontmatter(case));
    Some(fault.fixed_by(advice::new_frontmatter_edits(case)))
}

/// Why a file among agents is likely meant to be read, and not started.
fn sign_of_a_document(case: &Case) -> Option<&'static str> {
    const NEAREST: usize = 50;
    const FEWEST_PROMPTS: usize = 4;
    let Case { project, entry, .. } = case;
    let mut near = project.entries.iter().skip(entry.id.index().saturating_sub(NEAREST)).take(2 * NEAREST);
    let agents: Vec<_> =
        near.clone().filter(|other| other.placement().root == entry.placement().root).collect();
    let has_frontmatter = |agent: &Entry| agent.frontmatter().state != State::Missing;
    let path = format!("/{}", file_name(entry.path()));
    let last_word = entry.folder_name.rsplit('.').next().unwrap_or_default();
    if last_word.contains(char::is_uppercase) && !last_word.contains(char::is_lowercase) {
        Some("it is named like a document")
    } else if near
        .any(|other| other.text().contains(&path) && (other.kind != Kind::Agent || has_frontmatter(other)))
    {
        Some("another entry reads it by its path")
    } else if entry.is_note_among_agents()
        && agents.iter().any(|agent| has_frontmatter(agent))
        && !agents.iter().any(|agent| has_frontmatter(agent) && agent.folder() == entry.folder())
    {
        Some("its folder holds no agent")
    } else if entry.is_note_among_agents()
        && agents.iter().any(|agent| *agent.path() == *entry.folder().join("AGENT.md"))
    {
        Some("its folder is that of one agent")
    } else {
        // A folder of plain prompts is one cause, which its first file stands for.
        let are_prompts =
            agents.len() >= FEWEST_PROMPTS && !agents.iter().any(|agent| has_frontmatter(agent));
        (are_prompts && agents[0].id != entry.id).then_some("no file beside it has any")
    }
}
