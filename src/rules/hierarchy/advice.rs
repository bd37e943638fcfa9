//! Puts a skill's inferred type and parent into words, and into edits where both sides confirm them.

use crate::resolve::hierarchy::SkillType;
use crate::rules::prelude::*;
use crate::text::summary::opening_sentence;

/// Past this many, a list of possible parents helps nobody.
const MOST_CHOICES: usize = 4;

/// The fields that place the skill: "`type: executor` and `parent: cfo`", or the choices.
pub fn place(case: &Case) -> String {
    let role = case.role;
    let typed = |skill_type: SkillType| code(format!("type: {}", skill_type.word()));
    let (own, leads) = (typed(role.skill_type), either(lead_names(case).map(code)));
    let under = |skill_type| match skill_type {
        SkillType::Executor if !leads.is_empty() => {
            format!("{} with {leads} as its `parent`", typed(skill_type))
        }
        _ => typed(skill_type),
    };
    match (role.inferred.other_type, parents(case).filter(|_| needs_parent(case))) {
        (Some(other @ SkillType::Orchestrator), _) => {
            format!(
                "{} if it directs the skills that it names, else {}",
                typed(other),
                under(role.skill_type)
            )
        }
        (Some(other), _) => format!("{} if it belongs there, else {own}", under(other)),
        (None, Some(parents)) => format!("{own} and {parents}"),
        (None, None) => own,
    }
}

/// "`parent: cfo`", or "`parent: cfo` or `parent: cmo`".
pub fn parents(case: &Case) -> Option<String> {
    Some(either(lead_names(case).map(|name| code(format!("parent: {name}"))))).filter(|text| !text.is_empty())
}

/// The edits that add the type and the parent, if both sides confirm them.
pub fn confirmed_edits(case: &Case) -> Vec<Edit> {
    if case.role.inferred.is_confirmed { edits(case) } else { Vec::new() }
}

/// The edits that add the type and the parent that the skill lacks. An open choice of parent is left out.
pub fn edits(case: &Case) -> Vec<Edit> {
    let parent = case.role.inferred.lead().filter(|_| needs_parent(case));
    let fields = [
        ("type", Some(case.role.skill_type.word())),
        ("parent", parent.map(|lead| case.project.entry(lead).name.as_str())),
    ];
    let absent = fields.into_iter().filter(|(key, _)| case.entry.frontmatter().loose(key).is_none());
    absent.filter_map(|(key, value)| Some(Edit::AddField { key, value: value?.to_owned() })).collect()
}

/// The fix for a file with no frontmatter.
pub fn new_frontmatter(case: &Case) -> String {
    let name = code(format!("name: {}", case.entry.folder_name));
    let place = if case.is_conventional { format!(". Include {}", place(case)) } else { String::new() };
    format!("Start the file with {name} and a `description`, between `---` lines{place}")
}

/// Its edits. The description is the body's first sentence, which is what a host shows meanwhile.
pub fn new_frontmatter_edits(case: &Case) -> Vec<Edit> {
    let Some(description) = opening_sentence(&case.entry.parsed).filter(|_| case.entry.is_skill()) else {
        return Vec::new();
    };
    let name = Edit::AddField { key: "name", value: case.entry.folder_name.clone() };
    let mut edits = vec![name, Edit::AddField { key: "description", value: description }];
    if case.is_conventional {
        edits.extend(confirmed_edits(case).into_iter().chain(upkeep_edits(case)));
    }
    edits
}

/// The edits that add `version` and `lastUpdated`, where they are absent.
pub fn upkeep_edits(case: &Case) -> impl Iterator<Item = Edit> {
    let fields = [("version", "1.0".to_owned()), ("lastUpdated", case.project.options.today.to_string())];
    let absent =
        fields.into_iter().filter(|(key, _)| case.entry.frontmatter().loose(&key.to_lowercase()).is_none());
    absent.map(|(key, value)| Edit::AddField { key, value })
}

/// Whether the advice leaves no choice open.
pub fn is_clear(case: &Case) -> bool {
    let inferred = &case.role.inferred;
    inferred.other_type.is_none() && (!needs_parent(case) || inferred.lead().is_some())
}

fn needs_parent(case: &Case) -> bool {
    case.role.skill_type == SkillType::Executor && case.role.parent.is_none()
}

fn lead_names<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a str> {
    let project = case.project;
    case.role.inferred.leads.iter().take(MOST_CHOICES).map(|&lead| project.entry(lead).name.as_str())
}

fn either(choices: impl Iterator<Item = String>) -> String {
    choices.collect::<Vec<_>>().join(" or ")
}
