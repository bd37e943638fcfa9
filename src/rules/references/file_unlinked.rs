use rustc_hash::FxHashSet;

use crate::base::phrase::some_of;
use crate::model::bundle::BundledFile;
use crate::resolve::intent::Reason;
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::words::Words;

pub static RULE: Rule = Rule {
    id: "file-unlinked",
    family: Family::References,
    severity: "Low",
    summary: "Nothing leads to a supporting document",
    advice: "Link each unlinked document from `SKILL.md`, or delete it",
    explanation: "A model reads a supporting file only when told of it. Licences, read-me files, scripts, \
        data and files under a folder that the skill names are not reported.",
    example: Example::new(
        Sample::Files(&[
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
            (".claude/skills/demo/references/soil.md", "# Soil"),
        ]),
        Sample::Files(&[
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nRead `references/soil.md`.",
            ),
            (".claude/skills/demo/references/soil.md", "# Soil"),
        ]),
    ),
    check: Check::Once(SKILLS, check),
};

static HOUSEKEEPING: Words = Words::new(
    "readme license licence notice copying changelog changes history contributing authors credits attribution security \
     code_of_conduct third_party_notices description skill agents claude install todo",
);
static HOUSEKEEPING_FOLDERS: Words = Words::new("tests test evals fixtures agents commands");

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let is_pai = pai::applies(case.project, entry);
    // There, `workflow-orphan` reports workflows.
    let mut unlinked: Vec<_> =
        unlinked_documents(entry).filter(|file| !(is_pai && file.is_workflow())).collect();
    if !unlinked.is_empty() {
        let lent = read_by_others(case.project, entry);
        unlinked.retain(|file| !lent.contains(&*file.path));
    }
    let first = unlinked.first().filter(|_| entry.is_legible())?;
    let message = format!("Nothing leads to {}", some_of(unlinked.iter().map(|file| code(&file.path)), 5));
    let fix = RULE.advice;
    Some(
        Fault::fact(Low, Location::file(&entry.folder().join(&first.path)), message, fix)
            .because(Reason::Unreached.into()),
    )
}

/// The paths in the skill that other entries link to.
fn read_by_others<'a>(project: &'a Project, skill: &Entry) -> FxHashSet<&'a str> {
    let folder = format!("{}/", skill.folder_name);
    let readers = project
        .graph
        .to(skill.id)
        .chunk_by(|a, b| a.from == b.from)
        .map(|edges| &project.entry(edges[0].from).bundle);
    let links = readers
        .flat_map(|bundle| bundle.links.iter().chain(bundle.files.iter().flat_map(|file| &file.links)));
    links.filter_map(|link| Some(link.path.split_once(&folder)?.1)).collect()
}

pub fn unlinked_documents(skill: &Entry) -> impl Iterator<Item = &BundledFile> {
    let is_housekeeping = |file: &BundledFile| {
        let first_folder = file.path.split_once('/').map_or("", |(folder, _)| folder);
        let stem = file.name().split(['.', '-']).next().unwrap_or_default();
        HOUSEKEEPING.contains_any_case(stem)
            || HOUSEKEEPING_FOLDERS.contains(first_folder)
            || file.path.starts_with('.')
    };
    skill
        .bundle
        .files
        .iter()
        .filter(move |file| !file.is_reachable && file.is_markdown() && !is_housekeeping(file))
}
