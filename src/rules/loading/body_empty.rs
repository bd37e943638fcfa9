use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::source::lines;

pub static RULE: Rule = Rule {
    id: "body-empty",
    family: Family::Loading,
    severity: "Medium; High for an agent that its host then skips",
    summary: "The skill has no instructions",
    advice: "Write the instructions, or remove the skill",
    explanation: "A skill that holds only frontmatter, headings and comments loads, and tells the model \
        nothing.",
    example: Example::new(Sample::Body("# Demo"), Sample::Body("Sort the seeds.")),
    check: Check::Once(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Option<Fault> {
    if !case.entry.is_skill() {
        return case.readings.worst(&[Flaw::NoInstructions]).map(|found| super::fault_of(case, found));
    }
    let parsed = &case.entry.parsed;
    let says_something = |(start, line): (usize, &str)| {
        let indent = line.len() - line.trim_start().len();
        line.contains(char::is_alphanumeric)
            && !line.starts_with('#')
            && !parsed.outline.is_in_comment(start + indent)
    };
    let is_empty = parsed.frontmatter.is_readable()
        && !lines(parsed.text(), parsed.frontmatter.body_start).any(says_something);
    is_empty.then(|| {
        Fault::fact(Medium, case.entry.top(), "There are no instructions below the frontmatter", RULE.advice)
    })
}
