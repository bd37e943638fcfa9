use rustc_hash::{FxHashMap, FxHashSet};

use super::garden;
use crate::model::bundle::{BundledFile, Target};
use crate::resolve::pai;
use crate::resolve::pai::Style;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "workflow-orphan",
    family: Family::Pai,
    severity: "High",
    summary: "No route leads to a workflow",
    advice: "Route each workflow, or delete it",
    explanation: "PAI requires a route to every file under `workflows/`. A path or a name in the Workflow \
        Routing section counts, in any syntax, as does a table of triggers and workflows; a mention \
        elsewhere does not. With no routing section, `routing-missing` reports the cause instead.",
    example: Example::new(
        garden!("## Workflow Routing\nAsk what to do."),
        garden!("## Workflow Routing\n- \"sow seeds\" → `Workflows/Sow.md`"),
    ),
    check: Check::Each(SKILLS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let Some((style, routing)) = super::routing(case).filter(|(_, routing)| routing.section.is_some()) else {
        return Vec::new();
    };
    let skill = case.entry;
    let mut mentions = FxHashMap::default();
    for link in &skill.bundle.links {
        if let Target::File(file) = link.target {
            mentions.entry(skill.bundle.files[file].path.as_str()).or_insert(link.span);
        }
    }
    let orphans: FxHashSet<_> = routing.orphans.iter().map(|file| &file.path).collect();
    let workflows = pai::workflows(skill).map(|(_, file)| file);
    let routed: FxHashMap<_, _> =
        workflows.filter(|file| !orphans.contains(&file.path)).map(|file| (file.name(), file)).collect();
    let fault = |file: &&BundledFile| {
        let mention = mentions.get(file.path.as_str()).map_or_else(String::new, |span| {
            format!(
                "; line {} of `SKILL.md` names it, outside Workflow Routing",
                skill.parsed.source.line(span.start())
            )
        });
        let message = format!("No route leads to {}{mention}", code(&file.path));
        let otherwise = if mention.is_empty() { ", or delete the file" } else { "" };
        let fix = match routed.get(file.name()) {
            Some(routed) => format!(
                "Delete it if it is a copy of {}; else add {} to Workflow Routing",
                code(&routed.path),
                route_to(skill, file, style)
            ),
            None => format!("Add {} to Workflow Routing{otherwise}", route_to(skill, file, style)),
        };
        Fault::fact(High, Location::file(&skill.folder().join(&file.path)), message, fix).about(&file.path)
    };
    routing.orphans.iter().map(fault).collect()
}

fn route_to(skill: &Entry, file: &BundledFile, style: Style) -> String {
    match style {
        Style::Classic => {
            let path = format!("${{PAI_DIR}}/skills/{}/{}", skill.placement().relative, file.path);
            format!("a block with {}", code(format!("→ **READ:** {path}")))
        }
        Style::TitleCase => format!("a row for {} with its trigger and its path", code(pai::stem(file))),
    }
}
