use crate::base::phrase::thousands;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "body-too-long",
    family: Family::Loading,
    severity: "Low",
    summary: "`SKILL.md` is over 500 lines",
    advice: "Move detail into `references/` and link to it",
    explanation: "The whole body enters the context each time the skill is used. The specification advises \
        staying under 500 lines.",
    example: Example::new(
        Sample::Prose("`SKILL.md` has 900 lines."),
        Sample::Prose("`SKILL.md` has 200 lines and links to `references/`."),
    ),
    check: Check::Once(SKILLS, check),
};

const MOST_LINES: usize = 500;

fn check(case: &Case) -> Option<Fault> {
    let lines = memchr::memchr_iter(b'\n', case.entry.parsed.body().trim().as_bytes()).count() + 1;
    let message = || format!("The body has {} lines, over the {MOST_LINES} advised", thousands(lines));
    (lines > MOST_LINES).then(|| Fault::fact(Low, Location::file(case.entry.path()), message(), RULE.advice))
}
