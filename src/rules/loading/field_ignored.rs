use crate::hosts::Flaw;
use crate::hosts::reading::Reading;
use crate::model::layout::Scope;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "field-ignored",
    family: Family::Loading,
    severity: "Medium if the author relies on it; else Low",
    summary: "A field has no effect here",
    advice: "Use the host's own way to get that effect, or remove the field",
    explanation: "Claude Code ignores `agent` without `context: fork`, and `hooks`, `mcpServers` and \
        `permissionMode` in a plugin's agent. Codex, Gemini CLI and OpenCode ignore `disable-model-invocation`. \
        It is Low if another host reads the same file and honours the field, or somebody else wrote the skill. \
        A skill in a folder of no one host is not reported.",
    example: Example::new(Sample::Fields("agent: Explore"), Sample::Fields("context: fork\nagent: Explore")),
    check: Check::Each(ANY_ENTRY, check),
};

fn check(case: &Case) -> Vec<Fault> {
    if case.readings.are_supposed {
        return Vec::new();
    }
    let is_for_elsewhere =
        case.project.is_imported(case.entry) || case.project.root_of(case.entry).scope == Scope::Folder;
    let mut faults = super::faults_in_fields(case, Flaw::IgnoredField);
    for fault in &mut faults {
        let key = fault.value.as_deref().unwrap_or_default();
        let honours = |reading: &Reading| {
            reading.format.field(key).is_some()
                && reading.problems.iter().all(|problem| problem.flaw != Flaw::IgnoredField)
        };
        if is_for_elsewhere || case.readings.all.iter().any(honours) {
            fault.severity = Low;
        }
    }
    faults
}
