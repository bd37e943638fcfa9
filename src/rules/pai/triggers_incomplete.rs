use crate::base::phrase::list;
use crate::measure::pai::triggers;
use crate::measure::pai::triggers::{FEWEST_CATEGORIES, Triggers};
use crate::resolve::pai;
use crate::resolve::pai::Style;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "triggers-incomplete",
    family: Family::Pai,
    severity: "Medium",
    summary: "The activation triggers are incomplete",
    advice: "Add `USE WHEN` to the description and, in the classic style, more kinds of trigger phrase",
    explanation: "Both styles need `USE WHEN` in the description. The classic style also needs a When to \
        Activate This Skill section that covers five of PAI's eight kinds of phrase; `validate` \
        shows which are met. CORE, which is always loaded, needs neither.",
    example: Example::new(
        Sample::Files(&[
            (
                ".claude/skills/Garden/SKILL.md",
                "---\nname: Garden\ndescription: Tends plants.\n---\n## Workflow Routing\n- \"sow seeds\" → `Workflows/Sow.md`",
            ),
            (".claude/skills/Garden/Workflows/Sow.md", "1. Sow the seeds."),
        ]),
        super::garden!("## Workflow Routing\n- \"sow seeds\" → `Workflows/Sow.md`"),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let skill = case.entry;
    let style = super::style(case).filter(|_| !pai::is_core(skill) && skill.frontmatter().is_readable())?;
    let in_section = (style == Style::Classic).then(|| section_fault(skill)).flatten();
    match (keyword_fault(skill), in_section) {
        (Some(first), Some(second)) => Some(Fault {
            message: format!("{}. {}", first.message, second.message),
            fix: format!("{}. {}", first.fix, second.fix),
            ..first
        }),
        (first, second) => first.or(second),
    }
}

pub fn keyword_fault(skill: &Entry) -> Option<Fault> {
    let field = skill.frontmatter().get("description")?;
    (skill.description().is_some() && triggers::use_when(skill).is_none()).then(|| {
        Fault::fact(
            Medium,
            skill.locate(field.key_span),
            "The description has no `USE WHEN` clause",
            "End the description with `USE WHEN` and the requests that should load the skill",
        )
    })
}

pub fn section_fault(skill: &Entry) -> Option<Fault> {
    let triggers = Triggers::of(skill, Style::Classic);
    let Some(section) = triggers.section else {
        return Some(Fault::fact(
            Medium,
            skill.top(),
            "There is no When to Activate This Skill section",
            "Add `## When to Activate This Skill`, with the phrases that users say",
        ));
    };
    if triggers.covered() >= FEWEST_CATEGORIES || !triggers.is_english {
        return None;
    }
    let message = format!(
        "The triggers cover {} of 8 categories, where PAI asks for {FEWEST_CATEGORIES}; they lack {}",
        triggers.covered(),
        list(triggers.lacking().map(|category| category.label()))
    );
    let wanted: Vec<_> = triggers.lacking().map(|category| category.wanted()).collect();
    let fix = format!(
        "Add phrases that users say, of at least {} of these kinds: {}",
        FEWEST_CATEGORIES - triggers.covered(),
        wanted.join("; ")
    );
    Some(Fault::inference(Medium, skill.locate(section.title), message, fix))
}
