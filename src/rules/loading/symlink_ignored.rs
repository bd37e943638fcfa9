use crate::model::LoadState;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "symlink-ignored",
    family: Family::Loading,
    severity: "High",
    summary: "`SKILL.md` is a link, which the host ignores",
    advice: "Link the skill's folder instead of its file",
    explanation: "Codex follows a linked folder, but skips a linked `SKILL.md` without a message.",
    example: Example::new(
        Sample::Prose("`.agents/skills/demo/SKILL.md` is a link."),
        Sample::Prose("`.agents/skills/demo` is a link."),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let Case { project, entry, .. } = case;
    let placement = entry.placements.iter().find(|placement| placement.state == LoadState::LinkIgnored)?;
    let link = project.layout.root(placement.root).path.join(&placement.relative).join("SKILL.md");
    let message = format!("`SKILL.md` is a link, which {} ignores", project.host_of(placement)?.title());
    Some(Fault::fact(High, Location::file(&link), message, "Link the whole folder, or copy the file in"))
}
