use crate::base::paths::file_name;
use crate::model::LoadState;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "symlink-ignored",
    family: Family::Loading,
    severity: "High",
    summary: "`SKILL.md` is a link, which the host ignores",
    advice: "Link the skill's folder instead of its file",
    explanation: "Codex and Copilot follow a linked folder, but skip a linked `SKILL.md` without a message. \
        Gemini CLI skips a linked agent. A link that is kept for another host is fine if this one has its own copy.",
    example: Example::new(
        Sample::Prose("`.agents/skills/demo/SKILL.md` is a link."),
        Sample::Prose("`.agents/skills/demo` is a link."),
    ),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let mut ignored = entry.placements.iter().filter(|placement| placement.state == LoadState::LinkIgnored);
    let placement = ignored.find(|placement| !project.has_own_copy(entry, placement))?;
    let place = project.layout.root(placement.root).path.join(&placement.relative);
    let link = if entry.is_skill() { place.join("SKILL.md") } else { place.with_added_extension("md") };
    let message = format!(
        "{} is a link, which {} ignores",
        code(file_name(&link)),
        project.host_of(placement)?.title()
    );
    Some(Fault::fact(High, Location::file(&link), message, "Link the whole folder, or copy the file in"))
}
