//! The agent report's headings and tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::data::{Agent, AgentsData, Available, Summary, as_project};
use super::references::{Reference, Status};
use crate::base::phrase::{code, count, list, some_of, thousands};
use crate::measure::context_size::{Band, kilobytes, with_tokens};
use crate::model::layout::Scope;
use crate::reports::page::{Page, Text, Tone};
use crate::reports::{View, names};
use crate::text::secrets::excerpt;

const LONGEST_DESCRIPTION: usize = 70;
/// Without `--all`, only this many of the largest agents are broken down.
const MOST_BREAKDOWNS: usize = 10;
/// Without `--all`, a list of available skills stops here.
const MOST_AVAILABLE: usize = 60;

pub fn add_all(page: &mut Page, view: &View, data: &AgentsData) {
    add_built_in(page, data);
    for &scope in data.summary.agents_by_scope.keys() {
        page.heading(2, format!("{} Agents", scope.label()));
        let agents = data.agents.iter().filter(|agent| agent.scope == scope);
        page.table(
            ["Agent", "Description", "Skills (Frontmatter)", "Context Size", "Status", "Loaded at Start"],
            agents.map(|agent| agent_row(view, agent)),
        );
    }
    if !data.agents.is_empty() {
        page.paragraph(
            "Context Size is the agent's file plus every `*.md` at the top of its preloaded skills. Of those, \
             only `SKILL.md` is loaded at start. Tokens are an estimate: bytes / 4.",
        );
        add_breakdowns(page, view, &data.agents);
        add_not_loaded(page, &data.agents);
        add_configurations(page, view, &data.agents);
        add_by_context(page, view, &data.agents);
    }
    page.heading(2, "All Referenced Skills - Validation");
    page.table(["Skill", "Location", "Status"], data.referenced_skills.iter().map(reference_row));
    page.heading(2, "Skills Available");
    data.available_skills.iter().for_each(|available| add_available(page, view, available));
    add_summary(page, view, &data.summary);
}

fn add_built_in(page: &mut Page, data: &AgentsData) {
    page.heading(2, "Built-in Agents");
    let rows = data.built_in_agents.iter().map(|agent| [agent.name, agent.model, agent.tools, agent.purpose]);
    page.table(["Agent", "Model", "Tools", "Purpose"], rows.map(|row| row.map(Text::from)));
    let replacements: Vec<_> =
        data.agents.iter().filter(|agent| agent.replaces_built_in).map(|agent| code(&agent.name)).collect();
    let replaced = match replacements.as_slice() {
        [] => String::new(),
        names => format!(" Replaced by an agent below: {}.", list(names)),
    };
    page.paragraph(format!("Source: {}.{replaced}", data.built_in_source));
    for (host, agents) in &data.other_built_in_agents {
        page.paragraph(format!(
            "Built into {}: {}.",
            host.title(),
            list(agents.iter().map(|agent| code(agent.name)))
        ));
    }
}

fn agent_row(view: &View, agent: &Agent) -> [Text; 6] {
    let words: Vec<_> = agent.description.as_deref().unwrap_or("-").split_whitespace().collect();
    let longest = view.limit(LONGEST_DESCRIPTION);
    let status = match agent.band {
        _ if agent.not_loaded.is_some() => Text::from("✗ Not loaded").toned(Tone::Bad),
        Band::Good => Text::from("✓ Good").toned(Tone::Good),
        Band::Moderate => Text::from("⚠️ Moderate").toned(Tone::Warning),
        Band::Heavy => Text::from("⚠️ Heavy").toned(Tone::Warning),
        Band::TooMuch => Text::from("❌ Too much").toned(Tone::Bad),
    };
    [
        Text::verbatim(&agent.label),
        Text::verbatim(excerpt(&words.join(" "), longest)),
        skill_list(view, &agent.preloaded),
        with_tokens(agent.context_bytes).into(),
        status,
        kilobytes(agent.bytes_at_start).into(),
    ]
}

fn skill_list(view: &View, skills: &[Reference]) -> Text {
    let marked = |skill: &Reference| {
        format!("{}{}", code(&skill.name), if skill.status == Status::Found { "" } else { " ✗" })
    };
    if skills.is_empty() { "-".into() } else { names(view, skills.iter().map(marked)).into() }
}

fn add_breakdowns(page: &mut Page, view: &View, agents: &[Agent]) {
    let mut large: Vec<_> = agents.iter().filter(|agent| agent.band > Band::Good).collect();
    large.sort_by_key(|agent| Reverse(agent.context_bytes));
    page.heading(3, "Context Size Details");
    if large.is_empty() {
        return page.paragraph("Every agent is under 20KB.");
    }
    let shown = if view.lists_all { large.len() } else { large.len().min(MOST_BREAKDOWNS) };
    let mut rows = Vec::new();
    for agent in &large[..shown] {
        let row =
            |part: &str, bytes| [Text::verbatim(&agent.label), Text::verbatim(part), kilobytes(bytes).into()];
        rows.push(row("(its own file)", agent.own_bytes));
        rows.extend(agent.breakdown.iter().map(|part| row(&part.skill, part.bytes)));
        rows.push([Text::strong("Total"), Text::default(), Text::strong(kilobytes(agent.context_bytes))]);
    }
    page.table(["Agent", "Skill", "Size"], rows);
    if shown < large.len() {
        page.paragraph(format!(
            "These are the largest {shown} of {}; `--all` shows each.",
            count(large.len(), "agent")
        ));
    }
}

fn add_not_loaded(page: &mut Page, agents: &[Agent]) {
    let row = |agent: &Agent| Some([Text::verbatim(&agent.label), agent.not_loaded.as_ref()?.into()]);
    let rows: Vec<_> = agents.iter().filter_map(row).collect();
    if !rows.is_empty() {
        page.heading(3, "Agents That Do Not Load");
        page.table(["Agent", "Reason"], rows);
    }
}

/// Agents that are set up alike share a row.
fn add_configurations(page: &mut Page, view: &View, agents: &[Agent]) {
    let mut alike = BTreeMap::<_, Vec<&str>>::new();
    for agent in agents.iter().filter(|agent| agent.not_loaded.is_none()) {
        let model = agent.model.as_deref().filter(|model| *model != "inherit");
        alike.entry((model, agent.tools.as_deref(), &agent.disallowed_tools)).or_default().push(&agent.label);
    }
    let mut groups: Vec<_> = alike.into_iter().collect();
    groups.sort_by_key(|(_, agents)| agents[0]);
    let tool_list =
        |tools: &[String]| Text::verbatim(if tools.is_empty() { "None".to_owned() } else { list(tools) });
    page.heading(3, "Models and Tools");
    page.table(
        ["Agents", "Model", "Tools", "Disallowed Tools"],
        groups.into_iter().map(|((model, tools, disallowed), agents)| {
            [
                Text::verbatim(names(view, agents)),
                Text::verbatim(model.unwrap_or("Inherited")),
                tools.map_or_else(|| "All tools".into(), tool_list),
                tool_list(disallowed),
            ]
        }),
    );
}

fn add_by_context(page: &mut Page, view: &View, agents: &[Agent]) {
    page.heading(3, "Skills Loaded by Context");
    let naming = agents.iter().filter(|agent| !agent.by_context.is_empty());
    page.table(
        ["Agent", "Skills (Named in the Body)"],
        naming.map(|agent| [Text::verbatim(&agent.label), skill_list(view, &agent.by_context)]),
    );
}

fn reference_row(reference: &Reference) -> [Text; 3] {
    let location = match (reference.scope, &reference.plugin) {
        (_, Some(plugin)) => format!("Plugin {plugin}"),
        (Some(scope), None) => as_project(scope).label().to_owned(),
        (None, None) => "-".to_owned(),
    };
    let status = match reference.status {
        Status::Found => Text::from("✓").toned(Tone::Good),
        Status::Disabled => Text::from("✗ Disabled").toned(Tone::Bad),
        Status::NotPreloadable => Text::from("✗ Cannot be preloaded").toned(Tone::Bad),
        Status::Missing => Text::from("✗ Missing").toned(Tone::Bad),
    };
    [Text::verbatim(&reference.name), Text::verbatim(location), status]
}

fn add_available(page: &mut Page, view: &View, available: &Available) {
    let folder = match available.folders.as_slice() {
        [folder] => format!(" ({})", code(format!("{folder}/"))),
        _ => String::new(),
    };
    page.heading(3, format!("{} Skills{folder}", available.scope.label()));
    let most = view.limit(MOST_AVAILABLE);
    page.paragraph(match available.skills.as_slice() {
        [] if available.scope == Scope::User && !view.options.is_installed() => {
            "Not read: a tree is audited without the home folder.".to_owned()
        }
        [] => "None.".to_owned(),
        skills => format!("{}: {}", count(skills.len(), "skill"), some_of(skills.iter().map(code), most)),
    });
}

fn add_summary(page: &mut Page, view: &View, summary: &Summary) {
    let line = |label: &str, value: String| Text::strong(label).then(": ").then(value);
    let counted = |items: &[String]| match items.len() {
        0 => "0".to_owned(),
        number => format!("{} ({})", thousands(number), names(view, items.iter().map(code))),
    };
    let totals = summary.agents_by_scope.iter().map(|(scope, &number)| {
        line(&format!("Total {} agents", scope.label().to_lowercase()), thousands(number))
    });
    let referenced = format!(
        "{} ({} unique)",
        thousands(summary.skills_referenced),
        thousands(summary.unique_skills_referenced)
    );
    page.heading(2, "Validation Summary");
    page.bullets(totals.chain([
        line("Total skills referenced", referenced),
        line("Missing skills", counted(&summary.missing_skills)),
        line("Skills never referenced", counted(&summary.skills_never_referenced)),
        line("Agents with heavy context", counted(&summary.heavy_agents)),
    ]));
}
