use crate::base::phrase::thousands;
use crate::hosts::Flaw;
use crate::model::Host;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-too-long",
    family: Family::Loading,
    severity: "High for `spec`; Medium where the host cuts it; Low for Hermes's 60",
    summary: "The description is longer than the host shows",
    advice: "Shorten the description, and put its triggers first",
    explanation: "Claude Code keeps 1,536 characters of `description` and `when_to_use` together, Codex \
        and the specification 1,024, and Hermes's index 60. Triggers past the limit never reach \
        the model.",
    example: Example::new(
        Sample::Files(&[(
            ".hermes/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds by crop, month and tray, then prints a label for every packet.\n---\nSort the seeds.",
        )]),
        Sample::Files(&[(
            ".hermes/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Once(SKILLS, check),
};

fn check(case: &Case) -> Option<Fault> {
    let frontmatter = case.entry.frontmatter();
    let field = frontmatter.get("description").filter(|_| frontmatter.is_readable())?;
    let length = |host: Host| -> usize {
        let texts =
            host.facts().description_fields.iter().filter_map(|key| frontmatter.get(key)?.node.text());
        // The validator counts a block's final line end; the hosts trim it.
        texts.map(|text| if host == Host::Spec { text } else { text.trim() }.chars().count()).sum()
    };
    let own_limit = |host| {
        case.project
            .realm_of(case.entry)
            .listing
            .description_characters
            .filter(|_| case.project.realm_of(case.entry).host == Some(host))
    };
    let limit = |host: Host| own_limit(host).unwrap_or(host.facts().description_limit);
    let reaction =
        |host: Host| (host.facts().reaction)(Flaw::DescriptionTooLong).filter(|_| length(host) > limit(host));
    let verdict = case.hosts.judge_with(reaction)?;
    // Nearly every description is over Hermes's limit, which matters only to its users.
    if verdict.severity == Low && case.hosts.is_empty() {
        return None;
    }
    let is_as_bad =
        |host: &Host| reaction(*host).is_some_and(|reaction| reaction.severity >= verdict.severity);
    let target = thousands(case.hosts.or_major().filter(is_as_bad).map(limit).min()?);
    let (length, limit) = (thousands(length(verdict.host)), thousands(limit(verdict.host)));
    let message = format!("The description has {length} characters, over {limit}; {}", verdict.consequence());
    Some(Fault::fact(
        verdict.severity,
        case.entry.locate(field.key_span),
        message,
        format!("Shorten it to {target} characters that say what it does and when"),
    ))
}
