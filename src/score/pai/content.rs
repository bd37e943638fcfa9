//! The checks of a skill's structure, documentation, integration and quality.

use serde::Serialize;

use super::Facts;
use crate::base::phrase::{code, count, some_of, thousands};
use crate::base::severity::Severity;
use crate::model::Entry;
use crate::model::bundle::Target;
use crate::resolve::pai;
use crate::resolve::pai::routing;
use crate::rules::Family;
use crate::rules::finding::Finding;
use crate::rules::loading::{name_mismatch, placeholder_left, skill_file_case};
use crate::rules::pai::{archetype_mismatch, core_duplicated, file_naming};
use crate::rules::references::file_unlinked::unlinked_documents;
use crate::rules::references::{file_missing, file_unlinked, reference_missing};
use crate::score::body::is_empty;
use crate::score::line::{Form, Line, Topic};
use crate::score::rubric::structure::{READABLE, readable, required_fields};
use crate::score::scorecard::{Check, Found, Outcome};
use crate::text::outline::list_item;
use crate::text::prose::cite;
use crate::text::split::words;
use crate::text::words::Cues;
use crate::text::{Parsed, prose};

const HUB_LINES: usize = 500;

static PURPOSE: Cues = Cues::new("purpose|goal|overview|objective|description");
static OCCASION: Cues =
    Cues::new("when to use|use when|use this|when to activate|trigger*|when user|when the user");
static EXAMPLE: Cues = Cues::new("example*|input:|output*|sample*|usage|```");

#[derive(Debug, Serialize)]
pub struct Linkage {
    /// Markdown files beside `SKILL.md`.
    pub total_files: usize,
    pub linked_files: usize,
    pub orphan_files: Vec<String>,
    pub broken_links: usize,
}

impl Linkage {
    pub fn of(found: Found) -> Self {
        let documents = || found.skill.bundle.files.iter().filter(|file| file.is_markdown());
        // A workflow that nothing leads to is counted, and charged, under routing.
        let orphans = unlinked_documents(found.skill).filter(|file| !file.is_workflow());
        let orphan_files: Vec<_> = orphans.map(|file| file.path.clone()).collect();
        let linked_files = documents().filter(|file| file.is_reachable).count();
        let broken_links = found.by(&[&file_missing::RULE]).len();
        Self { total_files: linked_files + orphan_files.len(), linked_files, orphan_files, broken_links }
    }
}

pub fn structure(facts: &Facts) -> Vec<Check> {
    let found = facts.found;
    vec![
        Check::new(
            READABLE,
            10,
            "`SKILL.md` cannot be read, or its frontmatter is missing or broken",
            readable(found),
        )
        .critical(),
        Check::new("Name and description", 4, "Either is missing or empty", required_fields(found))
            .critical(),
        Check::new(
            "Directory structure",
            3,
            "Classic: the folders do not fit the archetype. TitleCase: a forbidden folder",
            Outcome::unless(found.by(&[&archetype_mismatch::RULE]), "the folders fit the skill"),
        ),
        Check::new(
            "Naming conventions",
            3,
            "1 each: names not in the style, `skill.md`, a name unlike the folder's",
            naming(facts).costing(1),
        ),
    ]
}

fn naming(facts: &Facts) -> Outcome {
    let faults = facts.found.by(&[&file_naming::RULE, &skill_file_case::RULE, &name_mismatch::RULE]);
    Outcome::unless(faults, format!("names follow the {} style", facts.style.label()))
}

pub fn documentation(facts: &Facts) -> Vec<Check> {
    let (found, skill) = (facts.found, facts.found.skill);
    let has_documents = skill.bundle.files.iter().any(|file| file.is_markdown() && !file.is_workflow());
    let classic = |outcome: Outcome| outcome.only_if(facts.is_classic());
    vec![
        Check::new(
            "Files are linked",
            2,
            "Nothing leads to a document",
            Outcome::unless(
                found.by(&[&file_unlinked::RULE]),
                "every document outside the workflows is linked",
            )
            .only_if(has_documents),
        ),
        Check::new(
            "No broken links",
            4,
            "2 for each file that is named and is not there",
            Outcome::unless(found.by(&[&file_missing::RULE]), "the files that it names exist").costing(2),
        )
        .major(),
        Check::new(
            "Links are explained",
            1,
            "A document's path stands with no word on what it is for",
            explained(facts),
        ),
        Check::new(
            "Workflows state their purpose",
            1,
            "Classic: a workflow has no purpose line or opening paragraph",
            classic(each_workflow(skill, "a purpose", "a `**Purpose:**` line", states_purpose)),
        ),
        Check::new(
            "Workflows say when to use them",
            1,
            "Classic: a workflow has no such guidance",
            classic(each_workflow(skill, "when-to-use guidance", "a `**When to Use:**` line", |workflow| {
                says(workflow, &OCCASION)
            })),
        ),
        Check::new(
            "Capabilities are explained",
            2,
            "Classic: the body holds nothing but routes and triggers",
            classic(capabilities(facts)),
        ),
    ]
}

pub fn integration(facts: &Facts) -> Vec<Check> {
    let found = facts.found;
    let duplication = match facts.has_core {
        true => Outcome::unless(found.by(&[&core_duplicated::RULE]), "no duplication"),
        false => Outcome::NotJudged { why: "there is no CORE skill beside it to compare with" },
    };
    let stops_loading =
        |finding: &Finding| finding.rule.family == Family::Loading && finding.severity() == Severity::High;
    let invocable = if found.skill.frontmatter().flag("disable-model-invocation") == Some(true) {
        Outcome::lost(
            "`disable-model-invocation` keeps it from the Skill tool and from agents",
            "Remove `disable-model-invocation`",
        )
    } else if found.skill.is_disabled() {
        Outcome::lost("The host's settings turn it off", "Turn it on; `skills-audit why` names the setting")
    } else {
        Outcome::unless(found.matching(stops_loading), "the Skill tool and agents can invoke it")
    };
    vec![
        Check::new(
            "CORE duplication",
            4,
            "It repeats text from CORE",
            duplication.only_if(!pai::is_core(found.skill)),
        ),
        Check::new(
            "Agent compatibility",
            5,
            "It does not load, is turned off, or bars the model from invoking it",
            invocable,
        )
        .major(),
        Check::new(
            "No blocking dependencies",
            4,
            "2 for each skill that it names and that is not there",
            Outcome::unless(found.by(&[&reference_missing::RULE]), "no skill that it calls is missing")
                .costing(2),
        )
        .major(),
    ]
}

pub fn quality(facts: &Facts) -> Vec<Check> {
    let skill = facts.found.skill;
    let hub = match facts.body.length {
        0..=HUB_LINES => Outcome::met("`SKILL.md` is a hub"),
        length => Outcome::lost(
            format!("`SKILL.md` comes to {} lines", thousands(length)),
            "Move steps into workflows, and background into documents",
        ),
    };
    let examples = Check::new(
        "Examples present",
        3,
        "`SKILL.md` has no usage example; major in TitleCase, which requires an Examples section",
        examples(facts),
    );
    vec![
        Check::new("Progressive disclosure", 3, "`SKILL.md` is over 500 lines", hub),
        Check::new("Naming conventions", 1, "Any loss for naming under Structural Validation", naming(facts)),
        Check::new(
            "Template compliance",
            3,
            "Scaffold text, no instructions, or a workflow with no steps or sections",
            template(facts),
        ),
        if facts.is_classic() { examples } else { examples.major() },
        Check::new(
            "Workflow examples",
            1,
            "Classic: a workflow shows no input or output",
            each_workflow(skill, "an example", "a sample input and output", |workflow| {
                says(workflow, &EXAMPLE)
            })
            .only_if(facts.is_classic()),
        ),
    ]
}

/// Met if every workflow has the thing.
fn each_workflow(skill: &Entry, thing: &str, remedy: &str, has: impl Fn(&Parsed) -> bool) -> Outcome {
    let lacking =
        pai::workflows(skill).filter(|(_, file)| file.parsed.as_deref().is_some_and(|text| !has(text)));
    let lacking: Vec<_> = lacking.map(|(_, file)| code(&file.path)).collect();
    if lacking.is_empty() {
        return Outcome::met(format!("each workflow has {thing}"))
            .only_if(pai::workflows(skill).next().is_some());
    }
    let files = some_of(&lacking, 3);
    Outcome::lost(
        format!("{} without {thing}: {files}", count(lacking.len(), "workflow")),
        format!("Add {remedy} to {files}"),
    )
}

/// A workflow in another language is given the benefit of the doubt.
fn says(workflow: &Parsed, cues: &Cues) -> bool {
    cues.any_in(workflow.text()) || !prose::is_english(workflow.body())
}

fn states_purpose(workflow: &Parsed) -> bool {
    let opening =
        workflow.body().lines().find(|line| !line.starts_with('#') && line.contains(char::is_alphabetic));
    opening.is_some_and(|line| list_item(line).is_none() && prose::has_substance(line))
        || says(workflow, &PURPOSE)
}

fn explained(facts: &Facts) -> Outcome {
    let skill = facts.found.skill;
    let source = &skill.parsed.source;
    let mut documents = std::collections::BTreeMap::new();
    for link in &skill.bundle.links {
        let Target::File(index) = link.target else { continue };
        let file = &skill.bundle.files[index];
        if file.is_markdown() && !file.is_workflow() {
            let around = [source.before(link.span.start()), source.after(link.span.end())];
            *documents.entry(&file.path).or_insert(false) |=
                around.iter().any(|text| words(text).any(|word| word.len() > 2));
        }
    }
    let bare: Vec<_> =
        documents.iter().filter(|(_, is_explained)| !**is_explained).map(|(path, _)| code(path)).collect();
    if bare.is_empty() {
        return Outcome::met("each link says what it leads to").only_if(!documents.is_empty());
    }
    let files = some_of(bare, 3);
    Outcome::lost(
        format!("Nothing explains {files}"),
        format!("Say beside {files} what it holds and when to read it"),
    )
}

fn capabilities(facts: &Facts) -> Outcome {
    let mut extended =
        facts.body.prose().filter(|line| !matches!(line.topic, Topic::Occasions | Topic::Examples));
    match extended.find(|line| line.says_something()) {
        Some(_) => Outcome::met("it explains what it can do"),
        None => {
            Outcome::lost("Nothing explains what the skill can do", "Add a `## Core Capabilities` section")
        }
    }
}

fn template(facts: &Facts) -> Outcome {
    let skill = facts.found.skill;
    let scaffold = facts.found.by(&[&placeholder_left::RULE]);
    if !scaffold.is_empty() {
        return Outcome::unless(scaffold, "");
    }
    if facts.body.lines.is_empty() {
        return Outcome::lost("`SKILL.md` has no instructions", "Write its routing, triggers and examples");
    }
    let is_laid_out = |workflow: &Parsed| {
        workflow.outline.headings.len() > 1 || workflow.body().lines().any(|line| list_item(line).is_some())
    };
    match each_workflow(skill, "steps or sections", "numbered steps", is_laid_out) {
        Outcome::NotApplicable => Outcome::met("no template text remains"),
        outcome => outcome,
    }
}

fn examples(facts: &Facts) -> Outcome {
    let (skill, parsed) = (facts.found.skill, &facts.found.skill.parsed);
    let is_examples = |title: &str| title.to_lowercase().contains("example");
    let has_section = routing::sections(skill)
        .any(|heading| is_examples(heading.title.of(skill.text())) && !is_empty(parsed, heading));
    let mut shown =
        facts.body.lines.iter().filter(|line| line.topic == Topic::Examples && line.says_something());
    let request = shown.clone().find_map(Line::request);
    match request.or_else(|| shown.find(|line| line.form != Form::Row).map(|line| line.text)) {
        Some(example) => Outcome::met(cite(example)),
        None if has_section => Outcome::met("it has an Examples section"),
        None => Outcome::lost(
            "`SKILL.md` has no usage example",
            "Add `## Examples`, with two or three requests and what each gives",
        )
        .in_language(facts.body.is_english),
    }
}
