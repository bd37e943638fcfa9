use crate::model::upkeep::Usage;
use crate::resolve::graph::EdgeKind;
use crate::rules::prelude::*;

const SKILL: (&str, &str) =
    (".hermes/skills/demo/SKILL.md", "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.");

pub static RULE: Rule = Rule {
    id: "unused",
    family: Family::Upkeep,
    severity: "Low",
    summary: "The host's records show no use for a long time",
    advice: "Archive those that the Decision Table proposes",
    explanation: "Every listed skill takes context. `inventory` reports one whose usage record shows 90 idle \
        days, or `--idle-days`, counted to the end of the host's records. \
        A skill with no record is unknown, never unused, and so is one that a host without records \
        also loads. A pinned skill is not reported, nor one that an active job or an agent loads.",
    example: Example::new(
        Sample::Files(&[
            SKILL,
            (
                ".hermes/skills/.usage.json",
                r#"{"demo": {"last_used_at": "2025-01-10"}, "other": {"last_used_at": "2025-09-01"}}"#,
            ),
        ]),
        Sample::Files(&[SKILL, (".hermes/skills/.usage.json", "{}")]),
    )
    .run_with(&["inventory"]),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    if !project.options.evidence.inventory {
        return Vec::new();
    }
    let jobs = project.upkeep.jobs_by_skill();
    let is_loaded_for_others = |skill: &Entry| {
        jobs.get(&skill.id).is_some_and(|jobs| jobs.iter().any(|job| job.is_active))
            || project.graph.to(skill.id).iter().any(|edge| edge.kind == EdgeKind::Preload)
    };
    let fault = |skill: &Entry| {
        let usage = project.upkeep.usage.get(&skill.id)?;
        let evidence = usage.idle_evidence()?;
        if is_exempt(usage) || is_loaded_for_others(skill) {
            return None;
        }
        let fix = "Archive it, unless Blocked Actions names something that needs it";
        Some((
            Subject::Entry(skill.id),
            Fault::inference(Low, skill.top(), format!("Seems unused: {evidence}"), fix),
        ))
    };
    project.skills().filter_map(fault).collect()
}

fn is_exempt(usage: &Usage) -> bool {
    usage.is_pinned || usage.unrecorded_in.is_some()
}
