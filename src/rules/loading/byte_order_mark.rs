use crate::hosts::Flaw;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "byte-order-mark",
    family: Family::Loading,
    severity: "High on Codex and `spec`; else Low",
    summary: "The file starts with a byte order mark",
    advice: "Save the file as UTF-8 without a BOM",
    explanation: "Some Windows editors put three invisible bytes before `---`. Codex then sees no \
        frontmatter and skips the skill.",
    example: Example::new(
        Sample::Prose("`SKILL.md` is saved as \"UTF-8 with BOM\"."),
        Sample::Prose("`SKILL.md` is saved as \"UTF-8\"."),
    ),
    check: Check::Once(ANY_ENTRY, check),
};

fn check(case: &Case) -> Option<Fault> {
    let (verdict, _) = case.readings.worst(&[Flaw::ByteOrderMark])?;
    let message = format!("The file starts with a byte order mark; {}", verdict.consequence());
    Some(
        Fault::fact(verdict.severity, case.entry.top(), message, "Save it as UTF-8 without a BOM")
            .fixed_by([Edit::RemoveByteOrderMark]),
    )
}
