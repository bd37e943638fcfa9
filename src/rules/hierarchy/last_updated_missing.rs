use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "last-updated-missing",
    family: Family::Hierarchy,
    severity: "Low",
    summary: "Missing `lastUpdated`",
    advice: "Add `lastUpdated` with the date of the last change",
    explanation: "The convention recommends a `lastUpdated` date. Without one, `health` goes by the file's \
        time, which a checkout resets.",
    example: Example::new(
        Sample::Fields("type: utility"),
        Sample::Fields("type: utility\nlastUpdated: 2026-02-05"),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    super::lacks(case, "lastUpdated").then(|| {
        // Adding the field is itself a change, so today is its right value.
        let today = case.project.options.today.to_string();
        let fix = format!("Add {}", code(format!("lastUpdated: {today}")));
        let edit = Some(Edit::AddField { key: "lastUpdated", value: today })
            .filter(|_| case.entry.frontmatter().loose("lastupdated").is_none());
        Fault::fact(Low, case.entry.top(), RULE.summary, fix).fixed_by(edit)
    })
}
