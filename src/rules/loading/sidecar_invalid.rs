use crate::hosts::codex;
use crate::hosts::codex::SIDECAR;
use crate::model::Host;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "sidecar-invalid",
    family: Family::Loading,
    severity: "Medium; Low for a missing icon",
    summary: "Codex ignores some or all of `agents/openai.yaml`",
    advice: "Mend `agents/openai.yaml`",
    explanation: "If this file does not parse, Codex loads the skill and drops the whole file, with its \
        policy. A skill meant for explicit use is then chosen implicitly.",
    example: Example::new(
        Sample::Files(&[
            (
                ".agents/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
            (".agents/skills/demo/agents/openai.yaml", "policy: ["),
        ]),
        Sample::Files(&[
            (
                ".agents/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
            (".agents/skills/demo/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false"),
        ]),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let bundle = &case.entry.bundle;
    let sidecar =
        codex::sidecar(case.entry).filter(|_| case.hosts.or_major().any(|host| host == Host::Codex))?;
    let location = Location::file(&case.entry.folder().join(SIDECAR));
    let interface = match &sidecar {
        Ok(sidecar) => sidecar.interface.as_ref()?,
        Err(cause) => {
            return Some(Fault::fact(
                Medium,
                location,
                format!("Codex ignores the whole file: {cause}"),
                "Mend the YAML, quoting any value that holds a colon",
            ));
        }
    };
    let mut icons = [&interface.icon_small, &interface.icon_large]
        .into_iter()
        .flatten()
        .map(|icon| icon.trim_start_matches("./"));
    let missing = icons.find(|icon| !icon.is_empty() && !icon.starts_with("..") && !bundle.has_file(icon))?;
    Some(Fault::fact(
        Low,
        location,
        format!("The icon {} does not exist", code(missing)),
        "Add the file under `assets/`, or remove the key",
    ))
}
