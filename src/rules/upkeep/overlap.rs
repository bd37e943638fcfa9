use crate::base::phrase::some_of;
use crate::measure::overlap::clusters;
use crate::model::upkeep::Cluster;
use crate::rules::prelude::*;

const SOWING: &str = "---\nname: sowing\ndescription: Starts seeds indoors.\n---\n\
    1. Soak the seeds overnight in lukewarm water and discard any that float.\n\
    2. Fill each tray with damp compost and press it level with a board.\n\
    3. Sow two seeds to a cell, twice as deep as they are wide.\n\
    4. Cover the trays and keep them warm until the first shoots show.";
const SEED_TRAYS: &str = "---\nname: seed-trays\ndescription: Raises seedlings in trays.\n---\n\
    1. Soak the seeds overnight in lukewarm water and discard any that float.\n\
    2. Fill each tray with damp compost and press it level with a board.\n\
    3. Sow two seeds to a cell, twice as deep as they are wide.\n\
    4. Cover the trays and keep them warm until the first shoots show.";

pub static RULE: Rule = Rule {
    id: "overlap",
    family: Family::Upkeep,
    severity: "Low",
    summary: "Skills do the same job",
    advice: "Merge each cluster, or say in each description when to use which",
    explanation: "Of two skills for one job the model picks either, and a fix to one misses the other. \
        `audit` reports near-copies; `inventory` also reports skills that share triggers and steps. \
        Similar names, a shared template, \"not for …\" clauses, translations, and copies that no \
        host sees together are no overlap.",
    example: Example::new(
        Sample::Files(&[
            (".claude/skills/sowing/SKILL.md", SOWING),
            (".claude/skills/seed-trays/SKILL.md", SEED_TRAYS),
        ]),
        Sample::Files(&[(".claude/skills/sowing/SKILL.md", SOWING)]),
    ),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    clusters(project).iter().filter_map(|cluster| overlap(project, cluster)).collect()
}

fn overlap(project: &Project, cluster: &Cluster) -> Option<(Subject, Fault)> {
    let members = || cluster.members.iter().map(|&id| project.entry(id));
    // The finding goes to a skill that the user can change, if there is one.
    let subject = members().min_by_key(|entry| project.is_imported(entry))?;
    let others = || members().filter(|entry| entry.id != subject.id);
    let names = some_of(others().map(|entry| code(project.label(entry))), 5);
    let (relation, fix) = if cluster.is_near_copy {
        (
            "is a near-copy of",
            "Keep one and remove the rest, or move the shared text into one skill that the rest name",
        )
    } else {
        ("overlaps with", "Merge them, or say in each description when to use the other")
    };
    let message = format!("{} {relation} {names}: {}", code(project.label(subject)), cluster.evidence);
    let fault = Fault::inference(Low, subject.top(), message, fix).related_to(others().map(Entry::top));
    Some((Subject::Entry(subject.id), fault))
}
