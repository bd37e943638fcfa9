use crate::base::phrase::list;
use crate::resolve::hierarchy::Section;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "section-missing",
    family: Family::Hierarchy,
    severity: "Medium",
    summary: "Required sections are missing",
    advice: "Add the missing sections",
    explanation: "The convention asks for Context Loading (not of utilities), Output Requirements, Key \
        Principles, Relationship to Other Skills, and JSON Schemas if the skill writes JSON \
        data. Synonyms, numbering and emoji count; headings in fences do not.",
    example: Example::new(
        Sample::Skill("---\nname: demo\ndescription: Sorts seeds.\ntype: utility\n---\nSort the seeds."),
        Sample::Skill(
            "---\nname: demo\ndescription: Sorts seeds.\ntype: utility\n---\n## Output Format\nA list.\n## Related Skills\nNone.\n## Key Principles\nBe brief.",
        ),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    if !case.is_conventional || !case.entry.is_legible() || case.entry.parsed.body().trim().is_empty() {
        return None;
    }
    let is_missing =
        |section: &Section| section.exemption(case.entry, case.role).is_none() && !section.is_in(case.entry);
    let missing: Vec<_> = Section::ALL.into_iter().filter(is_missing).map(Section::title).collect();
    let message =
        format!("Missing {}: {}", if missing.len() == 1 { "section" } else { "sections" }, list(&missing));
    let fix = format!("Add {}", list(missing.iter().map(|title| code(format!("## {title}")))));
    (!missing.is_empty()).then(|| Fault::fact(Medium, Location::file(case.entry.path()), message, fix))
}
