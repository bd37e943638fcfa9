use super::garden;
use crate::base::phrase::some_of;
use crate::measure::pai::layout::misnamed;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "file-naming",
    family: Family::Pai,
    severity: "Low",
    summary: "A file or folder is not named in the skill's style",
    advice: "Rename each file, and update the paths that name it",
    explanation: "The classic style names skills, folders and workflows in kebab-case, and root documents in \
        upper case. The TitleCase style names skills, workflows and root documents in TitleCase.",
    example: Example::new(
        garden!("Read `soil-types.md`.", (".claude/skills/Garden/soil-types.md", "# Soil")),
        garden!("Read `SoilTypes.md`.", (".claude/skills/Garden/SoilTypes.md", "# Soil")),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let style = super::style(case)?;
    let renames = Some(misnamed(case.entry, style)).filter(|renames| !renames.is_empty())?;
    let names = some_of(renames.iter().map(|(name, _)| code(name)), 5);
    let changes =
        some_of(renames.iter().map(|(name, better)| format!("{} to {}", code(name), code(better))), 5);
    Some(Fault::fact(
        Low,
        Location::file(case.entry.path()),
        format!("Not named in the {} style: {names}", style.label()),
        format!("Rename {changes}"),
    ))
}
