use crate::model::upkeep::{Drift, DriftState};
use crate::rules::prelude::*;

const MOST_FILES: usize = 4;
const PATH: &str = ".hermes/skills/demo/SKILL.md";
const ORIGINAL: &str = "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.";
const MANIFEST: (&str, &str) = (".hermes/skills/.bundled_manifest", "demo");
const UPSTREAM: (&str, &str) = (".hermes/hermes-agent/skills/demo/SKILL.md", ORIGINAL);

pub static RULE: Rule = Rule {
    id: "upstream-drift",
    family: Family::Upkeep,
    severity: "Low",
    summary: "A skill differs from its source",
    advice: "Keep your edits, or take the source's copy",
    explanation: "`inventory` compares a skill with the hash recorded at install, and with its source: the \
        host's bundled copy, a marketplace's clone, `--upstream DIR` or `--fetch`. With both it tells \
        an edit here from a move upstream. Line ends and caches do not count.",
    example: Example::new(
        Sample::Files(&[
            (PATH, "---\nname: demo\ndescription: Sorts seeds.\n---\nSow the seeds."),
            MANIFEST,
            UPSTREAM,
        ]),
        Sample::Files(&[(PATH, ORIGINAL), MANIFEST, UPSTREAM]),
    )
    .run_with(&["inventory"]),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let drift = case.project.upkeep.drift.get(&case.entry.id).filter(|drift| drift.state.is_drift())?;
    let Some(upstream) = drift.upstream.as_ref().map(code) else {
        let message = "Edited here: the files no longer match the hash recorded at install";
        let fix = "Keep the edit, which updates may skip or overwrite, or reinstall the skill";
        return Some(Fault::fact(Low, case.entry.top(), message, fix));
    };
    let (state, fix) = match drift.state {
        DriftState::EditedHere => (
            "Edited here, and upstream is unchanged",
            format!("Keep the edit, or restore the skill from {upstream}"),
        ),
        DriftState::UpstreamMoved => {
            ("Upstream moved, and this copy is unedited", format!("Update the skill from {upstream}"))
        }
        DriftState::BothChanged => {
            ("Edited here, and upstream moved too", format!("Merge the changes in {upstream}"))
        }
        _ => (
            "Differs from upstream",
            format!("Compare it with {upstream}, and keep the version that you want"),
        ),
    };
    Some(Fault::fact(Low, case.entry.top(), format!("{state}: {}", summary(drift)), fix))
}

fn summary(drift: &Drift) -> String {
    let (shown, rest) = drift.changes.split_at(drift.changes.len().min(MOST_FILES));
    match rest.len() {
        0 => shown.join("; "),
        more => format!("{}; and {}", shown.join("; "), crate::base::phrase::count(more, "more file")),
    }
}
